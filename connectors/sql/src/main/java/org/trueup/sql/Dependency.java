package org.trueup.sql;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.trueup.api.Flaw;

/**
 * Says that one item of a batch must be written before another.
 *
 * @param columns the unique or referring columns that make it so
 * @param row the first item's row, where its present values are the reason
 * @param certain whether the second is sure to fail if the first does
 */
record Dependency(
    Kind kind,
    Item first,
    Item then,
    List<Column> columns,
    Item.@Nullable Found row,
    boolean certain) {
  enum Kind {
    /** The first gives up a unique value that the second takes. */
    FREES_VALUE("it needs a value that the record '%s' still has, whose own change was refused"),
    /** The first makes the row that the second refers to. */
    MAKES_PARENT("it refers by a foreign key to the record '%s', which was refused"),
    /** The first stops referring to a row that the second deletes or changes. */
    LEAVES_PARENT(
        "the record '%s', whose own change was refused, still refers to it by a foreign key");

    private final String reason;

    Kind(String reason) {
      this.reason = reason;
    }

    /** Returns why an item cannot be written, now that the one before it was refused. */
    Flaw after(Item refused) {
      return Flaw.ofRecord(reason.replace("%s", refused.name));
    }
  }

  /** Groups the items that wait for each other, and puts each group after those it waits for. */
  static List<List<Item>> inOrder(List<Item> items, List<Dependency> dependencies) {
    Map<Item, List<Item>> before =
        dependencies.stream()
            .collect(
                Collectors.groupingBy(
                    Dependency::then, Collectors.mapping(Dependency::first, Collectors.toList())));
    return Components.of(items, item -> before.getOrDefault(item, List.of()));
  }
}
