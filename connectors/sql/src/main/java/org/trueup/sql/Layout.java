package org.trueup.sql;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.trueup.api.BadValueException;
import org.trueup.api.Field;
import org.trueup.api.Flaw;
import org.trueup.api.Shape;
import org.trueup.api.Values;

/** Which column each field of a shape goes to. Rows are arrays in the order of the fields. */
final class Layout {
  final List<Field> fields;
  final List<Column> columns;
  final List<Column> key;
  final KeyForm keyForm;

  /** The positions of the match fields among the fields. */
  final int[] keyPositions;

  private final String[] names;
  private final Column[] columnArray;
  private final boolean[] inKey;
  private final Map<String, String> misfits;

  Layout(ColumnPlan plan, Table table, KeyForm keyForm) {
    this.keyForm = keyForm;
    Shape shape = plan.fitting();
    misfits = plan.misfits();
    Map<String, Column> assigned = assign(shape, table.columns());
    fields = shape.fields();
    // Records look up an interned name fastest.
    names = fields.stream().map(field -> field.name().intern()).toArray(String[]::new);
    columns =
        Stream.of(names).map(name -> Objects.requireNonNull(assigned.get(name), name)).toList();
    columnArray = columns.toArray(Column[]::new);
    keyPositions = shape.match().stream().mapToInt(List.of(names)::indexOf).toArray();
    key = keyForm.columns();
    inKey = new boolean[names.length];
    for (int position : keyPositions) {
      inKey[position] = true;
    }
  }

  /** Returns the columns by field name. Exact names choose first, and no column is used twice. */
  static Map<String, Column> assign(Shape shape, List<Column> columns) {
    Map<String, Column> free = new LinkedHashMap<>();
    columns.forEach(column -> free.put(column.name(), column));
    Map<String, Column> assigned = new LinkedHashMap<>();
    shape.fields().forEach(field -> assigned.computeIfAbsent(field.name(), free::remove));
    for (Field field : shape.fields()) {
      assigned.computeIfAbsent(
          field.name(),
          name -> {
            List<String> names = List.copyOf(free.keySet());
            int at = Columns.find(name, names);
            return at < 0 ? null : free.remove(names.get(at));
          });
    }
    return assigned;
  }

  /** Fills a row with a record's values as their columns will hold them, or returns why not. */
  Optional<Flaw> convert(Map<String, @Nullable Object> record, @Nullable Object[] row) {
    if (!misfits.isEmpty()) {
      for (Map.Entry<String, @Nullable Object> field : record.entrySet()) {
        String why = misfits.get(field.getKey());
        if (why != null && field.getValue() != null) {
          return Optional.of(new Flaw(field.getKey(), Values.text(field.getValue()), why));
        }
      }
    }
    for (int i = 0; i < names.length; i++) {
      Object value = record.get(names[i]);
      Column column = columnArray[i];
      try {
        row[i] = inKey[i] ? column.convertKey(value) : column.convert(value);
      } catch (BadValueException e) {
        return Optional.of(
            new Flaw(
                column.name(),
                value == null ? "" : Values.text(value),
                e.getMessage()
                    + (column.type().isEmpty() ? "" : " (the column is " + column.type() + ")")));
      }
    }
    return Optional.empty();
  }

  /** Returns the values of the match fields in a row. */
  List<Object> keyOf(@Nullable Object[] row) {
    List<Object> parts = new ArrayList<>(keyPositions.length);
    for (int position : keyPositions) {
      parts.add(Objects.requireNonNull(row[position]));
    }
    return parts;
  }

  /** Returns a record's key as the table would hold it, or empty if it could not. */
  Optional<List<Object>> keyOf(Map<String, @Nullable Object> record) {
    List<@Nullable Object> parts = new ArrayList<>(keyPositions.length);
    for (int position : keyPositions) {
      parts.add(record.get(names[position]));
    }
    return convertKey(parts);
  }

  Optional<List<Object>> convertKey(List<? extends @Nullable Object> parts) {
    List<Object> converted = new ArrayList<>(parts.size());
    try {
      for (int i = 0; i < key.size() && parts.size() == key.size(); i++) {
        converted.add(KeyForm.converted(key.get(i), parts.get(i)));
      }
    } catch (BadValueException e) {
      return Optional.empty();
    }
    return converted.isEmpty() ? Optional.empty() : Optional.of(converted);
  }

  /** Returns text that is equal for two converted keys if they are one to the table. */
  String identity(List<Object> key) {
    return keyForm.identity(key);
  }

  /** Returns whether an update writes this value over the one that the row has. */
  boolean overwrites(int position, @Nullable Object value) {
    return inKey[position]
        || switch (fields.get(position).written()) {
          case ALWAYS, WITH_CHANGE -> true;
          case UNLESS_NULL -> value != null;
          case ON_CREATE -> false;
        };
  }

  /** Returns the positions of the fields that go to some columns. */
  BitSet positionsOf(List<Column> some) {
    BitSet positions = new BitSet();
    some.stream().mapToInt(this::positionOf).filter(at -> at >= 0).forEach(positions::set);
    return positions;
  }

  /** Returns the position of the field that goes to a column, or -1. */
  int positionOf(Column column) {
    for (int i = 0; i < columnArray.length; i++) {
      if (columnArray[i].name().equals(column.name())) {
        return i;
      }
    }
    return -1;
  }

  /** Returns whether a field, other than the key, shows which record a row was written for. */
  boolean tellsRowsApart(int position) {
    return !inKey[position] && fields.get(position).written() != Field.Written.WITH_CHANGE;
  }

  boolean keepsOnNull(int position) {
    return !inKey[position] && fields.get(position).written() == Field.Written.UNLESS_NULL;
  }
}
