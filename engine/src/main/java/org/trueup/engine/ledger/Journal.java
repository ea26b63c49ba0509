package org.trueup.engine.ledger;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.trueup.api.SyncException;

/**
 * A feed's changes in order. Small blocks of them share a row, since a row each would make the
 * database the slowest part of a load. Used by one thread at a time.
 */
public final class Journal {
  /**
   * A block of up to this size fills one of SQLite's pages, and a larger one wastes most of
   * another.
   */
  private static final int BLOCK_BYTES = 16_280;

  private static final int USUAL_CHANGE_HEADER = 32;
  private static final int PRUNED_AT_ONCE = 1_000_000;
  private static final int REWRITTEN_AT_ONCE = 1_000;
  private static final int BLOCKS_AT_ONCE = 8;

  private final Database db;
  private final long feed;
  private final Packer openBlock = new Packer();
  private final List<Block> unsavedBlocks = new ArrayList<>();
  private final BlockCache cache = new BlockCache();
  private long firstAppended;
  private long lastAppended;
  private Unpacker reading = new Unpacker(new byte[0]);
  private Change.Commit readingCommit = Change.Commit.PENDING;
  private long readingAfter;
  private long readingUntil;

  Journal(Database db, long feed) {
    this.db = db;
    this.feed = feed;
  }

  /** Adds a change, which {@link #save} stores. */
  public void append(Change change) {
    int size = change.body().size() + change.key().length() + USUAL_CHANGE_HEADER;
    if (openBlock.size() > 0 && openBlock.size() + size > BLOCK_BYTES) {
      closeBlock();
    }
    if (openBlock.size() == 0) {
      firstAppended = change.seq();
    }
    change.write(openBlock);
    lastAppended = change.seq();
  }

  private void closeBlock() {
    unsavedBlocks.add(
        new Block(openBlock.take(), firstAppended, lastAppended, Change.Commit.PENDING));
  }

  /**
   * Stores what was appended, within the caller's transaction. A writer that lost its lease fails
   * here, on a sequence number that is taken.
   */
  public void save(long run, Instant now) {
    if (openBlock.size() > 0) {
      closeBlock();
    }
    unsavedBlocks.forEach(
        block -> insert(block, new Change.Commit(run, now, nonce(now)), block.changes()));
    unsavedBlocks.clear();
  }

  /** The clock is mixed in since a seed alone may repeat, as in a restored machine image. */
  private static long nonce(Instant now) {
    return Hashes.pair(ThreadLocalRandom.current().nextLong(), now.toEpochMilli());
  }

  /** Visits the changes in {@code (after, until]}, with only a few in memory at once. */
  public void forEach(long after, long until, Consumer<Change> visitor) {
    for (long read = after; read < until; ) {
      List<Change> changes = after(read, until, 1_000, 1 << 20);
      changes.forEach(visitor);
      read = changes.isEmpty() ? until : changes.get(changes.size() - 1).seq();
    }
  }

  public boolean hasRun(long run) {
    return db.number("SELECT 1 FROM journal WHERE feed = ? AND run = ? LIMIT 1", feed, run) > 0;
  }

  /** Visits one run's changes in order. It reads every block, so that a lost one shows. */
  public void forEachOfRun(long run, Consumer<Change> visitor) {
    long head = storedHead();
    for (long from = 1; from <= head; ) {
      for (Block block : blocksFrom(from, BLOCKS_AT_ONCE)) {
        if (block.commit().run() == run) {
          unpack(block.changes(), block.commit()).forEach(visitor);
        }
        from = block.lastSeq() + 1;
      }
    }
  }

  /** Returns the places of a key's changes within {@code [from, until]}, given its latest. */
  public List<Long> history(long latest, long from, long until) {
    Deque<Long> seqs = new ArrayDeque<>();
    for (long seq = latest; seq >= from; seq = get(seq).previous()) {
      if (seq <= until) {
        seqs.addFirst(seq);
      }
    }
    return List.copyOf(seqs);
  }

  /** Returns the changes in {@code (after, until]}, up to a count or a size in bytes. */
  public List<Change> after(long after, long until, int most, int mostBytes) {
    List<Change> changes = new ArrayList<>();
    long bytes = 0;
    for (long from = after + 1; from <= until; ) {
      List<Block> blocks = blocksFrom(from, Math.min(BLOCKS_AT_ONCE, 1 + most / 32));
      for (Block block : blocks) {
        for (Change change : unpack(block.changes(), block.commit())) {
          if (change.seq() > until || changes.size() == most || bytes >= mostBytes) {
            return changes;
          } else if (change.seq() > after) {
            changes.add(change);
            bytes += change.body().size();
          }
        }
      }
      from = blocks.isEmpty() ? until + 1 : blocks.get(blocks.size() - 1).lastSeq() + 1;
    }
    return changes;
  }

  /** Blocks cover every place up to the head, so a gap is damage and never pruned history. */
  private List<Block> blocksFrom(long seq, int most) {
    List<Block> blocks = fetch(seq, most);
    long expected = Math.max(seq, 1);
    if (blocks.isEmpty() && storedHead() >= expected) {
      // They may have been committed since the first look.
      blocks = fetch(seq, most);
      if (blocks.isEmpty()) {
        throw lost(expected);
      }
    }
    for (Block block : blocks) {
      if (block.coveredFrom() > expected) {
        throw lost(expected);
      }
      expected = block.lastSeq() + 1;
    }
    return blocks;
  }

