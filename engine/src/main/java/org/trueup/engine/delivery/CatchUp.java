package org.trueup.engine.delivery;

import java.util.List;
import org.trueup.api.EventTarget;
import org.trueup.engine.ledger.Change;
import org.trueup.engine.ledger.FeedIndex;
import org.trueup.engine.ledger.Holdings;
import org.trueup.engine.ledger.Ledger;
import org.trueup.engine.ledger.Subscription;
import org.trueup.engine.mapping.Mapped;

/**
 * Brings a subscription in step from current records, when the journal cannot say what it missed:
 * it has left the configuration and returned, its history was pruned, or the ledger was restored.
 */
public final class CatchUp {
  private final Ledger ledger;
  private final Lane lane;

  CatchUp(Ledger ledger, Lane lane) {
    this.ledger = ledger;
    this.lane = lane;
  }

  /** Has a subscription's next delivery start with this. It needs no lease. */
  public static void require(Ledger ledger, Subscription subscription) {
    if (!isRequired(ledger, subscription)) {
      ledger.marks().set(mark(subscription), 1);
    }
  }

  static boolean isRequired(Ledger ledger, Subscription subscription) {
    return ledger.marks().get(mark(subscription)) != 0;
  }

  /** Returns where to file a subscription that another has replaced at its address. */
  public static String predecessorOf(Subscription successor, Subscription replaced) {
    return predecessorsOf(successor) + replaced.id;
  }

  private static String predecessorsOf(Subscription successor) {
    return "replaced by " + successor.id + ": ";
  }

  private static String mark(Subscription subscription) {
    return "catch up " + subscription.id;
  }

  void ifNeeded() {
    if (!isRequired(ledger, lane.subscription) && !hasLostHistory()) {
      return;
    }
    List<Subscription> predecessors =
        ledger.destinations().stream()
            .filter(name -> name.startsWith(predecessorsOf(lane.subscription)))
            .flatMap(name -> ledger.subscriptions(name).stream())
            .toList();
    predecessors.forEach(this::doubtWhatDiffersFrom);
    boolean shared = yieldToOtherFeeds();
    if (lane.subscription.definition != 0 && (shared || !predecessors.isEmpty() || isBehind())) {
      doubtWhatChanged();
      startFromCurrentRecords();
    }
    ledger.transaction(
        () -> {
          lane.save();
          predecessors.forEach(one -> ledger.moveSubscription(one, "replaced " + one.id));
          ledger.marks().set(mark(lane.subscription), 0);
        });
  }

  /** Another configuration that reads the same feed prunes it by its own targets alone. */
  private boolean hasLostHistory() {
    long pruned = lane.feed.pruned;
    return lane.subscription.definition != 0
        && pruned > 0
        && (Math.max(lane.subscription.position, lane.subscription.fillUntil) < pruned
            || lane.parked.all().stream()
                .anyMatch(
                    parked -> parked.seq() < pruned && lane.journal.find(parked.seq()).isEmpty()));
  }

  private boolean isBehind() {
    return lane.subscription.position < lane.feed.head || !lane.parked.all().isEmpty();
  }

  /** The system may hold what either of two subscriptions has sent it. */
  private void doubtWhatDiffersFrom(Subscription predecessor) {
    Holdings theirs = ledger.holdings(predecessor);
    for (int slot = 0; slot < Math.max(theirs.size(), lane.holdings.size()); slot++) {
      if (lane.holdings.mayHold(slot) && theirs.content(slot) != lane.holdings.content(slot)) {
        lane.doubt(slot);
      } else if (!lane.holdings.mayHold(slot) && theirs.mayHold(slot)) {
        lane.holdings.set(slot, Holdings.doubted(theirs.content(slot)), theirs.item(slot));
        lane.holdings.setIds(slot, theirs.ids(slot));
      }
    }
  }

  /**
   * A feed that leaves a destination gives its items up, and others may have written them since.
   * Returns whether there are such others.
   */
  private boolean yieldToOtherFeeds() {
    Claims others = new Claims(true);
    boolean shared = false;
    for (Subscription other : ledger.subscriptions(lane.route.destination())) {
      if (other.id != lane.subscription.id
          && lane.route.isKeyed()
          && lane.subscription.resendOnceRead.isEmpty()) {
        Holdings theirs = ledger.holdings(other);
        shared |= theirs.size() > 0;
        if (!isRequired(ledger, other)) {
          others.load(other, theirs);
        }
      }
    }
    for (int slot = 0; shared && slot < lane.holdings.size(); slot++) {
      if (others.rival(lane.holdings.item(slot), lane.subscription, slot).isPresent()) {
        lane.forget(slot);
      } else if (lane.holdings.mayHold(slot)) {
        lane.doubt(slot);
      }
    }
    return shared;
  }

  /**
   * The same system may have been sent these changes under another address, or after the backup.
   */
  private void doubtWhatChanged() {
    FeedIndex index = ledger.index(lane.feed);
    lane.subscription.inFlight.forEach(slot -> lane.doubt(slot.intValue()));
    for (int slot = 0; slot < index.size(); slot++) {
      if (index.seq(slot) <= lane.subscription.position && !lane.parked.has(slot)) {
        continue;
      }
      if (lane.holdings.mayHold(slot)) {
        lane.doubt(slot);
      } else if (lane.subscription.resendOnceRead.get(slot) && lane.hasShape()) {
        expectCreated(lane.journal.get(index.seq(slot)));
      }
    }
  }

  /** A create that the backup still owed has probably been sent, so a delete must follow it. */
  private void expectCreated(Change change) {
    // A delete carries the last known record.
    Shaper.Shaped shaped = lane.shape(change);
    if (shaped.verdict() == Mapped.Verdict.KEEP && !lane.isRemote()) {
      lane.attempt(
          change.slot(),
          lane.route.isKeyed() ? lane.shaper().itemOf(lane.shaper().matchOf(shaped.record())) : 0);
    }
  }

  private void startFromCurrentRecords() {
    if (lane.route.target() instanceof EventTarget) {
      lane.parked.all().forEach(parked -> lane.parked.clear(parked.slot()));
      lane.startEventsOver();
    } else {
      lane.startOver();
    }
    lane.subscription.unmergedAfter = -1;
  }
}
