package org.trueup.engine.ledger;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.sqlite.BusyHandler;
import org.sqlite.JDBC;
import org.sqlite.SQLiteErrorCode;
import org.trueup.api.SyncException;

/** A ledger in a SQLite file, with its locks in a folder beside it. */
final class SqlitePlace extends LedgerPlace {
  private static final String SCHEME = "jdbc:sqlite:";

  private static final Duration LONGEST_WAIT = Duration.ofMinutes(2);
  private static final Duration BETWEEN_TRIES = Duration.ofMillis(2);

  /** What SQLite adds to a database's name for the files beside it. */
  private static final List<String> SUFFIXES = List.of("-wal", "-shm", "-journal", "");

  private final Path file;

  SqlitePlace(Path file) {
    this.file = file;
  }

  static Optional<LedgerPlace> at(String url, Path folder) {
    return !url.startsWith(SCHEME) || url.equals(SCHEME) || url.contains(":memory:")
        ? Optional.empty()
        : Optional.of(
            new SqlitePlace(
                folder.resolve(url.substring(SCHEME.length()).replaceFirst("^file:|\\?.*", ""))));
  }

  @Override
  public boolean exists() {
    return Files.exists(file);
  }

  @Override
  public String toString() {
    return file.toString();
  }

  @Override
  Connection connect(boolean writes) throws SQLException {
    Properties options = new Properties();
    options.setProperty("busy_timeout", Long.toString(LONGEST_WAIT.toMillis()));
    options.setProperty("synchronous", "FULL");
    if (writes) {
      // In KB. Keys come in any order, and an index that does not fit is written many times a
      // commit.
      options.setProperty("cache_size", "-32768");
    }
    options.setProperty("jdbc.get_generated_keys", "false");
    Connection connection = JDBC.createConnection(SCHEME + file.toUri(), options);
    BusyHandler.setHandler(connection, new InterruptibleWait());
    return connection;
  }

  /** SQLite's own wait for another writer is deaf to an interrupt. */
  private static final class InterruptibleWait extends BusyHandler {
    private long since;

    @Override
    protected int callback(int tries) {
      since = tries == 0 ? System.nanoTime() : since;
      LockSupport.parkNanos(BETWEEN_TRIES.toNanos());
      return Thread.currentThread().isInterrupted()
              || System.nanoTime() - since > LONGEST_WAIT.toNanos()
          ? 0
          : 1;
    }
  }

  @Override
  String begin() {
    return "BEGIN IMMEDIATE";
  }

  @Override
  int version(Database db) {
    // One statement, since another process may be making the ledger.
    List<Map.Entry<String, Integer>> tables =
        db.list(
            "SELECT name, user_version FROM sqlite_master, pragma_user_version",
            row -> Map.entry(row.getString(1), row.getInt(2)));
    if (tables.isEmpty() || tables.get(0).getValue() != 0) {
      return tables.isEmpty() ? 0 : tables.get(0).getValue();
    } else if (tables.stream().map(Map.Entry::getKey).toList().containsAll(TELLTALE_TABLES)) {
      throw db.damaged("its format is unknown");
    }
    throw SyncException.configuration(
        file + " is a database, but not a Trueup ledger. Give 'ledger.url' a file of its own.");
  }

  @Override
  void prepare(Database db) {
    db.execute("PRAGMA page_size = 16384");
    db.execute("PRAGMA journal_mode = WAL");
  }

  @Override
  void migrate(Database db, List<String> statements, int version) {
    statements.forEach(db::execute);
    db.execute("PRAGMA user_version = " + version);
  }

  @Override
  Locks locks(Database db) {
    return new FileLocks(withSuffix(file, "-locks"));
  }

  /** SQLite gives the files that it adds the mode of the database. */
  @Override
  void makePrivate() {
    try {
      if (!Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
        Files.createFile(file, PrivateFiles.attributes(file));
      }
      for (String suffix : SUFFIXES) {
        PrivateFiles.restrict(withSuffix(realFile(), suffix));
      }
      Path locks = withSuffix(file, "-locks");
      if (PrivateFiles.restrict(locks)) {
        try (Stream<Path> files = Files.list(locks)) {
          files.forEach(PrivateFiles::restrict);
        }
      }
    } catch (IOException e) {
      throw cannotWrite(e);
    }
  }

