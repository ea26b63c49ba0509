package org.trueup.engine.simulation;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.trueup.engine.ledger.Problem;
import org.trueup.engine.run.RunOptions;

/** Ends the faults, does what the messages say, and requires that this brings all in step. */
final class Recovery {
  private static final int ROUNDS = 9;

  /** The rounds that the engine gets before the user removes rows and ends undos by hand. */
  private static final int UNAIDED_ROUNDS = 3;

  static final Step STEP =
      new Step("mend the sources, and do what the messages say", Recovery::recover);

  private Recovery() {}

  private static void recover(Scene scene) {
    SourceSteps.mend(scene);
    for (TargetSettings target : scene.job.targets.values()) {
      if (target.left) {
        ConfigurationSteps.edit(scene, () -> target.left = false);
        scene.healthy = false;
      }
    }
    CommandSteps.resume(scene);
    Result result = Result.silent(0, "");
    for (int round = 0; round < ROUNDS; round++) {
      if (round >= UNAIDED_ROUNDS) {
        clearTheWay(scene);
      }
      boolean hidden = scene.sources.values().stream().anyMatch(source -> !source.hidden.isEmpty());
      if (hidden) {
        scene.healthy = false;
        scene.sources.values().forEach(SimulatedSource::resend);
      }
      result = scene.operator.run(hidden ? Operator.FULL : RunOptions.DEFAULT, Fault.NONE);
      if (scene.operator.isInStep()
          && scene.job.activeTargets().stream().anyMatch(target -> target.store.tampered)) {
        // "An item that somebody removed" from a remote system waits for a sample or a verify.
        scene.log.add("  verify --repair");
        scene.operator.verify(true, Fault.NONE);
        result = scene.operator.run(RunOptions.DEFAULT, Fault.NONE);
      }
      if (scene.operator.isInStep()) {
        requireRest(scene);
        return;
      }
      obey(scene, result);
    }
    throw new Violation("all never comes in step", result.alarm(), result);
  }

  private static void obey(Scene scene, Result result) {
    Operator operator = scene.operator;
    if (result.said().contains("--rekey")) {
      scene.log.add("  run --rekey --allow-deletes");
      operator.run(new RunOptions(List.of(), false, false, true, true), Fault.NONE);
      return;
    }

    String said = result.said() + scene.notices;
    if (said.contains("trueup resume")) {
      CommandSteps.resume(scene);
    }
    result
        .report()
        .ifPresent(
            report -> report.problems().first().forEach(problem -> removeTwin(scene, problem)));
    if (said.contains("held")) {
      scene.log.add("  held --approve");
      operator.approve(Fault.NONE);
    }
    if (said.contains("drift")) {
      scene.log.add("  verify --repair");
      operator.verify(true, Fault.NONE);
    }
    if (said.contains("--republish")) {
      scene.log.add("  send the folders' files again");
      scene.sources.values().forEach(SimulatedSource::resend);
    }
  }

  /** Removes an item that a problem names as standing in the way, if it can have been left. */
  private static void removeTwin(Scene scene, Problem problem) {
    for (TargetSettings target : scene.job.activeTargets()) {
      Predicate<Item> inTheWay =
          item ->
              problem.flaw().reason().contains("would get a twin, " + item.id + ",")
                  && (item.stray || target.onDelete != TargetSettings.OnDelete.REMOVE);
      if (target.name.equals(problem.target()) && target.store.items.removeIf(inTheWay)) {
        scene.log.add("  remove the item that is in the way of " + problem.key());
        scene.expectation(target.store).forgetChanges();
      }
    }
  }

  /** Rows that stayed behind and records that were undone may stand in the way of others. */
  private static void clearTheWay(Scene scene) {
    for (Store store : scene.addresses.stores()) {
      Expectation expectation = scene.expectation(store);
      if (store.items.removeIf(
          item ->
              item.stray
                  && !expectation.isWanted(item)
                  && store instanceof Table table
                  && table.uniqueEan)) {
        scene.log.add("  remove the rows that stayed behind in " + store.name);
        expectation.forgetChanges();
      }
    }
    for (Undos.Pin pin : List.copyOf(scene.oracle.undos.pins)) {
      scene.log.add("  edit the undone " + pin.key());
      SourceSteps.touch(scene, pin.feed(), pin.key());
      scene.operator.run(Operator.ALLOW_DELETES, Fault.NONE);
    }
  }

  private static void requireRest(Scene scene) {
    Map<Store, Integer> before = new LinkedHashMap<>();
    scene.addresses.stores().forEach(store -> before.put(store, store.writes));
    Result again = scene.operator.run(RunOptions.DEFAULT, Fault.NONE);
    before.forEach(
        (store, writes) -> {
          if (store.writes != writes) {
            throw new Violation(
                "a run with nothing to do wrote", store.name, store.writes - writes + " writes");
          }
        });
    if (again.exit() != 0) {
      throw new Violation("an alarm follows exit 0", again.alarm(), again);
    }
  }
}
