package org.trueup.engine.ledger;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.UUID;
import org.trueup.api.SyncException;

/** Writes copies of a ledger. They keep its format, and the ledger is not migrated. */
public final class Backups {
  private Backups() {}

  /** Writes a new file that appears whole, sound and private, or not at all. */
  public static void write(LedgerPlace place, Path file) {
    Path draft =
        file.toAbsolutePath()
            .resolveSibling(file.getFileName() + "." + UUID.randomUUID() + ".part");
    try {
      PrivateFiles.createFolder(requireNonNull(draft.getParent()));
      Files.createFile(draft, PrivateFiles.attributes(draft));
      try {
        requireSoundStorage(place);
        copy(place, draft);
        LedgerCheck.requireNone(LedgerCheck.of(LedgerPlace.file(draft)), place);
        try (FileChannel written = FileChannel.open(draft, StandardOpenOption.WRITE)) {
          written.force(true);
        }
        Files.move(draft, file);
      } finally {
        Files.deleteIfExists(draft);
      }
    } catch (IOException e) {
      throw SyncException.failed("Cannot write " + file + ": " + e, e);
    }
  }

  /** A copy gets new pages, and would hide that a broken one has cost it rows. */
  private static void requireSoundStorage(LedgerPlace place) {
    try (Database db = new Database(place)) {
      place.checkStorage(db);
    }
  }

  /** Fills an empty file with a ledger as it is at one moment. */
  static void copy(LedgerPlace place, Path file) {
    try (Database db = new Database(place)) {
      Migrations.version(db, place);
      place.copy(db, file);
    }
  }
}
