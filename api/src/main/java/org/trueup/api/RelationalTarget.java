package org.trueup.api;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * A table whose database has its own rules about keys and about references to other tables. Once a
 * writer has finished with a shape, a run that has nothing to send opens none.
 */
public interface RelationalTarget extends KeyedTarget {
  /**
   * The rows that one feed keeps in one table.
   *
   * @param feed the feed's name, for messages
   * @param match the fields by which that feed finds its rows
   * @param own whether they are the rows of the very writer that is told of them
   * @param load asks the ledger, which takes a while, and returns a test of whether the row with
   *     some match values is live. Call it only when a write would touch such a row.
   */
  record LiveRows(
      RelationalTarget table,
      String feed,
      List<String> match,
      boolean own,
      Supplier<Predicate<List<Object>>> load) {}

  /** Returns those of some tables that this one's foreign keys refer to. It changes nothing. */
  List<RelationalTarget> refersTo(List<RelationalTarget> tables);

  /**
   * Returns what puts match values into the form that the table stores, as a uuid into lower case.
   * It is empty if the table tells all spellings apart. The function needs no connection, and
   * returns values that do not fit the table as they are.
   */
  Optional<UnaryOperator<List<Object>>> storedKeys(Shape shape);

  /**
   * As {@link #open(Shape)}, but the writer refuses a write that would remove, change or take over
   * a live row of another record, as a delete that cascades would.
   *
   * @param live the rows of every table of the configuration, in any database
   */
  Writer open(Shape shape, List<LiveRows> live);

  @Override
  default Writer open(Shape shape) {
    return open(shape, List.of());
  }
}
