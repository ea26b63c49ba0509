package org.trueup.api;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads what a target holds, and changes nothing. It only puts values into the target's own form;
 * the engine compares them. A field that the expected form leaves out is not compared.
 */
public sealed interface ReadBack extends AutoCloseable {
  @Override
  default void close() {}

  /** For a target that can list all of its items, such as a table or file. */
  non-sealed interface Listing extends ReadBack {
    /** Returns a record's values as {@link #forEach} would show them, once it was written. */
    Map<String, @Nullable Object> expected(Map<String, @Nullable Object> record);

    /** Streams every item's values by field name. A destination that is gone has none. */
    void forEach(Consumer<Map<String, @Nullable Object>> visitor);

    /**
     * Streams at least the items that have the match values of some records.
     *
     * @param deleted records that should have no item, so that finding none calls for no search
     */
    default void forEachOf(
        List<Map<String, @Nullable Object>> records,
        List<Map<String, @Nullable Object>> deleted,
        Consumer<Map<String, @Nullable Object>> visitor) {
      forEach(visitor);
    }

    /** Returns whether it has no item at all. */
    default boolean isEmpty() {
      boolean[] empty = {true};
      forEach(item -> empty[0] = false);
      return empty[0];
    }
  }

  /** For a remote system, which is asked for each item. */
  non-sealed interface Lookup extends ReadBack {
    /**
     * Answers for each item, in order, with nothing only if it is surely not there. The id is empty
     * for a deleted record.
     *
     * @throws SyncException if anything went wrong, which proves nothing about any of them
     */
    List<Optional<Copy>> read(List<ItemWrite> items);
  }

  /**
   * An item's values, beside those that it would have if its record had just been written.
   *
   * @param id the item's, if it was found by its match values and so may be another record's
   */
  record Copy(
      Map<String, @Nullable Object> expected,
      Map<String, @Nullable Object> found,
      Optional<String> id) {
    public Copy(Map<String, @Nullable Object> expected, Map<String, @Nullable Object> found) {
      this(expected, found, Optional.empty());
    }
  }
}
