package org.trueup.sql;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.trueup.api.ReadBack;
import org.trueup.api.SyncException;

/** Streams a table's rows back, in the columns that a shape writes. */
final class TableListing implements ReadBack.Listing {
  /** Stands for a table that is not there. */
  record Absent() implements ReadBack.Listing {
    @Override
    public Map<String, @Nullable Object> expected(Map<String, @Nullable Object> record) {
      return record;
    }

    @Override
    public void forEach(Consumer<Map<String, @Nullable Object>> visitor) {}
  }

  private final TableAccess table;
  private final Layout layout;
  private final RowFinder finder;
  private final ComparableValues values;
  private final boolean asksDatabase;
  private boolean inTransaction;

  TableListing(TableAccess table) throws SQLException {
    this.table = table;
    layout = table.layout();
    finder = new RowFinder(table);
    values = new ComparableValues(table);
    asksDatabase = layout.columns.stream().anyMatch(Column::respells);
    end();
  }

  private void begin() throws SQLException {
    if (!inTransaction) {
      table.dialect().startReading(table.session());
      inTransaction = true;
    }
  }

  /** Between reads it holds no lock, and no session of a pool. */
  private void end() throws SQLException {
    table.session().connection().rollback();
    inTransaction = false;
  }

  @Override
  public Map<String, @Nullable Object> expected(Map<String, @Nullable Object> record) {
    Map<String, @Nullable Object> expected = new HashMap<>();
    try {
      if (asksDatabase) {
        begin();
      }
      for (int i = 0; i < layout.columns.size(); i++) {
        String name = layout.fields.get(i).name();
        expected.put(name, values.expected(layout.columns.get(i), record.get(name)));
      }
    } catch (SQLException e) {
      throw failure(e);
    }
    return expected;
  }

  @Override
  public void forEach(Consumer<Map<String, @Nullable Object>> visitor) {
    String sql = "SELECT " + table.dialect().quote(layout.columns) + " FROM " + table.quotedName();
    try {
      begin();
      try (ResultSet rows = table.dialect().query(table.session(), sql, List.of())) {
        while (rows.next()) {
          visitor.accept(item(rows));
        }
      }
      end();
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  @Override
  public void forEachOf(
      List<Map<String, @Nullable Object>> records,
      List<Map<String, @Nullable Object>> deleted,
      Consumer<Map<String, @Nullable Object>> visitor) {
    try {
      begin();
      Optional<List<Map<String, @Nullable Object>>> items = lookUp(records, deleted);
      end();
      items.ifPresentOrElse(found -> found.forEach(visitor), () -> forEach(visitor));
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  /**
   * Returns empty if the database rejects one of the keys, as after a column's type changed. It
   * also does if a key comes twice, since only a scan tells two rows from one that two statements
   * found.
   */
  private Optional<List<Map<String, @Nullable Object>>> lookUp(
      List<Map<String, @Nullable Object>> records, List<Map<String, @Nullable Object>> deleted)
      throws SQLException {
    Map<String, List<Object>> missing = keysOf(records);
    Map<String, List<Object>> wanted = keysOf(deleted);
    wanted.putAll(missing);
    List<Map<String, @Nullable Object>> items = new ArrayList<>();
    List<String> identities = new ArrayList<>();
    Session.Visitor collect =
        row -> {
          items.add(item(row));
          String identity = finder.identityOf(row);
          if (identity != null) {
            identities.add(identity);
            missing.remove(identity);
          }
        };
    try {
      table.select(layout.columns, List.copyOf(wanted.values()), collect);
      // Only a live key that was not found is worth the search for its untidy spellings.
      List<List<Object>> untidy = new ArrayList<>();
      for (String identity : missing.keySet()) {
        untidy.addAll(finder.untidyKeys().getOrDefault(identity, List.of()));
      }
      if (!untidy.isEmpty()) {
        table.select(layout.columns, untidy, collect);
      }
    } catch (SQLException e) {
      if (table.dialect().classify(e).blamesRow()) {
        return Optional.empty();
      }
      throw e;
    }
    return Set.copyOf(identities).size() < identities.size()
        ? Optional.empty()
        : Optional.of(items);
  }

  private Map<String, List<Object>> keysOf(List<Map<String, @Nullable Object>> records) {
    Map<String, List<Object>> keys = new LinkedHashMap<>();
    for (Map<String, @Nullable Object> record : records) {
      layout.keyOf(record).ifPresent(key -> keys.put(layout.identity(key), key));
    }
    return keys;
  }

  @Override
  public boolean isEmpty() {
    try {
      begin();
      boolean empty = table.isEmpty();
      end();
      return empty;
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  private Map<String, @Nullable Object> item(ResultSet row) throws SQLException {
    Map<String, @Nullable Object> item = new HashMap<>();
    for (int i = 0; i < layout.columns.size(); i++) {
      item.put(layout.fields.get(i).name(), values.read(row, i + 1, layout.columns.get(i)));
    }
    return item;
  }

  private SyncException failure(SQLException e) {
    return table.database().failure("read the table " + table.table().name(), e);
  }

  @Override
  public void close() {
    table.session().close();
  }
}
