package org.trueup.sql;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes with JDBC batches of single-row statements. */
final class BatchedStatements implements Statements {
  private final TableAccess table;
  private final TargetDialect dialect;
  private final Layout layout;
  private final List<Column> locator;
  private final String whereLocated;

  BatchedStatements(TableAccess table) {
    this.table = table;
    dialect = table.dialect();
    layout = table.layout();
    locator = table.locator();
    whereLocated = " WHERE " + dialect.equalToMarks(locator, " AND ");
  }

  @Override
  public void insert(Iterator<@Nullable Object[]> rows) throws SQLException {
    try (PreparedStatement statement =
        prepare(
            "INSERT"
                + dialect.onClash(table.table())
                + " INTO "
                + table.quotedName()
                + " ("
                + dialect.quote(layout.columns)
                + ") VALUES ("
                + Dialect.marks(layout.columns.size())
                + ")")) {
      while (rows.hasNext()) {
        dialect.bind(statement, 1, layout.columns, Arrays.asList(rows.next()));
        statement.addBatch();
      }
      execute(statement);
    }
  }

  @Override
  public void update(List<RowChange> updates, BitSet positions) throws SQLException {
    // A null that leaves its column alone is left out, so rows are grouped by what they write.
    Map<BitSet, List<RowChange>> groups = new LinkedHashMap<>();
    for (RowChange update : updates) {
      BitSet written = new BitSet();
      positions.stream()
          .filter(i -> layout.overwrites(i, update.newValues()[i]))
          .forEach(written::set);
      groups.computeIfAbsent(written, unused -> new ArrayList<>()).add(update);
    }
    for (Map.Entry<BitSet, List<RowChange>> group : groups.entrySet()) {
      updateAlike(group.getValue(), group.getKey().stream().toArray());
    }
  }

  private void updateAlike(List<RowChange> updates, int[] positions) throws SQLException {
    List<Column> columns = IntStream.of(positions).mapToObj(layout.columns::get).toList();
    try (PreparedStatement statement =
        prepare(
            "UPDATE"
                + dialect.onClash(table.table())
                + " "
                + table.quotedName()
                + " SET "
                + dialect.equalToMarks(columns, ", ")
                + whereLocated)) {
      for (RowChange update : updates) {
        for (int i = 0; i < positions.length; i++) {
          dialect.bind(statement, i + 1, columns.get(i).kind(), update.newValues()[positions[i]]);
        }
        dialect.bind(statement, positions.length + 1, locator, update.row());
        statement.addBatch();
      }
      execute(statement);
    }
  }

  @Override
  public void delete(List<List<Object>> locators) throws SQLException {
    try (PreparedStatement statement =
        prepare("DELETE FROM " + table.quotedName() + whereLocated)) {
      for (List<Object> values : locators) {
        dialect.bind(statement, 1, locator, values);
        statement.addBatch();
      }
      execute(statement);
    }
  }

  /** Sets one column, whether or not a field goes to it, in rows that some columns find. */
  void assign(Column column, List<Column> by, Map<List<Object>, @Nullable Object> values)
      throws SQLException {
    String sql =
        "UPDATE%s %s SET %s = ? WHERE %s"
            .formatted(
                dialect.onClash(table.table()),
                table.quotedName(),
                dialect.quote(column.name()),
                dialect.equalToMarks(by, " AND "));
    try (PreparedStatement statement = prepare(sql)) {
      for (Map.Entry<List<Object>, @Nullable Object> row : values.entrySet()) {
        dialect.bind(statement, 1, column.kind(), row.getValue());
        dialect.bind(statement, 2, by, row.getKey());
        statement.addBatch();
      }
      execute(statement);
    }
  }

  private PreparedStatement prepare(String sql) throws SQLException {
    return table.session().connection().prepareStatement(sql);
  }

  private static void execute(PreparedStatement statement) throws SQLException {
    for (int count : statement.executeBatch()) {
      if (count != Statement.SUCCESS_NO_INFO) {
        Statements.requireCount(count, 1);
      }
    }
  }
}
