package org.trueup.sql;

import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.trueup.api.BadValueException;
import org.trueup.api.ValueType;
import org.trueup.api.Values;

/** Makes values that no row has, to stand in a unique column for part of a transaction. */
final class Placeholders {
  /** What to try. A constraint that refuses one style may well allow the next. */
  enum Style {
    /** Null where the column allows it, and otherwise as the next. */
    NULL,
    /** Random letters, or what follows the highest number or date. */
    FRESH,
    /** Random text in the pattern of the row's own, or what precedes the lowest number or date. */
    ALIKE
  }

  private static final String LONGEST = "x".repeat(24);
  private static final int TRIES = 20;

  private final TableAccess table;
  private final Column column;
  private final Style style;

  Placeholders(TableAccess table, Column column, Style style) {
    this.table = table;
    this.column = column;
    this.style = style;
  }

  static boolean existFor(Column column) {
    return isRandom(column)
        || Set.of(ValueType.INTEGER, ValueType.DECIMAL, ValueType.DATE, ValueType.TIMESTAMP)
            .contains(column.kind().type);
  }

  private static boolean isRandom(Column column) {
    return column.kind().holdsText() || column.kind() == ColumnKind.UUID;
  }

  /** Returns a value for each row, by its locator. */
  Map<List<Object>, @Nullable Object> forRows(Set<List<Object>> rows) throws SQLException {
    Map<List<Object>, @Nullable Object> values = new HashMap<>();
    if (isRandom(column)) {
      draw(rows, values);
    } else {
      count(rows, values);
    }
    if (values.size() < rows.size()) {
      throw new SQLException(
          "the column " + column.name() + " has no free value to swap through",
          Trouble.CONFLICT_STATE);
    }
    return values;
  }

  private void count(Set<List<Object>> rows, Map<List<Object>, @Nullable Object> values)
      throws SQLException {
    int step = style == Style.ALIKE ? -1 : 1;
    String sql =
        "SELECT %s(%s) FROM %s"
            .formatted(
                step > 0 ? "MAX" : "MIN", table.dialect().quote(column.name()), table.quotedName());
    try {
      Optional<Object> last =
          table
              .session()
              .list(sql, row -> Optional.ofNullable(table.dialect().read(row, 1, column.kind())))
              .get(0);
      for (List<Object> row : rows) {
        last = last.flatMap(value -> plus(value, step)).map(column::convert);
        last.ifPresent(value -> values.put(row, value));
      }
    } catch (BadValueException outOfRange) {
      values.clear();
    }
  }

  private static Optional<Object> plus(Object value, int step) {
    if (value instanceof Number) {
      return Optional.of(new BigDecimal(value.toString()).add(BigDecimal.valueOf(step)));
    } else if (value instanceof LocalDate date) {
      return Optional.of(date.plusDays(step));
    }
    return value instanceof Instant time
        ? Optional.of(time.plus(Duration.ofDays(step)))
        : Optional.empty();
  }

  /** A short column has few values, so each draw is looked up. */
  private void draw(Set<List<Object>> rows, Map<List<Object>, @Nullable Object> values)
      throws SQLException {
    List<Column> one = List.of(column);
    Map<List<Object>, StoredRow> stored = style == Style.ALIKE ? table.lock(one, rows) : Map.of();
    Set<String> tried = new HashSet<>();
    for (int i = 0; i < TRIES && values.size() < rows.size(); i++) {
      Map<String, List<Object>> drawn = new HashMap<>();
      for (List<Object> row : rows) {
        String pattern =
            stored.containsKey(row)
                ? StoredRow.text(stored.get(row).values().get(column.name()))
                : LONGEST;
        String value =
            column.kind() == ColumnKind.UUID
                ? UUID.randomUUID().toString()
                : fitted(scrambled(pattern));
        if (!values.containsKey(row) && !value.isEmpty() && tried.add(Values.looseName(value))) {
          drawn.put(value, row);
        }
      }
      Set<String> taken = new HashSet<>();
      table.select(
          one,
          one,
          drawn.keySet().stream().map(List::<Object>of).toList(),
          row -> taken.add(Values.looseName(row.getString(1))));
      drawn.keySet().removeIf(value -> taken.contains(Values.looseName(value)));
      drawn.forEach((value, row) -> values.put(row, value));
    }
  }

  private static String scrambled(String pattern) {
    char[] text = pattern.toCharArray();
    for (int i = 0; i < text.length; i++) {
      for (String range : List.of("az", "AZ", "09")) {
        if (text[i] >= range.charAt(0) && text[i] <= range.charAt(1)) {
          text[i] =
              (char) ThreadLocalRandom.current().nextInt(range.charAt(0), range.charAt(1) + 1);
        }
      }
    }
    return new String(text);
  }

  /** Returns the longest start of a text that the column keeps as it is, which may be empty. */
  private String fitted(String text) {
    for (int end = text.length(); end > 0; end--) {
      try {
        if (text.substring(0, end).equals(column.convert(text.substring(0, end)))) {
          return text.substring(0, end);
        }
      } catch (BadValueException ignored) {
        // A shorter one may fit.
      }
    }
    return "";
  }
}
