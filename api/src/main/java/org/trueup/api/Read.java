package org.trueup.api;

import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * One streamed pass over a source, used by one thread at a time. Running out of rows means that the
 * source was read to its end; any doubt about that must be a {@link SyncException}.
 */
public interface Read extends Iterator<Row>, AutoCloseable {
  /** What the absence of a key from a read proves. */
  enum Coverage {
    /** Every record is here, so a missing one is deleted. */
    COMPLETE,
    /** All that the source offered, which proves nothing until the feed says {@code complete}. */
    UNPROVEN,
    /** Only what changed since the cursor. */
    SINCE_CURSOR,
    /** The keys that were asked for, from an authority: one that is missing is deleted. */
    NAMED_KEYS,
    /**
     * Messages in the order that they were sent, so that a key's later one replaces its earlier.
     */
    MESSAGES,
    /** The source moved while it was read, so records may be missing whatever the feed says. */
    UNSTEADY
  }

  /** Returns the coverage. It may still become {@code UNSTEADY} until the rows have run out. */
  Coverage coverage();

  /** Returns the columns of a table, or none if each record brings its own names. */
  default List<Field> columns() {
    return List.of();
  }

  /** Returns whether the same data always comes in the same order, as from a file. */
  default boolean ordered() {
    return false;
  }

  /** Returns whether a point may group thousands here, as in a semicolon-separated file. */
  default boolean regionalNumbers() {
    return false;
  }

  /** Returns a token that is equal for two reads only if their rows are, to spare the second. */
  default Optional<String> stamp() {
    return Optional.empty();
  }

  /** Returns the share that has been read, from 0 to 1, if it is known. */
  default OptionalDouble progress() {
    return OptionalDouble.empty();
  }

  /**
   * After the last row: returns false if that row may be cut off, as when no line break ends it.
   */
  default boolean endedCleanly() {
    return true;
  }

  /**
   * Returns whether the rows come from several files, one after the other and each with an origin
   * of its own. Of two files that hold one key, the later stands.
   */
  default boolean hasSeveralFiles() {
    return false;
  }

  /** For an ordered read, once the rows of an origin have run out: describes their file. */
  default SourceFile file(String origin) {
    return new SourceFile(origin, Optional.empty(), endedCleanly());
  }

  /** After the last row: returns where the next read may start. */
  default Optional<String> cursor() {
    return Optional.empty();
  }

  /** After the last row: returns what later reads, full ones too, should know of this source. */
  default String lessons() {
    return "";
  }

  /**
   * For {@code MESSAGES}, whose rows come in batches of a few thousand: called when a batch has run
   * out and all of it is in the ledger. It acknowledges that batch, and returns whether another
   * follows. Closing a read must leave whatever was not acknowledged on the bus.
   */
  default boolean acknowledge() {
    return false;
  }

  @Override
  void close();
}
