package org.trueup.sql;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.trueup.api.Flaw;
import org.trueup.api.KeyedTarget;
import org.trueup.api.Outcome;
import org.trueup.api.Write;

/**
 * Copies batches of new records straight into PostgreSQL, and leaves the rest to a {@link
 * TableWriter}.
 *
 * <p>That needs no look-up while a unique index would stop a duplicate. A table that this writer
 * made has none yet, and is safe for another reason: any other writer adds the primary key before
 * it writes, and this one does as soon as it meets a key for the second time.
 */
final class PostgresWriter implements KeyedTarget.Writer {
  /** A longer key may be too large for an index, which must then be there to refuse it. */
  private static final int LONGEST_UNINDEXED_KEY = 600;

  private final TableAccess table;
  private final Layout layout;
  private final Statements statements;
  private final TableWriter careful;
  private final boolean stopsDuplicates;

  /** The keys loaded so far, until the table has its primary key. */
  private @Nullable SeenKeys unindexed;

  private boolean written;

  PostgresWriter(TableAccess table, Neighbours neighbours, boolean justMade) throws SQLException {
    this.table = table;
    layout = table.layout();
    statements = new PostgresStatements(table);
    careful = new TableWriter(table, statements, neighbours);
    List<String> key = layout.key.stream().map(Column::name).toList();
    stopsDuplicates = justMade || table.table().uniqueKeys().stream().anyMatch(key::containsAll);
    if (justMade) {
      unindexed = new SeenKeys();
    } else if (table.table().is(Table.Trait.AWAITS_KEY)) {
      addPrimaryKey();
    }
  }

  @Override
  public List<Outcome> write(List<Write> batch) {
    try {
      if (stopsDuplicates && !careful.lastFoundRows() && allNew(batch)) {
        if (unindexed != null && !canWaitForKey(batch, unindexed)) {
          finish();
        }
        Outcome[] outcomes = new Outcome[batch.size()];
        takeTurn();
        if (!careful.hasUntidyKeys()
            && table.attempt(() -> insert(new NewRows(batch, outcomes))).isEmpty()) {
          return List.of(outcomes);
        }
        // The batch may hold nothing for the other writer to commit, which would keep the turn.
        table.dialect().rollBack(table.session());
      }
    } catch (SQLException e) {
      throw table.failure(e);
    }
    finish();
    return careful.write(batch);
  }

  private void insert(Iterator<@Nullable Object[]> rows) throws SQLException {
    if (!careful.sequences().exist()) {
      statements.insert(rows);
      return;
    }
    List<@Nullable Object[]> all = new ArrayList<>();
    rows.forEachRemaining(all::add);
    statements.insert(all.iterator());
    careful.sequences().advancePast(all);
  }

  /**
   * Reading the table first would deadlock with a writer that has the turn and is adding the key.
   */
  private void takeTurn() throws SQLException {
    table.dialect().begin(table.session(), table.table().name());
  }

  private static boolean allNew(List<Write> batch) {
    for (Write write : batch) {
      if (write.kind() != Write.Kind.CREATE || !write.formerMatches().isEmpty()) {
        return false;
      }
    }
    return true;
  }

  private boolean canWaitForKey(List<Write> batch, SeenKeys seen) throws SQLException {
    takeTurn();
    if (!written && !table.isEmpty()) {
      return false;
    }
    written = true;
    for (Write write : batch) {
      Optional<List<Object>> key = layout.keyOf(write.record());
      if (key.isPresent()) {
        String identity = layout.identity(key.get());
        if (identity.length() > LONGEST_UNINDEXED_KEY || !seen.addIfSurelyNew(identity)) {
          return false;
        }
      }
    }
    return true;
  }

  @Override
  public void finish() {
    if (unindexed != null) {
      addPrimaryKey();
      unindexed = null;
    }
  }

  // The key is the one that the table was made for, whatever this writer matches on.
  private void addPrimaryKey() {
    try {
      table.inTransaction(
          () -> {
            Optional<Table> now = table.dialect().inspect(table.session(), table.table().name());
            if (now.isPresent() && now.get().is(Table.Trait.AWAITS_KEY)) {
              table
                  .session()
                  .execute(
                      "ALTER TABLE %1$s ADD %2$s; COMMENT ON TABLE %1$s IS '%3$s'"
                          .formatted(
                              table.quotedName(),
                              table.dialect().primaryKey(now.get().primaryKey()),
                              TargetDialect.MARK));
            }
          });
    } catch (SQLException e) {
      throw table.failure(e);
    }
  }

  @Override
  public List<String> notices() {
    return careful.notices();
  }

  @Override
  public int batchSize() {
    return careful.batchSize();
  }

  @Override
  public void close() {
    careful.close();
  }

  /** Converts each write as it is asked for, and notes its outcome. */
  private final class NewRows implements Iterator<@Nullable Object[]> {
    private final List<Write> batch;
    private final Outcome[] outcomes;
    private @Nullable Object @Nullable [] ready;
    private int position;

    NewRows(List<Write> batch, Outcome[] outcomes) {
      this.batch = batch;
      this.outcomes = outcomes;
    }

    @Override
    public boolean hasNext() {
      for (; ready == null && position < outcomes.length; position++) {
        @Nullable Object[] row = new Object[layout.columns.size()];
        Optional<Flaw> flaw = layout.convert(batch.get(position).record(), row);
        outcomes[position] = flaw.isPresent() ? new Outcome.Refused(flaw.get()) : Outcome.CONFIRMED;
        ready = flaw.isPresent() ? null : row;
      }
      return ready != null;
    }

    @Override
    public @Nullable Object[] next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      @Nullable Object[] row = Objects.requireNonNull(ready);
      ready = null;
      return row;
    }
  }
}
