package org.trueup.sql;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** The keys in SQLite's catalog, which may name a table or column that is not there. */
final class SqliteKeys implements KeyCatalog {
  private static final String FOREIGN_KEYS =
      """
      SELECT k.id, NULL, lower(t.name), k."from", NULL, lower(k."table"),
        COALESCE(k."to", (SELECT name FROM pragma_table_info(k."table") WHERE pk = k.seq + 1), ''),
        k.on_delete, k.on_update
      FROM sqlite_master t, pragma_foreign_key_list(t.name) k
      WHERE t.type = 'table' AND t.sql LIKE '%REFERENCES%' ORDER BY t.name, k.id, k.seq
      """;
  private static final String UNIQUE_KEYS =
      """
      SELECT DISTINCT i.name, c.name
      FROM pragma_index_list(?1) i, pragma_index_info(i.name) k, pragma_table_info(?1) c
      WHERE i."unique" AND (k.cid = c.cid OR k.cid = -2 AND EXISTS (
        SELECT 1 FROM sqlite_master m WHERE m.name = i.name
          AND instr(lower(substr(m.sql, instr(m.sql, '('))), lower(c.name))))
      UNION ALL SELECT '', name FROM pragma_table_info(?1) WHERE pk > 0
      """;

  @Override
  public String databaseId(Session session) throws SQLException {
    return session.texts("SELECT file FROM pragma_database_list WHERE name = 'main'").get(0);
  }

  @Override
  public Optional<TableName> locate(Session session, TableName name) throws SQLException {
    return Optional.of(new TableName(null, KeyForm.Casing.IGNORED_IN_ASCII.fold(name.name())));
  }

  @Override
  public List<ForeignKey> foreignKeys(Session session, TableName located, List<String> schemas)
      throws SQLException {
    return ForeignKey.read(session, FOREIGN_KEYS);
  }

  @Override
  public List<List<String>> uniqueKeys(Session session, Table table) throws SQLException {
    return KeyCatalog.indexes(session, UNIQUE_KEYS, table.name().name());
  }

  // Only the URL can have turned them on.
  @Override
  public boolean enforcesForeignKeys(Session session) throws SQLException {
    return session.texts("PRAGMA foreign_keys").contains("1");
  }
}
