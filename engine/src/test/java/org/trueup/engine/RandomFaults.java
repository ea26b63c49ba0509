package org.trueup.engine;

import java.util.Random;
import java.util.stream.IntStream;
import org.trueup.api.SyncException;

/** Seeds and faults for the random tests of single features. */
final class RandomFaults {
  private RandomFaults() {}

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("seeds", 12));
  }

  /** Returns what crashes or fails now and then. */
  static Runnable fault(Random seeds, int oneIn) {
    Random random = new Random(seeds.nextLong());
    return () -> {
      if (random.nextInt(oneIn) == 0) {
        if (random.nextBoolean()) {
          World.crash();
        }
        throw SyncException.failed("fault");
      }
    };
  }
}