  /** It is there from before the ledger's file until that has its tables. */
  private Path makingMarker() {
    return withSuffix(file, "-locks").resolve("making");
  }

  @Override
  void startMaking() {
    try {
      if (!exists() && !Files.exists(makingMarker())) {
        Files.createFile(makingMarker(), PrivateFiles.attributes(file));
      }
    } catch (IOException e) {
      throw cannotWrite(e);
    }
  }

  @Override
  void endMaking() {
    try {
      Files.deleteIfExists(makingMarker());
    } catch (IOException e) {
      throw cannotWrite(e);
    }
  }

  /** The marker is looked at first, since another process may finish the ledger meanwhile. */
  @Override
  void requireNotEmptied(Database db) {
    if (!Files.exists(makingMarker()) && version(db) == 0) {
      throw db.damaged("it is empty");
    }
  }

  private Path realFile() throws IOException {
    return Files.exists(file) ? file.toRealPath() : file;
  }

  private static Path withSuffix(Path file, String suffix) {
    return file.resolveSibling(file.getFileName() + suffix);
  }

  private SyncException cannotWrite(IOException e) {
    return SyncException.failed(
        "Cannot write the ledger %s: %s. Check that this user may write to its folder, and that the disk is not full."
            .formatted(file, e),
        e);
  }

  @Override
  void checkStorage(Database db) {
    String verdict = db.first("PRAGMA integrity_check(1)", row -> row.getString(1)).orElse("ok");
    if (!verdict.equals("ok")) {
      throw db.damaged(
          "SQLite reports: " + verdict.replaceAll("\\*{3}.*\\*{3}\\s*", "").replace('\n', ' '));
    }
  }

  /** The damaged file stays beside the new one, since it may hold what the backup lacks. */
  @Override
  void rebuild(Database db, Database from) {
    try {
      Path real = realFile();
      Path draft = withSuffix(real, ".part");
      for (String suffix : SUFFIXES) {
        Files.deleteIfExists(withSuffix(draft, suffix));
      }
      Files.createFile(draft, PrivateFiles.attributes(draft));
      SqlitePlace fresh = new SqlitePlace(draft);
      try (Database target = new Database(fresh)) {
        Migrations.apply(target, fresh);
        target.replaceWith(from, Migrations.CURRENT);
      }
      db.close();
      for (String suffix : SUFFIXES) {
        Path kept = withSuffix(real, ".damaged" + suffix);
        Files.deleteIfExists(kept);
        if (Files.exists(withSuffix(real, suffix))) {
          Files.move(withSuffix(real, suffix), kept);
        }
      }
      Files.move(draft, real, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw cannotWrite(e);
    }
  }

  @Override
  Optional<String> damageBehind(SQLException e) {
    boolean damaged =
        switch (codeOf(e)) {
          case SQLITE_NOTADB, SQLITE_CORRUPT -> true;
          case SQLITE_ERROR ->
              reasonOf(e)
                  .matches(
                      ".*(no such (table|column)|has no column|already exists|unsupported file format).*");
          default -> false;
        };
    return damaged ? Optional.of("SQLite reports: " + reasonOf(e)) : Optional.empty();
  }

  private static SQLiteErrorCode codeOf(SQLException e) {
    return SQLiteErrorCode.getErrorCode(e.getErrorCode() & 0xff);
  }

  private static String reasonOf(SQLException e) {
    return String.valueOf(e.getMessage()).replaceFirst("^\\[.*?\\((.*)\\)$", "$1");
  }

  @Override
  void copy(Database db, Path copy) {
    db.update("VACUUM INTO ?", copy.toString());
  }

  @Override
  SyncException failure(SQLException e) {
    String remedy =
        switch (codeOf(e)) {
          case SQLITE_FULL, SQLITE_IOERR ->
              "The disk may be full. Free some space and run again; nothing is lost.";

          case SQLITE_READONLY, SQLITE_CANTOPEN -> "Check that this user may write to its folder.";
          default -> "Run again.";
        };
    return SyncException.failed(
        "Cannot use the ledger %s: %s. %s".formatted(file, reasonOf(e), remedy), e);
  }
}
