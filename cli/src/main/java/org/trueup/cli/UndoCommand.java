package org.trueup.cli;

import org.trueup.engine.operations.ReplayRequest;
import org.trueup.engine.operations.UndoReport;
import picocli.CommandLine.Model.CommandSpec;

final class UndoCommand implements Command {
  private static final String PREVIEW = "--preview";
  private static final int DEFAULT_LIMIT = 20;

  @Override
  public String name() {
    return "undo";
  }

  @Override
  public String summary() {
    return "Restore the values from before a run, and send them.";
  }

  @Override
  public void declare(CommandSpec spec) {
    spec.addPositional(Options.words("RUN", "1", "The run's number."))
        .addOption(Options.flag(PREVIEW, "Show what it would do, and change nothing."))
        .addOption(Options.limit("List this many changes (default: " + DEFAULT_LIMIT + ")."));
  }

  @Override
  public int execute(Invocation invocation) {
    long run = ReplayRequest.run(invocation.words().get(0));
    UndoReport report =
        invocation.perform(
            trueup -> trueup.undo(run, invocation.has(PREVIEW), invocation.limit(DEFAULT_LIMIT)));
    String verb = invocation.has(PREVIEW) ? " to undo" : " undone";
    RunSummary summary =
        new RunSummary(report.run(), invocation, feed -> Text.number(feed.changes()) + verb);
    summary.printErrors();
    return invocation.present(
        report,
        () -> {
          Console console = invocation.console();
          PlanCommand.printChanges(report.run(), console);
          if (report.spared() > 0) {
            console.print(
                "Spared "
                    + Text.count(report.spared(), "record")
                    + " that changed again since, or that others look up.");
          }
          if (report.forgotten() > 0) {
            console.print(
                "Left "
                    + Text.count(report.forgotten(), "record")
                    + " whose earlier values are past the ledger's history.");
          }
          if (invocation.has(PREVIEW)) {
            summary.printPlan();
            if (report.run().feeds().values().stream().anyMatch(feed -> feed.changes() > 0)) {
              console.print("To do it: " + invocation.suggest("undo " + run));
            }
          } else if (report.forgotten() > 0) {
            summary.printWork();
          } else {
            summary.printRun();
          }
        });
  }
}
