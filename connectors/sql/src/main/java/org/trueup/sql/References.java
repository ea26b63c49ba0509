package org.trueup.sql;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The foreign keys of a writer's table, and those that lead to it. */
final class References {
  /** A foreign key with its columns. */
  record Link(ForeignKey key, List<Column> columns, List<Column> referenced) {}

  private final TableAccess table;
  private final TargetDialect dialect;
  private final TableName self;
  private final List<ForeignKey> keys;
  private final boolean enforced;
  private final Map<TableName, Table> tables = new HashMap<>();

  References(TableAccess table, List<String> schemas) throws SQLException {
    this.table = table;
    dialect = table.dialect();
    self =
        dialect.keys().locate(table.session(), table.table().name()).orElse(table.table().name());
    keys = dialect.keys().foreignKeys(table.session(), self, schemas);
    enforced = dialect.keys().enforcesForeignKeys(table.session());
    tables.put(self, table.table());
  }

  /** Returns the writer's table as foreign keys name it. */
  TableName self() {
    return self;
  }

  boolean areEnforced() {
    return enforced;
  }

  List<ForeignKey> from(TableName child) {
    return keys.stream().filter(key -> key.child().equals(child)).toList();
  }

  List<ForeignKey> to(TableName parent) {
    return keys.stream().filter(key -> key.parent().equals(parent)).toList();
  }

  /** Returns the keys with their columns, leaving out any whose table or columns are not there. */
  List<Link> links(List<ForeignKey> some) throws SQLException {
    List<Link> links = new ArrayList<>();
    for (ForeignKey key : some) {
      Optional<List<Column>> columns =
          inspect(key.child()).flatMap(child -> child.find(key.columns()));
      Optional<List<Column>> referenced =
          inspect(key.parent()).flatMap(parent -> parent.find(key.referenced()));
      if (columns.isPresent() && referenced.isPresent()) {
        links.add(new Link(key, columns.get(), referenced.get()));
      }
    }
    return links;
  }

  Optional<Table> inspect(TableName name) throws SQLException {
    if (!tables.containsKey(name)) {
      dialect.inspect(table.session(), name).ifPresent(found -> tables.put(name, found));
    }
    return Optional.ofNullable(tables.get(name));
  }

  /**
   * Visits the rows that refer to some values, each with the values that it refers to. The join
   * leaves it to the database which values are equal.
   */
  void referrers(
      Link link,
      Collection<List<Object>> values,
      List<Column> columns,
      BiConsumer<List<Object>, StoredRow> visitor)
      throws SQLException {
    String selected =
        Stream.concat(qualified("p", link.referenced), qualified("c", columns))
            .collect(Collectors.joining(", "));
    dialect.selectAmong(
        table.session(),
        among ->
            "SELECT %s FROM (%s) p JOIN %s c ON %s"
                .formatted(
                    selected,
                    TargetDialect.plainQuery(
                        dialect.quote(link.referenced), dialect.quote(link.key.parent()), among),
                    dialect.quote(link.key.child()),
                    joined(link, "c.")),
        link.referenced,
        List.copyOf(values),
        result -> {
          StoredRow child = StoredRow.read(dialect, result, link.referenced.size() + 1, columns);
          StoredRow.read(dialect, result, 1, link.referenced)
              .key(link.referenced)
              .ifPresent(parent -> visitor.accept(parent, child));
        });
  }

  /** Returns the condition under which a row, whose columns take a prefix, refers to the row p. */
  String joined(Link link, String prefix) {
    return IntStream.range(0, link.columns.size())
        .mapToObj(
            i ->
                "p."
                    + dialect.quote(link.referenced.get(i).name())
                    + " = "
                    + prefix
                    + dialect.quote(link.columns.get(i).name()))
        .collect(Collectors.joining(" AND "));
  }

  private Stream<String> qualified(String alias, List<Column> columns) {
    return columns.stream().map(column -> alias + "." + dialect.quote(column.name()));
  }
}
