package org.trueup.engine.ledger;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class BlockCacheTest {
  private static final int BLOCKS = 50;
  private int fetches;

  /** Asks for changes of a journal with ten in each block. */
  private void read(BlockCache cache, LongStream seqs) {
    fetches = 0;
    seqs.forEach(
        seq -> {
          long first = seq / 10 * 10;
          Block block =
              cache.holding(
                  seq,
                  () -> {
                    fetches++;
                    byte[] changes = new Packer().number(first).bytes(new byte[1_000]).take();
                    return List.of(new Block(changes, first, first + 9, Change.Commit.PENDING));
                  });
          assertEquals(first + 9, requireNonNull(block).lastSeq());
        });
  }

  private static LongStream scattered() {
    return new Random(1).longs(2_000, 0, BLOCKS * 10);
  }

  @Test
  void scatteredReadsStopFetchingUntilItIsCleared() {
    BlockCache cache = new BlockCache(1 << 20);
    read(cache, scattered());
    read(cache, scattered());
    assertEquals(0, fetches);
    cache.clear();
    read(cache, scattered());
    assertEquals(BLOCKS, fetches);
  }

  @Test
  void passesInOrderKeepNothing() {
    BlockCache cache = new BlockCache(1 << 20);
    for (int pass = 0; pass < 3; pass++) {
      read(cache, LongStream.range(0, BLOCKS).map(block -> block * 10));
      assertEquals(BLOCKS, fetches);
    }
  }

  @Test
  void itKeepsToItsSize() {
    BlockCache cache = new BlockCache(10_000);
    read(cache, scattered());
    read(cache, scattered());
    assertTrue(fetches > 1_000, fetches + " fetches");
  }
}
