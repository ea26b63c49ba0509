package org.trueup.sql;

import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.trueup.api.Values;

/** The order that a table's unique keys, and its references to itself, put on a batch. */
final class Dependencies {
  /** A row before and after its change. One that is not there has no values. */
  private record Transition(
      Item item, Item.@Nullable Found found, StoredRow before, StoredRow after) {
    /** Returns the values that some columns lose. */
    Optional<String> lost(List<Column> columns) {
      return text(before, columns).filter(old -> !text(after, columns).equals(Optional.of(old)));
    }

    Optional<String> gained(List<Column> columns) {
      return text(after, columns).filter(now -> !text(before, columns).equals(Optional.of(now)));
    }

    private static Optional<String> text(StoredRow row, List<Column> columns) {
      return columns.stream().allMatch(column -> row.values().get(column.name()) == null)
          ? Optional.empty()
          : Optional.of(
              columns.stream()
                  .map(column -> StoredRow.text(row.values().get(column.name())))
                  .collect(Collectors.joining("\0")));
    }
  }

  private static final StoredRow ABSENT = new StoredRow(Map.of());

  private final TableAccess table;
  private final List<Transition> transitions = new ArrayList<>();
  private final Map<Item, List<Dependency>> byFirst = new HashMap<>();

  Dependencies(TableAccess table) {
    this.table = table;
  }

  /** Reads the rows that some items have found, and works out which must wait for which. */
  void find(List<Item> items, References references) throws SQLException {
    // The match columns count as unique, since two rows with one key could not be told apart.
    Set<List<Column>> uniqueKeys = new LinkedHashSet<>(List.of(table.layout().key));
    for (List<String> names : table.dialect().keys().uniqueKeys(table.session(), table.table())) {
      table.table().find(names).ifPresent(uniqueKeys::add);
    }
    List<References.Link> links =
        references.links(
            references.from(references.self()).stream()
                .filter(key -> key.parent().equals(key.child()))
                .toList());
    Set<Column> columns = new LinkedHashSet<>();
    uniqueKeys.forEach(columns::addAll);
    for (References.Link link : links) {
      columns.addAll(link.columns());
      columns.addAll(link.referenced());
    }
    read(items, List.copyOf(columns));
    uniqueKeys.forEach(this::orderByValue);
    for (References.Link link : links) {
      orderByReference(link);
    }
  }

  private void read(List<Item> items, List<Column> columns) throws SQLException {
    Layout layout = table.layout();
    BitSet fields = layout.positionsOf(columns);
    List<RowChange> changes =
        RowChange.of(items).stream().filter(change -> change.touches(fields)).toList();
    Map<List<Object>, StoredRow> rows =
        table.lock(
            columns,
            changes.stream().filter(change -> !change.inserts()).map(RowChange::row).toList());
    for (RowChange change : changes) {
      StoredRow before = change.inserts() ? ABSENT : rows.getOrDefault(change.row(), ABSENT);
      Map<String, @Nullable Object> after =
          new HashMap<>(change.deletes() ? Map.of() : before.values());
      fields.stream()
          .filter(at -> change.inserts() || change.positions().get(at))
          .forEach(at -> after.put(layout.columns.get(at).name(), change.newValues()[at]));
      Item.Found found =
          change.item().found.stream()
              .filter(one -> one.locator().equals(change.locator()))
              .findFirst()
              .orElse(null);
      transitions.add(new Transition(change.item(), found, before, new StoredRow(after)));
    }
  }

  /** The index may ignore case, and a needless wait does no harm. */
  private void orderByValue(List<Column> key) {
    Map<String, Transition> exact = new HashMap<>();
    Map<String, Transition> caseless = new HashMap<>();
    for (Transition one : transitions) {
      one.lost(key).ifPresent(value -> exact.put(value, one));
      one.lost(key).ifPresent(value -> caseless.put(Values.looseName(value), one));
    }
    for (Transition taker : transitions) {
      taker
          .gained(key)
          .map(value -> exact.getOrDefault(value, caseless.get(Values.looseName(value))))
          .filter(holder -> !holder.item.equals(taker.item))
          .ifPresent(holder -> add(Dependency.Kind.FREES_VALUE, holder, taker, key, false));
    }
  }

  private void orderByReference(References.Link link) throws SQLException {
    Map<String, Transition> made = new HashMap<>();
    Map<String, Transition> gone = new HashMap<>();
    Set<String> available = valuesPresent(link.referenced());
    for (Transition one : transitions) {
      one.gained(link.referenced())
          .filter(value -> made.putIfAbsent(value, one) != null)
          .ifPresent(available::add);
      one.lost(link.referenced()).ifPresent(value -> gone.put(value, one));
    }
    for (Transition child : transitions) {
      String wanted = child.gained(link.columns()).orElse(null);
      Transition parent = made.get(wanted);
      if (parent != null && !parent.item.equals(child.item)) {
        add(
            Dependency.Kind.MAKES_PARENT,
            parent,
            child,
            link.columns(),
            !available.contains(wanted));
      }
      String left = child.lost(link.columns()).orElse(null);
      Transition former = gone.get(left);
      // MariaDB does not delete a row that refers to itself, so such a row waits for itself.
      if (former != null) {
        add(Dependency.Kind.LEAVES_PARENT, child, former, link.columns(), !made.containsKey(left));
      }
    }
  }

  /** Returns which of the values that the batch brings into some columns are there already. */
  private Set<String> valuesPresent(List<Column> columns) throws SQLException {
    Set<String> present = new HashSet<>();
    table.select(
        columns,
        columns,
        transitions.stream()
            .filter(one -> one.gained(columns).isPresent())
            .flatMap(one -> one.after.key(columns).stream())
            .toList(),
        row ->
            Transition.text(StoredRow.read(table.dialect(), row, 1, columns), columns)
                .ifPresent(present::add));
    return present;
  }

  private void add(
      Dependency.Kind kind,
      Transition first,
      Transition then,
      List<Column> columns,
      boolean certain) {
    byFirst
        .computeIfAbsent(first.item, unused -> new ArrayList<>())
        .add(new Dependency(kind, first.item, then.item, columns, first.found, certain));
  }

  List<Dependency> among(List<Item> items) {
    Set<Item> present = new HashSet<>(items);
    return items.stream()
        .flatMap(item -> byFirst.getOrDefault(item, List.of()).stream())
        .filter(dependency -> present.contains(dependency.then()))
        .toList();
  }

  /** Refuses all that cannot do without some refused items, so that none is tried in vain. */
  void refuseAfter(Collection<Item> refused) {
    Deque<Item> open = new ArrayDeque<>(refused);
    while (!open.isEmpty()) {
      Item first = open.pop();
      for (Dependency dependency : byFirst.getOrDefault(first, List.of())) {
        Item then = dependency.then();
        if (dependency.certain() && !then.refused() && !then.done) {
          then.refuse(dependency.kind().after(first), true);
          open.add(then);
        }
      }
    }
  }
}
