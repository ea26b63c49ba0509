package org.trueup.sql;

import java.sql.SQLException;
import java.util.Optional;
import java.util.stream.Stream;
import org.trueup.api.SyncException;

/** Where a target's table is, as the configuration spells it. */
record TableAddress(Database database, TargetDialect dialect, TableName name) {
  /** Returns whether this may be a table of some name, as far as can be told without asking. */
  boolean mayBe(TableName table) {
    return name.name().equalsIgnoreCase(table.name());
  }

  /** Returns the schemas that the table may be in, as far as the configuration tells. */
  Stream<String> schemas() {
    return Stream.ofNullable(
        name.schema() == null ? database.address.databaseName() : name.schema());
  }

  /** Returns the table's name in another connection's database, if that is where it is. */
  Optional<TableName> locateIn(Database other, Session session) throws SQLException {
    KeyCatalog keys = dialect.keys();
    if (!dialect.getClass().equals(other.dialect.getClass()) || database.address.missing()) {
      return Optional.empty();
    } else if (database.logsInLike(other)) {
      return keys.locate(session, name);
    }
    String there = keys.databaseId(session);
    try (Session own = database.connect(Database.Use.READ)) {
      return keys.databaseId(own).equals(there) ? keys.locate(own, name) : Optional.empty();
    } catch (SQLException | SyncException away) {
      // Another target's trouble must not stop this one, so the addresses decide.
      return database.address.identity().equals(other.address.identity())
          ? keys.locate(session, name)
          : Optional.empty();
    }
  }
}
