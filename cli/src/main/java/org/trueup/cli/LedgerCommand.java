package org.trueup.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.trueup.api.Suggestion;
import org.trueup.api.SyncException;
import org.trueup.engine.Trueup;
import org.trueup.engine.operations.Json;
import org.trueup.engine.operations.LedgerCheckReport;
import org.trueup.engine.operations.Report;
import picocli.CommandLine.Model.CommandSpec;

final class LedgerCommand implements Command {
  private static final List<String> ACTIONS =
      List.of("check", "backup", "restore", "export", "move");

  @Override
  public String name() {
    return "ledger";
  }

  @Override
  public String summary() {
    return "Check the ledger, back it up, restore it, list its ids, or move it.";
  }

  @Override
  public void declare(CommandSpec spec) {
    spec.addPositional(
        Options.words(
                "ACTION [FILE]",
                "1..2",
                "check [FILE], backup FILE, restore FILE, export, or move [FILE].")
            .toBuilder()
            .index("0")
            .completionCandidates(ACTIONS)
            .build());
  }

  @Override
  public int execute(Invocation invocation) {
    String action = invocation.words().get(0);
    Optional<Path> file = invocation.words().stream().skip(1).findFirst().map(Path::of);
    if (!ACTIONS.contains(action)) {
      throw SyncException.configuration(
          "There is no 'ledger " + action + "'. " + Suggestion.among(action, ACTIONS));
    } else if (action.equals("export")
        ? file.isPresent()
        : (file.isEmpty() && !List.of("check", "move").contains(action))) {
      throw SyncException.configuration(
          "Write one of: ledger check [FILE], ledger backup FILE, ledger restore FILE, ledger export > FILE, ledger move [FILE]");
    }
    Path named =
        file.orElseGet(() -> invocation.configurationFile().resolveSibling(".trueup/ledger.db"))
            .toAbsolutePath()
            .normalize();
    return switch (action) {
      case "check" -> check(invocation, file.map(given -> named));
      case "backup" ->
          done(
              invocation,
              trueup -> trueup.backUpLedger(named),
              named,
              "The ledger is backed up in " + named + ".");
      case "restore" ->
          done(
              invocation,
              trueup -> trueup.restoreLedger(named),
              named,
              "The ledger is restored. To read everything and send it again: "
                  + invocation.suggest("run"));
      case "move" ->
          done(
              invocation,
              trueup -> trueup.moveLedger(named),
              named,
              "The ledger has moved. " + named + " is retired, and may be removed.");
      default -> export(invocation);
    };
  }

  private static int check(Invocation invocation, Optional<Path> backup) {
    LedgerCheckReport report =
        invocation.perform(
            trueup -> backup.map(trueup::checkBackup).orElseGet(trueup::checkLedger));
    Console console = invocation.console();
    return invocation.present(
        report,
        () -> {
          console.print(
              "The ledger " + report.ledger() + (report.isSound() ? " is sound." : " is damaged:"));
          report.damage().forEach(what -> console.print("  " + what));
          if (!report.isSound()) {
            console.print(report.remedy());
          }
        });
  }

  private static int done(Invocation invocation, Consumer<Trueup> work, Path file, String message) {
    invocation.perform(
        trueup -> {
          work.accept(trueup);
          return file;
        });
    return invocation.answer("file", file.toString(), message);
  }

  /** Prints each item as it is read, since a large ledger's would not fit in memory. */
  private static int export(Invocation invocation) {
    Trueup trueup = invocation.engine().open(invocation.configurationFile());
    if (invocation.has(Options.JSON)) {
      invocation
          .console()
          .jsonList(
              Map.of(),
              "items",
              print ->
                  trueup.exportLedger(
                      item ->
                          print.accept(
                              Json.object(
                                  "feed",
                                  item.feed(),
                                  "key",
                                  item.key(),
                                  "target",
                                  item.target(),
                                  "id",
                                  item.id()))));
    } else {
      Csv.print(
          invocation.console(),
          List.of("feed", "key", "target", "id"),
          print ->
              trueup.exportLedger(
                  item ->
                      print.accept(List.of(item.feed(), item.key(), item.target(), item.id()))));
    }
    return Report.IN_STEP;
  }
}
