package org.trueup.sql;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes a whole batch with each statement: new rows by COPY, and the rest from arrays. */
final class PostgresStatements implements Statements {
  private final TableAccess table;
  private final TargetDialect dialect;
  private final Layout layout;
  private final @Nullable BinaryCopy copy;

  PostgresStatements(TableAccess table) {
    this.table = table;
    dialect = table.dialect();
    layout = table.layout();
    copy =
        !table.table().is(Table.Trait.GUARDED) && BinaryCopy.handles(layout.columns)
            ? new BinaryCopy(table)
            : null;
  }

  /** Does {@link TargetDialect#selectAmong} in one statement, however many keys there are. */
  static void selectAmong(
      Postgres dialect,
      Session session,
      UnaryOperator<String> query,
      List<Column> key,
      List<List<Object>> keys,
      Session.Visitor visitor)
      throws SQLException {
    if (keys.isEmpty()) {
      return;
    }
    String among =
        "(%s) IN (SELECT %s FROM %s)".formatted(dialect.quote(key), casts(key), arrays(key.size()));
    try (PreparedStatement statement = prepare(session, query.apply(among), key, keys)) {
      Session.stream(statement, visitor);
    }
  }

  @Override
  public void insert(Iterator<@Nullable Object[]> rows) throws SQLException {
    if (copy != null) {
      copy.send(rows);
      return;
    }
    List<List<@Nullable Object>> all = new ArrayList<>();
    rows.forEachRemaining(row -> all.add(Arrays.asList(row)));
    execute(
        "INSERT INTO "
            + table.quotedName()
            + " ("
            + dialect.quote(layout.columns)
            + ") OVERRIDING SYSTEM VALUE SELECT "
            + casts(layout.columns)
            + " FROM "
            + arrays(layout.columns.size()),
        layout.columns,
        all);
  }

  @Override
  public void update(List<RowChange> updates, BitSet positions) throws SQLException {
    int[] written = positions.stream().toArray();
    List<Column> columns = new ArrayList<>(layout.key);
    StringJoiner assignments = new StringJoiner(", ");
    for (int position : written) {
      Column column = layout.columns.get(position);
      String name = dialect.quote(column.name());
      String value = cast(columns.size(), column);
      assignments.add(
          name
              + " = "
              + (layout.keepsOnNull(position) ? "COALESCE(" + value + ", t." + name + ")" : value));
      columns.add(column);
    }
    List<List<@Nullable Object>> rows = new ArrayList<>(updates.size());
    for (RowChange update : updates) {
      List<@Nullable Object> row = new ArrayList<>(update.row());
      for (int position : written) {
        row.add(update.newValues()[position]);
      }
      rows.add(row);
    }
    execute(
        "UPDATE "
            + table.quotedName()
            + " t SET "
            + assignments
            + " FROM "
            + arrays(columns.size())
            + whereLocated(),
        columns,
        rows);
  }

  @Override
  public void delete(List<List<Object>> locators) throws SQLException {
    execute(
        "DELETE FROM "
            + table.quotedName()
            + " t USING "
            + arrays(layout.key.size())
            + whereLocated(),
        layout.key,
        locators);
  }

  private String whereLocated() {
    return IntStream.range(0, layout.key.size())
        .mapToObj(
            i ->
                "t." + dialect.quote(layout.key.get(i).name()) + " = " + cast(i, layout.key.get(i)))
        .collect(Collectors.joining(" AND ", " WHERE ", ""));
  }

  private static String arrays(int count) {
    return "unnest("
        + String.join(", ", Collections.nCopies(count, "?::text[]"))
        + ") v("
        + IntStream.range(0, count).mapToObj(i -> "c" + i).collect(Collectors.joining(", "))
        + ")";
  }

  private static String casts(List<Column> columns) {
    return IntStream.range(0, columns.size())
        .mapToObj(i -> cast(i, columns.get(i)))
        .collect(Collectors.joining(", "));
  }

  // A cast to the declared type would cut text short without a word.
  private static String cast(int index, Column column) {
    return "v.c" + index + "::" + column.baseType();
  }

  private void execute(
      String sql, List<Column> columns, List<? extends List<? extends @Nullable Object>> rows)
      throws SQLException {
    try (PreparedStatement statement = prepare(table.session(), sql, columns, rows)) {
      Statements.requireCount(statement.executeUpdate(), rows.size());
    }
  }

  private static PreparedStatement prepare(
      Session session,
      String sql,
      List<Column> columns,
      List<? extends List<? extends @Nullable Object>> rows)
      throws SQLException {
    Connection connection = session.connection();
    PreparedStatement statement = connection.prepareStatement(sql);
    for (int i = 0; i < columns.size(); i++) {
      ColumnKind kind = columns.get(i).kind();
      @Nullable String[] texts = new String[rows.size()];
      for (int row = 0; row < texts.length; row++) {
        Object value = rows.get(row).get(i);
        texts[row] = value == null ? null : Postgres.text(kind, value);
      }
      statement.setArray(i + 1, connection.createArrayOf("text", texts));
    }
    return statement;
  }
}
