package org.trueup.sql;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** The keys in PostgreSQL's catalog. */
record PostgresKeys(Postgres dialect) implements KeyCatalog {
  private static final String FOREIGN_KEYS =
      """
      SELECT k.oid, cn.nspname, c.relname, ca.attname, pn.nspname, p.relname, pa.attname,
        CASE WHEN confdeltype = 'c' THEN 'CASCADE' WHEN confdeltype IN ('n', 'd') THEN 'SET' ELSE '' END,
        CASE WHEN confupdtype = 'c' THEN 'CASCADE' WHEN confupdtype IN ('n', 'd') THEN 'SET' ELSE '' END
      FROM pg_constraint k CROSS JOIN unnest(conkey, confkey) WITH ORDINALITY u(child, parent, n)
        JOIN pg_class c ON c.oid = conrelid JOIN pg_namespace cn ON cn.oid = c.relnamespace
        JOIN pg_class p ON p.oid = confrelid JOIN pg_namespace pn ON pn.oid = p.relnamespace
        JOIN pg_attribute ca ON ca.attrelid = conrelid AND ca.attnum = u.child
        JOIN pg_attribute pa ON pa.attrelid = confrelid AND pa.attnum = u.parent
      WHERE contype = 'f' AND (conrelid = to_regclass(?) OR confrelid IN (
        WITH RECURSIVE below(id) AS (
          SELECT to_regclass(?)::oid
          UNION SELECT conrelid FROM pg_constraint JOIN below ON confrelid = id)
        SELECT id FROM below))
      ORDER BY k.oid, u.n
      """;
  private static final String UNIQUE_KEYS =
      """
      SELECT indexrelid, attname FROM pg_index JOIN pg_attribute ON attrelid = indrelid
      WHERE indrelid = to_regclass(?) AND indisunique
        AND (attnum = ANY (indkey[0:indnkeyatts - 1]) OR indexprs IS NOT NULL AND attnum IN (
          SELECT refobjsubid FROM pg_depend
          WHERE classid = 'pg_class'::regclass AND objid = indexrelid AND refobjid = indrelid))
      ORDER BY indexrelid, attnum
      """;

  @Override
  public String databaseId(Session session) throws SQLException {
    return session
        .texts("SELECT extract(epoch FROM pg_postmaster_start_time()) || current_database()")
        .get(0);
  }

  @Override
  public Optional<TableName> locate(Session session, TableName name) throws SQLException {
    return KeyCatalog.name(
        session,
        "SELECT nspname, relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE c.oid = to_regclass(?)",
        dialect.quote(dialect.resolve(session, name)));
  }

  @Override
  public List<ForeignKey> foreignKeys(Session session, TableName located, List<String> schemas)
      throws SQLException {
    return ForeignKey.read(session, FOREIGN_KEYS, dialect.quote(located), dialect.quote(located));
  }

  @Override
  public List<List<String>> uniqueKeys(Session session, Table table) throws SQLException {
    return KeyCatalog.indexes(session, UNIQUE_KEYS, dialect.quote(table.name()));
  }
}
