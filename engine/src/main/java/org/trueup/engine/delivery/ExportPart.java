package org.trueup.engine.delivery;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.trueup.api.ExportTarget;
import org.trueup.api.Flaw;
import org.trueup.api.Snapshot;
import org.trueup.api.Write;
import org.trueup.engine.identity.Reply;
import org.trueup.engine.ledger.Change;
import org.trueup.engine.ledger.FeedIndex;
import org.trueup.engine.ledger.Holdings;
import org.trueup.engine.ledger.Longs;
import org.trueup.engine.ledger.Problem;
import org.trueup.engine.mapping.Mapped;
import org.trueup.engine.run.DeleteGuard;

/** One feed's share of an export: what has changed, and what to note once it is published. */
final class ExportPart {
  final Lane lane;
  final FeedIndex index;
  private final boolean whole;

  /** Keys that the destination has wrongly, or not at all. */
  private final BitSet differing = new BitSet();

  /** Keys that differ, and may not be sent for now. */
  private final BitSet withheld = new BitSet();

  private final BitSet refused = new BitSet();
  private final BitSet sent = new BitSet();
  private final Longs contents = new Longs(1);
  private final Map<Integer, Passage> passages = new LinkedHashMap<>();
  private final boolean filtersOut;
  private long records;

  ExportPart(Lane lane, FeedIndex index, boolean whole) {
    this.lane = lane;
    this.index = index;
    this.whole = whole;
    BitSet leaving = new BitSet();
    for (int slot = 0; slot < index.size(); slot++) {
      if (index.seq(slot) > lane.subscription.position || lane.parked.has(slot)) {
        compare(slot, leaving);
      }
    }
    BitSet released = lane.releasable(leaving);
    differing.or(released);
    filtersOut = !released.isEmpty();
    differing.stream().filter(slot -> leavesOut(lane, slot, whole)).forEach(withheld::set);
    refused.stream().filter(slot -> leavesOut(lane, slot, whole)).forEach(withheld::set);
    differing.andNot(withheld);
    refused.andNot(withheld);
    BitSet held = (BitSet) leaving.clone();
    held.andNot(released);
    held.stream().forEach(slot -> lane.parked.hold(current(slot)));
  }

  /**
   * Returns whether an export must do without a key for now. A whole one would thereby delete a
   * record that it has, so it keeps that; and with an unconfirmed one, all of it waits.
   */
  static boolean leavesOut(Lane lane, int slot, boolean whole) {
    return lane.isWithheld(slot)
        && !(whole && (lane.holdings.mayHold(slot) || lane.feed.unconfirmed.get(slot)));
  }

  private void compare(int slot, BitSet leaving) {
    boolean seenBefore = index.seq(slot) <= lane.subscription.position;
    boolean there = lane.holdings.mayHold(slot);
    if (!index.isLive(slot) || (lane.shaper().isUnshaped() && lane.turns.gate().isEmpty())) {
      differs(
          slot,
          index.isLive(slot)
              ? lane.holdings.content(slot) != Holdings.confirmed(index.fingerprint(slot))
              : there,
          seenBefore);
      return;
    }
    Change change = current(slot);
    Shaper.Shaped shaped = lane.shape(change);
    if (shaped.verdict() == Mapped.Verdict.KEEP) {
      differs(slot, lane.holdings.content(slot) != shaped.content(), seenBefore);
    } else if (shaped.verdict() == Mapped.Verdict.FILTERED) {
      lane.parked.clear(slot);
      leaving.set(slot, there);
    } else {
      lane.parked.clear(slot);
      shaped.flaw().ifPresent(flaw -> lane.parked.park(change, Problem.Kind.REFUSED, flaw, 0));
    }
  }

  /** A record that the format has already refused is no reason to export again. */
  private void differs(int slot, boolean differs, boolean refusedBefore) {
    if (!differs || !refusedBefore) {
      lane.parked.clear(slot);
      differing.set(slot, differs);
    } else {
      refused.set(slot);
    }
  }

  boolean hasChanges(boolean retrying) {
    return !differing.isEmpty()
        || (retrying && !refused.isEmpty())
        || (whole && lane.subscription.stale);
  }

  /** Adds this feed's records, in the order in which their keys first came. */
  void writeTo(ExportTarget.Export export) {
    differing.or(refused);
    for (int slot = 0; slot < index.size(); slot++) {
      if (differing.get(slot)) {
        writeChange(export, current(slot));
      } else if (whole && index.isLive(slot) && lane.holdings.mayHold(slot)) {
        writeStanding(export, current(slot));
      }
    }
  }

