package org.trueup.engine.capture;

import static java.util.Objects.requireNonNull;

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

/** Decides at the end of a read which records go, and which are held for a person to approve. */
final class Deletions {
  private static final String SLOT = "slot";

  private final Run run;
  private final DeleteGuard guard;
  private final Recorder recorder;
  private final Sightings sightings;

  private final BitSet alreadyHeld = new BitSet();

  /** What a read proves about the keys that it lacks. */
  record Evidence(
      boolean complete,
      List<String> askedKeys,
      boolean empty,
      boolean cutShort,
      boolean rekeyed,
      boolean anyRejected) {}

  /**
   * What became of the deletes.
   *
   * @param absent the keys that the source is proven to lack, whether or not they had a record
   * @param deletedAsAbsent those of them whose records this read deleted
   */
  record Result(BitSet held, BitSet absent, BitSet deletedAsAbsent) {}

  Deletions(Run run, DeleteGuard guard, Recorder recorder, Sightings sightings) {
    this.guard = guard;
    this.run = run;
    this.recorder = recorder;
    this.sightings = sightings;

    if (recorder.problems.count(Problem.Kind.HELD) > 0) {
      recorder.problems.forEach(
          entry -> {
            if (entry.problem().kind() == Problem.Kind.HELD) {
              alreadyHeld.set(((Long) requireNonNull(entry.kept().get(SLOT))).intValue());
            }
          });
    }
  }

  /** Deletes what is proven gone, and holds what is in doubt. */
  Result settle(String feed, Evidence evidence) {
    BitSet absent = absent(evidence);
    BitSet gone = gone(absent);
    Optional<BitSet> approved = run.options().approval().of(feed, "");
    Optional<String> doubt =
        doubt(evidence, gone.cardinality())
            .or(() -> approved.map(others -> "it was not among the approved deletes"));
    // A read that proves nothing about a held key neither confirms nor cancels its hold.
    BitSet held = (BitSet) alreadyHeld.clone();
    held.andNot(sightings.seen);
    if (evidence.complete()) {
      held.clear();
    }
    BitSet going = (BitSet) sightings.marked.clone();
    if (doubt.isPresent()) {
      held.or(gone);
    } else {
      gone.andNot(held);
      going.or(gone);
    }
    if (run.options().allowDeletes()) {
      going.or(DeleteGuard.released(held, alreadyHeld));
    }
    approved.ifPresent(slots -> held.stream().filter(slots::get).forEach(going::set));
    held.andNot(going);

    alreadyHeld.stream()
        .filter(slot -> !held.get(slot))
        .forEach(slot -> recorder.problems.remove(ref(slot)));
    going.stream()
        .filter(recorder.index::isLive)
        .forEach(
            slot ->
                recorder.delete(
                    slot, sightings.filtered.get(slot) ? Change.Place.FILTER : Change.Place.NONE));
    held.stream()
        .filter(slot -> !alreadyHeld.get(slot))
        .forEach(slot -> hold(slot, doubt.orElseThrow()));
    going.and(absent);
    return new Result(held, doubt.isPresent() ? going : absent, going);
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
    absent.andNot(sightings.marked);
    absent.andNot(sightings.filtered);
    return absent;
  }

  private BitSet gone(BitSet absent) {
    BitSet gone = (BitSet) sightings.filtered.clone();
    gone.or(absent);
    gone.andNot(sightings.seen);
    gone.andNot(sightings.marked);
    for (int slot : recorder.pins.slots()) {
      if ((gone.get(slot) || sightings.marked.get(slot)) && recorder.pins.holds(slot, Pins.GONE)) {
        gone.clear(slot);
        sightings.marked.clear(slot);
      }
    }
    for (int slot = gone.nextSetBit(0); slot >= 0; slot = gone.nextSetBit(slot + 1)) {
      gone.set(slot, recorder.index.isLive(slot));
    }
    return gone;
  }

  private Optional<String> doubt(Evidence evidence, int gone) {
    if (evidence.empty()) {
      return Optional.of("the source is empty");
    } else if (sightings.keyUnreadable) {
      return Optional.of("the key of a rejected row cannot be read, and may be this one");
    } else if (evidence.rekeyed() && (!evidence.complete() || evidence.anyRejected())) {
      return Optional.of(
          "its key is of the old kind, and its new one may be missing or rejected; every run needs --rekey until that is mended");
    } else if (evidence.rekeyed()) {
      // Every old key goes, so what counts is how many records the feed would lose.
      long remaining = recorder.state.liveRecords - gone;
      return guard.tooMany(gone - remaining, Math.max(gone, 1));
    } else if (evidence.cutShort()) {
      return Optional.of("the file looks cut short");
    }
    return guard.tooMany(gone, recorder.recordsBefore);
  }

  private void hold(int slot, String doubt) {
    recorder.problems.put(
        ref(slot),
        recorder.state.reads,
        Problem.Kind.HELD,
        recorder.stored(slot).key(),
        Flaw.ofRecord("not deleted, because " + doubt),
        Map.of(SLOT, (long) slot));
    recorder.commitIfFull();
  }

  private static String ref(int slot) {
    return "held " + slot;
  }
}
