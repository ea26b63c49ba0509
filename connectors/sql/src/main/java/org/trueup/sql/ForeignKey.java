package org.trueup.sql;

import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A foreign key, between tables that are named as {@link KeyCatalog#locate} names them. */
record ForeignKey(
    TableName child,
    List<String> columns,
    TableName parent,
    List<String> referenced,
    Action onDelete,
    Action onUpdate) {
  /** What the database does to the rows that refer to one that is deleted or changed. */
  enum Action {
    REFUSE,
    CASCADE,
    /** It sets the referring columns to null, or to their defaults. */
    RESET;

    static Action of(String rule) {
      return rule.equals("CASCADE") ? CASCADE : rule.startsWith("SET") ? RESET : REFUSE;
    }
  }

  /**
   * Reads a catalog query with a row for each column of each key, in order: the key's id, the
   * child's schema, table and column, the same of the parent, and the rules on delete and update.
   */
  static List<ForeignKey> read(Session session, String sql, @Nullable String... parameters)
      throws SQLException {
    Map<String, ForeignKey> keys = new LinkedHashMap<>();
    session.list(
        sql,
        row -> {
          ForeignKey part =
              new ForeignKey(
                  new TableName(row.getString(2), row.getString(3)),
                  List.of(row.getString(4)),
                  new TableName(row.getString(5), row.getString(6)),
                  List.of(row.getString(7)),
                  Action.of(row.getString(8)),
                  Action.of(row.getString(9)));
          return keys.merge(part.child + " " + row.getString(1), part, ForeignKey::followedBy);
        },
        parameters);
    return List.copyOf(keys.values());
  }

  boolean acts() {
    return onDelete != Action.REFUSE || onUpdate != Action.REFUSE;
  }

  private ForeignKey followedBy(ForeignKey next) {
    return new ForeignKey(
        child,
        Stream.concat(columns.stream(), next.columns.stream()).toList(),
        parent,
        Stream.concat(referenced.stream(), next.referenced.stream()).toList(),
        onDelete,
        onUpdate);
  }
}
