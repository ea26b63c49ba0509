package org.trueup.sql;

import java.sql.Driver;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.trueup.api.BadValueException;
import org.trueup.api.Settings;
import org.trueup.api.ValueType;

/** How to connect to one kind of database and read from it. The defaults are plain JDBC. */
abstract class Dialect {
  /** How long to wait for a connection or a lock. */
  static final int WAIT_SECONDS = 5;

  static final String WAIT_MILLIS = String.valueOf(WAIT_SECONDS * 1_000);
  static final int FETCH_SIZE = 500;

  abstract Address address(Settings settings);

  abstract Driver driver(Settings settings);

  Map<String, String> properties(Database.Use use) {
    return Map.of();
  }

  /** Returns the properties that make the driver check a server's certificate and name. */
  Map<String, String> tls(String url) {
    return Map.of();
  }

  /** Readies a new connection. What a source does in it is never committed. */
  void setUp(Session session, Database.Use use) throws SQLException {
    session.connection().setAutoCommit(false);
  }

  /** Readies a reader's next transaction, once {@link #setUp}'s has been rolled back. */
  void startReading(Session session) throws SQLException {}

  /** Returns what the database says of another session, by the id that it has identified. */
  Watchdog.Activity activityOf(Session session, String id) throws SQLException {
    return Watchdog.Activity.UNKNOWN;
  }

  /** Takes a query that has a row for a session's id while that is at work. */
  static Watchdog.Activity runningIfFound(Session session, String sql, String id)
      throws SQLException {
    return session.texts(sql, id).isEmpty()
        ? Watchdog.Activity.NOT_RUNNING
        : Watchdog.Activity.RUNNING;
  }

  /** Classifies an error by its standard SQLSTATE. */
  Trouble classify(SQLException e) {
    return switch (stateClass(e)) {
      case "08", "40" -> Trouble.UNAVAILABLE;
      case "42", "3D", "3F", "07" -> Trouble.CONFIGURATION;
      case "22", "27", "44", "45" -> Trouble.BAD_ROW;
      case "23" -> Trouble.CONFLICT;
      default -> Trouble.FAILED;
    };
  }

  /** Returns whether a connection failed because the driver could not read its URL. */
  boolean blamesUrl(SQLException e) {
    return false;
  }

  static String stateClass(SQLException e) {
    String state = e.getSQLState();
    return state == null || state.length() < 2 ? "" : state.substring(0, 2);
  }

  String message(SQLException e) {
    return String.valueOf(e.getMessage());
  }

  String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  final String quote(TableName table) {
    return (table.schema() == null ? "" : quote(table.schema()) + ".") + quote(table.name());
  }

  final String quote(List<Column> columns) {
    return columns.stream().map(column -> quote(column.name())).collect(Collectors.joining(", "));
  }

  static String marks(int count) {
    return String.join(", ", Collections.nCopies(count, "?"));
  }

  /** Returns why the database would not keep this name as it is. */
  Optional<String> faultInName(String name) {
    return name.isEmpty() || name.indexOf(0) >= 0
        ? Optional.of("A name in a database cannot be empty or hold a NUL character.")
        : Optional.empty();
  }

  static Optional<String> tooLong(String name, int length, int most, String unit) {
    return length <= most
        ? Optional.empty()
        : Optional.of(
            "The name '"
                + name
                + "' is longer than the "
                + most
                + " "
                + unit
                + " that this database allows. Choose a shorter one.");
  }

  /** Returns the name under which the database knows a table. */
  TableName resolve(Session session, TableName table) throws SQLException {
    return table;
  }

  /** Names the transactions that are under way, as far as the database tells. */
  List<String> openTransactions(Session session) throws SQLException {
    return List.of();
  }

  /** Returns whether a query may pass over a row that is edited while it runs. */
  boolean maySkipRows(Session session) throws SQLException {
    return false;
  }

