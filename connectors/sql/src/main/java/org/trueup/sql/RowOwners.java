package org.trueup.sql;

import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.trueup.api.RelationalTarget;

/** Keeps a writer off the rows that another feed has found by other columns or another address. */
final class RowOwners {
  private final TableAccess table;
  private final References references;
  private final LiveTables live;
  private final Predicate<RelationalTarget.LiveRows> isRival;

  RowOwners(
      TableAccess table,
      References references,
      LiveTables live,
      Predicate<RelationalTarget.LiveRows> isRival) {
    this.table = table;
    this.references = references;
    this.live = live;
    this.isRival = isRival;
  }

  /**
   * Refuses the items that would take over such a row. Those that would move or delete one leave
   * it.
   */
  void protect(List<Item> items) throws SQLException {
    if (items.stream().allMatch(item -> item.found.isEmpty())) {
      return;
    }
    List<LiveTables.Keeper> rivals = live.in(references.self(), isRival);
    if (rivals.isEmpty()) {
      return;
    }
    Map<List<Object>, StoredRow> rows =
        table.lock(
            LiveTables.matchColumns(rivals),
            items.stream().flatMap(item -> item.found.stream()).map(Item.Found::locator).toList());
    for (Item item : Item.unrefused(items)) {
      for (Item.Found found : List.copyOf(item.found)) {
        Optional<String> owner =
            Optional.ofNullable(rows.get(found.locator()))
                .flatMap(row -> live.ownerOf(row, rivals));
        if (owner.isPresent() && item.row != null && found.identity().equals(item.identity)) {
          item.refuseKey(
              table.layout(),
              "that row belongs to "
                  + owner.get()
                  + ". A row has one owner: give one of them another value, or join the two feeds with a look-up.");
        } else if (owner.isPresent()) {
          item.found.remove(found);
        }
      }
    }
  }
}
