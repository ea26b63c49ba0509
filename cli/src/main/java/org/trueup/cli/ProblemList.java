package org.trueup.cli;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.trueup.engine.delivery.Finding;
import org.trueup.engine.ledger.Problem;
import org.trueup.engine.operations.ProblemsReport;

/** Problems for a person: where each is, why, and what to do next. */
record ProblemList(ProblemsReport report, Invocation invocation) {

  void print(int limit) {
    print(report.total(), limit, report.first()::forEach, invocation);
  }

  /** Prints problems up to a limit as they are handed over, and the next steps for all of them. */
  static void print(
      long total, int limit, Consumer<Consumer<Problem>> problems, Invocation invocation) {
    Console console = invocation.console();
    console.print(Text.count(total, "problem") + ":");
    AtomicInteger shown = new AtomicInteger();
    Set<String> nextSteps = new LinkedHashSet<>();
    problems.accept(
        problem -> {
          if (shown.get() < limit) {
            shown.incrementAndGet();
            console.print("  " + describe(problem));
          }
          nextSteps.add(nextStep(problem, invocation));
        });
    if (total > shown.get()) {
      console.print(
          "  and "
              + Text.number(total - shown.get())
              + " more. For all of them: "
              + invocation.suggest("problems --csv"));
    }
    nextSteps.forEach(console::print);
  }

  static String describe(Problem problem) {
    List<String> place = new ArrayList<>();
    if (!problem.target().isEmpty()) {
      place.add("target " + problem.target());
    } else if (problem.origin().isEmpty()) {
      place.add("feed " + problem.feed());
    }
    if (!problem.origin().isEmpty()) {
      place.add(problem.origin() + (problem.line() == 0 ? "" : ":" + problem.line()));
    }
    if (!problem.key().isEmpty()) {
      place.add("key " + problem.key());
    }
    if (!problem.flaw().column().isEmpty()) {
      place.add("column " + problem.flaw().column());
    }
    if (!problem.flaw().value().isEmpty()) {
      place.add("value " + Text.value(problem.flaw().value()));
    }
    return String.join(", ", place)
        + ": "
        + problem.flaw().reason().lines().map(String::strip).collect(Collectors.joining(" "));
  }

  private static String nextStep(Problem problem, Invocation invocation) {
    return switch (problem.kind()) {
      case REJECTED, DUPLICATE ->
          "Mend the rows or the mapping, then: " + invocation.suggest("run");
      case WAITING -> "Once what they wait for has come: " + invocation.suggest("run");
      case MALFORMED -> "Once the sender is mended: " + invocation.suggest("retry --dismiss");
      case HELD -> "To review what is held, and approve it: " + invocation.suggest("held");
      case REFUSED ->
          "Mend the records or the target, then: "
              + invocation.suggest("retry")
              + " (add --dismiss to give up a refused event)";
      case CONFLICT -> "Mend the records or the target, then: " + invocation.suggest("retry");
      case AMBIGUOUS -> "Remove the twins, or choose among them: " + invocation.suggest("adopt");
      case DRIFT ->
          Finding.defiesRepair(problem.flaw())
              ? "Mend the target by hand, then: " + invocation.suggest("run")
              : "To mend the target: " + invocation.suggest("verify --repair");
      case FAILED -> "Mend what failed, then: " + invocation.suggest("run");
    };
  }
}
