package org.trueup.engine.ledger;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.BitSet;
import java.util.Iterator;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Numbers for each slot, held in memory and stored as a log of packed edits. Half a million slots
 * load in milliseconds, and an edit appends rather than dirtying a page of an index.
 */
public final class SlotTable {
  private static final int SLOTS_IN_PART = 8192;

  private final SlotLog log;
  private final int width;
  private final Longs values;
  private final BitSet edited = new BitSet();
  private int size;
  private long logged;
  private long lastPart;

  SlotTable(Database db, String owner, int width) {
    log = new SlotLog(db, owner);
    this.width = width;
    values = new Longs(width);
    catchUp();
  }

  /**
   * Loads what was stored since this table was loaded or saved, and returns whether there was any.
   */
  boolean catchUp() {
    long known = lastPart;
    lastPart = log.read(known, this::replay);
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
    return new SlotLog(db, owner)
        .searchBackwards(part -> last(view(part), width + 1, place, number));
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
    store(false);
  }

  private void store(boolean replacing) {
    if (edited.isEmpty()) {
      return;
    }

    int count = edited.cardinality();
    Iterator<byte[]> parts =
        IntStream.iterate(count, left -> left > 0, left -> left - SLOTS_IN_PART)
            .mapToObj(left -> takeEdits(Math.min(left, SLOTS_IN_PART)))
            .iterator();
    lastPart = log.append(lastPart, replacing, parts);
    logged += count;
  }

  private byte[] takeEdits(int count) {
    long[] entries = new long[count * (width + 1)];
    int slot = edited.nextSetBit(0);
    for (int at = 0; at < entries.length; slot = edited.nextSetBit(slot + 1)) {
      entries[at++] = slot;
      for (int column = 0; column < width; column++) {
        entries[at++] = values.get(slot, column);
      }
    }
    edited.clear(0, slot < 0 ? size : slot);
    byte[] part = new byte[entries.length * Long.BYTES];
    view(part).put(entries);
    return part;
  }

  /** Stores the edits, as one entry a slot if the log has grown by half. */
  public void saveCompactly() {
    boolean compacting = logged + edited.cardinality() > size + size / 2 + 100;
    if (compacting) {
      edited.set(0, size);
      logged = 0;
    }
    store(compacting);
  }

  private static LongBuffer view(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer();
  }
}
