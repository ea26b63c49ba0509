package org.trueup.engine.simulation;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** A row, a remote item, or what the consumer of events or exports holds for one key. */
final class Item {
  /** Stands for all that the target keeps on its own, which is lost if the item is made again. */
  final String id;

  String match;
  Map<String, Object> values = Map.of();

  /** Whether the ledger has lost sight of it, so that it may stay behind. */
  boolean stray;

  /** Whether it has ever been a stray, which Trueup may then have taken over. */
  boolean adopted;

  /** The item whose match values an update last gave it, if that had them still. */
  Optional<Item> displaced = Optional.empty();

  Item(String id, String match) {
    this.id = id;
    this.match = match;
  }

  void set(Map<String, Object> fields) {
    values = new LinkedHashMap<>(values);
    values.putAll(fields);
  }

  /** Returns whether {@code on-delete: set} has been applied to it. */
  boolean isRetired() {
    return Boolean.FALSE.equals(values.get("active"));
  }

  @Override
  public String toString() {
    return values.toString();
  }
}
