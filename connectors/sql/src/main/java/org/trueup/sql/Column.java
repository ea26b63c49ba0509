package org.trueup.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.trueup.api.BadValueException;
import org.trueup.api.Values;

/**
 * A column of a target table.
 *
 * @param type the type as declared, for messages
 * @param baseType the type without its size or domain
 * @param respells whether only the database knows how it will spell a value, as for an interval
 */
record Column(
    String name,
    String type,
    String baseType,
    ColumnKind kind,
    Fit fit,
    boolean nullable,
    boolean generated,
    boolean respells) {
  Column(
      String name,
      String type,
      String baseType,
      ColumnKind kind,
      Fit fit,
      boolean nullable,
      boolean generated) {
    this(name, type, baseType, kind, fit, nullable, generated, false);
  }

  /**
   * Returns the value as this column will hold it.
   *
   * @throws BadValueException if anything would be lost
   */
  @Nullable Object convert(@Nullable Object value) {
    Object converted = value == null ? null : Conversion.to(kind, value);
    return (converted == null || fit == Fit.ANY) ? converted : fit.apply(converted);
  }

  /** Converts a part of a key, which is trimmed and cannot be empty. */
  Object convertKey(@Nullable Object value) {
    Object tidy = value instanceof String ? Values.key(value) : value;
    Object converted = convert(tidy);
    if (converted == null) {
      throw new BadValueException("a key cannot be empty");
    }
    return converted;
  }

  static List<String> names(List<Column> columns) {
    return columns.stream().map(Column::name).toList();
  }
}
