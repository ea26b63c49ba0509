package org.trueup.engine.service;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.trueup.api.SyncException;
import org.trueup.engine.capture.FeedResult;
import org.trueup.engine.delivery.TargetResult;
import org.trueup.engine.ledger.Ledger;
import org.trueup.engine.ledger.RunLog;
import org.trueup.engine.operations.Project;
import org.trueup.engine.operations.Runs;
import org.trueup.engine.operations.RunsReport;
import org.trueup.engine.operations.SharedRun;
import org.trueup.engine.run.Run;
import org.trueup.engine.run.RunOptions;

/** What the workers of one service share. */
final class Shift {
  final Runs runs;
  final Project project;
  final Ledger ledger;
  final Service.Listener listener;
  final Vitals vitals;
  private final List<RunLog.Count> counts = new ArrayList<>();
  private final SharedRun shared;

  Shift(Runs runs, Ledger ledger, Service.Listener listener) {
    this.runs = runs;
    this.ledger = ledger;
    this.listener = listener;
    project = runs.project();
    shared = new SharedRun(runs, ledger);
    vitals = new Vitals(ledger.marks(), runs.clock());
  }

  Instant now() {
    return runs.clock().instant();
  }

  /** Takes {@code feed NAME} or {@code target NAME}. */
  boolean isOutdated(String subject) {
    return project.inForce().outdated(ledger).contains(subject);
  }

  /** Takes what is wrong with the configuration, for the alerts. */
  void configurationIs(Optional<SyncException> error) {
    vitals.ended(project.name(), Vitals.STEP, error, now());
  }

  /** Does some work, and returns how it failed, even if it was a plugin that broke. */
  Optional<SyncException> failureOf(Runnable work) {
    try {
      work.run();
      return Optional.empty();
    } catch (RuntimeException e) {
      return Optional.of(project.secrets().mask(e));
    } catch (OutOfMemoryError | LinkageError | StackOverflowError e) {
      return Optional.of(project.secrets().mask(SyncException.failed(e.toString(), e)));
    }
  }

  void read(Run run, String feed, String trigger, FeedResult result) {
    count(RunsReport.countsOf(run.number(), feed, result));
    vitals.ended(feed, trigger, result.error(), now());
    if (result.changes() > 0
        && requireNonNull(project.feeds().byName().get(feed)).webhook().isEmpty()) {
      vitals.heard(feed, now());
    }
    listener.read(feed, trigger, result);
  }

  void delivered(Run run, String target, TargetResult result) {
    count(RunsReport.countsOf(run.number(), target, result));
    vitals.ended(target, "delivery", result.error(), now());
    listener.delivered(target, result);
  }

  private synchronized void count(List<RunLog.Count> more) {
    counts.addAll(more);
  }

  /** Stores the counts so far. If that fails, they are kept for the next time. */
  void saveCounts() {
    List<RunLog.Count> taken = takeCounts();
    try {
      ledger.runs().add(taken);
    } catch (RuntimeException e) {
      count(taken);
      throw e;
    }
  }

  private synchronized List<RunLog.Count> takeCounts() {
    List<RunLog.Count> taken = List.copyOf(counts);
    counts.clear();
    return taken;
  }

  /** Returns the run that this minute's small jobs share. */
  Run run(RunOptions options, Run.Purpose purpose) {
    return shared.run(options, purpose);
  }
}
