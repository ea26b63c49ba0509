package org.trueup.sql;

import java.nio.charset.StandardCharsets;
import java.sql.Driver;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.postgresql.ssl.DefaultJavaSSLFactory;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;
import org.trueup.api.KeyedTarget;
import org.trueup.api.Settings;
import org.trueup.api.Shape;
import org.trueup.api.ValueType;
import org.trueup.api.Values;

/** PostgreSQL. Parameters travel as untyped text, which the server reads as the type it needs. */
final class Postgres extends TargetDialect {
  static final String AWAITS_KEY = MARK + ". Its primary key follows the first load.";

  private static final int LOCK_SPACE = 0x74727570;

  /** Behind a pooler, each transaction may get another session, which others use afterwards. */
  private static final String SETTINGS =
      "SET LOCAL TIME ZONE 'UTC'; SET LOCAL lock_timeout = " + WAIT_MILLIS + "; ";

  /** With the default cost, a batch of a few thousand keys would read the whole table. */
  private static final String WRITER_SETTINGS =
      "SET LOCAL transaction_isolation = 'read committed'; SET LOCAL random_page_cost = 1; SET LOCAL jit = off; "
          + SETTINGS;

  /** No time-out of the server's would do, since none ends a client that stops within a COPY. */
  private static final String END_STALLED_WRITER =
      """
      SELECT pg_terminate_backend(pid) FROM pg_locks JOIN pg_stat_activity USING (pid)
      WHERE locktype = 'advisory' AND granted AND (classid::bigint, objid::bigint) = %s AND objsubid = 2
        AND datname = current_database() AND usename = current_user AND wait_event_type = 'Client'
        AND state_change < clock_timestamp() - interval '%s seconds'
      """;

  /** Any user may see these columns, though not when another user's transaction began. */
  private static final String OPEN_TRANSACTIONS =
      """
      SELECT virtualxid FROM pg_locks JOIN pg_stat_activity USING (pid)
      WHERE locktype = 'virtualxid' AND virtualxid = virtualtransaction
        AND datname = current_database() AND usesysid IS NOT NULL AND pid <> pg_backend_pid()
      """;

  private static @Nullable Logger driverLog;

  @Override
  Address address(Settings settings) {
    return serverUrl(settings, 5432);
  }

  @Override
  Driver driver(Settings settings) {
    // The driver would log a URL that it cannot parse, password and all.
    if (driverLog == null) {
      driverLog = Logger.getLogger("org.postgresql");
      driverLog.setLevel(Level.OFF);
    }
    return new org.postgresql.Driver();
  }

  @Override
  Map<String, String> properties(Database.Use use) {
    return Map.of(
        "connectTimeout", String.valueOf(WAIT_SECONDS),
        "loginTimeout", String.valueOf(2 * WAIT_SECONDS),
        "socketFactory", WatchedSockets.class.getName(),
        "tcpKeepAlive", "true",
        "ApplicationName", "Trueup",
        "assumeMinServerVersion", "11",
        // Each statement is planned for its own number of rows, and answered in text.
        "prepareThreshold", "0");
  }

  // Left alone, the driver takes any certificate, and does without TLS if the server asks.
  @Override
  Map<String, String> tls(String url) {
    if (url.matches("(?s).*[?&](ssl|sslmode|gssEncMode|socketFactory)(=.*|&.*|)")) {
      return Map.of();
    }
    return url.matches("(?s).*[?&]ssl(rootcert|cert|key)=.*")
        ? Map.of("sslmode", "verify-full")
        : Map.of("sslmode", "verify-full", "sslfactory", DefaultJavaSSLFactory.class.getName());
  }

  @Override
  List<String> openTransactions(Session session) throws SQLException {
    List<String> open = new ArrayList<>(session.texts(OPEN_TRANSACTIONS));
    if (!open.isEmpty()) {
      // Most end in a moment, and the read then sees their rows.
      session.execute("SELECT pg_sleep(0.2)");
      open.retainAll(session.texts(OPEN_TRANSACTIONS));
    }
    // The read must take its snapshot after this look, at any isolation level.
    session.connection().rollback();
    startReading(session);
    return open;
  }

  @Override
  void setUp(Session session, Database.Use use) throws SQLException {
    super.setUp(session, use);
    session.connection().setReadOnly(use == Database.Use.READ);
    if (use != Database.Use.WRITE) {
      startReading(session);
    }
  }

  @Override
  void startReading(Session session) throws SQLException {
    session.identify(SETTINGS + "SELECT pg_backend_pid()");
  }

