package org.trueup.sql;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** The keys in SQL Server's catalog. */
record SqlServerKeys(SqlServer dialect) implements KeyCatalog {
  private static final String FOREIGN_KEYS =
      """
      SELECT k.object_id, OBJECT_SCHEMA_NAME(k.parent_object_id), OBJECT_NAME(k.parent_object_id),
        COL_NAME(c.parent_object_id, c.parent_column_id),
        OBJECT_SCHEMA_NAME(k.referenced_object_id), OBJECT_NAME(k.referenced_object_id),
        COL_NAME(c.referenced_object_id, c.referenced_column_id),
        k.delete_referential_action_desc, k.update_referential_action_desc
      FROM sys.foreign_keys k JOIN sys.foreign_key_columns c ON c.constraint_object_id = k.object_id
      WHERE k.is_disabled = 0 AND OBJECT_NAME(k.referenced_object_id) IS NOT NULL
      ORDER BY k.object_id, c.constraint_column_id
      """;
  private static final String UNIQUE_KEYS =
      """
      SELECT i.index_id, COL_NAME(k.object_id, k.column_id)
      FROM sys.indexes i JOIN sys.index_columns k ON k.object_id = i.object_id AND k.index_id = i.index_id
      WHERE i.object_id = OBJECT_ID(?) AND i.is_unique = 1 AND k.key_ordinal > 0
      """;

  @Override
  public String databaseId(Session session) throws SQLException {
    return session
        .texts(
            "SELECT CONCAT(@@SERVERNAME, ' ', DB_NAME(), ' ', CONVERT(varchar(30), (SELECT create_date FROM sys.databases WHERE name = 'tempdb'), 126))")
        .get(0);
  }

  @Override
  public Optional<TableName> locate(Session session, TableName name) throws SQLException {
    return KeyCatalog.name(
        session,
        "SELECT SCHEMA_NAME(schema_id), name FROM sys.objects WHERE object_id = OBJECT_ID(?)",
        dialect.quote(name));
  }

  @Override
  public List<ForeignKey> foreignKeys(Session session, TableName located, List<String> schemas)
      throws SQLException {
    return ForeignKey.read(session, FOREIGN_KEYS);
  }

  @Override
  public List<List<String>> uniqueKeys(Session session, Table table) throws SQLException {
    return KeyCatalog.indexes(session, UNIQUE_KEYS, dialect.quote(table.name()));
  }
}
