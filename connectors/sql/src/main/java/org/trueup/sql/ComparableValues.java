package org.trueup.sql;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.trueup.api.BadValueException;
import org.trueup.support.JsonValues;

/** Brings a value that is to be written, and one that was read, into the same form. */
final class ComparableValues {
  private static final int MOST_REMEMBERED = 10_000;
  private static final Pattern TIME =
      Pattern.compile("(-?)0*(\\d+):(\\d\\d)(?::(\\d\\d)(?:\\.(\\d*?)0*)?)?");

  private final TableAccess table;
  private final Map<List<Object>, Optional<Object>> respelled = new HashMap<>();

  ComparableValues(TableAccess table) {
    this.table = table;
  }

  /**
   * Returns what {@link #read} will give once a value was written, or itself if it does not fit.
   */
  @Nullable Object expected(Column column, @Nullable Object value) throws SQLException {
    try {
      Object converted =
          table.layout().key.contains(column) ? column.convertKey(value) : column.convert(value);
      return plain(
          column, converted != null && column.respells() ? respell(column, converted) : converted);
    } catch (BadValueException noLongerFits) {
      return value;
    }
  }

  private @Nullable Object respell(Column column, Object value) throws SQLException {
    List<Object> question = List.of(column.name(), value);
    Optional<Object> answer = respelled.get(question);
    if (answer == null) {
      if (respelled.size() == MOST_REMEMBERED) {
        respelled.clear();
      }
      answer = Optional.ofNullable(table.dialect().respell(table.session(), column, value));
      respelled.put(question, answer);
    }
    return answer.orElse(null);
  }

  @Nullable Object read(ResultSet row, int at, Column column) throws SQLException {
    try {
      return plain(column, table.dialect().read(row, at, column.kind()));
    } catch (BadValueException notOfItsType) {
      return row.getString(at);
    }
  }

  /** A database may space and order JSON, order a set, and fill up a time as it likes. */
  private static @Nullable Object plain(Column column, @Nullable Object value) {
    if (!(value instanceof String text)) {
      return value;
    } else if (column.kind() == ColumnKind.JSON) {
      return JsonValues.sequence(text);
    } else if (column.kind() != ColumnKind.OTHER) {
      return text;
    }
    return switch (column.baseType()) {
      case "set" ->
          Stream.of(text.split(",", -1)).sorted().distinct().collect(Collectors.joining(","));
      case "time" -> time(text);
      default -> text;
    };
  }

  private static String time(String text) {
    Matcher parts = TIME.matcher(text);
    if (!parts.matches()) {
      return text;
    }
    String fraction = Objects.requireNonNullElse(parts.group(5), "");
    return parts.group(1)
        + (parts.group(2).length() < 2 ? "0" : "")
        + String.join(
            ":", parts.group(2), parts.group(3), Objects.requireNonNullElse(parts.group(4), "00"))
        + (fraction.isEmpty() ? "" : "." + fraction);
  }
}
