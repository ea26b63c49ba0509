package org.trueup.engine.simulation;

import java.io.IOException;
import java.io.UncheckedIOException;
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
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.trueup.engine.ledger.Ledger;
import org.trueup.engine.ledger.LedgerPlace;

/**
 * A story's SQLite ledger, which it can take back to the commit at which a command was killed. A
 * reader keeps the command's commits in the write-ahead log, which is then cut. Every commit since
 * the last write to a target is a moment at which the process could have died, leaving the targets
 * as they are.
 */
final class LedgerFile implements LedgerHome {
  private static final int LOG_HEADER = 32;
  private static final int FRAME_HEADER = 24;
  private static final String READ = "SELECT count(*) FROM sqlite_master";

  private final Path file;
  private final Path log;

  /** Stays open between commands, which spares each of them making and removing the log. */
  private Connection reader;

  private long earliest;
  private long latest;

  private LedgerFile(Path file) {
    this.file = file;
    log = file.resolveSibling(file.getFileName() + "-wal");
  }

  /** Returns what makes ledgers as copies of an empty one, whose small pages are quick to write. */
  static Function<Path, LedgerHome> copiesIn(Path folder) {
    LedgerFile blank = new LedgerFile(folder.resolve("blank.db"));
    Ledger.open(LedgerPlace.file(blank.file), UnaryOperator.identity()).close();
    blank.execute(
        "PRAGMA journal_mode = DELETE",
        "PRAGMA page_size = 1024",
        "VACUUM",
        "PRAGMA journal_mode = WAL");
    blank.close();
    return story -> {
      try {
        LedgerFile copy = new LedgerFile(Files.copy(blank.file, story.resolve("ledger.db")));
        copy.execute(READ);
        return copy;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    };
  }

  @Override
  public String url() {
    return "jdbc:sqlite:" + file;
  }

  @Override
  public void expectKill() {
    execute("PRAGMA wal_checkpoint(TRUNCATE)", "BEGIN", READ);
    earliest = 0;
    latest = Long.MAX_VALUE;
  }

  @Override
  public void targetWritten() {
    earliest = log.toFile().length();
  }

  @Override
  public void killed() {
    latest = log.toFile().length();
  }

  @Override
  public void rewind(int commits) {
    try {
      byte[] pages = Files.readAllBytes(file);
      byte[] frames = Files.readAllBytes(log);
      close();
      List<Integer> ends = commitEnds(ByteBuffer.wrap(frames));
      int last = ends.size() - 1;
      for (int left = commits; left > 0 && ends.get(last) > earliest; left--) {
        last--;
      }
      Files.write(file, pages);
      Files.write(log, Arrays.copyOf(frames, ends.get(last)));
      execute(READ);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A frame that ends a commit holds the size of the database, and any other holds zero. */
  private List<Integer> commitEnds(ByteBuffer frames) {
    List<Integer> ends = new ArrayList<>(List.of(0));
    int frame = frames.limit() < LOG_HEADER ? 0 : FRAME_HEADER + frames.getInt(8);
    for (int at = LOG_HEADER; at + frame <= Math.min(frames.limit(), latest); at += frame) {
      if (frames.getInt(at + 4) != 0) {
        ends.add(at + frame);
      }
    }
    return ends;
  }

  private void execute(String... statements) {
    try {
      reader = reader == null ? DriverManager.getConnection(url()) : reader;
      for (String sql : statements) {
        try (Statement statement = reader.createStatement()) {
          statement.execute(sql);
        }
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void close() {
    try {
      reader.close();
      reader = null;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
