package org.trueup.sql;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.trueup.api.BadValueException;
import org.trueup.api.Values;

/** Some of a row's values by column name, read so that they find that row again. */
record StoredRow(Map<String, @Nullable Object> values) {
  /** Reads the current row, from a position on. */
  static StoredRow read(TargetDialect dialect, ResultSet row, int first, List<Column> columns)
      throws SQLException {
    Map<String, @Nullable Object> values = new HashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      try {
        values.put(
            columns.get(i).name(), dialect.readExactly(row, first + i, columns.get(i).kind()));
      } catch (BadValueException noRecordHasIt) {
        values.put(columns.get(i).name(), null);
      }
    }
    return new StoredRow(values);
  }

  /** Returns the values of some columns, or empty if one is null. */
  Optional<List<Object>> key(List<Column> columns) {
    List<Object> key = new ArrayList<>(columns.size());
    for (Column column : columns) {
      Object value = values.get(column.name());
      if (value == null) {
        return Optional.empty();
      }
      key.add(value);
    }
    return Optional.of(key);
  }

  /** As {@link #key}, but also empty if it holds raw bytes, which no record does. */
  Optional<List<Object>> match(List<Column> columns) {
    return key(columns).filter(key -> key.stream().noneMatch(ByteBuffer.class::isInstance));
  }

  /** Returns text that is equal for equal values, whichever of two columns holds them. */
  static String text(@Nullable Object value) {
    if (value instanceof ByteBuffer bytes) {
      return StandardCharsets.ISO_8859_1.decode(bytes.duplicate()).toString();
    }
    return value == null
        ? ""
        : Values.text(value instanceof BigDecimal number ? Cells.shortest(number) : value);
  }

  static String spell(List<Object> key) {
    return key.stream().map(part -> text(part)).collect(Collectors.joining(", "));
  }
}
