package org.trueup.engine.delivery;

import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntFunction;
import org.trueup.api.Flaw;
import org.trueup.api.SyncException;
import org.trueup.engine.identity.Reply;
import org.trueup.engine.ledger.Change;
import org.trueup.engine.ledger.FeedIndex;
import org.trueup.engine.ledger.Holdings;
import org.trueup.engine.ledger.Problem;
import org.trueup.engine.ledger.Subscription;
import org.trueup.engine.run.Handoff;
import org.trueup.engine.run.Run;

/**
 * Tells a subscriber of every change of one lane. The holdings move only with the position, so that
 * an event which is sent again after a crash is made just as it was the first time.
 */
final class EventDelivery implements AutoCloseable {
  private static final Flaw QUEUED = Flaw.ofRecord("it waited behind an earlier event for its key");

  private final Run run;
  private final Lane lane;
  private final Subscription subscription;
  private final Tally tally;
  private final Herald herald;
  private final EventWindow window;
  private final BitSet heldBefore;

  /** Parked keys that have changed again, which may mend them. */
  private final BitSet overtaken = new BitSet();

  /** The keys with an event that may have arrived, and is not confirmed. */
  private final Set<Long> inDoubt = new HashSet<>();

  private int confirmed;

  EventDelivery(Run run, Lane lane, Tally tally) {
    this.run = run;
    this.lane = lane;
    this.tally = tally;
    subscription = lane.subscription;
    herald = new Herald(lane);
    window = new EventWindow(lane::openPublisher, this::save, false);
    heldBefore = lane.parked.slots(Problem.Kind.HELD);
  }

  /** Sends the journal as it grows, until capture is over, and then whatever is parked. */
  void deliver(Handoff handoff) {
    followDefinition();
    askAgainForOverdue();
    resendFailedFirst();
    drain();
    if (subscription.stale) {
      startFill();
    }
    handoff.follow(
        () -> {
          lane.refresh();
          drain();
          sendDue();
        });

    resend(
        run.purpose() == Run.Purpose.FOLLOW ? overtaken : lane.parked.slots(Problem.Kind.REFUSED),
        slot -> Herald.Leaving.HOLD);
    releaseHeld();
    if (!lane.parked.slots(Problem.Kind.FAILED).isEmpty()) {
      resend(lane.parked.slots(Problem.Kind.FAILED), slot -> Herald.Leaving.HOLD);
      releaseHeld();
    }
    subscription.inFlight =
        inDoubt.stream().filter(slot -> lane.parked.has(slot.intValue())).toList();
    lane.completeUnlessFailed();
  }

  private void followDefinition() {
    if (subscription.definition == 0) {
      subscription.silent = lane.route.policy().silentFirstLoad();
      subscription.fillUntil = subscription.silent ? 0 : subscription.joinedAt;
      subscription.stale = subscription.republishing = false;
    } else if (subscription.definition != lane.route.definition()) {
      subscription.stale = true;
    }
    subscription.definition = lane.route.definition();
    herald.ids.followDefinition();
    inDoubt.addAll(subscription.inFlight);
  }

  /**
   * Looks at every current record again. It comes after the backlog, of which nothing may be lost.
   */
  private void startFill() {
    lane.startEventsOver();
    save();
  }

  /**
   * After an outage this frees the keys, whose later changes then need not be parked behind them.
   */
  private void resendFailedFirst() {
    try {
      resend(lane.parked.slots(Problem.Kind.FAILED), slot -> Herald.Leaving.HOLD);
    } catch (SyncException e) {
      // It may be only these events that fail, which must not stop the others.
      if (!e.delay().isZero() || e.kind() != SyncException.Kind.UNAVAILABLE) {
        throw e;
      }
    }
  }

  private void drain() {
    if (subscription.position == lane.feed.head) {
      return;
    }

    FeedIndex index =
        subscription.position < subscription.fillUntil ? run.ledger().index(lane.feed) : null;
    lane.journal.forEach(
        subscription.position,
        lane.feed.head,
        change -> {
          boolean filling = index != null && change.seq() <= subscription.fillUntil;
          if (lane.parked.has(change.slot())) {
            overtaken.set(change.slot());
          } else if ((index == null || !filling || index.seq(change.slot()) == change.seq())) {
            send(
                change,
                filling ? subscription.salt : 0,
                () -> subscription.position = change.seq());
          }
        });
    window.flush();
    subscription.position = lane.feed.head;
    save();
  }

  private void sendDue() {
    long[] due = lane.turns.due();
    for (long seq : due) {
      Change change = lane.journal.get(seq);
      if (!lane.parked.has(change.slot())) {
        send(change, 0, () -> {});
      }
    }
    if (due.length > 0) {
      window.flush();
      save();
    }
  }

  /** A broker's acknowledgement is not processing. */
  private void askAgainForOverdue() {
    lane.route
        .staging()
        .completion()
        .ifPresent(time -> lane.results.limitDeadlines(run.clock().instant().plus(time)));
    List<Integer> overdue =
        lane.route.staging().completion().isPresent()
            ? lane.results.overdue(run.clock().instant())
            : List.of();
    if (!overdue.isEmpty()) {
      run.ledger().transaction(() -> overdue.forEach(run.ledger().dues(subscription)::resend));
      lane.refresh();
    }
  }

