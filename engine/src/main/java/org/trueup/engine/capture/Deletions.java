package org.trueup.engine.capture;

import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.trueup.api.Flaw;
import org.trueup.api.Values;
import org.trueup.engine.ledger.Change;
import org.trueup.engine.ledger.FeedIndex;
import org.trueup.engine.ledger.Pins;
import org.trueup.engine.ledger.Problem;
import org.trueup.engine.run.DeleteGuard;
import org.trueup.engine.run.Run;

/**
 * Decides at the end of a read which records go, and which are held for a person to approve. A held
 * delete is stored, so it outlasts the row that called for it.
 */
final class Deletions {
  private static final String SLOT = "slot";
  private static final String FILTERED = "filtered";
  private static final String ABSENT = "absent";

  private final Run run;
  private final Feed feed;
  private final Recorder recorder;
  private final Sightings sightings;
  private final DeleteGuard guard;
  private final UpstreamDeletes upstream;

  private final BitSet alreadyHeld = new BitSet();
  private final BitSet heldAsFiltered = new BitSet();
  private final BitSet heldAsAbsent = new BitSet();

  /**
   * What a read proves about the keys that it lacks.
   *
   * @param askedKeys those that a read by key looked for
   * @param named the keys that messages, or the rows of a read by key, showed as gone
   * @param endReplaced whether the last read's last keys are missing, although no fewer rows came
   * @param filterInDoubt whether a lost column may be why rows are filtered or marked
   */
  record Evidence(
      boolean complete,
      List<String> askedKeys,
      BitSet named,
      boolean empty,
      boolean cutShort,
      boolean endReplaced,
      boolean filterInDoubt,
      boolean rekeyed,
      boolean anyRejected) {
    static Evidence none() {
      return new Evidence(false, List.of(), new BitSet(), false, false, false, false, false, false);
    }
  }

  /**
   * What became of the deletes.
   *
   * @param absent the keys that the source is proven to lack, whether or not they had a record
   * @param deletedAsAbsent those of them whose records this read deleted
   */
  record Result(BitSet held, BitSet absent, BitSet deletedAsAbsent) {}

  Deletions(Run run, Feeds feeds, Feed feed, Recorder recorder, Sightings sightings) {
    this.run = run;
    this.feed = feed;
    this.recorder = recorder;
    this.sightings = sightings;
    guard = feed.deleteGuard();
    upstream = new UpstreamDeletes(run.ledger(), feeds, feed, recorder);
    if (recorder.problems.count(Problem.Kind.HELD) > 0) {
      recorder.problems.forEach(
          entry -> {
            if (entry.problem().kind() == Problem.Kind.HELD
                && entry.kept().get(SLOT) instanceof Long slot) {
              alreadyHeld.set(slot.intValue());
              heldAsFiltered.set(slot.intValue(), Boolean.TRUE.equals(entry.kept().get(FILTERED)));
              heldAsAbsent.set(slot.intValue(), Boolean.TRUE.equals(entry.kept().get(ABSENT)));
            }
          });
    }
  }

  /** Returns what the problem about a key's held delete goes by. */
  static String ref(int slot) {
    return "held " + slot;
  }

  /** Deletes what is proven gone, and holds what is in doubt. */
  Result settle(Evidence evidence) {
    BitSet absent = absent(evidence);
    BitSet gone = sightings.leaving();
    gone.or(absent);
    keepRecords(gone);
    // A read that proves nothing about a held key neither confirms nor cancels its hold.
    BitSet held = evidence.complete() ? new BitSet() : without(alreadyHeld, sightings.seen);
    held.or(both(alreadyHeld, gone));
    keepRecords(held);

    BitSet approved = needingNoApproval(evidence, gone, absent);
    BitSet judged = without(gone, approved);
    Optional<String> doubt = doubt(evidence, judged, without(held, approved));
    BitSet suspect = doubt.isPresent() ? judged : new BitSet();
    if (doubt.isEmpty() && sightings.keyUnreadable) {
      doubt = Optional.of("the key of a rejected row cannot be read, and may be this one");
      suspect = without(judged, sightings.marked);
    }
    if (evidence.filterInDoubt() && judged.intersects(sightings.leaving())) {
      doubt = doubt.or(() -> Optional.of("the source has lost a column that the filter reads"));
      suspect.or(both(judged, sightings.leaving()));
    }
    held.andNot(gone);
    held.or(suspect);
    BitSet released = released(held);
    held.andNot(released);
    approved.or(released);
    BitSet going = without(gone, held);
    going.or(released);

    without(without(alreadyHeld, held), going).stream()
        .forEach(slot -> recorder.problems.remove(ref(slot)));
    if (!approved.isEmpty()) {
      recorder.approveNextDeletes(going.cardinality());
    }
    Change.Place cause = evidence.rekeyed() ? Change.Place.REKEY : Change.Place.NONE;
    going.stream().forEach(slot -> delete(slot, gone.get(slot), cause));
    String reason = doubt.orElse("");
    without(held, alreadyHeld).stream().forEach(slot -> hold(slot, reason, absent.get(slot)));

    boolean trusted = held.isEmpty() && (doubt.isEmpty() || !released.isEmpty());
    Result result = new Result(held, trusted ? absent : both(going, absent), both(going, absent));
    endPins(result.absent());
    return result;
  }

