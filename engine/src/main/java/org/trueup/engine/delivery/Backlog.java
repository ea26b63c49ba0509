package org.trueup.engine.delivery;

import java.time.Instant;
import java.util.BitSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.trueup.api.EventTarget;
import org.trueup.api.SyncException;
import org.trueup.engine.ledger.FeedIndex;
import org.trueup.engine.ledger.FeedState;
import org.trueup.engine.ledger.Holdings;
import org.trueup.engine.ledger.Journal;
import org.trueup.engine.ledger.Ledger;
import org.trueup.engine.ledger.Problem;
import org.trueup.engine.ledger.Snapshot;
import org.trueup.engine.ledger.Subscription;
import org.trueup.engine.mapping.Mapped;
import org.trueup.engine.mapping.Surroundings;

/** What still waits for a route, according to the ledger. */
public record Backlog(long pending, long failed) {
  public static Backlog of(Ledger ledger, Route route) {
    FeedState feed = ledger.feed(route.feed().name());
    Subscription subscription = ledger.subscription(route.destination(), feed);
    ParkingLot parked = new ParkingLot(ledger, route, subscription, 0);
    BitSet pending = parked.slots(Problem.Kind.FAILED, Problem.Kind.WAITING);
    ledger.dues(subscription).load().keySet().forEach(pending::set);
    BitSet restored = (BitSet) subscription.resendOnceRead.clone();
    if (!feed.midRead) {
      restored.andNot(feed.unconfirmed);
    }
    pending.or(restored);
    if (route.staging().completion().isPresent()) {
      pending.or(ledger.results(subscription).awaited());
    }
    long failed =
        parked
            .slots(Problem.Kind.REFUSED, Problem.Kind.CONFLICT, Problem.Kind.AMBIGUOUS)
            .cardinality();
    if (route.staging().worklist().isPresent()) {
      return new Backlog(0, failed);
    } else if (isReshaped(route, subscription)) {
      pending.or(differingFromShape(ledger, route, feed, subscription));
      return new Backlog(
          Math.max(
              pending.cardinality(),
              route.target() instanceof EventTarget
                  ? unsentEvents(ledger, feed, subscription, parked)
                  : 0),
          failed);
    } else if (route.target() instanceof EventTarget) {
      return new Backlog(
          pending.cardinality() + unsentEvents(ledger, feed, subscription, parked), failed);
    } else if (subscription.position < feed.head) {
      FeedIndex index = ledger.index(feed);
      Holdings holdings = ledger.holdings(subscription);
      for (int slot = 0; slot < index.size(); slot++) {
        boolean differs =
            index.isLive(slot)
                ? holdings.content(slot) != Holdings.confirmed(index.fingerprint(slot))
                : holdings.mayHold(slot);
        if (index.seq(slot) > subscription.position && differs) {
          pending.set(slot);
        }
      }
    }
    return new Backlog(pending.cardinality(), failed);
  }

  /** Returns whether records that the position has passed may now need something else. */
  static boolean isReshaped(Route route, Subscription subscription) {
    return subscription.definition != 0
        && (subscription.definition != route.definition()
            || (subscription.stale && route.target() instanceof EventTarget));
  }

  private static BitSet differingFromShape(
      Ledger ledger, Route route, FeedState feed, Subscription subscription) {
    Snapshot records = new Snapshot(ledger, route.feed().name());
    Holdings holdings = ledger.holdings(subscription);
    Journal journal = ledger.journal(feed);
    BitSet differing = new BitSet();
    Shaper shaper;
    try {
      shaper =
          new Shaper(
              route, feed.fields, feed.openEnded, Surroundings.ofTarget(Instant.EPOCH, true));
    } catch (SyncException needsFieldsThatNoReadHasBrought) {
      records.liveSlots().forEach(differing::set);
      return differing;
    }
    for (int slot = 0; slot < records.index.size(); slot++) {
      Optional<Long> content =
          records.index.isLive(slot)
              ? Optional.of(
                      shaper.apply(journal.get(records.index.seq(slot)), records.record(slot)))
                  .filter(shaped -> shaped.verdict() != Mapped.Verdict.FILTERED)
                  .map(Shaper.Shaped::content)
              : Optional.empty();
      differing.set(
          slot,
          content.isEmpty()
              ? holdings.mayHold(slot)
              : subscription.republishing || content.get() != holdings.content(slot));
    }
    return differing;
  }

  /** Counts the changes that have yet to be looked at, and those behind a parked one. */
  private static long unsentEvents(
      Ledger ledger, FeedState feed, Subscription subscription, ParkingLot parked) {
    long filled = subscription.definition == 0 ? subscription.joinedAt : subscription.fillUntil;
    long passed = Math.max(subscription.position, filled);
    long unsent = feed.head - passed;
    if (subscription.position < filled || !parked.all().isEmpty()) {
      FeedIndex index = ledger.index(feed);
      Journal journal = ledger.journal(feed);
      unsent +=
          IntStream.range(0, index.size())
              .filter(
                  slot ->
                      index.isLive(slot)
                          && index.seq(slot) > subscription.position
                          && index.seq(slot) <= filled)
              .count();
      unsent +=
          parked.all().stream()
              .mapToLong(
                  first -> journal.history(index.seq(first.slot()), first.seq(), passed).size() - 1)
              .sum();
    }
    return unsent;
  }

  /** Returns when the first change that a route has yet to pass was recorded. */
  public static Optional<Instant> oldest(Ledger ledger, Route route) {
    FeedState feed = ledger.feed(route.feed().name());
    Subscription subscription = ledger.subscription(route.destination(), feed);
    long passed =
        new ParkingLot(ledger, route, subscription, 0)
            .of(Problem.Kind.FAILED)
            .mapToLong(parked -> parked.seq() - 1)
            .reduce(subscription.position, Math::min);
    return ledger
        .journal(feed)
        .after(passed, route.staging().worklist().isPresent() ? 0 : feed.head, 1, 1)
        .stream()
        .findFirst()
        .map(change -> change.commit().time());
  }

  /** Returns the slots whose parked or deferred changes still need their history. */
  public static Set<Integer> parkedSlots(Ledger ledger, Route route, Subscription subscription) {
    return Stream.concat(
            new ParkingLot(ledger, route, subscription, 0)
                .all().stream().map(ParkingLot.Parked::slot),
            ledger.dues(subscription).load().keySet().stream())
        .collect(Collectors.toSet());
  }
}
