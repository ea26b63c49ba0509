package org.trueup.sql;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.trueup.api.Field;
import org.trueup.api.KeyedTarget;
import org.trueup.api.Settings;
import org.trueup.api.Shape;
import org.trueup.api.SyncException;
import org.trueup.api.ValueType;

/** A database that can also be written. */
abstract class TargetDialect extends Dialect {
  /** Stands in the comment of each table that Trueup made, and so may add columns to. */
  static final String MARK = "Made by Trueup";

  /** A writer that is silent for this long during its turn is frozen or cut off, and loses it. */
  static final int STALLED_SECONDS = 10;

  /** Returns the table as it is now, or empty if there is none. */
  abstract Optional<Table> inspect(Session session, TableName name) throws SQLException;

  /** Returns the type of a new column. */
  abstract String columnType(ValueType type);

  /** Returns the type of one of several key columns, which must compare exactly. */
  abstract String keyType(ValueType type, int keyColumns);

  abstract int mostColumns();

  abstract void create(Session session, TableName name, Shape shape) throws SQLException;

  /** Starts a transaction in which no other Trueup process writes the table. */
  abstract void begin(Session session, TableName table) throws SQLException;

  /** Returns a condition that holds at least for text that the key rule would change. */
  abstract String mayBeUntidy(String quotedColumn);

  /** Returns whether the schema in which a missing table would be made exists. */
  boolean hasSchema(Session session, TableName table) throws SQLException {
    return true;
  }

  /** Returns why a new column cannot have this name. */
  Optional<String> faultInColumnName(String name) {
    return faultInName(name);
  }

  /** Returns the form in which two names are the same column. */
  String foldName(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  void commit(Session session) throws SQLException {
    session.connection().commit();
  }

  void rollBack(Session session) throws SQLException {
    session.connection().rollback();
  }

  /** Returns what reads this database's keys from its catalog. */
  abstract KeyCatalog keys();

  /**
   * Runs a query for the rows that the database takes to have one of some keys.
   *
   * @param query builds the query around the condition that picks those rows
   */
  void selectAmong(
      Session session,
      UnaryOperator<String> query,
      List<Column> key,
      List<List<Object>> keys,
      Session.Visitor visitor)
      throws SQLException {
    int most = mostParameters() / key.size();
    for (int start = 0; start < keys.size(); start += most) {
      List<List<Object>> some = keys.subList(start, Math.min(keys.size(), start + most));
      try (PreparedStatement statement =
          session.connection().prepareStatement(query.apply(hasKeyAmong(key, some.size())))) {
        int at = 1;
        for (List<Object> values : some) {
          at = bind(statement, at, key, values);
        }
        Session.stream(statement, visitor);
      }
    }
  }

  /** Binds values from a position on, and returns the next position. */
  final int bind(
      PreparedStatement statement,
      int first,
      List<Column> columns,
      List<? extends @Nullable Object> values)
      throws SQLException {
    for (int i = 0; i < columns.size(); i++) {
      bind(statement, first + i, columns.get(i).kind(), values.get(i));
    }
    return first + columns.size();
  }

  /** Reads a cell so that binding it finds its row again. */
  @Nullable Object readExactly(ResultSet row, int column, ColumnKind kind) throws SQLException {
    return read(row, column, kind);
  }

  /** Returns a query that keeps others from referring to its rows until the transaction ends. */
  String lockingQuery(String columns, String table, String condition) {
    return plainQuery(columns, table, condition) + " FOR UPDATE";
  }

  static String plainQuery(String columns, String table, String condition) {
    return "SELECT " + columns + " FROM " + table + " WHERE " + condition;
  }

  /** Returns the sequences that number some of a table's columns, and do not follow its writes. */
  List<Sequence> sequences(Session session, Table table) throws SQLException {
    return List.of();
  }

  /** Returns a value as the database gives it back, for a column that respells its values. */
  @Nullable Object respell(Session session, Column column, Object value) throws SQLException {
    return value;
  }

  /** Returns a condition that holds for rows with any of a number of keys. */
  String hasKeyAmong(List<Column> key, int count) {
    String one = key.size() == 1 ? "?" : "(" + marks(key.size()) + ")";
    return "(" + quote(key) + ") IN (" + String.join(", ", Collections.nCopies(count, one)) + ")";
  }

  int mostParameters() {
    return 30_000;
  }

  /** Returns what follows the verb of an INSERT or UPDATE, so that a clash is an error. */
  String onClash(Table table) {
    return "";
  }

  /** Starts writing, within the transaction that opens the table. Takes whether that made it. */
  KeyedTarget.Writer writer(TableAccess table, Neighbours neighbours, boolean justMade)
      throws SQLException {
    return new TableWriter(table, new BatchedStatements(table), neighbours);
  }

  /** Describes a table by a catalog query with a row for each column, and {@code in_key} in it. */
  static Table table(
      Session session,
      TableName name,
      String comment,
      Session.RowReader<Column> reader,
      String columnQuery,
      @Nullable String... parameters)
      throws SQLException {
    List<Column> primaryKey = new ArrayList<>();
    List<Column> columns =
        session.list(
            columnQuery,
            row -> {
              Column column = reader.read(row);
              if (row.getInt("in_key") > 0) {
                primaryKey.add(column);
              }
              return column;
            },
            parameters);
    return new Table(
        name,
        columns,
        primaryKey,
        primaryKey.stream().map(Column::name).toList(),
        List.of(),
        Table.traits(Map.of(Table.Trait.MADE_BY_TRUEUP, comment.contains(MARK))));
  }

  final String columnDefinitions(Shape shape) {
    StringJoiner columns = new StringJoiner(", ");
    for (Field field : shape.fields()) {
      String type =
          shape.match().contains(field.name())
              ? keyType(field.type(), shape.match().size()) + " NOT NULL"
              : columnType(field.type());
      columns.add(quote(field.name()) + " " + type);
    }
    return columns.toString();
  }

  final String primaryKey(List<String> columns) {
    return columns.stream()
        .map(this::quote)
        .collect(Collectors.joining(", ", "PRIMARY KEY (", ")"));
  }

  final String equalToMarks(List<Column> columns, String separator) {
    return columns.stream()
        .map(column -> quote(column.name()) + " = ?")
        .collect(Collectors.joining(separator));
  }

  static Address serverUrl(Settings settings, int usualPort) {
    String url = settings.get(SqlPlugin.URL);
    if (url.matches("(?s)[^?;=]*@.*")) {
      throw settings.error(
          SqlPlugin.URL,
          "A JDBC URL takes no login before the host. Use the settings 'user' and 'password'.");
    }
    if (!ServerUrl.hasValidPorts(url)) {
      throw settings.error(
          SqlPlugin.URL,
          "The URL's port is not a number from 1 to 65535. Write host:"
              + usualPort
              + ", or leave the port out.");
    }
    try {
      return ServerUrl.of(url, usualPort);
    } catch (IllegalArgumentException e) {
      throw settings.error(
          SqlPlugin.URL,
          "The URL holds a % that two hexadecimal digits do not follow. Write it as %25.");
    }
  }

  static SQLException busy() {
    return new SQLException("another Trueup process is writing it", "40001");
  }

  static SyncException notATable(TableName name) {
    return SyncException.configuration(
        "'" + name + "' is not a table. Name a table to write, not a view.");
  }
}