  // A session that is idle, or whose data does not get through, waits for its client.
  @Override
  Watchdog.Activity activityOf(Session session, String id) throws SQLException {
    return runningIfFound(
        session,
        "SELECT 1 FROM pg_stat_activity WHERE pid = ?::int AND wait_event_type IS DISTINCT FROM 'Client'",
        id);
  }

  @Override
  Trouble classify(SQLException e) {
    return switch (Objects.requireNonNullElse(e.getSQLState(), "")) {
      case "53300", "55P03", "55006" -> Trouble.UNAVAILABLE;
      case "08004", "42501", "" -> Trouble.FAILED;
      case "23502", "23514", "428C9", "54000" -> Trouble.BAD_ROW;
      case "22023" ->
          e instanceof PSQLException error && error.getServerErrorMessage() == null
              ? Trouble.CONFIGURATION
              : Trouble.BAD_ROW;
      default ->
          switch (stateClass(e)) {
            case "57" -> Trouble.UNAVAILABLE;
            case "08", "40", "42", "3D", "3F", "07", "23" -> super.classify(e);
            case "0A", "25", "28", "53", "54", "55", "58", "99", "F0", "XX" -> Trouble.FAILED;
            // A trigger may raise any state that it likes.
            default -> Trouble.BAD_ROW;
          };
    };
  }

  @Override
  String message(SQLException e) {
    ServerErrorMessage server =
        e instanceof PSQLException error ? error.getServerErrorMessage() : null;
    if (server == null) {
      String message = super.message(e);
      return message.matches("(?s).*(SSL|could not be verified).*")
          ? message
              + " Add sslrootcert=FILE to the URL for a private authority, or sslmode=disable for a server without TLS."
          : message;
    }
    String detail = server.getDetail();
    boolean repeatsRow = classify(e) == Trouble.BAD_ROW && stateClass(e).equals("23");
    return server.getMessage() + (detail == null || repeatsRow ? "" : ". " + detail);
  }

  @Override
  Optional<String> faultInName(String name) {
    return super.faultInName(name)
        .or(() -> tooLong(name, name.getBytes(StandardCharsets.UTF_8).length, 63, "bytes"));
  }

  @Override
  String foldName(String name) {
    return name;
  }

  // A table that was made without quotes has its name in lower case.
  @Override
  TableName resolve(Session session, TableName table) throws SQLException {
    TableName lower = table.inLowerCase();
    return lower.equals(table)
            || session
                .texts(
                    "SELECT 1 WHERE to_regclass(?) IS NULL AND to_regclass(?) IS NOT NULL",
                    quote(table),
                    quote(lower))
                .isEmpty()
        ? table
        : lower;
  }

  @Override
  ResultSet query(Session session, String sql, List<@Nullable Object> parameters)
      throws SQLException {
    if (!parameters.isEmpty()) {
      return super.query(session, sql, parameters);
    }
    // In a plain statement a question mark stays the JSON operator.
    Statement statement = session.connection().createStatement();
    statement.setFetchSize(FETCH_SIZE);
    return firstResult(statement, statement.execute(sql));
  }

  @Override
  List<ResultColumn> describe(Session session, String sql, List<@Nullable Object> parameters)
      throws SQLException {
    try (ResultSet nothing = query(session, wrap(sql) + " LIMIT 0", parameters)) {
      return columns(nothing.getMetaData());
    }
  }

  @Override
  void requireProcedure(Session session, TableName procedure) throws SQLException {
    PostgresRoutine.find(session, procedure);
  }

  @Override
  ResultSet call(Session session, TableName procedure, List<@Nullable Object> arguments)
      throws SQLException {
    return PostgresRoutine.call(this, session, procedure, arguments);
  }

  @Override
  ColumnKind kind(ResultSetMetaData result, int column) throws SQLException {
    return switch (result.getColumnTypeName(column)) {
      case "timestamptz" -> ColumnKind.ZONED_TIMESTAMP;
      case "bit", "money" -> ColumnKind.TEXT;
      default -> super.kind(result, column);
    };
  }

  @Override
  void bind(PreparedStatement statement, int at, ColumnKind kind, @Nullable Object value)
      throws SQLException {
    statement.setObject(at, value == null ? null : text(kind, value), Types.OTHER);
  }

