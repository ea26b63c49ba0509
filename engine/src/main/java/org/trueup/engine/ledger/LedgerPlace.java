package org.trueup.engine.ledger;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.trueup.api.SyncException;

/** Where a ledger is, and all that differs between the databases that can hold one. */
public abstract sealed class LedgerPlace permits SqlitePlace, PostgresPlace {
  /** A place with these holds a ledger, even if its format version has gone. */
  static final List<String> TELLTALE_TABLES = List.of("journal", "slots", "subscriptions");

  public static LedgerPlace file(Path file) {
    return new SqlitePlace(file);
  }

  /** Returns the place that a JDBC URL names, if it is of a kind that can hold a ledger. */
  public static Optional<LedgerPlace> of(String url, Path folder) {
    return url.startsWith(PostgresPlace.SCHEME)
        ? PostgresPlace.at(url)
        : SqlitePlace.at(url, folder);
  }

  /** Returns whether a ledger has been made there. It makes nothing. */
  public abstract boolean exists();

  /** Returns whether several machines can use it. */
  public boolean isShared() {
    return this instanceof PostgresPlace;
  }

  /** Returns the place without credentials. */
  @Override
  public abstract String toString();

  /** Connects; {@code writes} for the connection that commits and holds the leases. */
  abstract Connection connect(boolean writes) throws SQLException;

  /** Returns what starts a transaction, once no other is under way. */
  abstract String begin();

  /**
   * Returns the format version, or 0 if the place is empty. It throws if something else is there.
   */
  abstract int version(Database db);

  /** Runs one step of a migration and stores its version, within the caller's transaction. */
  abstract void migrate(Database db, List<String> statements, int version);

  /** Readies an empty place, outside any transaction. */
  abstract void prepare(Database db);

  abstract Locks locks(Database db);

  /** Keeps others from reading the ledger's files, and makes them if need be. */
  void makePrivate() {}

  /** Notes, if there is no ledger here, that one is about to be made. */
  void startMaking() {}

  void endMaking() {}

  /** Throws if there was a ledger here, and nothing is left of it. */
  void requireNotEmptied(Database db) {}

  /** Throws if the database finds fault with its own pages and indexes. */
  void checkStorage(Database db) {}

  /** Returns what is damaged, if that is why a statement failed. */
  abstract Optional<String> damageBehind(SQLException e);

  SyncException damaged(String what) {
    return SyncException.failed("The ledger %s is damaged: %s. %s".formatted(this, what, remedy()));
  }

  /** Returns what to do about damage. */
  public String remedy() {
    return "Replace it with a backup: trueup ledger restore FILE. Without one, %s to start afresh; the next run then takes the targets' items over again."
        .formatted(isShared() ? "drop its schema" : "remove the file");
  }

  /** Puts another ledger in the place of one whose very tables may be unusable. */
  abstract void rebuild(Database db, Database from);

  /** Returns a value as this database can store it. */
  @Nullable Object storable(@Nullable Object value) {
    return value;
  }

  abstract SyncException failure(SQLException e);

  /** Fills an empty SQLite file with what a ledger here holds at one moment, in its own format. */
  abstract void copy(Database db, Path file);
}
