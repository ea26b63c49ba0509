package org.trueup.engine.delivery;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.trueup.api.Field;
import org.trueup.engine.ledger.Change;
import org.trueup.engine.ledger.Hashes;
import org.trueup.engine.ledger.Ledger;
import org.trueup.engine.ledger.SlotTable;
import org.trueup.engine.ledger.Subscription;
import org.trueup.engine.mapping.Mapped;

/**
 * Finds the replaced changes that must be sent all the same, because they would have left something
 * at the target that the next one does not overwrite.
 */
final class UnmergedChanges {
  private final Ledger ledger;
  private final Lane lane;

  /** For each key, the last change that the target has dealt with. */
  private @Nullable SlotTable settled;

  UnmergedChanges(Ledger ledger, Lane lane) {
    this.ledger = ledger;
    this.lane = lane;
  }

  /** Starts or stops keeping track, as the lane's fields and {@code on-delete} need it. */
  void followPolicies() {
    Subscription subscription = lane.subscription;
    if (lane.route.staging().writesBack() || (!keepsItems() && lane.shaper().policies() == 0)) {
      subscription.unmergedAfter = -1;
    } else if (subscription.unmergedAfter < 0) {
      subscription.unmergedAfter = Math.max(subscription.position, subscription.fillUntil);
    }
  }

  /** Returns the change to send first on the way to a key's latest, which is mostly that itself. */
  Change next(Change latest) {
    if (lane.subscription.unmergedAfter < 0) {
      return latest;
    }
    long done = Math.max(lane.subscription.unmergedAfter, settled().get(latest.slot(), 0));
    Deque<Change> unsent = new ArrayDeque<>(List.of(latest));
    while (unsent.element().previous() > done) {
      Optional<Change> earlier = lane.journal.find(unsent.element().previous());
      if (earlier.isEmpty()) {
        break;
      }
      unsent.push(earlier.get());
    }
    unsent.removeIf(
        change -> change.seq() != latest.seq() && !change.deleted() && !isUsable(change));
    boolean there = lane.holdings.mayHold(latest.slot());
    Change change = unsent.pop();
    while (!unsent.isEmpty() && !leavesTrace(change, unsent.element(), there)) {
      change = unsent.pop();
    }
    return change;
  }

  void settle(Change change) {
    if (lane.subscription.unmergedAfter >= 0 && settled().get(change.slot(), 0) < change.seq()) {
      settled().set(change.slot(), 0, change.seq());
    }
  }

  private boolean leavesTrace(Change change, Change next, boolean there) {
    if (change.deleted()) {
      // A removed item loses the values that later writes leave alone. After a rekey it would only
      // have passed to the new key.
      return there && !keepsItems() && !change.place().equals(Change.Place.REKEY);
    }
    Shaper.Shaped following = lane.shape(next);
    if (next.deleted() || following.verdict() != Mapped.Verdict.KEEP) {
      // Where keys share items, even a short-lived record may have kept one from being removed.
      return !next.deleted()
          || keepsItems()
          || (!there && (lane.subscription.tracked || StoredKeys.mayCollide(lane.subscription)));
    }
    Map<String, @Nullable Object> record = lane.shape(change).record();
    return lane.shaper().shape().fields().stream()
        .anyMatch(
            field ->
                outlasts(
                    field, record.get(field.name()), following.record().get(field.name()), there));
  }

  private static boolean outlasts(
      Field field, @Nullable Object value, @Nullable Object next, boolean there) {
    return switch (field.written()) {
      case UNLESS_NULL -> value != null && next == null;
      case ON_CREATE -> !there && Hashes.value(value) != Hashes.value(next);
      case ALWAYS, WITH_CHANGE -> false;
    };
  }

  private boolean isUsable(Change change) {
    return lane.shape(change).verdict() == Mapped.Verdict.KEEP;
  }

  private boolean keepsItems() {
    return lane.route.policy().leaves() || !lane.route.policy().setOnDelete().isEmpty();
  }

  private SlotTable settled() {
    if (settled == null) {
      settled = ledger.slotTable("settled " + lane.subscription.id, 1);
    }
    return settled;
  }

  void save() {
    if (settled != null) {
      settled.saveCompactly();
    }
  }
}
