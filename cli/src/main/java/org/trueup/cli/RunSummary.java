package org.trueup.cli;

import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.trueup.api.SyncException;
import org.trueup.engine.capture.FeedResult;
import org.trueup.engine.delivery.TargetResult;
import org.trueup.engine.ledger.Problem;
import org.trueup.engine.operations.Report;
import org.trueup.engine.operations.RunReport;

/**
 * A run or plan at a glance: a line for each feed and target, the first problems, a next step.
 *
 * @param opening the count with which a feed's line starts
 */
record RunSummary(RunReport report, Invocation invocation, Function<FeedResult, String> opening) {
  static final String OWN_FORMS = "in the target's own form";
  private static final int PROBLEMS_SHOWN = 5;
  private static final Map<String, String> WORDS =
      Map.of("missedByIndex", "missed by the index", "ownForms", OWN_FORMS);

  RunSummary(RunReport report, Invocation invocation) {
    this(report, invocation, feed -> Text.number(feed.read()) + " read");
  }

  int presentRun() {
    printErrors();
    return invocation.present(report, this::printRun);
  }

  void printErrors() {
    report.feeds().forEach((name, feed) -> printError("feed " + name, feed.error()));
    report.targets().forEach((name, target) -> printError("target " + name, target.error()));
  }

  void printPlan() {
    printCounts(target -> Text.number(target.delivered() + target.pending()) + " to deliver");
    printProblems();
    invocation.console().print("This is a plan: nothing was changed.");
  }

  /** Prints a run without a verdict, and returns whether that has named a next step. */
  boolean printWork() {
    invocation.console().print("Run " + report.run());
    printCounts(
        target ->
            Text.number(target.delivered())
                + " delivered"
                + Text.ifAny(target.pending(), "pending"));
    return printProblems();
  }

  void printRun() {
    boolean advised = printWork();
    if (report.exitCode() == Report.IN_STEP) {
      invocation.console().print("All in step.");
    } else if (report.problems().total() == 0 && report.exitCode() == Report.NEEDS_ATTENTION) {
      invocation
          .console()
          .print(
              "Not in step. To see what a pending change waits for: "
                  + invocation.suggest("explain KEY"));
    } else if (!advised) {
      invocation.console().print("Not in step. To finish the work: " + invocation.suggest("run"));
    }
  }

  private void printError(String subject, Optional<SyncException> error) {
    error.ifPresent(e -> invocation.console().error(subject + ": " + Failure.of(e).message()));
  }

  private void printCounts(Function<TargetResult, String> deliveries) {
    Table table = new Table();
    report.feeds().forEach((name, feed) -> table.feed(name, counts(feed) + stopped(feed.error())));
    report
        .targets()
        .forEach(
            (name, target) ->
                table.target(
                    name,
                    deliveries.apply(target)
                        + Text.ifAny(target.failed(), "failed")
                        + target.notes().entrySet().stream()
                            .map(
                                note ->
                                    Text.ifAny(
                                        note.getValue(),
                                        WORDS.getOrDefault(note.getKey(), note.getKey())))
                            .collect(Collectors.joining())
                        + stopped(target.error())));
    table.print(invocation.console());
  }

  /** Lists the problems, unless they only repeat the errors, and says whether it did. */
  private boolean printProblems() {
    long failures =
        report.problems().first().stream()
            .filter(problem -> problem.kind() == Problem.Kind.FAILED)
            .count();
    if (report.problems().total() == failures) {
      return false;
    }
    invocation.console().print("");
    new ProblemList(report.problems(), invocation).print(PROBLEMS_SHOWN);
    return true;
  }

  private String counts(FeedResult feed) {
    return opening.apply(feed)
        + Text.ifAny(feed.created(), "created")
        + Text.ifAny(feed.updated(), "updated")
        + Text.ifAny(feed.deleted(), "deleted")
        + Text.ifAny(feed.unchanged(), "unchanged")
        + Text.ifAny(feed.filtered(), "filtered out")
        + Text.ifAny(feed.rejected(), "rejected")
        + Text.ifAny(feed.held(), "held")
        + Text.ifAny(feed.waiting(), "waiting");
  }

  private static String stopped(Optional<SyncException> error) {
    return error.isPresent() ? ", stopped by an error" : "";
  }
}