  private void writeChange(ExportTarget.Export export, Change change) {
    int slot = change.slot();
    Shaper.Shaped shaped = lane.shape(change);
    Write.Kind kind = kindOf(change, shaped);
    boolean deleted = kind == Write.Kind.DELETE;
    Passage passage = shaped.passage().toResolve(kind).toWrite();
    Optional<Flaw> flaw =
        (passage.isStopped() || (deleted && whole))
            ? passage.flaw()
            : add(export, kind, change, shaped);
    lane.parked.clear(slot);
    if (flaw.isEmpty() && !passage.isStopped()) {
      drafted(slot, deleted ? Holdings.DELETED : shaped.content());
      if (passage.hasSteps()) {
        passages.put(slot, passage);
      }
      return;
    }
    flaw.ifPresent(
        why -> {
          passage.answered(new Reply.NotApplied(Problem.Kind.REFUSED, why));
          lane.parked.park(change, Problem.Kind.REFUSED, why, 0);
        });
    if (whole && kind != Write.Kind.CREATE && !change.deleted()) {
      writeStanding(export, change);
    }
  }

  /** Leaving a record out would delete it, so its last usable version stands in for a bad one. */
  private void writeStanding(ExportTarget.Export export, Change current) {
    for (Optional<Change> version = Optional.of(current);
        version.isPresent();
        version = lane.journal.find(version.get().previous())) {
      Shaper.Shaped shaped = lane.shape(version.get());
      if (shaped.flaw().isEmpty()
          && shaped.verdict() != Mapped.Verdict.SKIPPED
          && add(export, Write.Kind.UPDATE, current, shaped).isEmpty()) {
        return;
      }
    }
  }

  private Optional<Flaw> add(
      ExportTarget.Export export, Write.Kind kind, Change change, Shaper.Shaped shaped) {
    Optional<Flaw> flaw =
        export.add(
            Write.of(
                lane.route.feed().name(),
                kind,
                change.key(),
                shaped.passage().record(shaped.record())));
    records += flaw.isEmpty() ? 1 : 0;
    return flaw;
  }

  /** Returns the slots that the next export must bring up to date. */
  BitSet due() {
    differing.or(refused);
    return differing;
  }

  /** Returns a key's record as an export has it, which for a bad one is its last usable version. */
  Optional<Snapshot.Entry> standing(int slot) {
    if (!index.isLive(slot) || (!lane.holdings.mayHold(slot) && leavesOut(lane, slot, whole))) {
      return Optional.empty();
    }
    Change current = current(slot);
    Shaper.Shaped shaped = lane.shape(current);
    if (shaped.verdict() == Mapped.Verdict.KEEP) {
      return Optional.of(new Snapshot.Entry(current.key(), shaped.record()));
    }
    if (!lane.holdings.mayHold(slot) || differing.get(slot)) {
      return Optional.empty();
    }
    // Its delete is held, or its latest version is rejected.
    return (shaped.verdict() == Mapped.Verdict.FILTERED && lane.parked.has(slot)
            ? Optional.of(shaped.record())
            : earlier(current).stream().findFirst())
        .map(record -> new Snapshot.Entry(current.key(), record));
  }

  Snapshot.Change change(int slot) {
    Change change = current(slot);
    Shaper.Shaped shaped = lane.shape(change);
    return new Snapshot.Change(
        change.key(),
        kindOf(change, shaped),
        shaped.record(),
        lane.holdings.mayHold(slot) ? earlier(change) : List.of());
  }

  /**
   * Returns the usable versions before a change, back to the one that the destination has
   * confirmed.
   */
  private List<Map<String, @Nullable Object>> earlier(Change change) {
    List<Map<String, @Nullable Object>> versions = new ArrayList<>();
    for (Optional<Change> version = lane.journal.find(change.previous());
        version.isPresent();
        version = lane.journal.find(version.get().previous())) {
      Shaper.Shaped shaped = lane.shape(version.get());
      if (shaped.verdict() == Mapped.Verdict.KEEP) {
        versions.add(shaped.record());
        if (shaped.content() == lane.holdings.content(change.slot())) {
          break;
        }
      }
    }
    return versions;
  }