  /** Returns a value as PostgreSQL parses it. */
  static String text(ColumnKind kind, Object value) {
    if (kind == ColumnKind.BINARY) {
      return "\\x" + HexFormat.of().formatHex(Base64.getDecoder().decode((String) value));
    } else if (value instanceof List<?> list) {
      StringJoiner array = new StringJoiner(",", "{", "}");
      for (Object element : list) {
        array.add(
            element == null
                ? "NULL"
                : element instanceof List
                    ? text(kind, element)
                    : '"' + Values.text(element).replace("\\", "\\\\").replace("\"", "\\\"") + '"');
      }
      return array.toString();
    }
    return Values.text(value);
  }

  @Override
  Optional<Table> inspect(Session session, TableName name) throws SQLException {
    TableName resolved = resolve(session, name);
    return PostgresCatalog.inspect(session, resolved, quote(resolved));
  }

  @Override
  KeyCatalog keys() {
    return new PostgresKeys(this);
  }

  @Override
  void selectAmong(
      Session session,
      UnaryOperator<String> query,
      List<Column> key,
      List<List<Object>> keys,
      Session.Visitor visitor)
      throws SQLException {
    PostgresStatements.selectAmong(this, session, query, key, keys, visitor);
  }

  // The savepoint keeps a value that no longer fits from ending a read that is under way.
  @Override
  @Nullable Object respell(Session session, Column column, Object value) throws SQLException {
    String sql = "SAVEPOINT respell; SELECT CAST(? AS " + column.type() + "); RELEASE respell";
    try (PreparedStatement statement = session.connection().prepareStatement(sql)) {
      bind(statement, 1, column.kind(), value);
      ResultSet row = firstResult(statement, statement.execute());
      return row.next() ? read(row, 1, column.kind()) : value;
    } catch (SQLException e) {
      if (classify(e) == Trouble.UNAVAILABLE) {
        throw e;
      }
      session.execute("ROLLBACK TO respell; RELEASE respell");
      return value;
    }
  }

  @Override
  Optional<String> faultInColumnName(String name) {
    return List.of("tableoid", "xmin", "cmin", "xmax", "cmax", "ctid").contains(name)
        ? Optional.of("PostgreSQL keeps the name '" + name + "' for itself. Choose another.")
        : faultInName(name);
  }

  @Override
  List<Sequence> sequences(Session session, Table table) throws SQLException {
    return PostgresSequence.of(session, quote(table.name()));
  }

  @Override
  boolean hasSchema(Session session, TableName table) throws SQLException {
    return !session
        .texts(
            "SELECT 1 FROM pg_namespace WHERE nspname = COALESCE(?, current_schema())",
            table.schema())
        .isEmpty();
  }

  @Override
  String columnType(ValueType type) {
    return switch (type) {
      case INTEGER -> "bigint";
      case DECIMAL -> "numeric";
      case BOOLEAN -> "boolean";
      case DATE -> "date";
      case TIMESTAMP -> "timestamptz";
      default -> "text";
    };
  }

  @Override
  String keyType(ValueType type, int keyColumns) {
    String plain = columnType(type);
    return plain.equals("text") ? "text COLLATE \"C\"" : plain;
  }

  @Override
  int mostColumns() {
    return 1_600;
  }

  /** Makes the table without its primary key, which is faster to build after the load. */
  @Override
  void create(Session session, TableName name, Shape shape) throws SQLException {
    session.execute(
        "CREATE TABLE %1$s (%2$s); COMMENT ON TABLE %1$s IS '%3$s'"
            .formatted(quote(name), columnDefinitions(shape), AWAITS_KEY));
  }

  @Override
  void begin(Session session, TableName table) throws SQLException {
    int turn = table.inLowerCase().name().hashCode() >>> 1;
    String lock = "(" + LOCK_SPACE + ", " + turn + ")";
    if (!session
        .identify(WRITER_SETTINGS + "SELECT pg_backend_pid(), pg_try_advisory_xact_lock" + lock)
        .equals("t")) {
      session.execute(END_STALLED_WRITER.formatted(lock, STALLED_SECONDS));
      session.execute("SELECT pg_advisory_xact_lock" + lock);
    }
  }

  // Text that is not printable ASCII, or starts or ends with a space. One pattern is the fastest
  // test.
  @Override
  String mayBeUntidy(String quotedColumn) {
    return quotedColumn + "::text COLLATE \"C\" ~ '[^ -~]|^ | $'";
  }

  @Override
  KeyedTarget.Writer writer(TableAccess table, Neighbours neighbours, boolean justMade)
      throws SQLException {
    return new PostgresWriter(table, neighbours, justMade);
  }
}
