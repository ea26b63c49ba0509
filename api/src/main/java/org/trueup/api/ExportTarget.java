package org.trueup.api;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A target that receives a document, such as a file, which appears whole or not at all. */
public non-sealed interface ExportTarget extends Target {
  /**
   * What tells one whole export from another.
   *
   * @param content equal for two exports only if their bytes are
   * @param stamp what the place says of the file, such as its ETag, by which an untouched one is
   *     known without being read. It is empty if there is none.
   */
  record Fingerprint(String content, String stamp) {}

  /** Returns true if each export holds every record, false if it holds only the changes. */
  boolean whole();

  /**
   * Returns whether an export with at least one record is in place, which the next would replace.
   */
  boolean holdsRecords();

  /**
   * Returns the fingerprint of the whole export that is in place. It is empty if there is none, or
   * if this target has no fingerprints, so that only a {@link #missing} export is noticed.
   *
   * @param known an earlier answer, which stands if its stamp still does
   */
  default Optional<Fingerprint> fingerprint(Optional<Fingerprint> known) {
    return Optional.empty();
  }

  /**
   * Returns how many records the whole export that is in place has, whoever wrote it, if they can
   * be counted. A damaged one has those that precede the damage.
   */
  default OptionalLong count(List<Shape> shapes) {
    return OptionalLong.empty();
  }

  /**
   * Returns text that changes with the settings that shape what is written, and not with
   * credentials or tuning. After a change, every record is sent again. If it is empty, any setting
   * of a target that {@link #composes} counts.
   */
  default Optional<String> definition() {
    return Optional.empty();
  }

  /**
   * Starts an export that refuses what a real one would and never leaves this process, for {@code
   * plan}. If it is empty, a plan takes every record to be accepted.
   */
  default Optional<Export> rehearse(List<Shape> shapes) {
    return Optional.empty();
  }

  /** Starts an export. Records follow feed by feed, in the order of the shapes. */
  Export begin(List<Shape> shapes);

  /** Returns true if an export takes its records from a {@link Snapshot}, and not one by one. */
  default boolean composes() {
    return false;
  }

  /**
   * Returns the keys of those delivered records that must go out again although they are unchanged,
   * as when a file that one names has changed.
   */
  default List<String> outdated(String feed, Supplier<Stream<Snapshot.Entry>> delivered) {
    return List.of();
  }

  /** One export in the making. */
  interface Export extends AutoCloseable {
    /** Adds a record, or leaves it out and returns why. */
    Optional<Flaw> add(Write write);

    /** For a target that {@link ExportTarget#composes}: called once, in place of {@link #add}. */
    default void compose(Snapshot snapshot) {}

    /**
     * Ends a whole export, and returns what {@link ExportTarget#fingerprint} will say of it. It is
     * called after the last record, and again after {@link #publish}, when there may be a stamp.
     */
    default Optional<Fingerprint> fingerprint() {
      return Optional.empty();
    }

    /** Makes the export visible and durable, in one step. */
    void publish();

    /** Discards the export unless it was published. */
    @Override
    void close();
  }
}
