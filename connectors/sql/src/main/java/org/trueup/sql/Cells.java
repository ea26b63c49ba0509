package org.trueup.sql;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Array;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.trueup.api.BadValueException;
import org.trueup.api.ValueType;
import org.trueup.api.Values;
import tools.jackson.core.io.NumberOutput;

/** Moves single values between JDBC and the types of {@link ValueType}. */
final class Cells {
  private Cells() {}

  static @Nullable Object read(Dialect dialect, ResultSet row, int at, ColumnKind kind)
      throws SQLException {
    Object cell =
        switch (kind) {
          case INTEGER, FLAG -> row.getLong(at);
          case FLOAT -> row.getFloat(at);
          case DOUBLE -> row.getDouble(at);
          case BOOLEAN -> row.getBoolean(at);
          case DATE -> row.getObject(at, LocalDate.class);
          case TIMESTAMP -> row.getObject(at, LocalDateTime.class);
          case ZONED_TIMESTAMP -> row.getObject(at, OffsetDateTime.class);
          case BINARY -> row.getBytes(at);
          case ARRAY -> row.getArray(at);
          default -> row.getString(at);
        };
    if (cell == null || row.wasNull()) {
      return null;
    }
    return switch (kind) {
      case PADDED_TEXT -> withoutPadding((String) cell);
      case UUID -> ((String) cell).toLowerCase(Locale.ROOT);
      case DECIMAL -> decimal((String) cell);
      case FLOAT -> decimal((float) cell);
      case DOUBLE -> decimal((double) cell);
      case DATE ->
          LocalDate.ofInstant(Times.inRange(Times.startOf((LocalDate) cell)), ZoneOffset.UTC);
      case TIMESTAMP -> Times.inRange(((LocalDateTime) cell).toInstant(ZoneOffset.UTC));
      case ZONED_TIMESTAMP -> Times.inRange(((OffsetDateTime) cell).toInstant());
      case BINARY -> Base64.getEncoder().encodeToString((byte[]) cell);
      case ARRAY -> list(dialect, (Array) cell);
      default -> cell;
    };
  }

  static void bind(PreparedStatement statement, int at, ColumnKind kind, @Nullable Object value)
      throws SQLException {
    if (value == null) {
      statement.setNull(at, kind == ColumnKind.BINARY ? Types.VARBINARY : Types.VARCHAR);
      return;
    }
    statement.setObject(
        at,
        switch (kind) {
          case FLOAT -> (double) ((BigDecimal) value).floatValue();
          case DOUBLE -> ((BigDecimal) value).doubleValue();
          case TIMESTAMP -> LocalDateTime.ofInstant((Instant) value, ZoneOffset.UTC);
          case ZONED_TIMESTAMP -> ((Instant) value).atOffset(ZoneOffset.UTC);
          case BINARY -> Base64.getDecoder().decode((String) value);
          default -> ValueType.of(value).isNested() ? Values.text(value) : value;
        });
  }

  // Java 17's own toString is not always the shortest spelling.
  static BigDecimal decimal(double number) {
    return shortest(decimal(NumberOutput.toString(number, true)));
  }

  static BigDecimal decimal(float number) {
    return shortest(decimal(NumberOutput.toString(number, true)));
  }

  private static BigDecimal decimal(String spelling) {
    try {
      return new BigDecimal(spelling);
    } catch (NumberFormatException e) {
      throw new BadValueException("not a finite number");
    }
  }

  static BigDecimal shortest(BigDecimal number) {
    BigDecimal stripped = number.stripTrailingZeros();
    return stripped.scale() < 0 ? stripped.setScale(0, RoundingMode.UNNECESSARY) : stripped;
  }

  static String withoutPadding(String text) {
    int end = text.length();
    while (end > 0 && text.charAt(end - 1) == ' ') {
      end--;
    }
    return text.substring(0, end);
  }

  private static List<@Nullable Object> list(Dialect dialect, Array array) throws SQLException {
    List<@Nullable Object> list = new ArrayList<>();
    try (ResultSet elements = array.getResultSet()) {
      ColumnKind kind = dialect.kind(elements.getMetaData(), 2);
      while (elements.next()) {
        list.add(read(dialect, elements, 2, kind));
      }
    }
    return list;
  }
}
