package org.trueup.engine.delivery;

/** A map of numbers other than 0 to numbers other than 0, at a fifth of a hash map's size. */
final class LongMap {
  /** Each key, followed by its value. */
  private long[] entries = new long[32];

  private int size;

  /** Returns a key's value, or 0. */
  long get(long key) {
    return entries[find(key) + 1];
  }

  void putIfAbsent(long key, long value) {
    int at = find(key);
    if (entries[at] == 0) {
      entries[at] = key;
      entries[at + 1] = value;
      if (++size > entries.length / 8 * 3) {
        grow();
      }
    }
  }

  void remove(long key) {
    int gap = find(key);
    if (entries[gap] == 0) {
      return;
    }
    size--;
    int mask = entries.length - 1;
    // An entry that was pushed past the gap moves into it, or no search would reach it.
    for (int at = (gap + 2) & mask; entries[at] != 0; at = (at + 2) & mask) {
      if (((at - home(entries[at])) & mask) >= ((at - gap) & mask)) {
        System.arraycopy(entries, at, entries, gap, 2);
        gap = at;
      }
    }
    entries[gap] = entries[gap + 1] = 0;
  }

  private int find(long key) {
    int at = home(key);
    while (entries[at] != 0 && entries[at] != key) {
      at = (at + 2) & (entries.length - 1);
    }
    return at;
  }

  private int home(long key) {
    return (int) ((key * 0x9E3779B97F4A7C15L) >>> 32) * 2 & (entries.length - 1);
  }

  private void grow() {
    long[] old = entries;
    entries = new long[old.length * 2];
    for (int at = 0; at < old.length; at += 2) {
      if (old[at] != 0) {
        System.arraycopy(old, at, entries, find(old[at]), 2);
      }
    }
  }
}
