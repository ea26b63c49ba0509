package org.trueup.engine.simulation;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.trueup.engine.Trueup;
import org.trueup.engine.operations.ReplayRequest;
import org.trueup.engine.operations.Report;
import org.trueup.engine.run.RunOptions;

/** The commands that a person or a schedule gives, and the faults that befall them. */
final class CommandSteps {
  private static final Step BACK_UP = new Step("ledger backup", scene -> scene.backups.backUp());
  private static final Step RESTORE =
      Step.alarming("ledger restore", scene -> scene.backups.restore());

  private final Plot plot;
  private final Dice dice;
  private final boolean faulty;
  private boolean backedUp;

  private CommandSteps(Plot plot) {
    this.plot = plot;
    dice = plot.dice;
    faulty = !dice.oneIn(4);
  }

  static void offerTo(Plot plot) {
    CommandSteps steps = new CommandSteps(plot);
    Dice dice = plot.dice;
    plot.always(12, () -> run(steps.fault()));
    plot.always(1, () -> Recovery.STEP);
    plot.sometimes(2, steps::runWithOption);
    plot.sometimes(1, steps::runOne);
    plot.sometimes(2, steps::runOnCutFile);
    plot.sometimes(
        2, () -> steps.command("held --approve", (scene, fault) -> scene.operator.approve(fault)));
    plot.sometimes(
        1,
        () ->
            steps.command(
                "retry",
                (scene, fault) -> scene.operator.read(fault, trueup -> trueup.retry(List.of()))));
    plot.sometimes(2, steps::verify);
    plot.sometimes(1, steps::inspect);
    plot.sometimes(3, steps::pauseOrResume);
    plot.sometimes(2, steps::jump);
    plot.sometimesInTurn(
        3, () -> dice.oneIn(2) ? List.of(run(Fault.NONE), steps.undo()) : List.of(steps.undo()));
    plot.sometimes(5, steps::backUpOrRestore);
    if (plot.roles.contains(Role.BUS)) {
      plot.sometimes(
          2,
          () ->
              new Step(
                  "replay bus", scene -> scene.ifPresent(Role.BUS, bus -> replay(scene, bus))));
    }
    if (dice.oneIn(25)) {
      plot.always(2, () -> new Step("serve for one sweep", scene -> scene.server.serve()));
    }
  }

  static Step run(Fault fault) {
    return step("run", fault, scene -> scene.operator.run(RunOptions.DEFAULT, fault));
  }

  private Step runWithOption() {
    Map.Entry<String, RunOptions> option =
        dice.among(
            List.of(
                Map.entry("--full", Operator.FULL),
                Map.entry("--republish", Operator.REPUBLISH),
                Map.entry("--allow-deletes", Operator.ALLOW_DELETES)));
    return command(
        "run " + option.getKey(), (scene, fault) -> scene.operator.run(option.getValue(), fault));
  }

  private Step runOne() {
    Role role = plot.role();
    boolean feed = dice.oneIn(2);
    return command(
        "run " + (feed ? role.feed : role),
        (scene, fault) ->
            scene.ifPresent(
                role,
                target -> {
                  if (target.isActive() && !scene.addresses.anyHasMoved()) {
                    List<String> names = List.of(feed ? scene.job.name(role.feed) : target.name);
                    scene.operator.run(new RunOptions(names, false, false, false, false), fault);
                  }
                }));
  }

  /** A file is known to be cut only if it "ended with a line break at its last accepted read". */
  private Step runOnCutFile() {
    Fault fault = new Fault(Fault.Kind.CUT, Feed.PRODUCTS.toString(), 0, dice.below(3));
    return step(
        "run",
        fault,
        scene -> {
          if (scene.operator.hasBeenInStep()) {
            scene.operator.run(RunOptions.DEFAULT, fault);
          }
        });
  }

  private Step verify() {
    boolean repair = dice.oneIn(2);
    return command(
        repair ? "verify --repair" : "verify",
        (scene, fault) -> scene.operator.verify(repair, fault));
  }

