package org.trueup.sql;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.trueup.api.Field;
import org.trueup.api.ReadBack;
import org.trueup.api.RelationalTarget;
import org.trueup.api.RelationalTarget.LiveRows;
import org.trueup.api.Settings;
import org.trueup.api.Shape;
import org.trueup.api.SyncException;
import org.trueup.api.ValueType;

/** A table that is kept in step. */
final class SqlTarget implements RelationalTarget {
  private final Settings settings;
  private final Database database;
  private final TargetDialect dialect;
  private final TableName name;

  SqlTarget(Settings settings) {
    this.settings = settings;
    database = new Database(settings);
    if (!(database.dialect instanceof TargetDialect writable)) {
      throw settings.error(
          SqlPlugin.URL,
          "This database can be read but not written. A target's URL starts with jdbc:sqlite:, jdbc:postgresql:, jdbc:mariadb: or jdbc:sqlserver:.");
    }
    dialect = writable;
    name = TableName.of(settings, SqlPlugin.TARGET_TABLE, dialect);
  }

  @Override
  public String destination() {
    return database.address.identity()
        + " table "
        + (dialect instanceof Sqlite ? name.inLowerCase() : name);
  }

  @Override
  public void check(List<Shape> shapes) {
    Optional<Table> table = look();
    shapes.forEach(shape -> plan(table, shape));
  }

  @Override
  public boolean missing() {
    return look().isEmpty();
  }

  TableAddress address() {
    return new TableAddress(database, dialect, name);
  }

  @Override
  public List<RelationalTarget> refersTo(List<RelationalTarget> tables) {
    if (database.address.missing() || tables.stream().noneMatch(SqlTarget.class::isInstance)) {
      return List.of();
    }
    try (Session session = database.connect(Database.Use.READ)) {
      Optional<TableName> located = dialect.keys().locate(session, name);
      if (located.isEmpty()) {
        return List.of();
      }
      List<TableName> parents =
          dialect.keys().foreignKeys(session, located.get(), List.of()).stream()
              .filter(key -> key.child().equals(located.get()))
              .map(ForeignKey::parent)
              .toList();
      List<RelationalTarget> referred = new ArrayList<>();
      for (RelationalTarget table : tables) {
        if (table instanceof SqlTarget other
            && parents.stream().anyMatch(other.address()::mayBe)
            && other.address().locateIn(database, session).filter(parents::contains).isPresent()) {
          referred.add(table);
        }
      }
      return referred;
    } catch (SQLException e) {
      throw database.failure("use the table " + name, e);
    }
  }

  @Override
  public Optional<UnaryOperator<List<Object>>> storedKeys(Shape shape) {
    if (database.address.missing()) {
      return Optional.empty();
    }
    try (Session session = database.connect(Database.Use.READ)) {
      Optional<Table> table = dialect.inspect(session, name);
      Optional<List<Column>> key = table.flatMap(found -> found.find(shape.match()));
      if (table.isEmpty() || key.isEmpty()) {
        return Optional.empty();
      }
      KeyForm form = KeyForm.of(dialect, session, table.get(), key.get());
      Map<String, ValueType> types = new HashMap<>();
      shape.fields().forEach(field -> types.put(field.name(), field.type()));
      return form.isExactFor(
              shape.match().stream()
                  .map(field -> types.getOrDefault(field, ValueType.ANY))
                  .toList())
          ? Optional.empty()
          : Optional.of(form::stored);
    } catch (SQLException e) {
      throw database.failure("use the table " + name, e);
    }
  }

  private Optional<Table> look() {
    if (database.address.missing()) {
      return Optional.empty();
    }
    try (Session session = database.connect(Database.Use.READ)) {
      return look(session);
    } catch (SQLException e) {
      throw database.failure("use the table " + name, e);
    }
  }

  private Optional<Table> look(Session session) throws SQLException {
    Optional<Table> table = dialect.inspect(session, name);
    if (table.isEmpty() && !dialect.hasSchema(session, name)) {
      throw error(
          "The schema or database for the table '"
              + name
              + "' does not exist. Make it, or correct the table's name or the URL.");
    }
    return table;
  }

  @Override
  public Writer open(Shape shape, List<LiveRows> live) {
    if (database.address.missing()) {
      plan(Optional.empty(), shape);
    }
    try {
      return database.connect(Database.Use.WRITE).handTo(session -> open(session, shape, live));
    } catch (SQLException e) {
      throw database.failure("open the table " + name, e);
    }
  }

  private Writer open(Session session, Shape shape, List<LiveRows> live) throws SQLException {
    dialect.begin(session, name);
    Optional<Table> before = dialect.inspect(session, name);
    ColumnPlan plan = plan(before, shape);
    List<Field> lacking = plan.lacking();
    if (before.isEmpty()) {
      dialect.create(session, name, plan.fitting());
    } else {
      for (Field field : lacking) {
        String type =
            shape.match().contains(field.name())
                ? dialect.keyType(field.type(), shape.match().size())
                : dialect.columnType(field.type());
        session.execute(
            "ALTER TABLE "
                + dialect.quote(before.get().name())
                + " ADD "
                + dialect.quote(field.name())
                + " "
                + type);
      }
    }
    Table table =
        (lacking.isEmpty() ? before : dialect.inspect(session, name))
            .orElseThrow(() -> new SQLException("it was made, but this user cannot see it"));
    TableAccess access = TableAccess.of(database, dialect, session, table, plan);
    Writer writer =
        dialect.writer(access, new Neighbours(destination(), shape, live), before.isEmpty());
    dialect.commit(session);
    return writer;
  }

  @Override
  public boolean readsBack() {
    return true;
  }

  @Override
  public ReadBack readBack(Shape shape) {
    if (database.address.missing()) {
      return new TableListing.Absent();
    }
    try {
      return database.connect(Database.Use.READ).handTo(session -> readBack(session, shape));
    } catch (SQLException e) {
      throw database.failure("read the table " + name, e);
    }
  }

  private ReadBack readBack(Session session, Shape shape) throws SQLException {
    Optional<Table> table = look(session);
    if (table.isEmpty()) {
      session.close();
      return new TableListing.Absent();
    }
    ColumnPlan plan = plan(table, shape);
    if (!plan.lacking().isEmpty()) {
      throw error(
          "The table '%s' has no column for '%s'. To add and fill it: trueup run --republish"
              .formatted(name, plan.lacking().get(0).name()));
    }
    TableAccess access = TableAccess.of(database, dialect, session, table.get(), plan);
    return new TableListing(access);
  }

  private ColumnPlan plan(Optional<Table> table, Shape shape) {
    ColumnPlan plan = ColumnPlan.of(shape, table, name, dialect);
    Optional<String> obstacle = plan.obstacle();
    if (obstacle.isPresent()) {
      throw error(obstacle.get());
    }
    return plan;
  }

  private SyncException error(String message) {
    return settings.error(SqlPlugin.TARGET_TABLE, message);
  }
}
