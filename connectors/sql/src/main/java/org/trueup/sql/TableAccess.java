package org.trueup.sql;

import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.trueup.api.SyncException;

/** An open table: its connection, its definition and where the fields go. */
record TableAccess(
    Database database, TargetDialect dialect, Session session, Table table, Layout layout) {
  /** Something done inside a transaction. */
  interface Work {
    void run() throws SQLException;
  }

  String quotedName() {
    return dialect.quote(table.name());
  }

  /** Returns the columns by which a row that was found is addressed: the key, then the row id. */
  List<Column> locator() {
    return Stream.concat(layout.key.stream(), table.rowId().stream()).distinct().toList();
  }

  /** Visits the rows that the database takes to have one of these keys. */
  void select(List<Column> columns, List<List<Object>> keys, Session.Visitor visitor)
      throws SQLException {
    select(columns, layout.key, keys, visitor);
  }

  /** Visits the rows that have one of some values in other columns. */
  void select(
      List<Column> columns, List<Column> by, List<List<Object>> values, Session.Visitor visitor)
      throws SQLException {
    dialect.selectAmong(
        session,
        among -> TargetDialect.plainQuery(dialect.quote(columns), quotedName(), among),
        by,
        values,
        visitor);
  }

  /** Locks the rows that some locators find, and returns some of their columns by locator. */
  Map<List<Object>, StoredRow> lock(List<Column> columns, Collection<List<Object>> locators)
      throws SQLException {
    List<Column> locator = locator();
    List<Column> all = Stream.concat(locator.stream(), columns.stream()).distinct().toList();
    Map<List<Object>, StoredRow> rows = new HashMap<>();
    dialect.selectAmong(
        session,
        among -> dialect.lockingQuery(dialect.quote(all), quotedName(), among),
        layout.key,
        locators.stream().map(one -> one.subList(0, layout.key.size())).distinct().toList(),
        result -> {
          StoredRow row = StoredRow.read(dialect, result, 1, all);
          row.key(locator).ifPresent(key -> rows.put(key, row));
        });
    return rows;
  }

  /** Returns the identity of a key as the table holds it, which may be untidy. */
  String identityOf(List<Object> stored) {
    return layout.identity(layout.convertKey(stored).orElse(stored));
  }

  boolean isEmpty() throws SQLException {
    return session
        .texts("SELECT CASE WHEN EXISTS (SELECT 1 FROM " + quotedName() + ") THEN 1 ELSE 0 END")
        .contains("0");
  }

  /** Lays the fields out, and asks the database how the key's columns compare. */
  static TableAccess of(
      Database database, TargetDialect dialect, Session session, Table table, ColumnPlan plan)
      throws SQLException {
    Map<String, Column> columns = Layout.assign(plan.fitting(), table.columns());
    List<Column> key = plan.fitting().match().stream().map(columns::get).toList();
    return new TableAccess(
        database,
        dialect,
        session,
        table,
        new Layout(plan, table, KeyForm.of(dialect, session, table, key)));
  }

  void inTransaction(Work work) throws SQLException {
    dialect.begin(session, table.name());
    work.run();
    dialect.commit(session);
  }

  /** Commits the work, or undoes it and returns the error if one of its rows is to blame. */
  Optional<SQLException> attempt(Work work) throws SQLException {
    try {
      inTransaction(work);
      return Optional.empty();
    } catch (SQLException e) {
      if (!dialect.classify(e).blamesRow()) {
        throw e;
      }
      dialect.rollBack(session);
      return Optional.of(e);
    }
  }

  /** Returns why a row was refused, and points out a primary key that 'match' has left behind. */
  String refusal(SQLException e) {
    String reason = database.reason(e);
    List<String> made = table.primaryKey();
    List<String> match = layout.key.stream().map(Column::name).toList();
    boolean outdated =
        table.is(Table.Trait.MADE_BY_TRUEUP)
            && !made.isEmpty()
            && !Set.copyOf(made).equals(Set.copyOf(match));
    if (outdated
        && (dialect.classify(e) == Trouble.CONFLICT || made.stream().anyMatch(reason::contains))) {
      return "The table's primary key is still the old one (%s), but records are now matched by (%s). Drop the table '%s', and the next run makes it and fills it again. The database said: %s"
          .formatted(String.join(", ", made), String.join(", ", match), table.name(), reason);
    }
    return reason;
  }

  SyncException failure(SQLException e) {
    // The table fitted when it was opened, so the configuration is not at fault.
    Trouble trouble =
        dialect.classify(e) == Trouble.UNAVAILABLE ? Trouble.UNAVAILABLE : Trouble.FAILED;
    return database.failure("write the table " + table.name(), e, trouble);
  }
}
