package org.trueup.engine.capture;

import java.util.BitSet;
import org.trueup.api.Read;
import org.trueup.api.Values;
import org.trueup.engine.ledger.Dues;
import org.trueup.engine.ledger.FeedIndex;
import org.trueup.engine.ledger.FeedState;
import org.trueup.engine.run.Handoff;
import org.trueup.engine.run.Run;
import org.trueup.engine.run.RunOptions;

/** What {@code --republish} asks of one feed. */
record Republish(Run run, Feed feed, FeedState state, RunOptions.Scope scope) {
  /** A person who republishes vouches for a restored ledger's records, which no read may reach. */
  void trustBackup(Handoff handoff) {
    if (!run.options().republish()
        || run.purpose() == Run.Purpose.FOLLOW
        || state.unconfirmed.isEmpty()) {
      return;
    } else if (run.options().scope().isEverything()) {
      state.unconfirmed.clear();
    } else {
      state.unconfirmed.andNot(namedSlots(run.ledger().index(state)));
    }
    run.ledger().save(state);
    handoff.committed();
  }

  /**
   * Has the targets sent the records of a read's scope again. A whole run's targets see to that
   * themselves.
   */
  void resend(Comparison compared, Read.Coverage coverage) {
    if (!run.options().republish()
        || (scope.isEverything() && run.purpose() != Run.Purpose.FOLLOW)) {
      return;
    }
    FeedIndex index = compared.recorder.index;
    BitSet slots = namedSlots(index);
    slots.set(0, scope.isEverything() ? index.size() : 0);
    if (coverage == Read.Coverage.NAMED_KEYS || !scope.trees().isEmpty()) {
      slots.or(compared.sightings.seen);
    }
    for (String destination : feed.subscribers().destinations) {
      Dues dues = run.ledger().dues(run.ledger().subscription(destination, state));
      compared.recorder.withCommit(() -> slots.stream().forEach(dues::resend));
    }
  }

  private BitSet namedSlots(FeedIndex index) {
    BitSet slots = new BitSet();
    scope.keys().stream()
        .mapToInt(key -> index.slotOf(Values.key(feed.source().spell(key))))
        .filter(slot -> slot != FeedIndex.NONE)
        .forEach(slots::set);
    return slots;
  }
}
