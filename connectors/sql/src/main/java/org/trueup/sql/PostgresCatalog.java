package org.trueup.sql;

import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads a table's definition from PostgreSQL's catalog. */
final class PostgresCatalog {
  private static final String TABLE =
      """
      SELECT c.relkind IN ('r', 'p'), COALESCE(obj_description(c.oid, 'pg_class'), ''),
        c.relrowsecurity OR c.relhasrules, i.indisprimary,
        ARRAY(SELECT attname::text FROM pg_attribute
              WHERE attrelid = c.oid AND attnum = ANY (i.indkey))
      FROM pg_class c LEFT JOIN pg_index i ON i.indrelid = c.oid AND i.indisunique
        AND i.indisvalid AND i.indpred IS NULL AND i.indexprs IS NULL
      WHERE c.oid = to_regclass(?)
      """;

  // Follows each domain and array down to the type that holds the values.
  private static final String COLUMNS =
      """
      WITH RECURSIVE c AS (
        SELECT attnum, atttypid AS type, atttypmod AS mod, false AS many, 0 AS depth
        FROM pg_attribute WHERE attrelid = to_regclass(?) AND attnum > 0 AND NOT attisdropped
        UNION ALL
        SELECT attnum, CASE typtype WHEN 'd' THEN typbasetype ELSE typelem END,
          GREATEST(mod, typtypmod), many OR typtype <> 'd', depth + 1
        FROM c JOIN pg_type t ON t.oid = c.type WHERE typtype = 'd' OR typcategory = 'A')
      SELECT DISTINCT ON (c.attnum) attname, format_type(atttypid, atttypmod),
        format_type(c.type, -1), typname, mod, many, NOT attnotnull, attgenerated <> '',
        typtype = 'e'
      FROM c JOIN pg_type t ON t.oid = c.type
        JOIN pg_attribute a ON attrelid = to_regclass(?) AND a.attnum = c.attnum
      ORDER BY c.attnum, depth DESC
      """;

  /** The bytes that PostgreSQL adds to a declared length or precision. */
  private static final int HEADER = 4;

  private PostgresCatalog() {}

  static Optional<Table> inspect(Session session, TableName name, String quoted)
      throws SQLException {
    record Entry(
        boolean table, String comment, boolean guarded, boolean primary, List<String> key) {}
    List<Entry> entries =
        session.list(
            TABLE,
            row ->
                new Entry(
                    row.getBoolean(1),
                    row.getString(2),
                    row.getBoolean(3),
                    row.getBoolean(4),
                    List.of((String[]) row.getArray(5).getArray())),
            quoted);
    if (entries.isEmpty()) {
      return Optional.empty();
    }
    Entry first = entries.get(0);
    if (!first.table) {
      throw TargetDialect.notATable(name);
    }
    Set<Table.Trait> traits =
        Table.traits(
            Map.of(
                Table.Trait.MADE_BY_TRUEUP,
                first.comment.contains(TargetDialect.MARK),
                Table.Trait.AWAITS_KEY,
                first.comment.equals(Postgres.AWAITS_KEY)
                    && entries.stream().noneMatch(Entry::primary),
                Table.Trait.GUARDED,
                first.guarded));
    List<List<String>> keys =
        entries.stream().map(Entry::key).filter(key -> !key.isEmpty()).toList();
    List<Column> columns = session.list(COLUMNS, PostgresCatalog::column, quoted, quoted);
    // A key that is yet to be added has the columns that were made NOT NULL.
    List<String> primaryKey =
        traits.contains(Table.Trait.AWAITS_KEY)
            ? columns.stream().filter(column -> !column.nullable()).map(Column::name).toList()
            : entries.stream().filter(Entry::primary).flatMap(entry -> entry.key.stream()).toList();
    return Optional.of(new Table(name, columns, List.of(), primaryKey, keys, traits));
  }

  private static Column column(ResultSet row) throws SQLException {
    String type = row.getString(4);
    Column one =
        new Column(
            row.getString(1),
            row.getString(2),
            row.getString(3),
            kind(type),
            fit(type, row.getInt(5)),
            row.getBoolean(7),
            row.getBoolean(8),
            kind(type) == ColumnKind.OTHER && !row.getBoolean(9));
    if (!row.getBoolean(6)) {
      return one;
    }
    return new Column(
        one.name(),
        one.type(),
        one.baseType() + "[]",
        ColumnKind.ARRAY,
        value -> elements(one, (List<?>) value),
        one.nullable(),
        one.generated(),
        one.respells() || one.kind() == ColumnKind.JSON || one.kind() == ColumnKind.BINARY);
  }

  private static List<@Nullable Object> elements(Column element, List<?> values) {
    List<@Nullable Object> converted = new ArrayList<>();
    for (Object value : values) {
      Object one =
          value instanceof List<?> inner ? elements(element, inner) : element.convert(value);
      converted.add(one instanceof String text ? Postgres.text(element.kind(), text) : one);
    }
    return converted;
  }

  private static ColumnKind kind(String type) {
    return switch (type) {
      case "text", "varchar", "citext", "name" -> ColumnKind.TEXT;
      case "bpchar" -> ColumnKind.PADDED_TEXT;
      case "int2", "int4", "int8" -> ColumnKind.INTEGER;
      case "numeric" -> ColumnKind.DECIMAL;
      case "float4" -> ColumnKind.FLOAT;
      case "float8" -> ColumnKind.DOUBLE;
      case "bool" -> ColumnKind.BOOLEAN;
      case "date" -> ColumnKind.DATE;
      case "timestamp" -> ColumnKind.TIMESTAMP;
      case "timestamptz" -> ColumnKind.ZONED_TIMESTAMP;
      case "uuid" -> ColumnKind.UUID;
      case "json", "jsonb" -> ColumnKind.JSON;
      case "bytea" -> ColumnKind.BINARY;
      default -> ColumnKind.OTHER;
    };
  }

  private static Fit fit(String type, int modifier) {
    int size = modifier - HEADER;
    return switch (type) {
      case "varchar", "bpchar" -> modifier < 0 ? Fit.ANY : Fit.length(size);
      case "name" -> Fit.bytes(63, StandardCharsets.UTF_8);
      case "char" -> Fit.bytes(1, StandardCharsets.UTF_8);
      case "int2" -> Fit.signedBits(16);
      case "int4" -> Fit.signedBits(32);
      // The scale is a signed number of 11 bits.
      case "numeric" -> modifier < 0 ? Fit.ANY : Fit.digits(size >> 16, size << 21 >> 21);
      case "money" ->
          Fit.that(
              value -> ((String) value).matches("[^.]*(\\.\\d{0,2}0*\\D*)?"),
              "would be rounded to 2 decimal places");
      case "time" ->
          Fit.that(value -> ((String) value).matches("[\\d:.]+"), "not a time such as 23:59:00")
              .and(secondDigits(modifier));
      case "timestamp", "timestamptz", "timetz", "interval" -> secondDigits(modifier);
      default -> Fit.ANY;
    };
  }

  private static Fit secondDigits(int modifier) {
    return Fit.secondDigits(Math.min(6, modifier & 0xffff));
  }
}
