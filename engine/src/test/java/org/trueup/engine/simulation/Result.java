package org.trueup.engine.simulation;

import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.trueup.api.SyncException;
import org.trueup.api.Values;
import org.trueup.engine.capture.FeedResult;
import org.trueup.engine.delivery.TargetResult;
import org.trueup.engine.operations.Report;
import org.trueup.engine.operations.RunReport;
import org.trueup.engine.operations.VerifyReport;

/**
 * How a command ended, as its user sees it.
 *
 * @param report present for a command that reads or delivers, and got as far as that
 * @param claims the targets that exit 0 calls in step
 * @param said its errors and problems
 */
record Result(int exit, Optional<RunReport> report, Set<String> claims, String said) {
  static final int KILLED = 137;

  /** How the engine words an exception that it did not expect. */
  static final String BROKE = "Unexpected failure";

  static Result of(RunReport report) {
    Stream<String> errors =
        Stream.concat(
                report.feeds().values().stream().map(FeedResult::error),
                report.targets().values().stream().map(TargetResult::error))
            .flatMap(Optional::stream)
            .map(Result::message);
    Stream<String> problems =
        report.problems().first().stream()
            .map(
                problem ->
                    "%s %s%s %s: %s"
                        .formatted(
                            problem.kind(),
                            problem.feed(),
                            problem.target().isEmpty() ? "" : ">" + problem.target(),
                            problem.key(),
                            problem.flaw().reason()));
    Stream<String> pending =
        report.targets().entrySet().stream()
            .filter(target -> target.getValue().pending() > 0)
            .map(target -> target.getKey() + " has " + target.getValue().pending() + " pending");
    return new Result(
        report.exitCode(),
        Optional.of(report),
        report.targets().keySet(),
        Stream.of(errors, problems, pending)
            .flatMap(lines -> lines)
            .collect(Collectors.joining("; ")));
  }

  static Result of(VerifyReport report) {
    return new Result(
        report.exitCode(),
        Optional.empty(),
        report.targets().keySet(),
        report.exitCode() == 0 ? "" : Values.json(report.toJson()));
  }

  static Result of(SyncException failure) {
    int exit =
        failure.kind() == SyncException.Kind.CONFIGURATION ? Report.WRONG_USAGE : Report.FAILED;
    return silent(exit, message(failure));
  }

  private static String message(SyncException failure) {
    return failure.getMessage().contains(BROKE)
        ? failure.getMessage()
            + " at "
            + Stream.of(failure.getStackTrace())
                .filter(frame -> frame.getClassName().startsWith("org.trueup"))
                .limit(2)
                .toList()
        : failure.getMessage();
  }

  static Result silent(int exit, String said) {
    return new Result(exit, Optional.empty(), Set.of(), said);
  }

  /** Returns the kind of the first alarm, by which failures are told apart. */
  String alarm() {
    return report
        .flatMap(run -> run.problems().first().stream().findFirst())
        .map(problem -> (problem.kind() + " " + problem.target().replace("-2", "")).strip())
        .orElse("exit " + exit);
  }

  @Override
  public String toString() {
    String ending = exit == KILLED ? "killed" : "exit " + exit;
    return said.isEmpty()
        ? ending
        : ending + ": " + said.substring(0, Math.min(said.length(), 200));
  }
}
