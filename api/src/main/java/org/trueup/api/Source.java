package org.trueup.api;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Where a feed's records come from. Failures are {@link SyncException}s. */
public interface Source {
  /**
   * Returns what is read, without credentials, and without any part of the configuration's folder
   * so that the folder can move.
   */
  String describe();

  /**
   * Tests the connection and returns the columns, or none if only a read can tell. It changes
   * nothing at the source.
   */
  List<Field> probe(ReadRequest request);

  /** Starts a read. */
  Read read(ReadRequest request);

  /** Starts a read, but first waits for any file that looks as if it were still being written. */
  default Read readWhenQuiet(ReadRequest request) {
    return read(request);
  }

  /** Returns true for a bus, whose reads have the coverage {@code MESSAGES}. */
  default boolean bringsMessages() {
    return false;
  }

  /**
   * Returns the one field by which it can read records by key, if the configuration has no say in
   * that.
   */
  default Optional<String> keyField() {
    return Optional.empty();
  }

  /**
   * Returns a key as its records spell it, such as a GUID that a webhook wrote another way.
   *
   * @throws BadValueException if no record can have it
   */
  default String spell(String key) {
    return key;
  }

  /** Returns the reader of this system's own webhooks, if it has them. */
  default Optional<Hint.Reader> webhooks() {
    return Optional.empty();
  }

  /**
   * Returns a name that is equal for sources that show parts of one whole, such as a channel. A
   * server reads their feeds together, whichever of them a webhook or a schedule calls for.
   */
  default Optional<String> family() {
    return Optional.empty();
  }

  /** Returns how long after its webhook a change may take to show in a read. */
  default Duration lag() {
    return Duration.ofSeconds(10);
  }

  /** Returns the fields that any save changes, such as a revision. */
  default Set<String> stamps() {
    return Set.of();
  }

  /**
   * Returns whether its {@link Read#lessons} hold, and are given back, after its feed's
   * configuration has changed. They may then be another source's.
   */
  default boolean keepsLessons() {
    return false;
  }
}
