package org.trueup.sql;

import java.sql.SQLException;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The three changes made to a table, each for many rows at once. */
interface Statements {
  void insert(Iterator<@Nullable Object[]> rows) throws SQLException;

  /** Writes the fields at these positions. */
  void update(List<RowChange> updates, BitSet positions) throws SQLException;

  void delete(List<List<Object>> locators) throws SQLException;

  /** Guards against a trigger that skips a row, and a locator that finds a second one. */
  static void requireCount(long actual, long expected) throws SQLException {
    if (actual != expected) {
      throw new SQLException(
          actual < expected
              ? "the database skipped the row without an error, as a trigger or policy can make it do"
              : "the database takes another row's key to be the same",
          Trouble.CONFLICT_STATE);
    }
  }
}
