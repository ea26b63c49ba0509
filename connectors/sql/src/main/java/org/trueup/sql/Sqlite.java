package org.trueup.sql;

import java.math.BigDecimal;
import java.net.URI;
import java.nio.ByteBuffer;
import java.sql.Driver;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.trueup.api.Settings;
import org.trueup.api.Shape;
import org.trueup.api.ValueType;
import org.trueup.api.Values;
import org.trueup.support.IsoTimes;

/** SQLite, where a column's declared type is only a preference. */
final class Sqlite extends TargetDialect {
  private static final int READ_WRITE = 0x02;
  private static final int CREATE = 0x04;
  private static final int URI = 0x40;
  private static final Pattern HIDES_CLASHES = Pattern.compile("(?i)ON\\s+CONFLICT");
  private static final Pattern NO_ROWID = Pattern.compile("(?i)WITHOUT\\s+ROWID|\\b_rowid_\\b");

  @Override
  Address address(Settings settings) {
    return SqliteFile.of(settings);
  }

  @Override
  Driver driver(Settings settings) {
    return new org.sqlite.JDBC();
  }

  // Even a reader needs write access, to undo what a killed writer left half done.
  @Override
  Map<String, String> properties(Database.Use use) {
    int mode = READ_WRITE | URI | (use == Database.Use.WRITE ? CREATE : 0);
    return Map.of(
        "open_mode",
        String.valueOf(mode),
        "busy_timeout",
        WAIT_MILLIS,
        "jdbc.get_generated_keys",
        "false");
  }

  @Override
  void setUp(Session session, Database.Use use) throws SQLException {
    if (use != Database.Use.WRITE) {
      session.execute("PRAGMA query_only = ON");
      super.setUp(session, use);
    }
  }

  @Override
  Trouble classify(SQLException e) {
    return switch (e.getErrorCode() & 0xff) {
      case 0 -> super.classify(e);
      case 1 -> Trouble.CONFIGURATION; // ERROR: bad SQL, or no such table
      case 5, 6, 15 -> Trouble.UNAVAILABLE; // BUSY, LOCKED, PROTOCOL
      case 18, 20 -> Trouble.BAD_ROW; // TOOBIG, MISMATCH
      case 19 ->
          message(e).matches("(?s)(UNIQUE|FOREIGN KEY).*") ? Trouble.CONFLICT : Trouble.BAD_ROW;
      default -> Trouble.FAILED;
    };
  }

  @Override
  String message(SQLException e) {
    return super.message(e).replaceFirst("(?s)^\\[SQLITE_\\w+] [^(]*\\((.*)\\)$", "$1");
  }

  @Override
  void requireProcedure(Session session, TableName procedure) throws SQLException {
    throw new SQLException("SQLite has no procedures. Use 'table' or 'query'.", "42000");
  }

  @Override
  ColumnKind kind(ResultSetMetaData result, int column) throws SQLException {
    // For an expression the driver would guess from the first row.
    if (Objects.requireNonNullElse(result.getTableName(column), "").isEmpty()) {
      return ColumnKind.SQLITE_UNTYPED;
    }
    ColumnKind kind = kind(result.getColumnTypeName(column));
    return kind == ColumnKind.FLAG ? ColumnKind.BOOLEAN : kind;
  }

  /** Follows the order of SQLite's own rules for a column's affinity. */
  private static ColumnKind kind(String declared) {
    String type = declared.toUpperCase(Locale.ROOT);
    if (type.contains("INT")) {
      return ColumnKind.INTEGER;
    } else if (type.matches(".*(CHAR|CLOB|TEXT).*")) {
      return ColumnKind.TEXT;
    } else if (type.isEmpty() || type.contains("BLOB")) {
      return ColumnKind.SQLITE_UNTYPED;
    } else if (type.matches(".*(REAL|FLOA|DOUB).*")) {
      return ColumnKind.DOUBLE;
    } else if (type.matches("(NUM|DEC|MONEY).*")) {
      return ColumnKind.SQLITE_NUMBER;
    } else if (type.matches("(DATETIME|TIMESTAMP).*")) {
      return ColumnKind.TIMESTAMP;
    } else if (type.startsWith("BOOL")) {
      return ColumnKind.FLAG;
    }
    return type.equals("DATE") ? ColumnKind.DATE : ColumnKind.SQLITE_NUMBER_OR_TEXT;
  }

  @Override
  boolean typesEachValue() {
    return true;
  }

  /** Returns the value in the declared type if it is one, and otherwise as it is stored. */
  @Override
  @Nullable Object read(ResultSet row, int column, ColumnKind kind) throws SQLException {
    Object cell = row.getObject(column);
    if (cell instanceof byte[] bytes) {
      return Base64.getEncoder().encodeToString(bytes);
    } else if (cell instanceof Double number) {
      return kind == ColumnKind.TEXT ? Values.text(Cells.decimal(number)) : Cells.decimal(number);
    } else if (cell instanceof Number number) {
      long whole = number.longValue();
      return switch (kind) {
        case TEXT -> String.valueOf(whole);
        case DOUBLE, SQLITE_NUMBER -> BigDecimal.valueOf(whole);
        case BOOLEAN -> whole == 0 || whole == 1 ? (Object) (whole == 1) : (Object) whole;
        default -> whole;
      };
    } else if (cell instanceof String text
        && (kind == ColumnKind.TIMESTAMP || kind == ColumnKind.DATE)) {
      Optional<Instant> time = IsoTimes.of(text);
      if (time.isPresent() && kind == ColumnKind.TIMESTAMP) {
        return time.get();
      } else if (time.isPresent() && text.indexOf(':') < 0) {
        return LocalDate.parse(text);
      }
    }
    return cell;
  }

