package org.trueup.engine.ledger;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One row of the journal: consecutive changes, less those that were pruned. */
final class Block {
  private final byte[] changes;
  private final long coveredFrom;
  private final long lastSeq;
  private final Change.Commit commit;
  private boolean searched;
  private int @Nullable [] starts;

  Block(byte[] changes, long coveredFrom, long lastSeq, Change.Commit commit) {
    this.changes = changes;
    this.coveredFrom = coveredFrom;
    this.lastSeq = lastSeq;
    this.commit = commit;
  }

  byte[] changes() {
    return changes;
  }

  /** Returns the place after the previous block, whether or not that change was pruned. */
  long coveredFrom() {
    return coveredFrom;
  }

  long firstSeq() {
    return seqAt(0);
  }

  long lastSeq() {
    return lastSeq;
  }

  Change.Commit commit() {
    return commit;
  }

  /**
   * Returns a reader that stands at a change or before it. Most blocks are searched once, so only a
   * second search notes where the changes start.
   */
  Unpacker near(long seq) {
    if (!searched) {
      searched = true;
      return new Unpacker(changes);
    }
    if (starts == null) {
      starts = findStarts();
    }
    int low = 0;
    for (int high = starts.length; high - low > 1; ) {
      int middle = (low + high) / 2;
      if (seqAt(starts[middle]) <= seq) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return new Unpacker(changes, starts[low]);
  }

  /** Returns the changes, less some. */
  byte[] without(long[] sortedSeqs) {
    ByteArrayOutputStream kept = new ByteArrayOutputStream(changes.length);
    for (Unpacker in = new Unpacker(changes); in.hasMore(); ) {
      int start = in.position();
      long seq = in.number();
      Change.skip(in);
      if (Arrays.binarySearch(sortedSeqs, seq) < 0) {
        kept.write(changes, start, in.position() - start);
      }
    }
    return kept.toByteArray();
  }

  private int[] findStarts() {
    IntStream.Builder found = IntStream.builder();
    for (Unpacker in = new Unpacker(changes); in.hasMore(); Change.skip(in)) {
      found.add(in.position());
      in.number();
    }
    return found.build().toArray();
  }

  private long seqAt(int start) {
    return new Unpacker(changes, start).number();
  }
}
