package org.trueup.sql;

import java.sql.SQLException;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.trueup.api.Flaw;

/**
 * Checks foreign keys for SQLite, which would do so only along with their cascades. It judges a
 * transaction at its end, and only by the references that it made or broke.
 */
final class OrphanCheck {
  private final TableAccess table;
  private final References references;

  OrphanCheck(TableAccess table, References references) {
    this.table = table;
    this.references = references;
  }

  /**
   * Does the work that makes some changes, and throws if those have left a row without its parent.
   */
  void around(List<RowChange> changes, TableAccess.Work work) throws SQLException {
    Map<References.Link, Map<List<Object>, Item>> endangered = new LinkedHashMap<>();
    for (References.Link link : references.links(references.to(references.self()))) {
      endangered.put(link, referringValues(link, changes));
    }
    work.run();
    Map<Item, Flaw> flaws = new LinkedHashMap<>();
    for (ForeignKey key : references.from(references.self())) {
      findMade(key, changes, flaws);
    }
    for (Map.Entry<References.Link, Map<List<Object>, Item>> one : endangered.entrySet()) {
      findLeft(one.getKey(), one.getValue(), flaws);
    }
    RefusedItems.throwIfAny(flaws);
  }

  /** Returns the values by which rows refer to one that goes or changes, with the item at fault. */
  private Map<List<Object>, Item> referringValues(References.Link link, List<RowChange> changes)
      throws SQLException {
    BitSet referenced = table.layout().positionsOf(link.referenced());
    Map<List<Object>, Item> rows = new HashMap<>();
    changes.stream()
        .filter(change -> !change.inserts() && change.touches(referenced))
        .forEach(change -> rows.put(change.row(), change.item()));
    Map<List<Object>, Item> parents = new HashMap<>();
    table
        .lock(link.referenced(), rows.keySet())
        .forEach(
            (locator, row) ->
                row.key(link.referenced())
                    .ifPresent(key -> parents.computeIfAbsent(key, unused -> rows.get(locator))));
    Map<List<Object>, Item> values = new HashMap<>();
    references.referrers(
        link,
        parents.keySet(),
        link.columns(),
        (parent, child) ->
            child
                .key(link.columns())
                .ifPresent(key -> values.computeIfAbsent(key, unused -> parents.get(parent))));
    return values;
  }

  private void findLeft(References.Link link, Map<List<Object>, Item> values, Map<Item, Flaw> flaws)
      throws SQLException {
    String reason =
        "FOREIGN KEY constraint failed: a row of '%s' still refers to it by %s, and SQLite's cascades are off. Delete or change that row first."
            .formatted(link.key().child(), String.join(", ", link.key().columns()));
    select(
        link.key().child(),
        link.columns(),
        link.columns(),
        values.keySet(),
        lacksParent(link),
        row ->
            row.key(link.columns())
                .map(values::get)
                .ifPresent(item -> flaws.putIfAbsent(item, Flaw.ofRecord(reason))));
  }

  private void findMade(ForeignKey key, List<RowChange> changes, Map<Item, Flaw> flaws)
      throws SQLException {
    List<References.Link> link = references.links(List.of(key));
    if (link.isEmpty() && references.inspect(key.parent()).isPresent()) {
      // The key names no columns that the parent has, so nothing could ever satisfy it.
      return;
    }
    Layout layout = table.layout();
    List<Column> columns = table.table().find(key.columns()).orElseThrow();
    BitSet referring = layout.positionsOf(columns);
    Map<String, Item> items = new HashMap<>();
    changes.stream()
        .filter(change -> !change.deletes() && change.touches(referring))
        .forEach(change -> items.put(change.item().identity, change.item()));
    String reason =
        "FOREIGN KEY constraint failed: no row of '%s' has this value. Add that row, or correct the value."
            .formatted(key.parent());
    select(
        key.child(),
        Stream.concat(layout.key.stream(), columns.stream()).toList(),
        layout.key,
        items.values().stream().map(item -> Objects.requireNonNull(item.key)).toList(),
        link.isEmpty() ? "1" : lacksParent(link.get(0)),
        row -> {
          Optional<Item> item = row.match(layout.key).map(table::identityOf).map(items::get);
          Optional<List<Object>> values = row.key(columns);
          if (item.isPresent() && values.isPresent()) {
            flaws.putIfAbsent(
                item.get(),
                new Flaw(String.join(", ", key.columns()), StoredRow.spell(values.get()), reason));
          }
        });
  }

  // The plus sign has the parent's affinity decide, as it does in SQLite's own check.
  private String lacksParent(References.Link link) {
    return "NOT EXISTS (SELECT 1 FROM %s p WHERE %s)"
        .formatted(table.dialect().quote(link.key().parent()), references.joined(link, "+c."));
  }

  private void select(
      TableName child,
      List<Column> columns,
      List<Column> by,
      Collection<List<Object>> keys,
      String condition,
      Consumer<StoredRow> visitor)
      throws SQLException {
    TargetDialect dialect = table.dialect();
    dialect.selectAmong(
        table.session(),
        among ->
            TargetDialect.plainQuery(
                dialect.quote(columns), dialect.quote(child) + " c", among + " AND " + condition),
        by,
        List.copyOf(keys),
        result -> visitor.accept(StoredRow.read(dialect, result, 1, columns)));
  }
}
