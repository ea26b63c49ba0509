package org.trueup.sql;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.trueup.api.RelationalTarget;

/** The rows that feeds keep in a writer's database, in its own table or in others. */
final class LiveTables {
  /** One feed's rows in one table, with the columns that find them. */
  record Keeper(RelationalTarget.LiveRows rows, KeyForm match) {}

  private final TableAccess table;
  private final Map<RelationalTarget.LiveRows, TableAddress> addresses = new LinkedHashMap<>();
  private final Map<RelationalTarget.LiveRows, Optional<TableName>> places = new HashMap<>();
  private final Map<RelationalTarget.LiveRows, Keeper> keepers = new HashMap<>();
  private final Map<RelationalTarget.LiveRows, Predicate<List<Object>>> loaded = new HashMap<>();

  LiveTables(TableAccess table, List<RelationalTarget.LiveRows> live) {
    this.table = table;
    for (RelationalTarget.LiveRows rows : live) {
      if (rows.table() instanceof SqlTarget target) {
        addresses.put(rows, target.address());
      }
    }
  }

  /** Returns the schemas that the configuration's tables may be in. */
  List<String> schemas() {
    return addresses.values().stream()
        .filter(address -> address.dialect().getClass().equals(table.dialect().getClass()))
        .flatMap(TableAddress::schemas)
        .distinct()
        .toList();
  }

  /** Returns those who keep rows in a table, among some. */
  List<Keeper> in(TableName located, Predicate<RelationalTarget.LiveRows> among)
      throws SQLException {
    List<Keeper> found = new ArrayList<>();
    for (Map.Entry<RelationalTarget.LiveRows, TableAddress> entry : addresses.entrySet()) {
      RelationalTarget.LiveRows rows = entry.getKey();
      if (among.test(rows)
          && entry.getValue().mayBe(located)
          && place(rows, entry.getValue()).equals(Optional.of(located))) {
        keeper(rows, located).ifPresent(found::add);
      }
    }
    return found;
  }

  private Optional<TableName> place(RelationalTarget.LiveRows rows, TableAddress address)
      throws SQLException {
    Optional<TableName> place = places.get(rows);
    if (place == null) {
      place = address.locateIn(table.database(), table.session());
      places.put(rows, place);
    }
    return place;
  }

  private Optional<Keeper> keeper(RelationalTarget.LiveRows rows, TableName located)
      throws SQLException {
    if (!keepers.containsKey(rows)) {
      Optional<Table> found = table.dialect().inspect(table.session(), located);
      Optional<List<Column>> match = found.flatMap(one -> one.find(rows.match()));
      if (found.isPresent() && match.isPresent()) {
        keepers.put(
            rows,
            new Keeper(
                rows, KeyForm.of(table.dialect(), table.session(), found.get(), match.get())));
      }
    }
    return Optional.ofNullable(keepers.get(rows));
  }

  static List<Column> matchColumns(List<Keeper> keepers) {
    return keepers.stream().flatMap(keeper -> keeper.match.columns().stream()).distinct().toList();
  }

  /** Names the live record that owns a row, which was read with the keepers' match columns. */
  Optional<String> ownerOf(StoredRow row, List<Keeper> keepers) {
    for (Keeper keeper : keepers) {
      Optional<List<Object>> match = row.match(keeper.match.columns());
      if (match.isPresent()
          && loaded
              .computeIfAbsent(keeper.rows, rows -> rows.load().get())
              .test(keeper.match.stored(match.get()))) {
        return Optional.of(
            "the record with %s '%s' in the feed %s"
                .formatted(
                    String.join(", ", keeper.rows.match()),
                    StoredRow.spell(match.get()),
                    keeper.rows.feed()));
      }
    }
    return Optional.empty();
  }

  /** Forgets which rows were live, since that changes from batch to batch. */
  void expire() {
    loaded.clear();
  }
}
