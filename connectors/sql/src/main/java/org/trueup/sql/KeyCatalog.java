package org.trueup.sql;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads from a database's catalog how its tables are named, and which keys they have. */
interface KeyCatalog {
  /** Returns text that is equal for two sessions of one database, by whatever address. */
  String databaseId(Session session) throws SQLException;

  /** Returns the one name that a table has, however it was spelled, or empty if there is none. */
  Optional<TableName> locate(Session session, TableName name) throws SQLException;

  /**
   * Returns at least the foreign keys of a table, and all that lead to it.
   *
   * @param schemas where else to look, if the database cannot search all of its schemas quickly
   */
  List<ForeignKey> foreignKeys(Session session, TableName located, List<String> schemas)
      throws SQLException;

  /** Returns the columns of each unique index, also of one with a condition or an expression. */
  List<List<String>> uniqueKeys(Session session, Table table) throws SQLException;

  /** Returns whether the database itself checks foreign keys, and carries out their actions. */
  default boolean enforcesForeignKeys(Session session) throws SQLException {
    return true;
  }

  /** Reads a query that gives a schema and a table's name, or nothing. */
  static Optional<TableName> name(Session session, String sql, @Nullable String... parameters)
      throws SQLException {
    return session
        .list(sql, row -> new TableName(row.getString(1), row.getString(2)), parameters)
        .stream()
        .findFirst();
  }

  /** Reads a query that gives an index and one of its columns in each row. */
  static List<List<String>> indexes(Session session, String sql, @Nullable String... parameters)
      throws SQLException {
    Map<String, List<String>> indexes = new LinkedHashMap<>();
    session.list(
        sql,
        row ->
            indexes
                .computeIfAbsent(row.getString(1), unused -> new ArrayList<>())
                .add(row.getString(2)),
        parameters);
    return List.copyOf(indexes.values());
  }
}
