package org.trueup.sql;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A connection, with short ways to run a statement. */
record Session(Connection connection, @Nullable Watchdog watchdog) implements AutoCloseable {
  Session(Connection connection) {
    this(connection, null);
  }

  /** Reads the current row. */
  interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  /** Is shown each row of a result. */
  interface Visitor {
    void visit(ResultSet row) throws SQLException;
  }

  /** Builds what will close the session. */
  interface Owner<T> {
    T build(Session session) throws SQLException;
  }

  /** Builds the session's owner, and closes the session if that fails. */
  <T> T handTo(Owner<T> owner) throws SQLException {
    try {
      return owner.build(this);
    } catch (SQLException | RuntimeException e) {
      close();
      throw e;
    }
  }

  void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /**
   * Runs statements whose first result starts with the id under which the database shows this
   * session, and returns that result's last value.
   */
  String identify(String sql) throws SQLException {
    identifyAs(null);
    try (Statement statement = connection.createStatement()) {
      ResultSet row = Dialect.firstResult(statement, statement.execute(sql));
      row.next();
      identifyAs(row.getString(1));
      return row.getString(row.getMetaData().getColumnCount());
    }
  }

  private void identifyAs(@Nullable String id) {
    if (watchdog != null) {
      watchdog.identify(id);
    }
  }

  <T> List<T> list(String sql, RowReader<T> reader, @Nullable String... parameters)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < parameters.length; i++) {
        statement.setString(i + 1, parameters[i]);
      }
      List<T> rows = new ArrayList<>();
      try (ResultSet result = statement.executeQuery()) {
        while (result.next()) {
          rows.add(reader.read(result));
        }
      }
      return rows;
    }
  }

  /** Runs a query, and shows its rows as they arrive. */
  static void stream(PreparedStatement query, Visitor visitor) throws SQLException {
    query.setFetchSize(4 * Dialect.FETCH_SIZE);
    try (ResultSet rows = query.executeQuery()) {
      while (rows.next()) {
        visitor.visit(rows);
      }
    }
  }

  List<String> texts(String sql, @Nullable String... parameters) throws SQLException {
    return list(sql, row -> row.getString(1), parameters);
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException ignored) {
      // What was confirmed is committed, and the database undoes the rest.
    } finally {
      if (watchdog != null) {
        watchdog.close();
      }
    }
  }
}
