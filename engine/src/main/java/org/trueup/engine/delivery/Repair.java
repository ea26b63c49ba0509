package org.trueup.engine.delivery;

import java.util.BitSet;
import java.util.Optional;
import org.trueup.engine.ledger.Change;
import org.trueup.engine.ledger.Ledger;

/**
 * The records of a lane that its next delivery was asked to send again.
 *
 * @param head how far the feed had come by then
 */
record Repair(BitSet slots, long head) {
  static final Repair NONE = new Repair(new BitSet(), 0);

  /** Asks for all that can be mended now, if there is any. */
  static Optional<Repair> ask(Ledger ledger, Lane lane, Findings findings) {
    BitSet slots = new BitSet();
    findings.wrong.stream().filter(slot -> !lane.isWithheld(slot)).forEach(slots::set);
    slots.andNot(findings.duplicated);
    // A file is written whole, which would send its withheld records too.
    boolean possible =
        findings.isExport()
            ? findings.drift().total() > 0 && slots.equals(findings.wrong)
            : !slots.isEmpty();
    if (!possible) {
      return Optional.empty();
    }
    ledger.transaction(
        () -> {
          slots.stream().forEach(ledger.dues(lane.subscription)::resend);
          if (findings.isExport()) {
            askToRewrite(ledger, lane);
          }
        });
    return Optional.of(new Repair(slots, lane.feed.head));
  }

  static void askToRewrite(Ledger ledger, Lane export) {
    export.subscription.stale = true;
    ledger.save(export.subscription);
  }

  /** Returns whether it was asked of this very version. Unless that is pending, it was written. */
  boolean covers(Change change) {
    return slots.get(change.slot()) && change.seq() <= head;
  }

  /** Returns how many of its records a later comparison found yet to be delivered. */
  long unsent(Findings after) {
    return slots.stream().filter(after.pending::get).count();
  }

  long mended(Findings after) {
    return slots.stream().filter(slot -> !after.wrong.get(slot)).count() - unsent(after);
  }
}
