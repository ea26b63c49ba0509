package org.trueup.sql;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.trueup.api.Flaw;

/**
 * Writes what it can of a batch that has failed. It puts the items in the order that they need, and
 * splits them until each one at fault stands alone. Each part commits by itself, since deferred
 * constraints and triggers can get past a savepoint.
 */
final class Isolation {
  private static final int PARTS = 10;

  private final TableAccess table;
  private final RowChanger changer;
  private final Dependencies dependencies;

  Isolation(TableAccess table, RowChanger changer) {
    this.table = table;
    this.changer = changer;
    dependencies = new Dependencies(table);
  }

  /** Takes the error that writing the items in no particular order has met. */
  void write(List<Item> items, References references, SQLException error) throws SQLException {
    // A value that the database rejects may end this early, and the order is then only less good.
    table.attempt(() -> dependencies.find(items, references));
    List<Dependency> all = dependencies.among(items);
    List<List<Item>> groups = Dependency.inOrder(items, all);
    if (all.isEmpty()) {
      recover(groups, error);
    } else {
      write(groups);
    }
  }

  private void write(List<List<Item>> groups) throws SQLException {
    Optional<SQLException> error = attempt(itemsOf(groups), Placeholders.Style.NULL);
    if (error.isPresent()) {
      recover(groups, error.get());
    }
  }

  private void recover(List<List<Item>> groups, SQLException first) throws SQLException {
    Optional<SQLException> error = Optional.of(first);
    if (first instanceof RefusedItems refused) {
      refused.flaws.forEach((item, flaw) -> item.refuse(flaw, true));
      dependencies.refuseAfter(refused.flaws.keySet());
      error = attempt(itemsOf(groups), Placeholders.Style.NULL);
    }
    if (error.isEmpty()) {
      return;
    }
    List<Item> items = itemsOf(groups);
    if (items.size() == 1) {
      refuse(items.get(0), error.get());
      dependencies.refuseAfter(items);
    } else if (groups.size() == 1) {
      writeCycle(items);
    } else {
      for (List<List<Item>> part : split(groups)) {
        write(part);
      }
    }
  }

  /**
   * If no placeholder helps, each item is tried alone, so that it is refused for its own reason.
   */
  private void writeCycle(List<Item> items) throws SQLException {
    if (attempt(items, Placeholders.Style.FRESH).isPresent()
        && attempt(items, Placeholders.Style.ALIKE).isPresent()) {
      for (Item item : items) {
        attempt(List.of(item), Placeholders.Style.NULL).ifPresent(error -> refuse(item, error));
      }
      dependencies.refuseAfter(items.stream().filter(Item::refused).toList());
    }
  }

  private Optional<SQLException> attempt(List<Item> items, Placeholders.Style style)
      throws SQLException {
    Optional<SQLException> error =
        items.isEmpty()
            ? Optional.empty()
            : table.attempt(() -> changer.write(items, dependencies.among(items), style));
    if (error.isEmpty()) {
      items.forEach(item -> item.done = true);
    }
    return error;
  }

  private void refuse(Item item, SQLException error) {
    Flaw own = error instanceof RefusedItems refused ? refused.flaws.get(item) : null;
    item.refuse(
        own != null ? own : Flaw.ofRecord(table.refusal(error)),
        table.dialect().classify(error) == Trouble.CONFLICT);
  }

  private static List<Item> itemsOf(List<List<Item>> groups) {
    return Item.unrefused(groups.stream().flatMap(List::stream).toList());
  }

  static <T> List<List<T>> split(List<T> all) {
    List<List<T>> parts = new ArrayList<>();
    int size = (all.size() + PARTS - 1) / PARTS;
    for (int start = 0; start < all.size(); start += size) {
      parts.add(all.subList(start, Math.min(all.size(), start + size)));
    }
    return parts;
  }
}
