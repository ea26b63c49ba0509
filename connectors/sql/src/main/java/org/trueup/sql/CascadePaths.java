package org.trueup.sql;

import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The foreign keys along which a change to a writer's table could reach a row of Trueup's. */
final class CascadePaths {
  private final Map<TableName, List<LiveTables.Keeper>> keepers = new HashMap<>();
  private final Map<TableName, List<References.Link>> links = new HashMap<>();
  private final Map<TableName, List<Column>> columns = new HashMap<>();

  CascadePaths(TableAccess table, References references, LiveTables live) throws SQLException {
    TableName self = references.self();
    List<ForeignKey> acting = new ArrayList<>();
    Deque<TableName> open = new ArrayDeque<>(List.of(self));
    Set<TableName> reached = new HashSet<>(open);
    while (!open.isEmpty()) {
      for (ForeignKey key : references.to(open.pop())) {
        if (key.acts()) {
          acting.add(key);
          keepers.put(key.child(), live.in(key.child(), rows -> true));
          if (reached.add(key.child())) {
            open.add(key.child());
          }
        }
      }
    }
    // The writer's own table always counts, since the batch has rows there.
    Set<TableName> leading = new HashSet<>(Set.of(self));
    reached.stream().filter(name -> !keepersOf(name).isEmpty()).forEach(leading::add);
    for (boolean grown = true; grown; ) {
      grown =
          leading.addAll(
              acting.stream()
                  .filter(key -> leading.contains(key.child()))
                  .map(ForeignKey::parent)
                  .toList());
    }
    acting.removeIf(key -> !leading.contains(key.child()));
    references
        .links(acting)
        .forEach(
            link ->
                links.computeIfAbsent(link.key().parent(), unused -> new ArrayList<>()).add(link));
    for (TableName name : leading) {
      Set<Column> needed = new LinkedHashSet<>(name.equals(self) ? table.locator() : List.of());
      needed.addAll(LiveTables.matchColumns(keepersOf(name)));
      linksTo(name).forEach(link -> needed.addAll(link.referenced()));
      columns.put(name, List.copyOf(needed));
    }
  }

  List<References.Link> linksTo(TableName parent) {
    return links.getOrDefault(parent, List.of());
  }

  List<LiveTables.Keeper> keepersOf(TableName table) {
    return keepers.getOrDefault(table, List.of());
  }

  /** Returns the columns that tell whose a row is, and lead on from it. */
  List<Column> columnsOf(TableName table) {
    return columns.getOrDefault(table, List.of());
  }
}
