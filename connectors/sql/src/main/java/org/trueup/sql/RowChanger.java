package org.trueup.sql;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.trueup.api.Flaw;

/**
 * Changes a table's rows within a transaction, and keeps to the rules that the database does not.
 */
final class RowChanger {
  private final TableAccess table;
  private final Statements statements;
  private final References references;
  private final LiveTables live;
  private final Sequences sequences;

  /** The fields whose change the database passes on to other rows. */
  private final BitSet cascading = new BitSet();

  private final boolean cascades;
  private @Nullable CascadePaths paths;
  private List<Item> batch = List.of();
  private final Map<String, Item> batchByRow = new HashMap<>();

  RowChanger(
      TableAccess table,
      Statements statements,
      References references,
      LiveTables live,
      Sequences sequences) {
    this.table = table;
    this.statements = statements;
    this.references = references;
    this.live = live;
    this.sequences = sequences;
    List<ForeignKey> keys = references.to(references.self());
    cascades = references.areEnforced() && keys.stream().anyMatch(ForeignKey::acts);
    keys.stream()
        .filter(key -> key.onUpdate() != ForeignKey.Action.REFUSE)
        .forEach(
            key ->
                table
                    .table()
                    .find(key.referenced())
                    .map(table.layout()::positionsOf)
                    .ifPresent(cascading::or));
  }

  void startBatch(List<Item> items) {
    batch = items;
    batchByRow.clear();
    live.expire();
  }

  /** Writes items whose rows have been looked up. */
  void write(List<Item> items, List<Dependency> dependencies, Placeholders.Style style)
      throws SQLException {
    requireRoom(items);
    List<RowChange> changes = RowChange.of(items);
    TableAccess.Work work =
        dependencies.isEmpty()
            ? () -> change(changes)
            : () -> new Schedule(table, this, references, style).write(items, dependencies);
    if (references.areEnforced()) {
      work.run();
    } else {
      new OrphanCheck(table, references).around(changes, work);
    }
    if (sequences.exist()) {
      sequences.advancePast(
          items.stream()
              .filter(item -> item.row != null)
              .map(item -> Objects.requireNonNull(item.row))
              .toList());
    }
  }

  /** Without a unique index, nothing else would stop a row from moving onto one that stays. */
  private static void requireRoom(List<Item> items) throws SQLException {
    if (items.stream().allMatch(item -> item.displaces == null)) {
      return;
    }
    Set<Item> together = new HashSet<>(items);
    Map<Item, Flaw> flaws = new LinkedHashMap<>();
    for (Item item : items) {
      Item holder = item.displaces;
      if (holder != null && !holder.done && !together.contains(holder)) {
        flaws.put(item, Dependency.Kind.FREES_VALUE.after(holder));
      }
    }
    RefusedItems.throwIfAny(flaws);
  }

  /** Deletes, then updates, then inserts. */
  void change(List<RowChange> changes) throws SQLException {
    List<RowChange> deletes = new ArrayList<>();
    List<RowChange> updates = new ArrayList<>();
    List<@Nullable Object[]> inserts = new ArrayList<>();
    BitSet changed = new BitSet();
    for (RowChange change : changes) {
      if (change.inserts()) {
        inserts.add(change.newValues());
      } else {
        (change.deletes() ? deletes : updates).add(change);
        changed.or(change.positions());
      }
    }
    if (!deletes.isEmpty()) {
      requireHarmless(deletes);
      statements.delete(deletes.stream().map(RowChange::row).toList());
    }
    if (!updates.isEmpty()) {
      requireHarmless(updates);
      statements.update(updates, changed);
    }
    if (!inserts.isEmpty()) {
      statements.insert(inserts.iterator());
    }
  }

  /** Throws if the database would pass one of a statement's changes on to a live row. */
  void requireHarmless(List<RowChange> changes) throws SQLException {
    List<RowChange> risky =
        cascades
            ? changes.stream().filter(change -> change.touches(cascading)).toList()
            : List.of();
    if (risky.isEmpty()) {
      return;
    }
    if (paths == null) {
      paths = new CascadePaths(table, references, live);
    }
    if (!paths.linksTo(references.self()).isEmpty()) {
      new CascadeCheck(table, references, paths, live, batchByRow()).require(risky);
    }
  }

  private Map<String, Item> batchByRow() {
    if (batchByRow.isEmpty()) {
      for (Item item : batch) {
        item.formerKeys.forEach(
            former -> batchByRow.putIfAbsent(table.layout().identity(former), item));
        batchByRow.put(item.identity, item);
      }
    }
    return batchByRow;
  }
}
