package org.trueup.engine.ledger;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The values of one row of a {@link Table}, without its checksum. */
final class StoredRow {
  private final Table table;
  private final @Nullable Object[] values;

  StoredRow(Table table, @Nullable Object[] values) {
    this.table = table;
    this.values = values;
  }

  @Nullable Object[] values() {
    return values;
  }

  boolean has(String column) {
    return values[table.indexOf(column)] != null;
  }

  long number(String column) {
    return ((Number) get(column)).longValue();
  }

  int slot() {
    return (int) number("slot");
  }

  Instant time(String column) {
    return Instant.ofEpochMilli(number(column));
  }

  String text(String column) {
    return (String) get(column);
  }

  byte[] bytes(String column) {
    return (byte[]) get(column);
  }

  StoredRow with(String column, Object value) {
    @Nullable Object[] changed = values.clone();
    changed[table.indexOf(column)] = value;
    return new StoredRow(table, changed);
  }

  private Object get(String column) {
    return requireNonNull(values[table.indexOf(column)]);
  }
}
