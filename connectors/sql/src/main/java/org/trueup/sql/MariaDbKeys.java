package org.trueup.sql;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The keys in MariaDB's catalog. */
final class MariaDbKeys implements KeyCatalog {
  /** A rule that this user may not see counts as a cascade. */
  private static final String FOREIGN_KEYS =
      """
      SELECT k.constraint_name, k.table_schema, k.table_name, k.column_name,
        k.referenced_table_schema, k.referenced_table_name, k.referenced_column_name,
        COALESCE(r.delete_rule, 'CASCADE'), COALESCE(r.update_rule, 'CASCADE')
      FROM information_schema.key_column_usage k
        LEFT JOIN information_schema.referential_constraints r ON r.constraint_schema = ?
          AND r.table_name = k.table_name AND r.constraint_name = k.constraint_name
      WHERE k.table_schema = ? AND k.referenced_table_name IS NOT NULL ORDER BY k.ordinal_position
      """;

  private static final String UNIQUE_KEYS =
      """
      SELECT index_name, column_name FROM information_schema.statistics
      WHERE table_schema = COALESCE(?, DATABASE()) AND table_name = ? AND non_unique = 0
      """;

  @Override
  public String databaseId(Session session) throws SQLException {
    // The upper bits of a short UUID tell when the server started.
    return session
        .texts("SELECT CONCAT_WS(' ', @@hostname, @@port, @@datadir, UUID_SHORT() >> 24)")
        .get(0);
  }

  @Override
  public Optional<TableName> locate(Session session, TableName name) throws SQLException {
    return KeyCatalog.name(
        session,
        "SELECT table_schema, table_name FROM information_schema.tables WHERE table_schema = COALESCE(?, DATABASE()) AND table_name = ?",
        name.schema(),
        name.name());
  }

  @Override
  public List<ForeignKey> foreignKeys(Session session, TableName located, List<String> schemas)
      throws SQLException {
    List<ForeignKey> keys = new ArrayList<>();
    for (String schema :
        Stream.concat(Stream.of(located.schema()), schemas.stream()).distinct().toList()) {
      keys.addAll(ForeignKey.read(session, FOREIGN_KEYS, schema, schema));
    }
    return keys;
  }

  @Override
  public List<List<String>> uniqueKeys(Session session, Table table) throws SQLException {
    return KeyCatalog.indexes(session, UNIQUE_KEYS, table.name().schema(), table.name().name());
  }
}
