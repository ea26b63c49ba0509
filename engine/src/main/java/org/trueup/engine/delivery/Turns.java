package org.trueup.engine.delivery;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.trueup.engine.ledger.Change;
import org.trueup.engine.ledger.Dues;
import org.trueup.engine.ledger.FeedIndex;
import org.trueup.engine.ledger.Ledger;

/** Which of a lane's changes may go now, and which keys are due apart from the journal. */
final class Turns {
  private final Ledger ledger;
  private final Lane lane;
  private final Dues dues;
  private Map<Integer, Long> salts = new HashMap<>();
  private Optional<Gate> gate = Optional.empty();
  private IntPredicate allowed = slot -> true;

  Turns(Ledger ledger, Lane lane) {
    this.ledger = ledger;
    this.lane = lane;
    dues = ledger.dues(lane.subscription);
  }

  /**
   * Catches up with the earlier stage and with what others have asked for. Nothing may be in
   * flight.
   */
  void refresh() {
    salts = dues.load();
    gate =
        lane.route.staging().isGated()
            ? Optional.of(new Gate(ledger, lane.route, lane.feed))
            : Optional.empty();
  }

  Optional<Gate> gate() {
    return gate;
  }

  /** Lets no other keys go. */
  void restrictTo(BitSet slots) {
    allowed = slots::get;
  }

  /** Returns whether a change may go now. If not, its key is due later. */
  boolean admit(Change change) {
    boolean withheld = lane.withheld.includes(change);
    if (withheld && lane.hasNothingToSend(change)) {
      if (resendSalt(change.slot()) == 0) {
        take(change.slot()).ifPresent(Runnable::run);
      }
      return false;
    }
    boolean open = !withheld && isOpen(change.slot(), change.seq());
    if (!open) {
      defer(change.slot());
    }
    return open;
  }

  /** Has a key looked at again, although the journal has passed it. */
  void defer(int slot) {
    if (salts.putIfAbsent(slot, 0L) == null) {
      dues.defer(slot);
    }
  }

  private boolean isOpen(int slot, long seq) {
    return gate.isEmpty() || (gate.get().admits(slot, seq) && allowed.test(slot));
  }

  /** Returns a number other than 0 if a key's record is to be sent even if it is unchanged. */
  long resendSalt(int slot) {
    return salts.isEmpty() ? 0 : salts.getOrDefault(slot, 0L);
  }

  /** Takes a key off the dues, and returns what makes that lasting once the target has answered. */
  Optional<Runnable> take(int slot) {
    Long salt = salts.isEmpty() ? null : salts.remove(slot);
    return salt == null ? Optional.empty() : Optional.of(() -> dues.end(slot, salt));
  }

  /**
   * Returns the latest changes of the due keys that may go now and that the journal will not bring.
   */
  long[] due() {
    if (salts.isEmpty()) {
      return new long[0];
    }
    FeedIndex index = gate.map(Gate::index).orElseGet(() -> ledger.index(lane.feed));
    return salts.keySet().stream()
        .filter(slot -> isOpen(slot, index.seq(slot)))
        .mapToLong(index::seq)
        .filter(seq -> seq <= lane.subscription.position)
        .sorted()
        .toArray();
  }

  List<Integer> slots() {
    return List.copyOf(salts.keySet());
  }

  /** Returns the keys that would go now, from the journal, the dues or the parked changes. */
  BitSet ready() {
    FeedIndex index = gate.orElseThrow().index();
    BitSet ready = new BitSet();
    IntStream.range(0, index.size())
        .filter(
            slot ->
                index.seq(slot) > lane.subscription.position
                    || salts.containsKey(slot)
                    || lane.parked.has(slot))
        .filter(slot -> isOpen(slot, index.seq(slot)))
        .forEach(ready::set);
    return ready;
  }

  void save() {
    dues.save();
  }
}