  private Write.Kind kindOf(Change change, Shaper.Shaped shaped) {
    if (change.deleted() || shaped.verdict() == Mapped.Verdict.FILTERED) {
      return Write.Kind.DELETE;
    }
    boolean isNew =
        !lane.holdings.mayHold(change.slot())
            || lane.holdings.content(change.slot()) == Holdings.MAYBE_CREATED;
    return isNew ? Write.Kind.CREATE : Write.Kind.UPDATE;
  }

  /** Notes what a composed document holds. */
  void account(Map<Integer, Flaw> refusals) {
    due().stream()
        .filter(slot -> !refusals.containsKey(slot))
        .forEach(
            slot -> {
              lane.parked.clear(slot);
              drafted(slot, contentOf(slot));
            });
    refuse(refusals);
    records =
        whole
            ? IntStream.range(0, index.size())
                .filter(
                    slot ->
                        index.isLive(slot)
                            && !refusals.containsKey(slot)
                            && (sent.get(slot)
                                ? contents.get(slot, 0) != Holdings.DELETED
                                : lane.holdings.mayHold(slot)))
                .count()
            : sent.cardinality();
  }

  /** Makes records problems, even ones that were sent. */
  void refuse(Map<Integer, Flaw> refusals) {
    refusals.forEach(
        (slot, why) -> {
          sent.clear(slot);
          lane.doubt(slot);
          lane.parked.park(current(slot), Problem.Kind.REFUSED, why, 0);
        });
  }

  private long contentOf(int slot) {
    if (!index.isLive(slot)) {
      return Holdings.DELETED;
    } else if (lane.shaper().isUnshaped() && lane.turns.gate().isEmpty()) {
      return Holdings.confirmed(index.fingerprint(slot));
    }
    Shaper.Shaped shaped = lane.shape(current(slot));
    return shaped.verdict() == Mapped.Verdict.FILTERED ? Holdings.DELETED : shaped.content();
  }

  private void drafted(int slot, long content) {
    sent.set(slot);
    contents.set(slot, 0, content);
  }

  /** Notes, before the export is published, that it may be whatever happens next. */
  void attempt() {
    sent.stream().forEach(slot -> lane.attempt(slot, 0));
  }

  long records() {
    return records;
  }

  boolean sendsAny() {
    return !sent.isEmpty();
  }

  /** Returns how many records the draft lacks because they were deleted or filtered out. */
  long deletes() {
    return sent.stream().filter(slot -> contents.get(slot, 0) == Holdings.DELETED).count();
  }

  /**
   * Returns whether a record goes whose delete came by no approval, message or limit of the user's.
   */
  boolean hasUnapprovedDeletes() {
    return lane.route.feed().section().find(DeleteGuard.MAX_DELETES).isEmpty()
        && sent.stream()
            .anyMatch(slot -> !index.isLive(slot) && index.seq(slot) > lane.feed.deletesApproved);
  }

  /** Returns how many records were deleted while this destination waited for its first export. */
  long deletesBeforeFirstExport() {
    return lane.subscription.lastDelivery.isPresent()
        ? 0
        : IntStream.range(0, index.size())
            .filter(
                slot ->
                    !index.isLive(slot)
                        && !sent.get(slot)
                        && index.seq(slot) > lane.subscription.joinedAt)
            .count();
  }

  /** Returns whether records leave the target's filter with this export. */
  boolean filtersOut() {
    return filtersOut;
  }

  /** Returns how many records come from a backup, with no read to confirm them. */
  long unconfirmed() {
    return lane.feed.unconfirmed.stream().filter(index::isLive).count();
  }

  /**
   * Notes that the destination has all that it needs of this feed, and returns how much was sent.
   */
  long confirm() {
    passages.forEach(
        (slot, passage) -> {
          passage.answered(Reply.Done.WITHOUT_ID);
          passage
              .flaw()
              .ifPresent(
                  flaw -> {
                    sent.clear(slot);
                    lane.parked.park(current(slot), Problem.Kind.REFUSED, flaw, 0);
                  });
        });
    sent.stream().forEach(slot -> lane.holdings.set(slot, contents.get(slot, 0), 0));
    withheld.stream().forEach(lane.turns::defer);
    lane.subscription.position = lane.feed.head;
    lane.subscription.stale = false;
    return sent.cardinality();
  }

  private Change current(int slot) {
    return lane.journal.get(index.seq(slot));
  }
}