  /** Starts a streamed query or call, and returns its first result. */
  ResultSet query(Session session, String sql, List<@Nullable Object> parameters)
      throws SQLException {
    PreparedStatement statement = session.connection().prepareStatement(sql);
    for (int i = 0; i < parameters.size(); i++) {
      Object value = parameters.get(i);
      bind(
          statement,
          i + 1,
          value instanceof Instant ? ColumnKind.TIMESTAMP : ColumnKind.OTHER,
          value);
    }
    statement.setFetchSize(FETCH_SIZE);
    return firstResult(statement, statement.execute());
  }

  static ResultSet firstResult(Statement statement, boolean atResult) throws SQLException {
    for (boolean found = atResult; !found; found = statement.getMoreResults()) {
      if (statement.getUpdateCount() < 0) {
        throw new SQLException("it returns no rows or columns", "42000");
      }
    }
    return statement.getResultSet();
  }

  /** Returns a query's columns without running it, or none if the driver cannot tell. */
  List<ResultColumn> describe(Session session, String sql, List<@Nullable Object> parameters)
      throws SQLException {
    try (PreparedStatement statement = session.connection().prepareStatement(sql)) {
      ResultSetMetaData columns = statement.getMetaData();
      return columns == null ? List.of() : columns(columns);
    }
  }

  /** Returns the query in a form that a WHERE clause can follow. */
  static String wrap(String query) {
    return "SELECT * FROM (\n" + query + "\n) q";
  }

  /** Throws unless the procedure exists, as far as that can be told without calling it. */
  void requireProcedure(Session session, TableName procedure) throws SQLException {}

  static SQLException noSuchProcedure() {
    return new SQLException("there is no such procedure, or this user may not see it", "42000");
  }

  ResultSet call(Session session, TableName procedure, List<@Nullable Object> arguments)
      throws SQLException {
    return query(
        session, "{call " + quote(procedure) + "(" + marks(arguments.size()) + ")}", arguments);
  }

  final List<ResultColumn> columns(ResultSetMetaData result) throws SQLException {
    List<ResultColumn> columns = new ArrayList<>();
    for (int i = 1; i <= result.getColumnCount(); i++) {
      columns.add(new ResultColumn(result.getColumnLabel(i), kind(result, i)));
    }
    return columns;
  }

  ColumnKind kind(ResultSetMetaData result, int column) throws SQLException {
    return switch (result.getColumnType(column)) {
      case Types.CHAR, Types.NCHAR -> ColumnKind.PADDED_TEXT;
      case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT -> ColumnKind.INTEGER;
      case Types.NUMERIC, Types.DECIMAL -> ColumnKind.DECIMAL;
      case Types.REAL -> ColumnKind.FLOAT;
      case Types.FLOAT, Types.DOUBLE -> ColumnKind.DOUBLE;
      case Types.BIT, Types.BOOLEAN -> ColumnKind.BOOLEAN;
      case Types.DATE -> ColumnKind.DATE;
      case Types.TIMESTAMP -> ColumnKind.TIMESTAMP;
      case Types.TIMESTAMP_WITH_TIMEZONE -> ColumnKind.ZONED_TIMESTAMP;
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> ColumnKind.BINARY;
      case Types.ARRAY -> ColumnKind.ARRAY;
      default -> ColumnKind.TEXT;
    };
  }

  /**
   * Reads a cell as a value of {@link ValueType}.
   *
   * @throws BadValueException if there is no such value, as for an infinite number
   */
  @Nullable Object read(ResultSet row, int column, ColumnKind kind) throws SQLException {
    return Cells.read(this, row, column, kind);
  }

  void bind(PreparedStatement statement, int at, ColumnKind kind, @Nullable Object value)
      throws SQLException {
    Cells.bind(statement, at, kind, value);
  }

  /** Returns whether a column may hold values of any type, whatever it is declared to hold. */
  boolean typesEachValue() {
    return false;
  }

  /** Returns a time as a literal that the database compares with its dates and timestamps. */
  String literal(Instant time) {
    return "TIMESTAMP '" + Times.plain(time) + "'";
  }
}
