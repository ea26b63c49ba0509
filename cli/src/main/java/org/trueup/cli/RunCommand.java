package org.trueup.cli;

import org.trueup.engine.operations.RunReport;
import org.trueup.engine.run.RunOptions;
import picocli.CommandLine.Model.CommandSpec;

final class RunCommand implements Command {
  private static final String FULL = "--full";
  private static final String REPUBLISH = "--republish";
  private static final String ALLOW_DELETES = "--allow-deletes";
  private static final String REKEY = "--rekey";
  private static final String MOVED = "--moved";
  private static final String FRESH = "--fresh";

  @Override
  public String name() {
    return "run";
  }

  @Override
  public String summary() {
    return "Read the sources and deliver what changed.";
  }

  @Override
  public void declare(CommandSpec spec) {
    declareRunOptions(spec);
  }

  @Override
  public int execute(Invocation invocation) {
    RunReport report = invocation.perform(trueup -> trueup.run(runOptions(invocation)));
    return new RunSummary(report, invocation).presentRun();
  }

  static void declareRunOptions(CommandSpec spec) {
    spec.addPositional(Options.names())
        .addOption(Options.flag(FULL, "Ignore cursors and read everything."))
        .addOption(Options.flag(REPUBLISH, "Send everything again, deletes included."))
        .addOption(Options.flag(ALLOW_DELETES, "Release the deletes that are held."))
        .addOption(Options.flag(REKEY, "Accept a changed key definition."))
        .addOption(Options.values(MOVED, "NAME", "This target's new address is the same system."))
        .addOption(Options.values(FRESH, "NAME", "This target's new address is another system."))
        .addOption(
            Options.values(
                Options.KEY, "KEY", "Read only this record, if the source can. May be repeated."));
  }

  static RunOptions runOptions(Invocation invocation) {
    RunOptions options =
        new RunOptions(
            invocation.words(),
            invocation.has(FULL),
            invocation.has(REPUBLISH),
            invocation.has(ALLOW_DELETES),
            invocation.has(REKEY),
            RunOptions.Scope.of(invocation.values(Options.KEY)));
    for (String target : invocation.values(MOVED)) {
      options = options.moved(target);
    }
    for (String target : invocation.values(FRESH)) {
      options = options.fresh(target);
    }
    return options;
  }
}
