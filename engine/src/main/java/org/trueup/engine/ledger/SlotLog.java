package org.trueup.engine.ledger;

import java.util.Iterator;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.trueup.api.SyncException;

/**
 * The stored parts of one {@link SlotTable}. They are numbered without gaps, and a row of their own
 * names the first and the last, so that a lost one shows.
 */
final class SlotLog {
  private record Bounds(long first, long last) {}

  private static final Bounds EMPTY = new Bounds(1, 0);
  private static final int PARTS_AT_ONCE = 32;

  private final Database db;
  private final String owner;

  SlotLog(Database db, String owner) {
    this.db = db;
    this.owner = owner;
  }

  /** Visits the parts after one, in order, and returns the number of the last. */
  long read(long after, Consumer<byte[]> visitor) {
    Bounds bounds = bounds();
    long[] next = {Math.max(after + 1, bounds.first())};
    while (next[0] <= bounds.last()) {
      long from = next[0];
      Table.SLOTS.scan(
          db,
          "WHERE owner = ? AND part BETWEEN ? AND ? ORDER BY part",
          row -> {
            if (row.number("part") != next[0]) {
              return false;
            }
            visitor.accept(BlockCodec.decode(row, "entries"));
            next[0]++;
            return true;
          },
          owner,
          from,
          Math.min(bounds.last(), from + PARTS_AT_ONCE - 1));
      if (next[0] == from) {
        bounds = afterCompactionOf(from);
        next[0] = bounds.first();
      }
    }
    return next[0] - 1;
  }

  /** Returns what a search finds in the latest part where it finds anything. */
  <T> Optional<T> searchBackwards(Function<byte[], Optional<T>> search) {
    Bounds bounds = bounds();
    for (long part = bounds.last(); part >= bounds.first(); ) {
      Optional<StoredRow> row = Table.SLOTS.find(db, owner, part);
      Optional<T> found = row.map(one -> BlockCodec.decode(one, "entries")).flatMap(search);
      if (found.isPresent()) {
        return found;
      } else if (row.isPresent()) {
        part--;
      } else {
        bounds = afterCompactionOf(part);
        part = bounds.last();
      }
    }
    return Optional.empty();
  }

  /**
   * Adds parts within the caller's transaction, and returns the number of the last.
   *
   * @param known the last part that the writer has loaded or stored
   * @param replacing whether they take the place of all earlier ones
   */
  long append(long known, boolean replacing, Iterator<byte[]> parts) {
    Bounds bounds = bounds();
    if (bounds.last() != known) {
      throw SyncException.failed(
          "The ledger has changed under this run. Run again; nothing is lost.");
    }
    if (replacing) {
      db.update("DELETE FROM slots WHERE owner = ?", owner);
    }
    long last = known;
    while (parts.hasNext()) {
      Table.SLOTS.insert(db, owner, ++last, parts.next(), BlockCodec.PLAIN);
    }
    Table.SLOT_LOGS.put(db, owner, replacing ? known + 1 : bounds.first(), last);
    return last;
  }

  /** A part may be missing only because later ones, which hold every slot, have replaced it. */
  private Bounds afterCompactionOf(long missing) {
    Bounds bounds = bounds();
    if (bounds.first() <= missing) {
      throw db.damaged("part " + missing + " of a slot log is missing");
    }
    return bounds;
  }

  private Bounds bounds() {
    Optional<StoredRow> row = Table.SLOT_LOGS.find(db, owner);
    if (row.isEmpty() && db.number("SELECT 1 FROM slots WHERE owner = ? LIMIT 1", owner) == 0) {
      return EMPTY;
    }
    // The first parts may have been committed since the first look.
    return row.or(() -> Table.SLOT_LOGS.find(db, owner))
        .map(stored -> new Bounds(stored.number("first_part"), stored.number("last_part")))
        .orElseThrow(() -> db.damaged("the row that names a slot log's parts is missing"));
  }
}
