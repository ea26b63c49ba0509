package org.trueup.engine.simulation;

import java.time.Duration;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.trueup.api.SyncException;
import org.trueup.engine.Trueup;
import org.trueup.engine.capture.FeedResult;
import org.trueup.engine.operations.Report;
import org.trueup.engine.operations.RunReport;
import org.trueup.engine.operations.StatusReport;
import org.trueup.engine.operations.UndoReport;
import org.trueup.engine.run.RunOptions;

/** Gives the engine commands, and makes every check after each. */
final class Operator {
  static final RunOptions FULL = new RunOptions(List.of(), true, false, false, false);
  static final RunOptions REPUBLISH = new RunOptions(List.of(), false, true, false, false);
  static final RunOptions ALLOW_DELETES = new RunOptions(List.of(), false, false, true, false);
  static final RunOptions REKEY = new RunOptions(List.of(), false, false, false, true);

  private final Scene scene;
  private final Set<Long> runNumbers = new HashSet<>();

  /** Whether the last run read every feed, and found all in step. */
  private boolean inStep;

  private boolean hasBeenInStep;

  Operator(Scene scene) {
    this.scene = scene;
  }

  boolean isInStep() {
    return inStep;
  }

  boolean hasBeenInStep() {
    return hasBeenInStep;
  }

  /** Runs, and again with the truthful answer if the run asks what became of an address. */
  Result run(RunOptions options, Fault fault) {
    Result result = runOnce(options, fault);
    return result.said().contains("--moved")
        ? runOnce(scene.addresses.answer(options), fault)
        : result;
  }

  private Result runOnce(RunOptions options, Fault fault) {
    if (options.republish()) {
      scene.backups.beforeRepublish();
    }
    boolean everything = options.names().isEmpty();
    boolean quiet = everything && fault.equals(Fault.NONE) && Health.isGood(scene);
    Trueup trueup = scene.open();
    Result result = attempt(fault, () -> Result.of(trueup.run(options)));
    if (everything && result.report().isPresent() && result.exit() != Report.WRONG_USAGE) {
      scene.addresses.accept();
      scene.server.tookEffect(trueup);
    }
    afterReading(result, fault);
    if (quiet && result.exit() != 0) {
      throw new Violation("a healthy job raised an alarm", result.alarm(), result);
    }
    inStep =
        everything
            && result.exit() == 0
            && result.report().orElseThrow().feeds().size() == scene.job.feeds().size();
    if (inStep) {
      hasBeenInStep = true;
      scene.healthy = true;
      scene.edits = 0;
      scene.backups.wasInStep();
    }
    return result;
  }

  /** Gives another command that may read sources. */
  Result read(Fault fault, Function<Trueup, RunReport> command) {
    Result result = attempt(fault, () -> Result.of(command.apply(scene.open())));
    afterReading(result, fault);
    return result;
  }

  void approve(Fault fault) {
    Trueup trueup = scene.open();
    String token = trueup.held(List.of(), 0).token();
    if (!token.isEmpty()) {
      read(fault, same -> same.approve(List.of(), token));
    }
  }

  void verify(boolean repair, Fault fault) {
    boolean quiet =
        inStep
            && fault.equals(Fault.NONE)
            && Health.isGood(scene)
            && scene.job.feeds().stream().allMatch(scene.oracle::isSure);
    Result result =
        attempt(fault, () -> Result.of(scene.open().verify(Optional.empty(), repair, 3)));
    check(result, fault);
    if (quiet && result.exit() == Report.NEEDS_ATTENTION) {
      throw new Violation("a healthy job raised an alarm", "verify", result);
    }
  }

  void undo(Undos.Run run, Fault fault) {
    boolean[] complete = {false};
    Result result =
        attempt(
            fault,
            () -> {
              UndoReport report = scene.open().undo(run.number(), false, 0);
              complete[0] = report.forgotten() == 0;
              return Result.of(report.run());
            });
    scene.oracle.undo(run, complete[0] && result.exit() != Result.KILLED);
    // "An item that was there before stays."
    scene
        .addresses
        .stores()
        .forEach(store -> store.items.forEach(item -> item.stray |= item.adopted));
    inStep = false;
    check(result, fault);
  }

