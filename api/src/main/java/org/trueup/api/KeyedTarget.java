package org.trueup.api;

import java.util.List;

/** A target whose items are written one by one or in batches, such as a table. */
public non-sealed interface KeyedTarget extends Target {
  /** Connects, and makes whatever is missing. After a failure the engine closes and opens again. */
  Writer open(Shape shape);

  /** A connection to the target, used by one thread at a time. */
  interface Writer extends AutoCloseable {
    /**
     * Writes a batch in which no key or match appears twice, and answers for each write, in order.
     * A crash repeats a batch, so writing it twice must be harmless. If this throws, every write
     * counts as possibly applied.
     */
    List<Outcome> write(List<Write> batch);

    /** Returns the most writes that one batch may hold. */
    default int batchSize() {
      return 1_000;
    }

    /** Returns what the user should know about the writes so far, though none has failed. */
    default List<String> notices() {
      return List.of();
    }

    /** Called after the last batch of a run that went well, even if there was none. */
    default void finish() {}

    @Override
    void close();
  }
}
