package org.trueup.engine.capture;

import org.trueup.engine.ledger.Hashes;
import org.trueup.engine.ledger.Longs;

/** Numbers the keys that have no slot, from 0. It keeps only their hashes, to spare the heap. */
final class KeyTable {
  static final int NONE = -1;

  private final Longs hashes = new Longs(2);

  /** Each holds a key's number plus one, so that 0 is free. */
  private int[] buckets = new int[16];

  private int size;

  int size() {
    return size;
  }

  int numberOf(String key) {
    return size == 0 ? NONE : buckets[bucketOf(Hashes.text(key), key.hashCode())] - 1;
  }

  /** Returns a key's number, and gives it one if it has none. */
  int add(String key) {
    return add(Hashes.text(key), key.hashCode());
  }

  /** Does the same for a key that is known by its hash. */
  int add(long hash) {
    return add(hash, 0);
  }

  private int add(long hash, long check) {
    int at = bucketOf(hash, check);
    if (buckets[at] != 0) {
      return buckets[at] - 1;
    }
    hashes.set(size, 0, hash);
    hashes.set(size, 1, check);
    buckets[at] = ++size;
    if (size > buckets.length / 4 * 3) {
      buckets = new int[buckets.length * 2];
      for (int number = 0; number < size; number++) {
        buckets[bucketOf(hashes.get(number, 0), hashes.get(number, 1))] = number + 1;
      }
    }
    return size - 1;
  }

  private int bucketOf(long hash, long check) {
    int mask = buckets.length - 1;
    int at = (int) (hash >>> 32) & mask;
    while (buckets[at] != 0
        && (hashes.get(buckets[at] - 1, 0) != hash || hashes.get(buckets[at] - 1, 1) != check)) {
      at = (at + 1) & mask;
    }
    return at;
  }
}