  private List<Block> fetch(long seq, int most) {
    // SQLite would compile the statement anew each time that a limit is bound.
    return Table.JOURNAL.list(
        db,
        "WHERE feed = ? AND last_seq >= ? ORDER BY last_seq LIMIT " + most,
        row ->
            new Block(
                BlockCodec.decode(row, "changes"),
                row.number("first_seq"),
                row.number("last_seq"),
                new Change.Commit(row.number("run"), row.time("written"), row.number("nonce"))),
        feed,
        seq);
  }

  private long storedHead() {
    return Table.FEEDS.find(db, feed).map(row -> Ledger.feedOf(row).head).orElse(0L);
  }

  private SyncException lost(long seq) {
    return db.damaged("the journal block with change " + seq + " is missing");
  }

  /** Returns a change that is current, or that a target still needs. */
  public Change get(long seq) {
    return find(seq)
        .orElseThrow(
            () ->
                SyncException.failed(
                    "The ledger no longer holds change "
                        + seq
                        + ", which another run pruned. Run again."));
  }

  /** Returns a change unless it was pruned. Asking in rising order reads each block once. */
  public Optional<Change> find(long seq) {
    if (seq <= readingAfter || seq > readingUntil) {
      readingUntil = 0;
      Block block = cache.holding(seq, () -> blocksFrom(seq, 1));
      if (block != null) {
        reading = block.near(seq);
        readingUntil = block.lastSeq();
        readingCommit = block.commit();
      }
    }
    while (readingUntil > 0 && reading.hasMore()) {
      readingAfter = reading.number();
      if (readingAfter == seq) {
        return Optional.of(Change.read(seq, reading, readingCommit));
      }
      Change.skip(reading);
    }
    readingUntil = 0;
    return Optional.empty();
  }

  /** Returns whether the first change after a place was written by {@code cutoff}. */
  public boolean hasExpired(long after, Instant cutoff) {
    return blocksFrom(after + 1, 1).stream()
        .anyMatch(block -> block.commit().time().toEpochMilli() <= cutoff.toEpochMilli());
  }

  /**
   * Removes the versions that the changes in {@code (after, until]} replaced, as far as those
   * changes were written by {@code cutoff}. Current records and tombstones always stay.
   *
   * @param spared slots whose history is still needed
   * @return how far that is done
   */
  public long prune(long after, long until, Instant cutoff, Set<Integer> spared) {
    long firstKept =
        db.number(
            "SELECT last_seq FROM journal WHERE feed = ? AND last_seq > ? AND written > ? ORDER BY last_seq LIMIT 1",
            feed,
            after,
            cutoff.toEpochMilli());
    long end =
        firstKept == 0
            ? until
            : Math.min(
                until,
                db.number(
                    "SELECT max(last_seq) FROM journal WHERE feed = ? AND last_seq < ?",
                    feed,
                    firstKept));
    long done = after;
    while (done < end) {
      long reach = Math.min(end, done + PRUNED_AT_ONCE);
      LongStream.Builder replaced = LongStream.builder();
      forEach(
          done,
          reach,
          change -> {
            if (change.previous() > 0 && !spared.contains(change.slot())) {
              replaced.add(change.previous());
            }
          });
      remove(replaced.build().sorted().toArray());
      done = reach;
    }
    return done;
  }

  /** Goes in rising order, so that a crash never takes a change before the one that it replaced. */
  private void remove(long[] sortedSeqs) {
    cache.clear();
    int[] next = {0};
    while (next[0] < sortedSeqs.length) {
      db.transaction(
          () -> {
            for (int blocks = 0;
                blocks < REWRITTEN_AT_ONCE && next[0] < sortedSeqs.length;
                blocks++) {
              Block block = blocksFrom(sortedSeqs[next[0]], 1).get(0);
              int first = next[0];
              while (next[0] < sortedSeqs.length && sortedSeqs[next[0]] <= block.lastSeq()) {
                next[0]++;
              }
              rewrite(block, block.without(Arrays.copyOfRange(sortedSeqs, first, next[0])));
            }
          });
    }
  }

  /**
   * SQLite never fills the gap that a shrunken row leaves in its page, so the row is stored anew.
   */
  private void rewrite(Block block, byte[] kept) {
    db.update("DELETE FROM journal WHERE feed = ? AND last_seq = ?", feed, block.lastSeq());
    if (kept.length > 0) {
      insert(block, block.commit(), kept);
    } else {
      // The next block covers its places from now on.
      fetch(block.lastSeq() + 1, 1).stream()
          .filter(next -> next.coveredFrom() == block.lastSeq() + 1)
          .forEach(
              next ->
                  Table.JOURNAL.edit(
                      db, row -> row.with("first_seq", block.coveredFrom()), feed, next.lastSeq()));
    }
  }

  private void insert(Block block, Change.Commit commit, byte[] changes) {
    Table.JOURNAL.insert(
        db,
        feed,
        block.lastSeq(),
        commit.run(),
        commit.time().toEpochMilli(),
        commit.nonce(),
        changes,
        block.coveredFrom(),
        BlockCodec.PLAIN);
  }

  private static List<Change> unpack(byte[] block, Change.Commit commit) {
    List<Change> changes = new ArrayList<>();
    for (Unpacker in = new Unpacker(block); in.hasMore(); ) {
      changes.add(Change.read(in.number(), in, commit));
    }
    return changes;
  }
}
