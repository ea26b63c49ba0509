package org.trueup.cli;

import java.util.stream.Collectors;
import org.trueup.engine.delivery.Drift;
import org.trueup.engine.delivery.Finding;
import org.trueup.engine.operations.VerifyReport;
import picocli.CommandLine.Model.CommandSpec;

final class VerifyCommand implements Command {
  private static final String REPAIR = "--repair";
  private static final int DEFAULT_LIMIT = 100;

  @Override
  public String name() {
    return "verify";
  }

  @Override
  public String summary() {
    return "Read targets back, and list what is missing, extra or different.";
  }

  @Override
  public void declare(CommandSpec spec) {
    spec.addPositional(
            Options.words("TARGET", "0..1", "A target (default: all that can be read back)."))
        .addOption(Options.flag(REPAIR, "Send just those records again."))
        .addOption(
            Options.limit(
                "List this many findings of each target (default: " + DEFAULT_LIMIT + ")."));
  }

  @Override
  public int execute(Invocation invocation) {
    boolean repair = invocation.has(REPAIR);
    VerifyReport report =
        invocation.perform(
            trueup ->
                trueup.verify(
                    invocation.words().stream().findFirst(),
                    repair,
                    invocation.limit(DEFAULT_LIMIT)));
    Console console = invocation.console();
    report
        .targets()
        .forEach(
            (name, target) ->
                target
                    .error()
                    .ifPresent(
                        error -> console.error("target " + name + ": " + error.getMessage())));
    return invocation.present(
        report,
        () -> {
          report.targets().forEach((name, target) -> print(name, target, console));
          report.skipped().forEach((name, why) -> console.print(name + ": not verified. " + why));
          if (!repair
              && report.targets().values().stream()
                  .flatMap(target -> target.found().first().stream())
                  .anyMatch(
                      finding ->
                          finding.repairable() && finding.obstacle() == Finding.Obstacle.NONE)) {
            console.print(
                "To mend them: "
                    + invocation.suggest(
                        "verify --repair"
                            + invocation.words().stream()
                                .map(word -> " " + Text.shellWord(word))
                                .collect(Collectors.joining())));
          }
          if (report.targets().values().stream().anyMatch(target -> target.found().pending() > 0)) {
            console.print("Pending records were not checked. See: " + invocation.suggest("status"));
          }
        });
  }

  private static String remarkOn(Finding finding) {
    return switch (finding.obstacle()) {
      case WITHHELD ->
          " (not repaired while its delete is held, or until a read confirms it after a restore)";
      case DUPLICATE -> " (a further row with this key; remove all but one of them)";
      case SURVIVED_REPAIR ->
          " (a repair did not mend it; look for what undoes the write, such as a trigger)";
      case NONE -> finding.repairable() ? "" : " (not Trueup's to remove)";
    };
  }

  private static void print(String name, VerifyReport.Verified target, Console console) {
    Drift found = target.found();
    if (target.error().isPresent() && found.total() == 0) {
      return;
    }
    console.print(
        name
            + ": "
            + Text.number(found.checked())
            + " checked"
            + (found.total() == 0 && (found.checked() > 0 || found.pending() == 0)
                ? ", no differences"
                : "")
            + Text.ifAny(found.missing(), "missing")
            + Text.ifAny(found.extra(), "extra")
            + Text.ifAny(found.different(), "different")
            + Text.ifAny(found.pending(), "pending")
            + Text.ifAny(target.repaired(), "repaired")
            + Text.ifAny(target.ownForms(), RunSummary.OWN_FORMS));
    if (target.repaired() > 0) {
      console.print("  Before the repair:");
    }
    for (Finding finding : found.first()) {
      console.print(
          "  " + finding.kind() + " " + finding.feed() + " " + finding.key() + remarkOn(finding));
      finding
          .fields()
          .forEach(
              field ->
                  console.print(
                      "    "
                          + field.field()
                          + (target.repaired() > 0 ? ": was " : ": is ")
                          + Text.value(field.found())
                          + ", should be "
                          + Text.value(field.expected())));
    }
    if (found.total() > found.first().size()) {
      console.print("  and " + Text.number(found.total() - found.first().size()) + " more");
    }
  }
}
