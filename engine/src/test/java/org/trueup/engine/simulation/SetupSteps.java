package org.trueup.engine.simulation;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** The steps that open a story: its targets, the kinds of its sources, and their first rows. */
final class SetupSteps {
  private final Plot plot;
  private final Dice dice;
  private final List<Step> steps = new ArrayList<>();

  private SetupSteps(Plot plot) {
    this.plot = plot;
    dice = plot.dice;
  }

  static List<Step> make(Plot plot) {
    SetupSteps setup = new SetupSteps(plot);
    setup.targets();
    setup.feeds();
    return setup.steps;
  }

  private void targets() {
    Set<Role> chosen = EnumSet.noneOf(Role.class);
    for (int left = 1 + dice.below(3); left > 0; left--) {
      chosen.add(dice.among(List.of(Role.values())));
    }
    if (chosen.contains(Role.GROUPS) || chosen.contains(Role.SPARES)) {
      chosen.add(Role.SHOP);
    }
    for (Role role : chosen) {
      steps.add(new Step("there is the target " + role, scene -> add(scene, role)));
      options(role);
      plot.roles.add(role);
    }
    if (chosen.contains(Role.GROUPS) && !dice.oneIn(4)) {
      steps.add(
          new Step(
              "shop has a foreign key to groups that cascades",
              scene ->
                  scene.ifPresent(
                      Role.GROUPS,
                      groups ->
                          scene.ifPresent(
                              Role.SHOP,
                              shop -> ((Table) shop.store).referTo((Table) groups.store)))));
    }
  }

  private static void add(Scene scene, Role role) {
    TargetSettings shop = scene.job.targets.get(Role.SHOP);
    boolean shares = role == Role.SPARES && shop != null;
    Store store = shares ? shop.store : role.newStore(scene.network);
    TargetSettings target = new TargetSettings(role, store, scene.addresses.add(store.name, store));
    if (shares) {
      target.onDelete = shop.onDelete;
      target.statesDestination = shop.statesDestination;
    }
    scene.job.targets.put(role, target);
  }

  private void options(Role role) {
    if (role.feed != Feed.PRODUCTS) {
      return;
    }
    if (role == Role.SHOP && dice.oneIn(3)) {
      option(role, "has a unique ean", target -> ((Table) target.store).uniqueEan = true);
    } else if (role.hasItems() && dice.oneIn(2)) {
      TargetSettings.OnDelete onDelete =
          dice.oneIn(3) ? TargetSettings.OnDelete.LEAVE : TargetSettings.OnDelete.SET;
      option(
          role,
          "has on-delete: " + Records.lowerCase(onDelete),
          target -> target.onDelete = onDelete);
    } else if ((role == Role.SHOP || role == Role.STOCK) && dice.oneIn(2)) {
      option(role, "takes batches of 2", target -> ((Table) target.store).batchSize = 2);
    }
    if (role.match.equals("sku") && dice.oneIn(2)) {
      option(role, "stores a sku in lower case", target -> target.store.foldsCase = true);
    }
    if (role.hasItems() && dice.oneIn(3)) {
      option(role, "has on-null: keep for the note", target -> target.keepsNote = true);
    }
    if (dice.oneIn(4)) {
      option(role, "has where: price < 600", target -> target.priceLimit = 600);
    }
    if (dice.oneIn(8)) {
      option(role, "states its destination", target -> target.statesDestination = true);
    }
    List<Role> earlier = plot.roles.stream().filter(other -> other.feed == Feed.PRODUCTS).toList();
    if (!earlier.isEmpty() && dice.oneIn(4)) {
      Role first = dice.among(earlier);
      steps.add(
          new Step(
              role + " comes after " + first,
              scene ->
                  scene.ifPresent(role, target -> target.after = scene.job.targets.get(first))));
    }
  }

  private void option(Role role, String text, Consumer<TargetSettings> set) {
    steps.add(new Step(role + " " + text, scene -> scene.ifPresent(role, set)));
  }

  private void feeds() {
    for (Feed feed : Feed.values()) {
      SimulatedSource.Kind kind = dice.among(List.of(SimulatedSource.Kind.values()));
      if (kind != SimulatedSource.Kind.FILE && !dice.oneIn(4)) {
        steps.add(
            new Step(
                feed + " come from a " + Records.lowerCase(kind),
                scene -> scene.sources.get(feed).kind = kind));
      }
    }
    if (dice.oneIn(3)) {
      steps.add(new Step("products look their label up", scene -> scene.job.looksUp = true));
    }
    if (dice.oneIn(3)) {
      steps.add(new Step("the ledger keeps no history", scene -> scene.job.history = "0"));
    }
    steps.add(SourceSteps.firstRows(3 + dice.below(SourceSteps.PRODUCTS - 2)));
    if (!dice.oneIn(5)) {
      steps.add(CommandSteps.run(Fault.NONE));
    }
  }
}