  @Override
  @Nullable Object readExactly(ResultSet row, int column, ColumnKind kind) throws SQLException {
    return row.getObject(column) instanceof byte[] bytes
        ? ByteBuffer.wrap(bytes)
        : read(row, column, ColumnKind.SQLITE_UNTYPED);
  }

  // A writer has the whole file to itself.
  @Override
  String lockingQuery(String columns, String table, String condition) {
    return plainQuery(columns, table, condition);
  }

  @Override
  void bind(PreparedStatement statement, int at, ColumnKind kind, @Nullable Object value)
      throws SQLException {
    if (value == null || value instanceof Long || value instanceof Boolean) {
      statement.setObject(at, value);
    } else if (value instanceof ByteBuffer blob) {
      byte[] bytes = new byte[blob.remaining()];
      blob.duplicate().get(bytes);
      statement.setBytes(at, bytes);
    } else if (value instanceof BigDecimal number) {
      if (number.scale() <= 0 && number.toBigInteger().bitLength() < Long.SIZE) {
        statement.setLong(at, number.longValue());
      } else {
        // Conversion lets a decimal through only if a double spells it exactly.
        statement.setDouble(at, number.doubleValue());
      }
    } else {
      statement.setString(at, Values.text(value));
    }
  }

  @Override
  Optional<Table> inspect(Session session, TableName name) throws SQLException {
    String schema = Objects.requireNonNullElse(name.schema(), "main");
    List<String> found =
        session.texts(
            "SELECT sql FROM "
                + quote(schema)
                + ".sqlite_master WHERE name = ? COLLATE NOCASE AND type <> 'trigger'",
            name.name());
    if (found.isEmpty()) {
      return Optional.empty();
    }
    String definition = found.get(0);
    if (!definition.matches("(?s)CREATE (VIRTUAL )?TABLE.*")) {
      throw notATable(name);
    }
    List<Column> columns =
        session.list(
            "SELECT name, type, \"notnull\", hidden FROM pragma_table_xinfo(?, ?)",
            row ->
                column(row.getString(1), row.getString(2), !row.getBoolean(3), row.getInt(4) > 0),
            name.name(),
            schema);
    Set<Table.Trait> traits =
        Table.traits(
            Map.of(
                Table.Trait.MADE_BY_TRUEUP, definition.contains(MARK),
                Table.Trait.HIDES_CLASHES, HIDES_CLASHES.matcher(definition).find()));
    List<String> primaryKey =
        session.texts(
            "SELECT name FROM pragma_table_xinfo(?, ?) WHERE pk > 0 ORDER BY pk",
            name.name(),
            schema);
    List<Column> rowId =
        NO_ROWID.matcher(definition).find() ? List.of() : List.of(rowId(columns, primaryKey));
    return Optional.of(new Table(name, columns, rowId, primaryKey, List.of(), traits));
  }

  /** An integer primary key is the row id, which changes when that column is written. */
  private static Column rowId(List<Column> columns, List<String> primaryKey) {
    return columns.stream()
        .filter(
            column ->
                primaryKey.equals(List.of(column.name()))
                    && column.type().equalsIgnoreCase("INTEGER"))
        .findFirst()
        .orElse(column("_rowid_", "INTEGER", false, true));
  }

  private static Column column(String name, String type, boolean nullable, boolean generated) {
    return new Column(name, type, type, kind(type), Fit.ANY, nullable, generated);
  }

  @Override
  KeyCatalog keys() {
    return new SqliteKeys();
  }

  @Override
  String columnType(ValueType type) {
    return switch (type) {
      case INTEGER -> "INTEGER";
      case BOOLEAN -> "BOOLEAN";
      case DATE -> "DATE";
      case TIMESTAMP -> "TIMESTAMP";
      default -> "TEXT";
    };
  }

  @Override
  String keyType(ValueType type, int keyColumns) {
    return columnType(type);
  }

  @Override
  int mostColumns() {
    return 1_998;
  }

  @Override
  void create(Session session, TableName name, Shape shape) throws SQLException {
    session.execute(
        "CREATE TABLE %s (/* %s */ %s, %s)"
            .formatted(quote(name), MARK, columnDefinitions(shape), primaryKey(shape.match())));
  }

  // The driver's own transactions would hold the write lock between batches.
  @Override
  void begin(Session session, TableName table) throws SQLException {
    session.execute("BEGIN IMMEDIATE");
  }

  @Override
  void commit(Session session) throws SQLException {
    session.execute("COMMIT");
  }

  @Override
  void rollBack(Session session) throws SQLException {
    try {
      session.execute("ROLLBACK");
    } catch (SQLException e) {
      // A trigger may have rolled back already.
      if (!message(e).contains("no transaction is active")) {
        throw e;
      }
    }
  }

  @Override
  String mayBeUntidy(String quotedColumn) {
    return quotedColumn + " GLOB '*[^!-~]*'";
  }

  @Override
  String hasKeyAmong(List<Column> key, int count) {
    StringJoiner stored = new StringJoiner(", ", "(", ")");
    StringJoiner wanted = new StringJoiner(", ");
    for (int i = 0; i < key.size(); i++) {
      // An untyped column tells 12 from '12', which are one key.
      String form = key.get(i).kind() == ColumnKind.SQLITE_UNTYPED ? "CAST(%s AS TEXT)" : "%s";
      stored.add(form.formatted(quote(key.get(i).name())));
      wanted.add(form.formatted("column" + (i + 1)));
    }
    String values = String.join(", ", Collections.nCopies(count, "(" + marks(key.size()) + ")"));
    return stored + " IN (SELECT " + wanted + " FROM (VALUES " + values + "))";
  }

  @Override
  String onClash(Table table) {
    return table.is(Table.Trait.HIDES_CLASHES) ? " OR ABORT" : "";
  }
}