  /** Gives a command that must leave every target as it is. */
  void inspect(String name, Consumer<Trueup> command) {
    int before = writes();
    check(
        attempt(
            Fault.NONE,
            () -> {
              command.accept(scene.open());
              return Result.silent(0, "");
            }),
        Fault.NONE);
    if (writes() != before) {
      throw new Violation("a command wrote that should not", name, writes() - before + " writes");
    }
  }

  int writes() {
    return scene.addresses.stores().stream().mapToInt(store -> store.writes).sum();
  }

  Result attempt(Fault wanted, Supplier<Result> command) {
    // After a kill, nobody could say whether the engine had taken in the answer about an address.
    Fault fault =
        wanted.kind() == Fault.Kind.KILL && scene.addresses.anyHasMoved() ? Fault.NONE : wanted;

    if (fault.kind() == Fault.Kind.KILL) {
      scene.ledger.expectKill();
    }
    scene.clock.sleep(Duration.ofMinutes(1));
    scene.network.expect(fault);
    scene.notices.clear();
    Result result;
    try {
      result = command.get();
    } catch (SyncException e) {
      result = Result.of(e);
    } catch (Network.Killed e) {
      result = Result.silent(Result.KILLED, "");
    }
    scene.network.expect(Fault.NONE);
    if (fault.kind() == Fault.Kind.KILL) {
      scene.ledger.rewind(fault.amount());
      result = Result.silent(Result.KILLED, "");
    }
    scene.log.add("    " + result);
    if (result.said().contains(Result.BROKE)) {
      throw new Violation(
          "the engine broke",
          result.said().replaceFirst("(?s).*Unexpected failure: ([\\w.]+).*", "$1"),
          result.said());
    }
    if (result.report().isPresent() && !runNumbers.add(result.report().get().run())) {
      throw new Violation("a run number repeats", "ledger", result.report().get().run());
    }
    return result;
  }

  void afterReading(Result result, Fault fault) {
    Set<Feed> touched = EnumSet.noneOf(Feed.class);
    Set<Feed> wholly = EnumSet.noneOf(Feed.class);
    for (Feed feed : scene.job.feeds()) {
      Optional<FeedResult> read =
          result.report().map(report -> report.feeds().get(scene.job.name(feed)));
      if (read.isPresent() || result.report().isEmpty()) {
        touched.add(feed);
      }
      if (read.isPresent() && (result.exit() == 0 || tookEveryRow(feed, result.report().get()))) {
        wholly.add(feed);
      }
    }
    scene.oracle.read(result.report().map(RunReport::run).orElse(0L), touched, wholly);
    inStep = false;
    check(result, fault);
  }

  private boolean tookEveryRow(Feed feed, RunReport report) {
    FeedResult read = report.feeds().get(scene.job.name(feed));
    return read.error().isEmpty()
        && read.rejected() + read.held() + read.waiting() == 0
        && report.problems().total() == report.problems().first().size()
        && report.problems().first().stream().allMatch(problem -> !problem.target().isEmpty());
  }

  /**
   * "A target that cannot be read is a notice", and so is one that a person has paused. A run reads
   * remote items back only as "a small sample once a day".
   */
  private boolean hidesTampering(Store store, Result result, Fault fault) {
    return store.tampered
        && (fault.is(Fault.Kind.AWAY, store.name)
            || (store instanceof Cms && result.report().isPresent())
            || (scene.hasPaused && isPaused(store)));
  }

  private boolean isPaused(Store store) {
    StatusReport status = scene.open().status();
    return scene.job.targetsOf(store).stream()
        .anyMatch(target -> status.targets().get(target.name).paused());
  }

  private void check(Result result, Fault fault) {
    for (Store store : scene.addresses.stores()) {
      Expectation expectation = scene.expectation(store);
      expectation.follow();
      List<TargetSettings> targets = scene.job.targetsOf(store);

      boolean claimed =
          result.exit() == 0
              && !targets.isEmpty()
              && targets.stream().allMatch(target -> result.claims().contains(target.name));
      store.check(claimed);
      expectation.checkUnharmed();
      if (claimed && expectation.isKnown() && !hidesTampering(store, result, fault)) {
        expectation.checkInStep();
      }
    }
  }
}