  private BitSet absent(Evidence evidence) {
    BitSet absent = new BitSet();
    if (evidence.complete() || evidence.rekeyed()) {
      absent.set(0, recorder.index.size());
    }
    evidence.askedKeys().stream()
        .mapToInt(key -> recorder.index.slotOf(Values.key(key)))
        .filter(slot -> slot != FeedIndex.NONE)
        .forEach(absent::set);
    absent.andNot(sightings.seen);
    absent.andNot(sightings.leaving());
    return absent;
  }

  /** Leaves the keys that have a record, unless an undo has brought that back. */
  private void keepRecords(BitSet slots) {
    for (int slot = slots.nextSetBit(0); slot >= 0; slot = slots.nextSetBit(slot + 1)) {
      slots.set(slot, recorder.index.isLive(slot) && !recorder.pins.isPinnedTo(slot, Pins.GONE));
    }
  }

  private BitSet needingNoApproval(Evidence evidence, BitSet gone, BitSet absent) {
    if (evidence.rekeyed()) {
      return new BitSet();
    }
    BitSet slots = evidence.filterInDoubt() ? new BitSet() : both(evidence.named(), gone);
    if (!evidence.askedKeys().isEmpty() && !sightings.keyUnreadable) {
      slots.or(both(absent, gone));
    }
    slots.or(upstream.approvedAmong(without(both(absent, gone), heldAsAbsent)));
    return slots;
  }

  private Optional<String> doubt(Evidence evidence, BitSet judged, BitSet held) {
    // What a partial read shows again of a held set is judged with the rest of that set.
    long count =
        judged.cardinality() + (judged.intersects(held) ? without(held, judged).cardinality() : 0L);
    return suspicion(evidence, count)
        .or(() -> approval().map(others -> "it was not among the approved deletes"));
  }

  private Optional<String> suspicion(Evidence evidence, long count) {
    if (evidence.empty() && (evidence.complete() || count > 0)) {
      return Optional.of("the source is empty");
    } else if (evidence.rekeyed() && (!evidence.complete() || evidence.anyRejected())) {
      return Optional.of(
          "its key is of the old kind, and its new one may be missing or rejected; every run needs --rekey until that is mended");
    } else if (evidence.rekeyed()) {
      // Every old key goes, so what counts is how many records the feed would lose.
      long remaining = recorder.state.liveRecords - count;
      return guard.tooMany(count - remaining, Math.max(count, 1));
    } else if (evidence.cutShort()) {
      return Optional.of("the file looks cut short");
    }
    Optional<String> tooMany = guard.tooMany(count, recorder.recordsBefore);
    return tooMany.isEmpty() && evidence.endReplaced()
        ? Optional.of("the keys with which the previous read ended are all missing")
        : tooMany;
  }

  private Optional<BitSet> approval() {
    return run.options().approval().of(feed.name(), "");
  }

  private BitSet released(BitSet held) {
    return run.options().allowDeletes()
        ? DeleteGuard.released(held, alreadyHeld)
        : both(held, approval().orElseGet(BitSet::new));
  }

  private void delete(int slot, boolean shown, Change.Place cause) {
    // In the delete's own commit, so that a crash loses no stored delete.
    if (alreadyHeld.get(slot)) {
      recorder.problems.remove(ref(slot));
    }
    recorder.endPin(slot);
    boolean filtered = (shown ? sightings.filtered : heldAsFiltered).get(slot);
    recorder.delete(slot, filtered ? Change.Place.FILTER : cause);
  }

  private void hold(int slot, String doubt, boolean absent) {
    recorder.problems.put(
        ref(slot),
        recorder.state.reads,
        Problem.Kind.HELD,
        recorder.stored(slot).key(),
        Flaw.ofRecord("not deleted, because " + doubt),
        Map.of(SLOT, (long) slot, FILTERED, sightings.filtered.get(slot), ABSENT, absent));
    recorder.commitIfFull();
  }

  /** A record whose creation was undone may come again once its source has dropped it. */
  private void endPins(BitSet absent) {
    BitSet leaving = sightings.leaving();
    for (int slot : recorder.pins.slots()) {
      if (!recorder.index.isLive(slot) && (absent.get(slot) || leaving.get(slot))) {
        recorder.endPin(slot);
      }
    }
  }

  private static BitSet both(BitSet one, BitSet other) {
    BitSet both = (BitSet) one.clone();
    both.and(other);
    return both;
  }

  private static BitSet without(BitSet slots, BitSet others) {
    BitSet rest = (BitSet) slots.clone();
    rest.andNot(others);
    return rest;
  }
}
