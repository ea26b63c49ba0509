package org.trueup.engine.ledger;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;
import org.trueup.api.SyncException;

/** The place of a short-lived ledger, in a folder that only its owner can enter. */
final class TemporaryCopy {
  private final Path folder;

  TemporaryCopy() {
    try {
      folder = Files.createTempDirectory("trueup");
    } catch (IOException e) {
      throw SyncException.failed(
          "Cannot make a temporary folder: " + e + ". Set java.io.tmpdir in JAVA_OPTS.", e);
    }
  }

  Path file() {
    return folder.resolve("ledger.db");
  }

  LedgerPlace place() {
    return LedgerPlace.file(file());
  }

  void remove() {
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path path : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    } catch (IOException e) {
      throw SyncException.failed("Cannot remove the temporary ledger " + file() + ": " + e, e);
    }
  }
}
