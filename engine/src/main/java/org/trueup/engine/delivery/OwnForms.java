package org.trueup.engine.delivery;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.trueup.engine.ledger.Hashes;
import org.trueup.engine.ledger.Ledger;
import org.trueup.engine.ledger.SlotTable;
import org.trueup.engine.ledger.Subscription;

/**
 * The differences that have survived a repair, as when a trigger rewrites a value. Each is one hash
 * of the value sent and the value found, since a trigger may give every record one.
 */
final class OwnForms {
  private static final String SUMMARY = "summary";
  private static final String FIELDS = "fields";

  private final Ledger ledger;
  private final String owner;
  private final Map<String, SlotTable> byField = new TreeMap<>();

  /** For each record that was last found in an own form, what the target had confirmed by then. */
  private final SlotTable counted;

  private boolean edited;

  OwnForms(Ledger ledger, Subscription subscription) {
    this.ledger = ledger;
    owner = ownerOf(subscription);
    counted = countedOf(ledger, subscription);
    if (ledger.keyValues(owner).get(SUMMARY).get(FIELDS) instanceof List<?> fields) {
      fields.forEach(field -> tableOf(field.toString()));
    }
  }

  /** Returns how many records were last found in one, and have not been rewritten since. */
  static long count(Ledger ledger, Lane lane) {
    SlotTable counted = countedOf(ledger, lane.subscription);
    return IntStream.range(0, counted.size())
        .filter(
            slot ->
                counted.get(slot, 0) != 0 && counted.get(slot, 0) == lane.holdings.content(slot))
        .count();
  }

  private static SlotTable countedOf(Ledger ledger, Subscription subscription) {
    return ledger.slotTable("in own form " + subscription.id, 1);
  }

  /** Counts a record while it has some content, or with 0 no longer. */
  void setCounted(int slot, long content) {
    if (counted.get(slot, 0) != content) {
      counted.set(slot, 0, content);
      edited = true;
    }
  }

  private static String ownerOf(Subscription subscription) {
    return "own forms " + subscription.id;
  }

  private SlotTable tableOf(String field) {
    return byField.computeIfAbsent(field, unused -> ledger.slotTable(owner + " " + field, 1));
  }

  private static long hash(Finding.Difference difference) {
    return Hashes.pair(Hashes.value(difference.expected()), Hashes.value(difference.found())) | 1;
  }

  boolean holds(int slot, Finding.Difference difference) {
    SlotTable table = byField.get(difference.field());
    return table != null && table.get(slot, 0) == hash(difference);
  }

  void add(int slot, Finding.Difference difference) {
    tableOf(difference.field()).set(slot, 0, hash(difference));
    edited = true;
  }

  /** Forgets a record's own forms in the fields that no longer differ. */
  void retain(int slot, List<Finding.Difference> differences) {
    if (differences.isEmpty()) {
      setCounted(slot, 0);
    }
    for (Map.Entry<String, SlotTable> field : byField.entrySet()) {
      if (field.getValue().get(slot, 0) != 0
          && differences.stream().noneMatch(other -> other.field().equals(field.getKey()))) {
        field.getValue().set(slot, 0, 0);
        edited = true;
      }
    }
  }

  boolean hasEdits() {
    return edited;
  }

  /** Stores the edits, within the caller's transaction. */
  void save() {
    if (!edited) {
      return;
    }
    byField.values().forEach(SlotTable::saveCompactly);
    counted.saveCompactly();
    ledger.keyValues(owner).put(SUMMARY, Map.of(FIELDS, List.copyOf(byField.keySet())));
    edited = false;
  }
}