  private Step inspect() {
    Map.Entry<String, Consumer<Trueup>> command =
        dice.among(
            List.of(
                Map.entry("plan", trueup -> trueup.plan(RunOptions.DEFAULT, 10)),
                Map.entry("status", Trueup::status),
                Map.entry("ledger check", CommandSteps::checkLedger),
                Map.entry("explain p0", trueup -> trueup.explain(Optional.empty(), "p0", false))));
    return new Step(
        command.getKey(), scene -> scene.operator.inspect(command.getKey(), command.getValue()));
  }

  private static void replay(Scene scene, TargetSettings bus) {
    Subscriber subscriber = (Subscriber) bus.store;
    ReplayRequest all =
        new ReplayRequest(
            Optional.of(bus.name), Optional.empty(), Optional.empty(), List.of(), List.of());
    subscriber.replaying = true;
    scene.operator.inspect("replay", trueup -> trueup.replay(all));
    subscriber.replaying = false;
  }

  private static void checkLedger(Trueup trueup) {
    Report report = trueup.checkLedger();
    if (report.exitCode() != Report.IN_STEP) {
      throw new Violation("a sound ledger is called damaged", "ledger check", report.toJson());
    }
  }

  private Step pauseOrResume() {
    Role role = plot.role();
    if (dice.oneIn(3)) {
      return new Step("resume", CommandSteps::resume);
    }
    boolean feed = dice.oneIn(4);
    return Step.alarming(
        "pause " + (feed ? role.feed : role),
        scene ->
            scene.ifPresent(
                role,
                target -> {
                  String name = feed ? scene.job.name(role.feed) : target.name;
                  scene.operator.inspect("pause", trueup -> trueup.setPaused(List.of(name), true));
                  scene.hasPaused = true;
                }));
  }

  static void resume(Scene scene) {
    if (scene.hasPaused) {
      scene.operator.inspect("resume", trueup -> trueup.setPaused(List.of(), false));
    }
  }

  private Step jump() {
    int hours = dice.among(List.of(2, 25, 25, 24 * 40, -2, -24 * 40));
    return new Step(
        "the clock jumps by " + hours + " hours",
        scene -> scene.clock.sleep(Duration.ofHours(hours)));
  }

  private Step undo() {
    int back = dice.oneIn(4) ? 1 : 0;
    Fault fault = fault();
    return Step.alarming(
        (back == 0 ? "undo the last change" : "undo the change before the last") + fault,
        scene -> scene.oracle.undos.run(back).ifPresent(run -> scene.operator.undo(run, fault)));
  }

  private Step backUpOrRestore() {
    boolean restores = backedUp && !dice.oneIn(3);
    backedUp = true;
    return restores ? RESTORE : BACK_UP;
  }

  private Step command(String text, BiConsumer<Scene, Fault> action) {
    Fault fault = fault();
    return step(text, fault, scene -> action.accept(scene, fault));
  }

  private static Step step(String text, Fault fault, Consumer<Scene> action) {
    return fault.equals(Fault.NONE) ? new Step(text, action) : Step.alarming(text + fault, action);
  }

  private Fault fault() {
    if (!faulty || dice.oneIn(2)) {
      return Fault.NONE;
    }
    Role role = plot.role();
    String target = (role == Role.SPARES ? Role.SHOP : role).toString();
    String system = dice.oneIn(4) ? role.feed.toString() : target;
    int call = dice.below(dice.oneIn(2) ? 3 : 8);
    return switch (dice.below(6)) {
      case 0 -> new Fault(Fault.Kind.AWAY, system, call, 0);
      case 1 -> new Fault(Fault.Kind.LOST_REPLY, target, call, 0);
      case 2 -> new Fault(Fault.Kind.REFUSAL, target, dice.below(4), 0);
      default -> new Fault(Fault.Kind.KILL, system, call, dice.below(dice.oneIn(2) ? 2 : 8));
    };
  }
}
