package org.trueup.engine.delivery;

import java.util.BitSet;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.trueup.engine.ledger.Change;
import org.trueup.engine.ledger.Holdings;
import org.trueup.engine.ledger.Problem;
import org.trueup.engine.ledger.Problems;
import org.trueup.engine.run.Run;

/** The keys of a lane whose stored record the source no longer vouches for. */
final class WithheldKeys {
  /** More resends than these are cheaper as one pass over the journal than as a row each. */
  private static final int MOST_SINGLE_RESENDS = 10_000;

  private final Run run;
  private final Lane lane;
  private @Nullable BitSet held;
  private final Set<String> rejected = new HashSet<>();

  WithheldKeys(Run run, Lane lane) {
    this.run = run;
    this.lane = lane;
  }

  void refresh() {
    held = null;
    rejected.clear();
  }

  boolean includes(int slot) {
    return isUnconfirmed(slot) || held().get(slot);
  }

  /** Returns whether a change must wait. One that the target is simply owed never does. */
  boolean includes(Change change) {
    if (isUnconfirmed(change.slot())) {
      return true;
    } else if (change.seq() > lane.subscription.fillUntil
        || change.deleted()
        || lane.holdings.mayHold(change.slot())) {
      return false;
    }
    return held().get(change.slot())
        || (change.seq() <= lane.subscription.joinedAt
            && lane.holdings.content(change.slot()) == Holdings.NEVER_SENT
            && rejected.contains(change.key()));
  }

  private boolean isUnconfirmed(int slot) {
    return lane.feed.unconfirmed.get(slot)
        && !(run.options().republish() && run.options().scope().isEverything());
  }

  private BitSet held() {
    if (held == null) {
      BitSet slots = new BitSet();
      Problems problems = run.ledger().problems(lane.feed, lane.route.feed().name());
      if (lane.subscription.joinedAt > 0 || problems.count(Problem.Kind.HELD) > 0) {
        problems.forEach(
            entry -> {
              Problem.Kind kind = entry.problem().kind();
              if (kind == Problem.Kind.HELD && entry.kept().get("slot") instanceof Long slot) {
                slots.set(slot.intValue());
              } else if (kind == Problem.Kind.REJECTED || kind == Problem.Kind.WAITING) {
                rejected.add(entry.problem().key());
              }
            });
      }
      held = slots;
    }
    return held;
  }

  /** After a restore, has those records sent again that a read has confirmed meanwhile. */
  void resendConfirmed() {
    BitSet confirmed = (BitSet) lane.subscription.resendOnceRead.clone();
    confirmed.andNot(lane.feed.unconfirmed);
    if (confirmed.isEmpty()) {
      return;
    }
    lane.subscription.resendOnceRead.andNot(confirmed);
    run.ledger()
        .transaction(
            () -> {
              if (confirmed.cardinality() <= MOST_SINGLE_RESENDS) {
                confirmed.stream().forEach(run.ledger().dues(lane.subscription)::resend);
              } else {
                confirmed.stream().forEach(lane::doubt);
                lane.lookAtEveryRecord();
              }
              lane.save();
            });
  }
}
