package org.trueup.engine.capture;

import java.util.Optional;
import java.util.Set;
import org.trueup.api.Row;
import org.trueup.engine.ledger.FeedState;
import org.trueup.engine.ledger.Hashes;
import org.trueup.engine.ledger.Ledger;
import org.trueup.engine.ledger.Pins;
import org.trueup.engine.mapping.Lookups;
import org.trueup.engine.mapping.Mapped;
import org.trueup.engine.mapping.Mapper;

/**
 * Keeps a record pinned whose row is as it was, but maps to something else since an undo has
 * changed or removed what it looks up.
 */
final class UndoneRows {
  private final Lookups present;
  private final Optional<Lookups> beforeUndo;
  private final Set<Integer> pinned;
  private boolean looksBack;

  UndoneRows(Ledger ledger, Feeds feeds, Feed feed, FeedState state) {
    present = feeds.in(ledger);
    pinned = feeds.lookedInto(feed).isEmpty() ? Set.of() : ledger.pins(state).slots();
    beforeUndo =
        pinned.isEmpty()
            ? Optional.empty()
            : Optional.of(new LedgerLookups(ledger, present, state.lastRun));
  }

  /** Returns the look-ups that the feed's mapper must use. */
  Lookups lookups() {
    return beforeUndo
        .map(
            earlier ->
                present.finding(
                    (feed, by, key) -> (looksBack ? earlier : present).find(feed, by, key)))
        .orElse(present);
  }

  /**
   * Moves a row's pin along with its look-ups, and returns whether the row is to raise no problem.
   */
  boolean excuses(Row row, Mapped mapped, Mapper mapper, Recorder recorder) {
    if (pinned.isEmpty()) {
      return false;
    }
    int slot = recorder.index.slotOf(mapped.key());
    if (!pinned.contains(slot)) {
      return false;
    }
    long now = outcome(row, mapped, recorder);
    Pins pins = recorder.pins;
    if (!pins.isPinnedTo(slot, now)
        && pins.isPinnedTo(slot, outcome(row, asBeforeUndo(row, mapper), recorder))
        && !pins.holds(slot, now)) {
      pins.pin(slot, now);
    }
    return (mapped.verdict() == Mapped.Verdict.WAITING
            || mapped.verdict() == Mapped.Verdict.REJECTED)
        && pins.isPinnedTo(slot, now);
  }

  private Mapped asBeforeUndo(Row row, Mapper mapper) {
    looksBack = true;
    try {
      return mapper.map(row.fields());
    } finally {
      looksBack = false;
    }
  }

  private static long outcome(Row row, Mapped mapped, Recorder recorder) {
    return switch (mapped.verdict()) {
      case FILTERED, MARKED -> Pins.GONE;
      case KEEP -> recorder.fingerprintOf(mapped.record());
      case WAITING, REJECTED, SKIPPED, UNDECIDED -> Hashes.pair(Hashes.value(row.fields()), 1);
    };
  }
}
