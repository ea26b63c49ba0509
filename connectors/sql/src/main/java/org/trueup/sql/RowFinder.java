package org.trueup.sql;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.trueup.api.BadValueException;
import org.trueup.api.Values;

/**
 * Finds the rows that a batch is about. The database proposes rows by its own idea of equality, and
 * only those that are equal by the key rule count.
 */
final class RowFinder {
  private final TableAccess table;
  private final Layout layout;
  private final List<Column> selected;
  private final int[] locatorPositions;
  private @Nullable Map<String, List<List<Object>>> untidyKeys;

  RowFinder(TableAccess table) {
    this.table = table;
    layout = table.layout();
    selected = Stream.concat(layout.columns.stream(), table.locator().stream()).distinct().toList();
    locatorPositions = table.locator().stream().mapToInt(selected::indexOf).toArray();
  }

  /**
   * Returns, by identity, the stored keys that the key rule would change, such as "A1 ". No index
   * finds those, so the table is searched for them once.
   */
  Map<String, List<List<Object>>> untidyKeys() throws SQLException {
    if (untidyKeys == null) {
      untidyKeys = searchUntidyKeys();
    }
    return untidyKeys;
  }

  private Map<String, List<List<Object>>> searchUntidyKeys() throws SQLException {
    TargetDialect dialect = table.dialect();
    Map<String, List<List<Object>>> untidy = new HashMap<>();
    String condition =
        layout.key.stream()
            .filter(column -> column.kind().holdsText() || dialect.typesEachValue())
            .map(column -> dialect.mayBeUntidy(dialect.quote(column.name())))
            .collect(Collectors.joining(" OR "));
    if (condition.isEmpty()) {
      return untidy;
    }
    String sql =
        "SELECT "
            + dialect.quote(layout.key)
            + " FROM "
            + table.quotedName()
            + " WHERE "
            + condition;
    try (Statement statement = table.session().connection().createStatement()) {
      statement.setFetchSize(20 * Dialect.FETCH_SIZE);
      try (ResultSet rows = statement.executeQuery(sql)) {
        int[] positions = IntStream.range(0, layout.key.size()).toArray();
        while (rows.next()) {
          List<Object> stored = stored(rows, layout.key, positions);
          if (stored != null && !layout.convertKey(stored).orElse(stored).equals(stored)) {
            untidy
                .computeIfAbsent(table.identityOf(stored), unused -> new ArrayList<>())
                .add(stored);
          }
        }
      }
    }
    return untidy;
  }

  /** Returns the identity of a row whose columns are the layout's, or null if it has no key. */
  @Nullable String identityOf(ResultSet row) throws SQLException {
    List<Object> key = stored(row, layout.columns, layout.keyPositions);
    return key == null ? null : table.identityOf(key);
  }

  /**
   * Fills in every row that stands under one of an item's keys, and refuses the items whose row is
   * in doubt.
   *
   * @param taken the identities of keys that other items have written, which are no former keys now
   */
  void find(List<Item> items, Set<String> taken) throws SQLException {
    Map<String, List<List<Object>>> untidy = untidyKeys();
    Map<String, List<Item>> wanted = new HashMap<>();
    Set<List<Object>> keys = new LinkedHashSet<>();
    for (Item item : items) {
      item.found.clear();
      List<List<Object>> own = new ArrayList<>(item.formerKeys);
      if (item.key != null) {
        own.add(item.key);
      }
      for (List<Object> key : own) {
        String identity = layout.identity(key);
        if (!taken.contains(identity)) {
          List<Item> claimants = wanted.computeIfAbsent(identity, unused -> new ArrayList<>(1));
          if (!claimants.contains(item)) {
            claimants.add(item);
          }
          keys.add(key);
          keys.addAll(untidy.getOrDefault(identity, List.of()));
        }
      }
    }
    Set<String> strangers = new HashSet<>();
    table.select(
        selected,
        List.copyOf(keys),
        row -> {
          List<Object> locator = stored(row, selected, locatorPositions);
          if (locator != null) {
            String identity = table.identityOf(locator.subList(0, layout.key.size()));
            List<Item> claimants = wanted.getOrDefault(identity, List.of());
            if (claimants.isEmpty()) {
              strangers.add(identity);
            }
            for (Item item : claimants) {
              add(item, new Item.Found(identity, locator, differences(row, item)));
            }
          }
        });
    if (!strangers.isEmpty()) {
      refuseLookalikes(
          items.stream()
              .filter(item -> item.found.isEmpty() && item.key != null && !item.refused())
              .toList());
    }
  }

  private void add(Item item, Item.Found found) {
    for (Item.Found other : item.found) {
      // A look-up in several statements can meet one row twice, and only a row id shows that.
      if (other.locator().equals(found.locator()) && !table.table().rowId().isEmpty()) {
        return;
      } else if (other.identity().equals(found.identity())) {
        item.refuseKey(layout, "more than one row of the table has this key. Remove all but one.");
        return;
      }
    }
    item.found.add(found.identity().equals(item.identity) ? 0 : item.found.size(), found);
  }

  /** Refuses the items whose key the database confuses with another, as with a1 and A1. */
  private void refuseLookalikes(List<Item> items) throws SQLException {
    List<List<Object>> others = new ArrayList<>();
    int[] positions = IntStream.range(0, layout.key.size()).toArray();
    table.select(
        layout.key,
        items.stream().map(item -> Objects.requireNonNull(item.key)).toList(),
        row -> Optional.ofNullable(stored(row, layout.key, positions)).ifPresent(others::add));
    if (others.isEmpty()) {
      return;
    } else if (items.size() == 1) {
      String other = others.get(0).stream().map(Values::text).collect(Collectors.joining(", "));
      items
          .get(0)
          .refuseKey(
              layout,
              "the table cannot tell this key from '"
                  + other
                  + "', which it already has. Give the column a collation that compares exactly.");
      return;
    }
    refuseLookalikes(items.subList(0, items.size() / 2));
    refuseLookalikes(items.subList(items.size() / 2, items.size()));
  }

  private BitSet differences(ResultSet stored, Item item) throws SQLException {
    BitSet differences = new BitSet();
    @Nullable Object[] row = item.row;
    for (int i = 0; row != null && !item.refused() && i < row.length; i++) {
      if (layout.overwrites(i, row[i]) && !holds(stored, i, row[i])) {
        differences.set(i);
      }
    }
    return differences;
  }

  private boolean holds(ResultSet row, int position, @Nullable Object value) throws SQLException {
    try {
      Object stored = table.dialect().read(row, position + 1, selected.get(position).kind());
      return Objects.equals(stored, value)
          || (stored != null && value != null && Values.text(stored).equals(Values.text(value)));
    } catch (BadValueException e) {
      return false;
    }
  }

  /** Reads values so that they find their row again. Returns null if one is NULL. */
  private @Nullable List<Object> stored(ResultSet row, List<Column> columns, int[] positions)
      throws SQLException {
    List<Object> values = new ArrayList<>(positions.length);
    for (int position : positions) {
      ColumnKind kind =
          table.dialect().typesEachValue()
              ? ColumnKind.SQLITE_UNTYPED
              : columns.get(position).kind();
      try {
        Object value = table.dialect().read(row, position + 1, kind);
        if (value == null) {
          return null;
        }
        values.add(value);
      } catch (BadValueException e) {
        return null;
      }
    }
    return values;
  }
}
