package org.trueup.sql;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes items in the order of their dependencies, within one transaction. Where they wait for each
 * other, a unique value gives way to a placeholder, and a reference is null for a while.
 */
final class Schedule {
  private final TableAccess table;
  private final Layout layout;
  private final RowChanger changer;
  private final Placeholders.Style style;
  private final BatchedStatements cells;
  private final Set<Column> referring = new HashSet<>();
  private final Set<Column> referenced = new HashSet<>();

  /** The rows in which a column is first set to null, or to a placeholder. */
  private final Map<Column, Set<List<Object>>> cleared = new LinkedHashMap<>();

  private final Map<Column, Set<List<Object>>> parked = new LinkedHashMap<>();

  /** The items that get their value in a column last. */
  private final Map<Column, Set<Item>> deferred = new LinkedHashMap<>();

  /** Each change by the locator that its row had at first. */
  private final Map<List<Object>, RowChange> changes = new LinkedHashMap<>();

  Schedule(TableAccess table, RowChanger changer, References references, Placeholders.Style style) {
    this.table = table;
    this.changer = changer;
    this.style = style;
    layout = table.layout();
    cells = new BatchedStatements(table);
    references
        .from(references.self())
        .forEach(key -> table.table().find(key.columns()).ifPresent(referring::addAll));
    references
        .to(references.self())
        .forEach(key -> table.table().find(key.referenced()).ifPresent(referenced::addAll));
  }

  void write(List<Item> items, List<Dependency> dependencies) throws SQLException {
    Map<Item, Integer> cycles = Components.numbered(Dependency.inOrder(items, dependencies));
    List<Dependency> kept = new ArrayList<>();
    for (Dependency dependency : dependencies) {
      if (!Objects.equals(cycles.get(dependency.first()), cycles.get(dependency.then()))
          || !loosen(dependency)) {
        kept.add(dependency);
      }
    }
    List<RowChange> all = RowChange.of(items);
    all.stream()
        .filter(change -> !change.inserts())
        .forEach(change -> changes.put(change.row(), change));
    makeRoom();
    Map<Item, Integer> levels = levels(items, kept);
    Map<Integer, List<RowChange>> steps = new TreeMap<>();
    for (RowChange change : all) {
      steps
          .computeIfAbsent(levels.getOrDefault(change.item(), 0), unused -> new ArrayList<>())
          .add(
              withoutDeferred(
                  change.inserts() ? change : changes.getOrDefault(change.row(), change)));
    }
    for (List<RowChange> step : steps.values()) {
      changer.change(step);
    }
    for (Map.Entry<Column, Set<Item>> last : deferred.entrySet()) {
      int position = layout.positionOf(last.getKey());
      Map<List<Object>, @Nullable Object> values = new LinkedHashMap<>();
      last.getValue()
          .forEach(
              item ->
                  values.put(
                      Objects.requireNonNull(item.key),
                      Objects.requireNonNull(item.row)[position]));
      cells.assign(last.getKey(), layout.key, values);
    }
  }

  /** Plans a way round a dependency, and returns whether its columns allow one. */
  private boolean loosen(Dependency dependency) {
    Item.Found row = dependency.row();
    if (dependency.kind() == Dependency.Kind.MAKES_PARENT) {
      Item child = dependency.then();
      Optional<Column> column =
          dependency.columns().stream()
              .filter(one -> mayBeNull(one) && writes(child, one))
              .findFirst();
      column.ifPresent(
          one -> deferred.computeIfAbsent(one, unused -> new LinkedHashSet<>()).add(child));
      return column.isPresent();
    } else if (row == null) {
      return false;
    }
    Item item = dependency.first();
    boolean unique = dependency.kind() == Dependency.Kind.FREES_VALUE;
    for (Column column : expendable(item, row, dependency.columns())) {
      boolean replaceable =
          unique
              && Placeholders.existFor(column)
              && !referring.contains(column)
              && layout.positionOf(column) >= 0;
      boolean clears = mayBeNull(column) && (style == Placeholders.Style.NULL || !replaceable);
      if (clears || replaceable) {
        (clears ? cleared : parked)
            .computeIfAbsent(column, unused -> new LinkedHashSet<>())
            .add(row.locator());
        return true;
      }
    }
    return false;
  }

