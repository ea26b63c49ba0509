package org.trueup.cli;

import java.util.List;
import java.util.Map;
import org.trueup.api.SyncException;
import org.trueup.engine.ledger.Problem;
import org.trueup.engine.operations.Json;
import org.trueup.engine.operations.ProblemListing;
import org.trueup.engine.operations.Report;
import picocli.CommandLine.Model.CommandSpec;

final class ProblemsCommand implements Command {
  private static final String CSV = "--csv";
  private static final int DEFAULT_LIMIT = 50;

  @Override
  public String name() {
    return "problems";
  }

  @Override
  public String summary() {
    return "List what needs a person.";
  }

  @Override
  public void declare(CommandSpec spec) {
    spec.addPositional(Options.names())
        .addOption(Options.flag(CSV, "Print a CSV file to send back to a supplier."))
        .addOption(
            Options.limit(
                "List this many (default: " + DEFAULT_LIMIT + ", or all with --csv or --json)."));
  }

  @Override
  public int execute(Invocation invocation) {
    boolean csv = invocation.has(CSV);
    boolean json = invocation.has(Options.JSON);
    if (csv && json) {
      throw SyncException.configuration("Choose either --csv or --json.");
    }
    int limit = invocation.limit(csv || json ? Integer.MAX_VALUE : DEFAULT_LIMIT);
    return invocation.perform(
        trueup ->
            trueup.readProblems(
                invocation.words(),
                listing -> {
                  print(listing, limit, invocation);
                  return listing.total() == 0 ? Report.IN_STEP : Report.NEEDS_ATTENTION;
                }));
  }

  /** Prints each problem as it is read, since they may not fit in memory. */
  private static void print(ProblemListing listing, int limit, Invocation invocation) {
    Console console = invocation.console();
    if (invocation.has(Options.JSON)) {
      console.jsonList(
          Map.of("total", listing.total()),
          "problems",
          print -> listing.visitFirst(limit, problem -> print.accept(Json.of(problem))));
    } else if (invocation.has(CSV)) {
      Csv.print(
          console,
          List.of("line", "column", "value", "reason", "file", "key", "kind", "feed", "target"),
          print -> listing.visitFirst(limit, problem -> print.accept(cells(problem))));
    } else if (listing.total() == 0) {
      console.print("No problems.");
    } else {
      ProblemList.print(
          listing.total(), limit, print -> listing.visitFirst(limit, print), invocation);
    }
  }

  private static List<String> cells(Problem problem) {
    return List.of(
        problem.line() == 0 ? "" : Long.toString(problem.line()),
        problem.flaw().column(),
        problem.flaw().value(),
        problem.flaw().reason(),
        problem.origin(),
        problem.key(),
        problem.kind().toString(),
        problem.feed(),
        problem.target());
  }
}
