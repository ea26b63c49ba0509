package org.trueup.cli;

import java.util.Optional;
import java.util.stream.Collectors;
import org.trueup.engine.ledger.Problem;
import org.trueup.engine.operations.HeldReport;
import org.trueup.engine.operations.RunReport;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

final class HeldCommand implements Command {
  private static final String APPROVE = "--approve";
  private static final int DEFAULT_LIMIT = 100;

  @Override
  public String name() {
    return "held";
  }

  @Override
  public String summary() {
    return "List the held deletes, or approve exactly that list.";
  }

  @Override
  public void declare(CommandSpec spec) {
    spec.addPositional(Options.names())
        .addOption(
            OptionSpec.builder(APPROVE)
                .type(String.class)
                .paramLabel("TOKEN")
                .description("Delete the set that was listed with this token.")
                .build())
        .addOption(Options.limit("List this many (default: " + DEFAULT_LIMIT + ")."));
  }

  @Override
  public int execute(Invocation invocation) {
    Optional<String> token = invocation.valueOf(APPROVE);
    if (token.isPresent()) {
      RunReport report =
          invocation.perform(trueup -> trueup.approve(invocation.words(), token.get()));
      RunSummary summary = new RunSummary(report, invocation);
      summary.printErrors();
      return invocation.present(report, summary::printRun);
    }
    HeldReport report =
        invocation.perform(
            trueup -> trueup.held(invocation.words(), invocation.limit(DEFAULT_LIMIT)));
    return invocation.present(report, () -> print(report, invocation));
  }

  private static void print(HeldReport report, Invocation invocation) {
    Console console = invocation.console();
    if (report.total() == 0) {
      console.print("No deletes are held.");
      return;
    }
    boolean onlyDeletes =
        report.first().stream()
            .allMatch(
                problem ->
                    problem.kind() == Problem.Kind.HELD && problem.flaw().column().isEmpty());
    console.print(Text.count(report.total(), onlyDeletes ? "held delete" : "held change") + ":");
    report.first().forEach(problem -> console.print("  " + ProblemList.describe(problem)));
    if (report.total() > report.first().size()) {
      console.print("  and " + Text.number(report.total() - report.first().size()) + " more");
    }
    String names =
        invocation.words().stream()
            .map(name -> Text.shellWord(name) + " ")
            .collect(Collectors.joining());
    console.print(
        (onlyDeletes ? "To delete exactly these: " : "To approve exactly these: ")
            + invocation.suggest("held " + names + APPROVE + " " + report.token()));
  }
}
