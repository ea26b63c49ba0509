package org.trueup.sql;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.trueup.api.Flaw;
import org.trueup.api.KeyedTarget;
import org.trueup.api.Outcome;
import org.trueup.api.Write;

/**
 * Writes a batch in one transaction: finds its rows, then deletes, updates and inserts. If a row
 * breaks that, the batch is split until the row stands alone.
 */
final class TableWriter implements KeyedTarget.Writer {
  private static final int BATCH_SIZE = 10_000;
  private static final int PARTS = 10;

  private final TableAccess table;
  private final Statements statements;
  private final RowFinder finder;
  private boolean lastFoundRows;

  TableWriter(TableAccess table, Statements statements) {
    this.table = table;
    this.statements = statements;
    finder = new RowFinder(table);
  }

  /** Returns whether the last batch met rows that were there already. */
  boolean lastFoundRows() {
    return lastFoundRows;
  }

  boolean hasUntidyKeys() throws SQLException {
    return !finder.untidyKeys().isEmpty();
  }

  @Override
  public List<Outcome> write(List<Write> batch) {
    List<Item> items = batch.stream().map(write -> new Item(write, table.layout())).toList();
    Map<String, Item> owners = owners(items);
    try {
      List<Item> conflicts = new ArrayList<>();
      findAndApply(unrefused(items), owners, conflicts);
      // The row in the way may have moved later in the batch, or be another process's copy.
      conflicts.forEach(item -> item.outcome = Outcome.CONFIRMED);
      findAndApply(conflicts, owners, new ArrayList<>());
    } catch (SQLException e) {
      throw table.failure(e);
    }
    lastFoundRows = items.stream().anyMatch(item -> !item.found.isEmpty());
    return items.stream().map(Item::answer).toList();
  }

  /** Gives each key to one item. A former key yields to an item whose present key it is. */
  private Map<String, Item> owners(List<Item> items) {
    Map<String, Item> owners = new HashMap<>();
    for (Item item : items) {
      if (item.key != null && owners.putIfAbsent(item.identity, item) != null) {
        item.refuseKey(table.layout(), "in this table it is the same key as another record's");
      }
    }
    for (Item item : unrefused(items)) {
      item.formerKeys.forEach(former -> owners.putIfAbsent(table.layout().identity(former), item));
    }
    return owners;
  }

  private void findAndApply(List<Item> items, Map<String, Item> owners, List<Item> conflicts)
      throws SQLException {
    if (items.isEmpty()) {
      return;
    }
    boolean[] lookedUp = {false};
    Optional<SQLException> error =
        table.attempt(
            () -> {
              finder.find(items, owners);
              lookedUp[0] = true;
              apply(unrefused(items));
            });
    if (error.isPresent() && lookedUp[0]) {
      isolate(unrefused(items), error.get(), conflicts);
    } else if (error.isPresent() && items.size() == 1) {
      // The database rejects the key itself, so there is no such row to delete either.
      if (items.get(0).row != null) {
        items.get(0).refuseKey(table.layout(), table.database().reason(error.get()));
      }
    } else if (error.isPresent()) {
      for (List<Item> part : split(items)) {
        findAndApply(unrefused(part), owners, conflicts);
      }
    }
  }

  /** Each part commits alone, since deferred constraints and triggers can get past a savepoint. */
  private void isolate(List<Item> items, SQLException error, List<Item> conflicts)
      throws SQLException {
    if (items.size() == 1) {
      items.get(0).outcome = new Outcome.Refused(Flaw.ofRecord(table.refusal(error)));
      if (table.dialect().classify(error) == Trouble.CONFLICT) {
        conflicts.add(items.get(0));
      }
      return;
    }
    for (List<Item> part : split(items)) {
      Optional<SQLException> again = table.attempt(() -> apply(part));
      if (again.isPresent()) {
        isolate(part, again.get(), conflicts);
      }
    }
  }

  private void apply(List<Item> items) throws SQLException {
    List<List<Object>> deletes = new ArrayList<>();
    List<Statements.Update> updates = new ArrayList<>();
    List<@Nullable Object[]> inserts = new ArrayList<>();
    BitSet changed = new BitSet();
    for (Item item : items) {
      @Nullable Object[] row = item.row;
      for (int i = row == null ? 0 : 1; i < item.found.size(); i++) {
        deletes.add(item.found.get(i).locator());
      }
      if (row != null && item.found.isEmpty()) {
        inserts.add(row);
      } else if (row != null && !item.found.get(0).differences().isEmpty()) {
        updates.add(new Statements.Update(item.found.get(0).locator(), row));
        changed.or(item.found.get(0).differences());
      }
    }
    if (!deletes.isEmpty()) {
      statements.delete(deletes);
    }
    if (!updates.isEmpty()) {
      statements.update(updates, changed);
    }
    if (!inserts.isEmpty()) {
      statements.insert(inserts.iterator());
    }
  }

  private static List<Item> unrefused(List<Item> items) {
    return items.stream().filter(item -> !item.refused()).toList();
  }

  private static List<List<Item>> split(List<Item> items) {
    List<List<Item>> parts = new ArrayList<>();
    int size = (items.size() + PARTS - 1) / PARTS;
    for (int start = 0; start < items.size(); start += size) {
      parts.add(items.subList(start, Math.min(items.size(), start + size)));
    }
    return parts;
  }

  @Override
  public int batchSize() {
    return BATCH_SIZE;
  }

  @Override
  public void close() {
    table.session().close();
  }
}
