package org.trueup.api;

import java.util.List;
import java.util.Optional;

/**
 * A remote system whose items have ids of their own, such as a CMS. It only looks up, creates,
 * updates and deletes; the engine decides which, so that nothing is ever created twice.
 */
public non-sealed interface ItemTarget extends Target {
  /** Returns what the configuration lets it do. It makes no request. */
  Abilities abilities();

  /**
   * What a target can do.
   *
   * @param authoritative whether one of its finders is authoritative
   * @param idempotent whether creating the same record twice gives one item, for good
   * @param batchSize the most items in one call
   * @param concurrency the most calls at once
   */
  record Abilities(
      boolean creates,
      boolean authoritative,
      boolean idempotent,
      Deletion deletion,
      int batchSize,
      int concurrency) {}

  /** What happens to the item of a deleted record unless the configuration says otherwise. */
  enum Deletion {
    REMOVES,
    /** It can remove an item, but leaves it unless told to. */
    LEAVES,
    CANNOT_REMOVE
  }

  /**
   * Returns text that is equal for two match values that would land on one item, as when both give
   * one name. The second is then a problem rather than an overwrite. It makes no request.
   *
   * @throws BadValueException if no item can have these values, which refuses the record
   */
  default String identity(List<Object> match) {
    return Values.json(match.stream().map(Values::key).toList());
  }

  /**
   * Returns a value that changes with whatever the configuration makes of an update, such as its
   * body. A record whose value has changed is sent again. It holds no address, credentials or
   * tuning, and making it takes no request.
   */
  default Optional<Object> describeUpdate(ItemWrite write) {
    return Optional.empty();
  }

  /** Connects. It is called only when there is something to do. */
  Session open(Shape shape);

  /**
   * Returns a watch if it uploads files that records name, and it is time to look at them again.
   */
  default Optional<FileWatch> watchFiles(Shape shape) {
    return Optional.empty();
  }

  /**
   * A connection, called from several threads at once. Each call answers for each item, in order. A
   * write that throws counts as possibly applied, so one that surely was not, as on a 429, answers
   * {@link Outcome.Retry} instead.
   */
  interface Session extends AutoCloseable {
    /** Returns the ways to find an item, in the order to try them. */
    List<Finder> finders();

    /**
     * Answers {@link Outcome.Created} for each new item. It never sends a create twice by itself.
     */
    List<Outcome> create(List<ItemWrite> writes);

    /** Answers {@link Outcome#GONE} for an id that no longer exists. */
    List<Outcome> update(List<ItemWrite> writes);

    /** Confirms an id that no longer exists. */
    List<Outcome> delete(List<ItemWrite> writes);

    @Override
    void close();
  }
}
