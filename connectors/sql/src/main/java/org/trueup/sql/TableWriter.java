package org.trueup.sql;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.trueup.api.KeyedTarget;
import org.trueup.api.Outcome;
import org.trueup.api.Write;

/**
 * Writes a batch in one transaction: finds its rows, then deletes, updates and inserts. If a row
 * breaks that, {@link Isolation} takes over.
 */
final class TableWriter implements KeyedTarget.Writer {
  private static final int BATCH_SIZE = 10_000;
  private static final int MOST_ROUNDS = 4;

  private final TableAccess table;
  private final RowFinder finder;
  private final References references;
  private final RowOwners owners;
  private final Sequences sequences;
  private final RowChanger changer;
  private boolean lastFoundRows;

  /** Reads the table's foreign keys and sequences, within the transaction that opens it. */
  TableWriter(TableAccess table, Statements statements, Neighbours neighbours) throws SQLException {
    this.table = table;
    finder = new RowFinder(table);
    LiveTables live = new LiveTables(table, neighbours.live());
    references = new References(table, live.schemas());
    owners = new RowOwners(table, references, live, neighbours::isRival);
    sequences = new Sequences(table);
    changer = new RowChanger(table, statements, references, live, sequences);
  }

  /** Returns whether the last batch met rows that were there already. */
  boolean lastFoundRows() {
    return lastFoundRows;
  }

  boolean hasUntidyKeys() throws SQLException {
    return !finder.untidyKeys().isEmpty();
  }

  Sequences sequences() {
    return sequences;
  }

  @Override
  public List<Outcome> write(List<Write> batch) {
    List<Item> items = batch.stream().map(write -> new Item(write, table.layout())).toList();
    changer.startBatch(items);
    try {
      writeInRounds(withoutRepeatedKeys(items));
    } catch (SQLException e) {
      throw table.failure(e);
    }
    lastFoundRows = items.stream().anyMatch(item -> !item.found.isEmpty());
    return items.stream().map(Item::answer).toList();
  }

  /** A refused item that was to move stays in the list, since its row is still its own. */
  private List<Item> withoutRepeatedKeys(List<Item> items) {
    Set<String> seen = new HashSet<>();
    List<Item> distinct = new ArrayList<>(items.size());
    for (Item item : items) {
      if (item.key != null && !item.refused() && !seen.add(item.identity)) {
        item.refuseKey(table.layout(), "in this table it is the same key as another record's");
      }
      if (!item.refused() || !item.formerKeys.isEmpty()) {
        distinct.add(item);
      }
    }
    return distinct;
  }

  /** The row in an item's way may have moved later in the batch, or be another process's copy. */
  private void writeInRounds(List<Item> items) throws SQLException {
    List<Item> open = items;
    Set<String> taken = new HashSet<>();
    for (int round = 1; ; round++) {
      open = findAndWrite(open, taken);
      List<Item> left = open.stream().filter(item -> !item.done).toList();
      boolean stuck = round > 1 && left.size() == open.size();
      if (round == MOST_ROUNDS || stuck || left.stream().noneMatch(item -> item.clashed)) {
        return;
      }
      open.stream()
          .filter(item -> item.done && item.row != null)
          .forEach(item -> taken.add(item.identity));
      left.stream().filter(item -> item.clashed).forEach(Item::reopen);
      open = left;
    }
  }

  /** Returns the items, without any whose key the database rejects. */
  private List<Item> findAndWrite(List<Item> items, Set<String> taken) throws SQLException {
    if (items.stream().allMatch(Item::refused)) {
      return items;
    }
    boolean[] lookedUp = {false};
    Optional<SQLException> error =
        table.attempt(
            () -> {
              finder.find(items, taken);
              owners.protect(items);
              RowAssignment.settle(items, table.layout());
              lookedUp[0] = true;
              changer.write(Item.unrefused(items), List.of(), Placeholders.Style.NULL);
            });
    if (error.isEmpty()) {
      items.forEach(item -> item.done = !item.refused());
    } else if (lookedUp[0]) {
      new Isolation(table, changer).write(Item.unrefused(items), references, error.get());
    } else {
      List<Item> acceptable = withoutRejectedKeys(items, taken);
      if (acceptable.size() == items.size()) {
        throw error.get();
      }
      return findAndWrite(acceptable, taken);
    }
    return items;
  }

  private List<Item> withoutRejectedKeys(List<Item> items, Set<String> taken) throws SQLException {
    Optional<SQLException> error = table.attempt(() -> finder.find(items, taken));
    if (error.isEmpty()) {
      return items;
    }
    List<Item> acceptable = new ArrayList<>();
    if (items.size() > 1) {
      for (List<Item> part : Isolation.split(items)) {
        acceptable.addAll(withoutRejectedKeys(part, taken));
      }
    } else if (items.get(0).row != null) {
      // A delete is confirmed instead, since no row can have such a key.
      items.get(0).refuseKey(table.layout(), table.database().reason(error.get()));
    }
    return acceptable;
  }

  @Override
  public List<String> notices() {
    return sequences.notices();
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
