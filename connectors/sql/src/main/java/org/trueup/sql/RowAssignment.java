package org.trueup.sql;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Gives one item each row that several have found, as when records swap their match values.
 *
 * <p>Such a row stands under one item's former key and another's present one, both before the swap
 * and after it. Since a batch may be repeated, the rows themselves must tell which it is: they move
 * only if that leaves fewer to add and delete, or brings them closer to their records.
 */
final class RowAssignment {
  private record Cost(long addedOrDeleted, long differences) {}

  private final Layout layout;
  private final Map<String, List<Item>> claimants = new HashMap<>();

  private RowAssignment(List<Item> items, Layout layout) {
    this.layout = layout;
    for (Item item : items) {
      item.displaces = null;
      item.found.forEach(
          row -> claimants.computeIfAbsent(row.identity(), unused -> new ArrayList<>()).add(item));
    }
  }

  static void settle(List<Item> items, Layout layout) {
    if (items.stream().allMatch(item -> item.formerKeys.isEmpty())) {
      return;
    }
    RowAssignment assignment = new RowAssignment(items, layout);
    for (List<Item> rivals : Components.of(items, assignment::rivalsOf)) {
      if (rivals.size() > 1) {
        assignment.settleAmong(rivals);
      }
    }
  }

  private List<Item> rivalsOf(Item item) {
    return item.found.stream()
        .flatMap(row -> claimants.getOrDefault(row.identity(), List.of()).stream())
        .toList();
  }

  private void settleAmong(List<Item> items) {
    Map<String, Item> staying = fill(new HashMap<>(), items);
    Map<String, Item> moving = fill(moves(items), items);
    Cost stay = cost(staying, items);
    Cost move = cost(moving, items);
    boolean closer = stay.differences > 0 && move.differences <= stay.differences;
    boolean moves =
        move.addedOrDeleted == stay.addedOrDeleted
            ? closer || items.stream().anyMatch(item -> item.creates)
            : move.addedOrDeleted < stay.addedOrDeleted;
    Map<String, Item> owners = moves ? moving : staying;
    for (Item item : items) {
      item.found.removeIf(row -> !item.equals(owners.get(row.identity())));
      Item holder = owners.get(item.identity);
      item.displaces = item.row == null || item.equals(holder) ? null : holder;
    }
  }

  /** Gives each item that is written one row under a former key. */
  private static Map<String, Item> moves(List<Item> items) {
    Map<String, Item> owners = new HashMap<>();
    for (Item item : items) {
      for (Item.Found row : item.found) {
        if (item.row != null
            && !row.identity().equals(item.identity)
            && owners.putIfAbsent(row.identity(), item) == null) {
          break;
        }
      }
    }
    return owners;
  }

  /** Gives each row that is left to the item whose present key it has, or else to any that asks. */
  private static Map<String, Item> fill(Map<String, Item> owners, List<Item> items) {
    Stream.concat(Item.unrefused(items).stream(), items.stream())
        .filter(item -> item.key != null)
        .forEach(item -> owners.putIfAbsent(item.identity, item));
    items.forEach(item -> item.found.forEach(row -> owners.putIfAbsent(row.identity(), item)));
    return owners;
  }

  private Cost cost(Map<String, Item> owners, List<Item> items) {
    long addedOrDeleted = 0;
    long differences = 0;
    for (Item item : items) {
      List<Item.Found> rows =
          item.found.stream().filter(row -> item.equals(owners.get(row.identity()))).toList();
      if (item.row != null) {
        addedOrDeleted += Math.abs(rows.size() - 1);
        differences +=
            rows.isEmpty()
                ? 0
                : rows.get(0).differences().stream()
                    .filter(at -> layout.tellsRowsApart(at))
                    .count();
      }
    }
    return new Cost(addedOrDeleted, differences);
  }
}
