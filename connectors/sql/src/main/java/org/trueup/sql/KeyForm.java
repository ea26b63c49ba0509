package org.trueup.sql;

import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.trueup.api.BadValueException;
import org.trueup.api.ValueType;
import org.trueup.api.Values;

/** The form in which a table tells the values of some columns apart. */
record KeyForm(List<Column> columns, List<Casing> casings) {
  private static final Pattern LEADING_ZEROS = Pattern.compile("^([+-]?)0+(?=\\d)");

  /** Which letters a column takes to be the same in either case. */
  enum Casing {
    EXACT,
    IGNORED_IN_ASCII,
    IGNORED;

    String fold(String text) {
      if (this == EXACT) {
        return text;
      }
      StringBuilder folded = new StringBuilder(text.length());
      text.codePoints()
          .map(letter -> this == IGNORED || letter < 0x80 ? Character.toLowerCase(letter) : letter)
          .forEach(folded::appendCodePoint);
      return folded.toString();
    }
  }

  /** Case is ignored only where a unique index keeps the table from holding both spellings. */
  static KeyForm of(TargetDialect dialect, Session session, Table table, List<Column> columns)
      throws SQLException {
    List<Casing> casings = new ArrayList<>();
    for (Column column : columns) {
      Casing casing = Casing.EXACT;
      if (column.kind().holdsText()
          && equates(dialect, session, table, column, "i")
          && dialect.keys().uniqueKeys(session, table).stream()
              .anyMatch(Column.names(columns)::containsAll)) {
        casing =
            equates(dialect, session, table, column, "é")
                ? Casing.IGNORED
                : Casing.IGNORED_IN_ASCII;
      }
      casings.add(casing);
    }
    return new KeyForm(columns, casings);
  }

  /** The union gives the letter the column's type and collation, and reads no row. */
  private static boolean equates(
      TargetDialect dialect, Session session, Table table, Column column, String letter)
      throws SQLException {
    String sql =
        "SELECT CASE WHEN x = '%s' THEN 1 ELSE 0 END FROM (SELECT %s AS x FROM %s WHERE 1 = 0 UNION SELECT '%s') q"
            .formatted(
                letter.toUpperCase(Locale.ROOT),
                dialect.quote(column.name()),
                dialect.quote(table.name()),
                letter);
    try {
      return session.texts(sql).contains("1");
    } catch (SQLException e) {
      // The column's character set may lack the letter.
      if (dialect.classify(e).blamesRow()) {
        return false;
      }
      throw e;
    }
  }

  /** Returns whether values of some types, one for each column, have only one spelling here. */
  boolean isExactFor(List<ValueType> types) {
    return IntStream.range(0, columns.size())
        .allMatch(
            i -> casings.get(i) == Casing.EXACT && isExact(columns.get(i).kind(), types.get(i)));
  }

  private static boolean isExact(ColumnKind kind, ValueType type) {
    return switch (kind) {
      case TEXT, PADDED_TEXT, OTHER, JSON, BINARY, ARRAY -> true;
      case SQLITE_UNTYPED -> type != ValueType.BOOLEAN;
      case INTEGER, FLAG, BOOLEAN, DATE, TIMESTAMP, ZONED_TIMESTAMP -> type == kind.type;
      default -> false;
    };
  }

  /** Returns match values in one spelling for each row, or as they are if they do not fit. */
  List<Object> stored(List<Object> values) {
    if (values.size() != columns.size()) {
      return values;
    }
    List<Object> stored = new ArrayList<>(values.size());
    try {
      for (int i = 0; i < values.size(); i++) {
        stored.add(folded(i, converted(columns.get(i), values.get(i))));
      }
    } catch (BadValueException e) {
      return values;
    }
    return stored;
  }

  /**
   * Converts a value that finds a row. Writing 01 as a number is refused, but it finds the row 1.
   */
  static Object converted(Column column, @Nullable Object value) {
    boolean numeric =
        switch (column.kind()) {
          case INTEGER, FLAG, DECIMAL, FLOAT, DOUBLE, SQLITE_NUMBER, SQLITE_NUMBER_OR_TEXT -> true;
          default -> false;
        };
    if (numeric && value instanceof String text && Conversion.isNumber(Values.trim(text))) {
      String plain = LEADING_ZEROS.matcher(Values.trim(text)).replaceFirst("$1");
      return column.convertKey(Conversion.to(ColumnKind.DECIMAL, plain));
    }
    return column.convertKey(value);
  }

  /** Returns text that is equal for two converted keys if they are one to the table. */
  String identity(List<Object> key) {
    if (key.size() == 1) {
      return Values.key(folded(0, key.get(0)));
    }
    return IntStream.range(0, key.size())
        .mapToObj(i -> Values.key(folded(i, key.get(i))))
        .collect(Collectors.joining("\0"));
  }

  private Object folded(int position, Object value) {
    if (value instanceof String text) {
      return casings.get(position).fold(text);
    }
    return value instanceof BigDecimal number ? Cells.shortest(number) : value;
  }
}
