package org.trueup.engine.simulation;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;

/** Makes a story's steps from a seed. A new kind of step joins one of the lists that this mixes. */
final class Plot {
  /** The mean number of steps after the opening. */
  private static final int STEPS = Integer.getInteger("steps", 14);

  final Dice dice;
  final List<Role> roles = new ArrayList<>();

  private final List<Supplier<List<Step>>> kinds = new ArrayList<>();

  private Plot(long seed) {
    dice = new Dice(seed);
  }

  static List<Step> of(long seed) {
    Plot plot = new Plot(seed);
    List<Step> steps = new ArrayList<>(SetupSteps.make(plot));
    SourceSteps.offerTo(plot);
    CommandSteps.offerTo(plot);
    ConfigurationSteps.offerTo(plot);
    TamperingSteps.offerTo(plot);
    for (int left = STEPS / 2 + plot.dice.below(STEPS); left > 0; left--) {
      steps.addAll(plot.dice.among(plot.kinds).get());
    }
    return steps;
  }

  /** Offers a kind of step that every story has. */
  void always(int weight, Supplier<Step> kind) {
    kinds.addAll(Collections.nCopies(weight, () -> List.of(kind.get())));
  }

  /** Offers a kind of step to some stories, so that each goes deep into a few features. */
  void sometimes(int weight, Supplier<Step> kind) {
    sometimesInTurn(weight, () -> List.of(kind.get()));
  }

  /** As {@link #sometimes}, for steps that mean most when they follow each other. */
  void sometimesInTurn(int weight, Supplier<List<Step>> kind) {
    if (dice.oneIn(3)) {
      kinds.addAll(Collections.nCopies(weight, kind));
    }
  }

  Role role() {
    return dice.among(roles);
  }
}
