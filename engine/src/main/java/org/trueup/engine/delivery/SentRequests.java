package org.trueup.engine.delivery;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.trueup.api.ItemTarget;
import org.trueup.api.ItemWrite;
import org.trueup.engine.ledger.Change;
import org.trueup.engine.ledger.Hashes;
import org.trueup.engine.ledger.Holdings;
import org.trueup.engine.ledger.Ledger;
import org.trueup.engine.ledger.SlotTable;

/** Remembers what each item's update request looked like, so that a changed template is noticed. */
final class SentRequests {
  private final Ledger ledger;
  private final Lane lane;
  private @Nullable SlotTable digests;

  SentRequests(Ledger ledger, Lane lane) {
    this.ledger = ledger;
    this.lane = lane;
  }

  /** Has every record looked at if requests are made another way, which no signature may show. */
  void learnIfUnknown() {
    ItemWrite blank =
        new ItemWrite("key", "id", List.of(), Map.of(), Map.of(), Map.of(), Optional.empty());
    long shape =
        lane.route
            .policy()
            .items()
            .flatMap(target -> target.describeUpdate(blank))
            .map(request -> Hashes.value(request) | 1)
            .orElse(0L);
    if (shape != lane.subscription.requestShape) {
      lane.subscription.requestShape = shape;
      lane.startOver();
    }
  }

  /** Returns whether the record that the target has confirmed would now make another request. */
  boolean isOutdated(Change change, Shaper.Shaped shaped) {
    long content = lane.holdings.content(change.slot());
    boolean startedOver =
        Math.min(change.seq() - 1, lane.subscription.position) < lane.subscription.fillUntil;
    if (!startedOver || !Holdings.isConfirmed(content) || lane.route.policy().items().isEmpty()) {
      return false;
    }
    Map<String, @Nullable Object> confirmed =
        content == shaped.content() ? shaped.record() : lane.versionWith(content, change);
    if (digests().get(change.slot(), 0) == 0) {
      note(change, confirmed);
    }
    return !confirmed.isEmpty() && digests().get(change.slot(), 0) != digest(change, confirmed);
  }

  void note(Change change, Map<String, @Nullable Object> record) {
    long digest = record.isEmpty() ? 0 : digest(change, record);
    if (digest != 0) {
      digests().set(change.slot(), 0, digest);
    }
  }

  private long digest(Change change, Map<String, @Nullable Object> record) {
    Optional<ItemTarget> target = lane.route.policy().items();
    if (target.isEmpty()) {
      return 0;
    }
    ItemWrite write = updateOf(change.key(), record, lane.shaper());
    return target.get().describeUpdate(write).map(request -> Hashes.value(request) | 1).orElse(0L);
  }

  /** Returns the update that writes all of a record, to no item in particular. */
  static ItemWrite updateOf(String key, Map<String, @Nullable Object> record, Shaper shaper) {
    Map<String, @Nullable Object> counted = shaper.counted(record);
    return new ItemWrite(
        key, "id", shaper.matchOf(record), counted, counted, Map.of(), Optional.empty());
  }

  private SlotTable digests() {
    if (digests == null) {
      digests = ledger.slotTable("requests " + lane.subscription.id, 1);
    }
    return digests;
  }

  void save() {
    if (digests != null) {
      digests.saveCompactly();
    }
  }
}
