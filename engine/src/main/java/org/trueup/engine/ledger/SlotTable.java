package org.trueup.engine.ledger;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/**
 * Numbers for each slot, held in memory and stored as a log of packed edits. Half a million slots
 * load in milliseconds, and an edit appends rather than dirtying a page of an index.
 */
public final class SlotTable {
  private static final int SLOTS_IN_PART = 8192;

  private static final int PARTS_AT_ONCE = 32;

  private final Database db;
  private final String owner;
  private final int width;
  private final Longs values;
  private final BitSet edited = new BitSet();
  private int size;
  private long logged;
  private long lastPart;

  SlotTable(Database db, String owner, int width) {
    this.db = db;
    this.owner = owner;
    this.width = width;
    values = new Longs(width);
    catchUp();
  }

  /**
   * Loads what was stored since this table was loaded or saved, and returns whether there was any.
   */
  boolean catchUp() {
    long known = lastPart;
    // A compaction between two pages only adds later parts, which hold every slot.
    for (int parts = PARTS_AT_ONCE; parts == PARTS_AT_ONCE; ) {
      parts =
          db.list(
                  "SELECT part, entries FROM slots WHERE owner = ? AND part > ? ORDER BY part LIMIT "
                      + PARTS_AT_ONCE,
                  row -> {
                    lastPart = row.getLong(1);
                    replay(row.getBytes(2));
                    return lastPart;
                  },
                  owner,
                  lastPart)
              .size();
    }
    return lastPart != known;
  }

  boolean isSaved() {
    return edited.isEmpty();
  }

  private void replay(byte[] part) {
    long[] entries = new long[part.length / Long.BYTES];
    view(part).get(entries);
    for (int at = 0; at < entries.length; at += width + 1) {
      int slot = (int) entries[at];
      values.setAll(slot, entries, at + 1);
      size = Math.max(size, slot + 1);
    }
    logged += entries.length / (width + 1);
  }

  /** Returns the last entry, its slot and then its columns, that has some number at one place. */
  static Optional<long[]> latest(Database db, String owner, int width, int place, long number) {
    while (true) {
      long newest = db.number("SELECT max(part) FROM slots WHERE owner = ?", owner);
      long[] before = {newest + 1};
      List<long[]> found = new ArrayList<>();
      for (long previous = -1; found.isEmpty() && previous != before[0]; ) {
        previous = before[0];
        db.scan(
            "SELECT part, entries FROM slots WHERE owner = ? AND part < ? ORDER BY part DESC LIMIT "
                + PARTS_AT_ONCE,
            row -> {
              before[0] = row.getLong(1);
              last(view(row.getBytes(2)), width + 1, place, number).ifPresent(found::add);
              return found.isEmpty();
            },
            owner,
            previous);
      }
      // A compaction meanwhile would have replaced the parts that were yet to be read.
      if (!found.isEmpty()
          || db.number("SELECT min(part) FROM slots WHERE owner = ?", owner) <= newest) {
        return found.stream().findFirst();
      }
    }
  }

  private static Optional<long[]> last(LongBuffer entries, int length, int place, long number) {
    for (int at = entries.limit() - length; at >= 0; at -= length) {
      if (entries.get(at + place) == number) {
        long[] entry = new long[length];
        entries.get(at, entry);
        return Optional.of(entry);
      }
    }
    return Optional.empty();
  }

  /** Returns one more than the highest slot that was ever set. */
  public int size() {
    return size;
  }

  public long get(int slot, int column) {
    return values.get(slot, column);
  }

  public void set(int slot, int column, long value) {
    values.set(slot, column, value);
    edited.set(slot);
    size = Math.max(size, slot + 1);
  }

  /** Stores the edits, within the caller's transaction. */
  void save() {
    int slot = edited.nextSetBit(0);
    for (int left = edited.cardinality(); left > 0; left -= SLOTS_IN_PART) {
      long[] entries = new long[Math.min(left, SLOTS_IN_PART) * (width + 1)];
      for (int at = 0; at < entries.length; slot = edited.nextSetBit(slot + 1)) {
        entries[at++] = slot;
        for (int column = 0; column < width; column++) {
          entries[at++] = values.get(slot, column);
        }
        logged++;
      }
      byte[] part = new byte[entries.length * Long.BYTES];
      view(part).put(entries);
      db.update("INSERT INTO slots VALUES (?, ?, ?)", owner, ++lastPart, part);
    }
    edited.clear();
  }

  /** Stores the edits, as one entry a slot if the log has grown by half. */
  public void saveCompactly() {
    if (logged + edited.cardinality() > size + size / 2 + 100) {
      db.update("DELETE FROM slots WHERE owner = ?", owner);
      edited.set(0, size);
      logged = 0;
    }
    save();
  }

  private static LongBuffer view(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer();
  }
}
