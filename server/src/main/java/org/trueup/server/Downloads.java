package org.trueup.server;

import de.siegmar.fastcsv.writer.CsvWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.eclipse.jetty.util.IO;
import org.trueup.api.SyncException;
import org.trueup.support.SpreadsheetText;

/**
 * The ledger as files to save. Each is written whole first, so that a failure is not a short file.
 */
record Downloads(Served served, Trail trail) {
  private static final DateTimeFormatter STAMP =
      DateTimeFormatter.ofPattern("uuuuMMdd-HHmmss", Locale.ROOT).withZone(ZoneOffset.UTC);

  void backup(Exchange exchange, String actor) {
    send(
        exchange,
        actor,
        "Back up the ledger",
        ".db",
        "application/vnd.sqlite3",
        served.trueup()::backUpLedger);
  }

  void export(Exchange exchange, String actor) {
    send(exchange, actor, "Export the ledger", ".csv", "text/csv; charset=utf-8", this::writeItems);
  }

  private void writeItems(Path file) {
    try (CsvWriter csv = CsvWriter.builder().build(file)) {
      csv.writeRecord("feed", "key", "target", "id");
      served
          .trueup()
          .exportLedger(
              item ->
                  csv.writeRecord(
                      Stream.of(item.feed(), item.key(), item.target(), item.id())
                          .map(SpreadsheetText::safe)
                          .toList()));
    } catch (IOException e) {
      throw noRoom(e);
    }
  }

  private void send(
      Exchange exchange,
      String actor,
      String action,
      String extension,
      String type,
      Consumer<Path> write) {
    try {
      Path folder = Files.createTempDirectory("trueup");
      Path file = folder.resolve("ledger-" + STAMP.format(Instant.now()) + extension);
      try {
        exchange.download(
            trail.perform(
                actor,
                action,
                "",
                () -> {
                  write.accept(file);
                  return file;
                }),
            type);
      } finally {
        IO.delete(folder);
      }
    } catch (IOException e) {
      throw noRoom(e);
    }
  }

  private static SyncException noRoom(IOException e) {
    return SyncException.failed(
        "Cannot write a temporary file: " + e + ". Set java.io.tmpdir in JAVA_OPTS.", e);
  }
}