  /** Returns the columns whose value in a row need not last, first those that change anyway. */
  private List<Column> expendable(Item item, Item.Found row, List<Column> columns) {
    Predicate<Column> goes =
        column ->
            !column.generated()
                && (!item.keeps(row)
                    || (layout.positionOf(column) >= 0
                        && row.differences().get(layout.positionOf(column))));
    return Stream.concat(
            columns.stream().filter(goes),
            columns.stream().filter(column -> !referenced.contains(column) && writes(item, column)))
        .toList();
  }

  private boolean writes(Item item, Column column) {
    int position = layout.positionOf(column);
    return item.row != null
        && position >= 0
        && (item.found.isEmpty() || layout.overwrites(position, item.row[position]));
  }

  /** A null would lose the row itself, or through a cascade the rows that refer to it. */
  private boolean mayBeNull(Column column) {
    return column.nullable() && !referenced.contains(column) && !table.locator().contains(column);
  }

  private void makeRoom() throws SQLException {
    for (Map.Entry<Column, Set<List<Object>>> some : cleared.entrySet()) {
      assign(some.getKey(), some.getValue(), Map.of());
    }
    for (Map.Entry<Column, Set<List<Object>>> some : parked.entrySet()) {
      Column column = some.getKey();
      List<RowChange> rows = some.getValue().stream().map(changes::get).toList();
      BitSet field = layout.positionsOf(List.of(column));
      changer.requireHarmless(
          rows.stream()
              .filter(row -> !row.deletes())
              .map(row -> new RowChange(row.item(), row.row(), row.values(), field))
              .toList());
      Set<List<Object>> locators = rows.stream().map(RowChange::row).collect(Collectors.toSet());
      assign(column, some.getValue(), new Placeholders(table, column, style).forRows(locators));
    }
  }

  /** Sets a column for now, and has each row's change find the row and write that column. */
  private void assign(
      Column column, Set<List<Object>> rows, Map<List<Object>, @Nullable Object> placeholders)
      throws SQLException {
    List<Column> locator = table.locator();
    Map<List<Object>, @Nullable Object> values = new LinkedHashMap<>();
    for (List<Object> row : rows) {
      RowChange change = Objects.requireNonNull(changes.get(row));
      Object value = placeholders.get(change.row());
      values.put(change.row(), value);
      List<Object> moved = new ArrayList<>(change.row());
      if (locator.contains(column)) {
        moved.set(locator.indexOf(column), Objects.requireNonNull(value));
      }
      BitSet positions = layout.positionsOf(change.deletes() ? List.of() : List.of(column));
      positions.or(change.positions());
      changes.put(row, new RowChange(change.item(), moved, change.values(), positions));
    }
    cells.assign(column, locator, values);
  }

  private RowChange withoutDeferred(RowChange change) {
    if (change.deletes() || deferred.isEmpty()) {
      return change;
    }
    @Nullable Object[] values = change.newValues().clone();
    deferred.forEach(
        (column, items) -> {
          if (items.contains(change.item())) {
            values[layout.positionOf(column)] = null;
          }
        });
    return new RowChange(change.item(), change.locator(), values, change.positions());
  }

  /** A cycle that is left shares a level, since a database may accept it within one statement. */
  private static Map<Item, Integer> levels(List<Item> items, List<Dependency> dependencies) {
    Map<Item, List<Dependency>> byThen =
        dependencies.stream().collect(Collectors.groupingBy(Dependency::then));
    Map<Item, Integer> levels = new HashMap<>();
    for (List<Item> group : Dependency.inOrder(items, dependencies)) {
      int level =
          group.stream()
              .flatMap(item -> byThen.getOrDefault(item, List.of()).stream())
              .mapToInt(dependency -> levels.getOrDefault(dependency.first(), -1) + 1)
              .max()
              .orElse(0);
      group.forEach(item -> levels.put(item, level));
    }
    return levels;
  }
}
