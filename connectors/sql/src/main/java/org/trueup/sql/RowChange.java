package org.trueup.sql;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What happens to one row.
 *
 * @param locator finds the row, and is null for a new one
 * @param values what it should hold, or null if it is deleted
 * @param positions the fields that an update writes
 */
@SuppressWarnings("ArrayRecordComponent")
record RowChange(
    Item item,
    @Nullable List<Object> locator,
    @Nullable Object @Nullable [] values,
    BitSet positions) {
  private static final BitSet NONE = new BitSet();

  /** Returns what some items do to the rows that they found, and the rows that they add. */
  static List<RowChange> of(List<Item> items) {
    List<RowChange> changes = new ArrayList<>(items.size());
    for (Item item : items) {
      for (Item.Found found : item.found) {
        if (!item.keeps(found)) {
          changes.add(new RowChange(item, found.locator(), null, NONE));
        } else if (!found.differences().isEmpty()) {
          changes.add(new RowChange(item, found.locator(), item.row, found.differences()));
        }
      }
      if (item.row != null && item.found.isEmpty()) {
        changes.add(new RowChange(item, null, item.row, NONE));
      }
    }
    return changes;
  }

  boolean deletes() {
    return values == null;
  }

  boolean inserts() {
    return locator == null;
  }

  /** Returns whether it takes their values from some columns, or gives them new ones. */
  boolean touches(BitSet fields) {
    return deletes() || inserts() || positions.intersects(fields);
  }

  List<Object> row() {
    return Objects.requireNonNull(locator);
  }

  @Nullable Object[] newValues() {
    return Objects.requireNonNull(values);
  }
}
