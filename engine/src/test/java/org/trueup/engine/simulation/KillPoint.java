package org.trueup.engine.simulation;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Takes a SQLite ledger back to the commit at which a command was killed. A reader keeps the
 * command's commits in the write-ahead log, which is then cut. Every commit since the last write to
 * a target is a moment at which the process could have died, leaving the targets as they are.
 */
final class KillPoint {
  private static final int LOG_HEADER = 32;
  private static final int FRAME_HEADER = 24;

  private Path ledger;
  private Connection reader;
  private long earliest;
  private long latest = Long.MAX_VALUE;

  /** Starts to keep commits. A ledger that is not in this file stays as the dying run leaves it. */
  void watch(Path file) {
    if (!Files.exists(file)) {
      return;
    }
    ledger = file;
    try {
      reader = DriverManager.getConnection("jdbc:sqlite:" + file);
      try (Statement statement = reader.createStatement()) {
        statement.execute("PRAGMA wal_checkpoint(TRUNCATE)");
        statement.execute("BEGIN");
        statement.execute("SELECT count(*) FROM sqlite_master");
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  void notEarlier() {
    earliest = logLength();
  }

  void notLater() {
    latest = logLength();
  }

  /** Drops every commit after the kill, and up to this many before it. */
  void rewind(int commits) {
    if (ledger == null) {
      return;
    }
    try {
      byte[] pages = Files.readAllBytes(ledger);
      byte[] log = Files.readAllBytes(log());
      reader.close();
      List<Integer> ends = commitEnds(ByteBuffer.wrap(log));
      int last = ends.size() - 1;
      for (int left = commits; left > 0 && ends.get(last) > earliest; left--) {
        last--;
      }
      Files.write(ledger, pages);
      Files.write(log(), Arrays.copyOf(log, ends.get(last)));
    } catch (IOException | SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** A frame that ends a commit holds the size of the database, and any other holds zero. */
  private List<Integer> commitEnds(ByteBuffer log) {
    List<Integer> ends = new ArrayList<>(List.of(0));
    int frame = log.limit() < LOG_HEADER ? 0 : FRAME_HEADER + log.getInt(8);
    for (int at = LOG_HEADER; at + frame <= Math.min(log.limit(), latest); at += frame) {
      if (log.getInt(at + 4) != 0) {
        ends.add(at + frame);
      }
    }
    return ends;
  }

  private long logLength() {
    return ledger == null ? 0 : log().toFile().length();
  }

  private Path log() {
    return ledger.resolveSibling(ledger.getFileName() + "-wal");
  }
}
