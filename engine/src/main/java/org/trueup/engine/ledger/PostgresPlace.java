package org.trueup.engine.ledger;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;
import org.postgresql.ssl.DefaultJavaSSLFactory;
import org.trueup.api.SyncException;

/** A ledger in a schema of its own in PostgreSQL 14 or later. */
final class PostgresPlace extends LedgerPlace {
  static final String SCHEME = "jdbc:postgresql:";

  /** Not "trueup": a user of that name would find its own tables made in such a schema. */
  private static final String DEFAULT_SCHEMA = "trueup_ledger";

  /** After these, a node that is frozen or cut off has lost its transaction and its leases. */
  private static final String GIVING_UP =
      "SET idle_in_transaction_session_timeout = '10s'; SET idle_session_timeout = '15s'; SET tcp_user_timeout = '15s'; "
          + "SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'";

  private static final Pattern ADDED_COLUMN =
      Pattern.compile("ALTER TABLE (\\w+) ADD COLUMN (\\w+)");

  private final String url;
  private final String schema;

  private PostgresPlace(String url, String schema) {
    this.url = url;
    this.schema = schema;
  }

  static Optional<LedgerPlace> at(String url) {
    return Optional.ofNullable(Driver.parseURL(url, null))
        .map(parts -> parts.getProperty("currentSchema", DEFAULT_SCHEMA))
        .filter(schema -> schema.matches("[a-z_][a-z0-9_]{0,62}"))
        .map(schema -> new PostgresPlace(url, schema));
  }

  @Override
  public boolean exists() {
    try (Database db = new Database(this)) {
      return version(db) > 0;
    }
  }

  @Override
  public String toString() {
    return url.replaceFirst("\\?.*", "").replaceFirst("//.*@", "//") + ", schema " + schema;
  }

  @Override
  Connection connect(boolean writes) throws SQLException {
    Properties options = tls(url);
    options.setProperty("currentSchema", schema);
    options.setProperty("ApplicationName", "trueup");
    options.setProperty("connectTimeout", "5");
    options.setProperty("socketTimeout", "60");
    Connection connection = requireNonNull(new Driver().connect(url, options));
    try (Statement statement = connection.createStatement()) {
      statement.execute(writes ? GIVING_UP : "SET idle_session_timeout = 0");
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  /** Left alone, the driver takes any certificate, and does without TLS if the server asks. */
  static Properties tls(String url) {
    Properties given = requireNonNull(Driver.parseURL(url, null));
    Properties options = new Properties();
    if (!Stream.of(given.getProperty("PGHOST").split(","))
            .allMatch(host -> host.matches("localhost|127(\\.\\d+){3}|\\[::1]|"))
        && Stream.of("ssl", "sslmode", "gssEncMode", "socketFactory")
            .noneMatch(given::containsKey)) {
      options.setProperty("sslmode", "verify-full");
      if (Stream.of("sslrootcert", "sslcert", "sslkey").noneMatch(given::containsKey)) {
        options.setProperty("sslfactory", DefaultJavaSSLFactory.class.getName());
      }
    }
    return options;
  }

  /**
   * As in SQLite, one transaction writes at a time, so numbers are given out in the order of
   * commits.
   */
  @Override
  String begin() {
    return "BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock("
        + Hashes.text(schema) / 2
        + ")";
  }

  @Override
  int version(Database db) {
    List<String> tables =
        db.list(
            "SELECT tablename FROM pg_tables WHERE schemaname = ?",
            row -> row.getString(1),
            schema);
    if (!tables.isEmpty()
        && !tables.contains("ledger_format")
        && !tables.containsAll(TELLTALE_TABLES)) {
      throw SyncException.configuration(
          this
              + " holds tables, but no Trueup ledger. Name a schema of its own with currentSchema in 'ledger.url'.");
    }
    return tables.isEmpty() ? 0 : (int) db.number("SELECT max(version) FROM ledger_format");
  }

  @Override
  void prepare(Database db) {
    // Creating one needs a right that merely using it does not.
    if (db.number("SELECT count(*) FROM pg_namespace WHERE nspname = ?", schema) == 0) {
      db.execute("CREATE SCHEMA \"" + schema + "\"");
    }
  }

  @Override
  void migrate(Database db, List<String> statements, int version) {
    for (String statement : statements) {
      db.execute(statement.replace(" BLOB", " BYTEA").replace(" TEXT", " TEXT COLLATE \"C\""));
      // With a default, the inserts of an older process would still succeed.
      Matcher added = ADDED_COLUMN.matcher(statement);
      if (added.find()) {
        db.execute("ALTER TABLE " + added.group(1) + " ALTER " + added.group(2) + " DROP DEFAULT");
      }
    }
    // Hashes do not compress, and trying costs more than the write.
    db.execute(
        "ALTER TABLE slots ALTER entries SET STORAGE EXTERNAL; ALTER TABLE journal ALTER changes SET STORAGE EXTERNAL");
    db.execute("CREATE TABLE IF NOT EXISTS ledger_format (version BIGINT NOT NULL)");
    db.update("INSERT INTO ledger_format VALUES (?)", version);
  }

  @Override
  Locks locks(Database db) {
    return new SessionLocks(db, schema);
  }

  @Override
  @Nullable Object storable(@Nullable Object value) {
    return value instanceof String text ? withoutNul(text) : value;
  }

  /** Text cannot hold a NUL, so a character that is never assigned stands for it. */
  static String withoutNul(String text) {
    return text.replace('\0', (char) 0xFFFF);
  }

  @Override
  void copy(Database db, Path file) {
    SqlitePlace copy = new SqlitePlace(file);
    int version = version(db);
    try (Database target = new Database(copy)) {
      Migrations.apply(target, copy, Migrations.steps().subList(0, version));
      target.replaceWith(db, version);
    }
  }

  @Override
  void rebuild(Database db, Database from) {
    db.transaction(
        () -> {
          db.execute(
              "DROP TABLE IF EXISTS ledger_format, "
                  + String.join(", ", Migrations.tables(Migrations.CURRENT)));
          Migrations.apply(db, this);
          db.replaceWith(from, Migrations.CURRENT);
        });
  }

  /** These states are corrupt data or indexes, and tables or columns that do not fit the format. */
  @Override
  Optional<String> damageBehind(SQLException e) {
    return String.valueOf(e.getSQLState()).matches("XX00[12]|42P0[17]|4270[13]")
        ? String.valueOf(e.getMessage()).replace("ERROR: ", "").lines().findFirst()
        : Optional.empty();
  }

  @Override
  SyncException failure(SQLException e) {
    String state = String.valueOf(e.getSQLState());
    String message =
        "Cannot use the ledger %s: %s"
            .formatted(
                this,
                String.valueOf(e.getMessage())
                    .lines()
                    .findFirst()
                    .orElse("")
                    .replaceFirst("[.]?$", "."));
    if (message.matches(".*(does not support SSL|SSL error: PKIX|could not be verified).*")) {
      return SyncException.configuration(
          message
              + " Add sslrootcert=FILE to 'ledger.url' for a private authority, or sslmode=disable for a server without TLS.");
    }
    return state.matches("28...|08004|3D000|42501|42704")
        ? SyncException.configuration(
            message
                + " Check 'ledger.url', that this user may create a schema there, and that the server is PostgreSQL 14 or later.")
        : SyncException.failed(message + " Run again once it is back; nothing is lost.", e);
  }
}