  private void send(Change change, long fillSalt, Runnable settled) {
    int slot = change.slot();
    boolean silent = subscription.silent && lane.isFirstLoad(change);
    if (silent || !lane.turns.admit(change)) {
      Announcement quiet =
          Announcement.quiet(change, silent ? herald.contentAfter(change) : told(slot));
      window.add(
          quiet,
          reply -> {
            settle(quiet, reply, 0);
            settled.run();
          });
      return;
    }
    long resendSalt = lane.turns.resendSalt(slot);
    long salt = resendSalt == 0 ? fillSalt : resendSalt;
    Announcement announcement =
        announce(
            change,
            resendSalt == 0 ? told(slot) : Holdings.doubted(told(slot)),
            salt,
            Herald.Leaving.HOLD);
    Optional<Runnable> due = lane.turns.take(slot);
    window.add(
        announcement,
        reply -> {
          if (resendSalt != 0) {
            lane.doubt(slot);
          }
          settle(announcement, reply, salt);
          due.ifPresent(Runnable::run);
          settled.run();
        });
  }

  private long told(int slot) {
    return window.expected(slot, lane.holdings.content(slot));
  }

  private Announcement announce(Change change, long told, long salt, Herald.Leaving leaving) {
    int slot = change.slot();
    Announcement announcement = herald.announce(change, told, salt, leaving);
    if (announcement.event().isPresent() && tally.givesUp(lane.route, change.key())) {
      lane.parked.note(change, "dismissed", "");
      return Announcement.quiet(change, told);
    }
    if (announcement.event().isPresent() && !lane.holdings.mayHold(slot)) {
      lane.holdings.set(slot, Holdings.MAYBE_CREATED, 0);
    }
    if (announcement.event().isPresent()) {
      inDoubt.add((long) slot);
    }
    return announcement;
  }

  private void settle(Announcement announcement, Reply reply, long salt) {
    Change change = announcement.change();
    if (reply instanceof Reply.Done done) {
      if (lane.holdings.content(change.slot()) != announcement.content()) {
        lane.holdings.set(change.slot(), announcement.content(), 0);
      }
      if (announcement.event().isPresent() || announcement.passage().isWritten()) {
        confirmed++;
        if (!window.has(change.slot())) {
          inDoubt.remove((long) change.slot());
        }
        lane.confirmed(change, announcement.content() == Holdings.DELETED, done);
      }
    } else {
      if (announcement.event().isPresent() && reply.delayedBy().isEmpty()) {
        inDoubt.remove((long) change.slot());
      }
      lane.parked.park(change, reply, salt);
    }
  }

  /** Deletes what has left the target's filter, unless that is suspiciously much. */
  private void releaseHeld() {
    BitSet held = lane.parked.slots(Problem.Kind.HELD);
    if (held.isEmpty()) {
      return;
    }
    FeedIndex index = run.ledger().index(lane.feed);
    BitSet out = new BitSet();
    held.stream()
        .filter(
            slot -> herald.contentAfter(lane.journal.get(index.seq(slot))) == Holdings.NEVER_SENT)
        .forEach(out::set);
    held.andNot(out);
    held.or(lane.releasable(out));
    resend(
        held,
        slot ->
            heldBefore.get(slot) && !out.get(slot) && !inDoubt.contains((long) slot)
                ? Herald.Leaving.IGNORE
                : Herald.Leaving.DELETE);
  }

  /** Sends parked changes again, each followed by those of its key that it has held back. */
  private void resend(BitSet slots, IntFunction<Herald.Leaving> leaving) {
    if (slots.isEmpty()) {
      return;
    }
    FeedIndex index = run.ledger().index(lane.feed);
    long passed = Math.max(subscription.position, subscription.fillUntil);
    for (ParkingLot.Parked parked : lane.parked.all()) {
      if (slots.get(parked.slot())) {
        resend(
            parked,
            lane.journal.history(index.seq(parked.slot()), parked.seq(), passed),
            leaving.apply(parked.slot()));
      }
    }
    window.flush();
    save();
  }

  private void resend(ParkingLot.Parked parked, List<Long> seqs, Herald.Leaving leaving) {
    AtomicBoolean stopped = new AtomicBoolean();
    for (int at = 0; at < seqs.size() && !stopped.get(); at++) {
      Change change = lane.journal.get(seqs.get(at));
      long salt = at == 0 ? parked.item() : 0;
      Optional<Long> next = at + 1 < seqs.size() ? Optional.of(seqs.get(at + 1)) : Optional.empty();
      Announcement made =
          lane.turns.admit(change)
              ? announce(change, told(change.slot()), salt, leaving)
              : Announcement.quiet(change, told(change.slot()));
      // A later version takes the place of one that could not be made into an event.
      boolean replaced =
          next.isPresent()
              && made.obstacle().orElse(null) instanceof Reply.NotApplied no
              && no.kind() == Problem.Kind.REFUSED;
      boolean dismissed =
          at == 0
              && parked.kind() == Problem.Kind.REFUSED
              && run.purpose() == Run.Purpose.DISMISS
              && run.options().scope().isEverything();
      if (dismissed) {
        lane.parked.note(change, "dismissed", "");
      }
      Announcement announcement =
          replaced || dismissed ? Announcement.quiet(change, told(change.slot())) : made;
      window.add(
          announcement,
          reply -> {
            lane.parked.clear(change.slot());
            settle(announcement, reply, salt);
            stopped.set(!(reply instanceof Reply.Done));
            next.filter(seq -> !stopped.get())
                .ifPresent(
                    seq -> lane.parked.park(lane.journal.get(seq), Problem.Kind.FAILED, QUEUED, 0));
          });
    }
  }

  private void save() {
    tally.add(lane, confirmed);
    confirmed = 0;
    subscription.inFlight = List.copyOf(inDoubt);
    lane.save();
  }

  @Override
  public void close() {
    window.close();
  }
}
