package org.trueup.engine.capture;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.trueup.api.BadValueException;
import org.trueup.api.Flaw;
import org.trueup.api.Row;
import org.trueup.api.Values;
import org.trueup.engine.ledger.Body;
import org.trueup.engine.ledger.Change;
import org.trueup.engine.ledger.FeedIndex;
import org.trueup.engine.ledger.Hashes;
import org.trueup.engine.ledger.Pins;
import org.trueup.engine.ledger.Problem;
import org.trueup.engine.ledger.Stage;
import org.trueup.engine.mapping.Mapped;
import org.trueup.engine.mapping.Mapper;
import org.trueup.engine.run.Run;
import org.trueup.engine.steps.StepRun;

/** Takes the rows of one read, and records how each differs from the ledger. */
final class Comparison {
  private static final int MOST_UNDECIDED = 10_000;
  private static final int MOST_UNDECIDED_CELLS = 1_000_000;
  // What a row that gives no record counts as, when a second row with its key is compared to it.
  private static final long MARKER = 1;
  private static final long UNUSABLE = 2;

  /**
   * How a read's rows come.
   *
   * @param salt changes with all that a record depends on apart from its row
   * @param severalFiles whether a later file may replace what an earlier one says of a key
   * @param partial whether the read leaves out rows that earlier reads saw
   */
  record Rows(long salt, boolean ordered, boolean severalFiles, boolean partial) {}

  final Recorder recorder;
  final LostColumns lostColumns;
  final Sightings sightings = new Sightings();

  /** Keys that an unordered source has twice, with different values. */
  final BitSet contradicted = new BitSet();

  long unchanged;
  long filtered;
  long rejected;
  long waiting;

  /** How many rows have called for a change, whether or not that has been made. */
  long differences;

  private final FeedIndex index;
  private final Confirmation confirmation;
  private final UndoneRows undone;
  private final Mapper mapper;
  private final long salt;
  private final boolean ordered;
  private final boolean laterFileStands;
  private final Candidates candidates;
  private final LeftOut leftOut;
  private final List<Row> undecided = new ArrayList<>();

  private long undecidedCells;
  private boolean partial;
  private boolean messages;
  private boolean revisiting;
  private Optional<EchoFilter> echoes = Optional.empty();
  private String file = "";

  /** That of the message being taken, if its broker may reorder. */
  private Optional<Precedence> precedence = Optional.empty();

  private boolean severalFiles;

  Comparison(
      Run run,
      Recorder recorder,
      Mapper mapper,
      Rows rows,
      Confirmation confirmation,
      UndoneRows undone,
      LostColumns lostColumns) {
    this.recorder = recorder;
    this.mapper = mapper;
    this.confirmation = confirmation;
    this.undone = undone;
    this.lostColumns = lostColumns;
    salt = rows.salt();
    ordered = rows.ordered();
    laterFileStands = rows.severalFiles();
    partial = rows.partial();
    index = recorder.index;
    candidates = new Candidates(run.ledger().stage(recorder.state), index);
    leftOut = new LeftOut(recorder);
    mapper.useStored(recorder::storedRecord);
  }

  /**
   * Lets a key's later row replace its earlier. None may then wait for its spelling, out of turn.
   */
  void expectMessages() {
    messages = true;
    decide();
  }

  void expectEchoes(EchoFilter filter) {
    echoes = Optional.of(filter);
  }

  void take(Row row) {
    if (row instanceof TopicPart.Message message) {
      takeMessage(message.row());
      // Not before, since a commit may come between the two.
      recorder.state.topicPosition =
          recorder.state.topicPosition.movedTo(message.offset(), message.time());
      return;
    } else if (messages) {
      takeMessage(row);
      return;
    } else if (ordered && !row.origin().equals(file)) {
      enter(row.origin());
    }
    compare(echoes.isEmpty() ? row : echoes.get().undo(row, mapper.keyOf(row.fields())));
  }

  private void takeMessage(Row row) {
    String key = row.flaw().isPresent() ? "" : mapper.keyOf(row.fields());
    key = key.isEmpty() ? row.deletes().map(Values::key).orElse("") : key;
    precedence = precedenceOf(row, key);
    if (precedence
        .filter(turn -> mapper.isPatch() ? turn.isOutdated() : !turn.claimWhole())
        .isPresent()) {
      unchanged++;
    } else {
      applyMessage(row, key);
    }
    precedence = Optional.empty();
  }

  private Optional<Precedence> precedenceOf(Row message, String key) {
    return message
        .arrival()
        .filter(unused -> !key.isEmpty())
        .map(arrival -> new Precedence(recorder.arrivals, key, arrival));
  }

  private void applyMessage(Row row, String key) {
    if (!key.isEmpty()) {
      forget(key);
    }
    if (row.deletes().isPresent() && !key.isEmpty()) {
      confirmation.begin(row);
      mark(row, key);
    } else {
      compare(row);
    }
  }

  private void enter(String next) {
    if (!file.isEmpty()) {
      decide();
      mapper.startOver();
      severalFiles = true;
    }
    file = next;
  }

  /** Returns the spellings that the next read may fall back on. */
  Map<String, String> spellings() {
    return severalFiles ? Map.of() : mapper.spellings();
  }

  private void compare(Row row) {
    long own = row.digest();
    long digest = own == 0 ? 0 : Hashes.pair(own, salt);
    int slot = digest == 0 ? FeedIndex.NONE : index.slotOfDigest(digest);
    if (slot != FeedIndex.NONE
        && !sightings.seen.get(slot)
        && !sightings.filtered.get(slot)
        && !confirmation.awaits(slot)) {
      sightings.see(slot, row);
      lostColumns.skipped(row);
      unchanged++;
      partial = true;
    } else {
      confirmation.begin(row);
      mapAndCompare(mapper.isPatch() && row.flaw().isEmpty() ? patched(row) : row, digest);
    }
  }

  private Row patched(Row patch) {
    Map<String, @Nullable Object> fields = mapper.respell(patch.fields());
    Map<String, @Nullable Object> stored =
        mapper.respell(recorder.sourceRows.fields(mapper.keyOf(fields)));
    if (!Patches.replacesAll(stored, fields)) {
      confirmation.usedStored();
    }
    return Patches.merge(
        stored, precedence.map(turn -> turn.claimParts(fields, stored)).orElse(fields), patch);
  }

  private void mapAndCompare(Row row, long digest) {
    if (row.flaw().isPresent()) {
      Flaw flaw = row.flaw().get();
      sightings.keyUnreadable |= flaw.column().isEmpty() && !messages;
      reject(row, mapper.keyOf(row.fields()), Problem.Kind.REJECTED, flaw, false);
      return;
    }
    Mapped mapped = mapper.map(row.fields());
    lostColumns.saw(mapped);
    if (undone.excuses(row, mapped, mapper, recorder)) {
      replaceEarlierFile(row, mapped.key());
      sightings.see(index.slotOf(mapped.key()), mapped.key(), row, UNUSABLE);
      unchanged++;
      return;
    }
    switch (mapped.verdict()) {
      case KEEP ->
          keep(row, mapped, mapped.repeatable() && !lostColumns.anyFilterNameUnmet() ? digest : 0);
      case UNDECIDED -> postpone(row);
      case MARKED -> mark(row, mapped.key());
      case SKIPPED -> skip(row, mapped.key());
      case FILTERED -> exclude(row, mapped.key());
      case WAITING ->
          reject(row, mapped.key(), Problem.Kind.WAITING, mapped.flaw().orElseThrow(), true);
      case REJECTED ->
          reject(row, mapped.key(), Problem.Kind.REJECTED, mapped.flaw().orElseThrow(), true);
    }
  }

  /** Lets a row that is usable take the place of whatever an earlier file said of its key. */
  private void replaceEarlierFile(Row row, String key) {
    if (followEarlierFile(row, key)) {
      int slot = index.slotOf(key);
      candidates.withdraw(slot, key);
      if (slot != FeedIndex.NONE) {
        sightings.marked.clear(slot);
      }
    }
  }

  /** Makes a row its key's first, if only an earlier file has had one, and returns whether so. */
  private boolean followEarlierFile(Row row, String key) {
    if (!laterFileStands || !sightings.isSeenElsewhere(index.slotOf(key), key, row)) {
      return false;
    }
    forget(key);
    return true;
  }

  private void forget(String key) {
    sightings.forget(index.slotOf(key), key);
    if (rejected + waiting > 0) {
      recorder.problems.remove("key " + key);
    }
  }

  private void keep(Row row, Mapped mapped, long digest) {
    String key = mapped.key();
    Body body;
    try {
      body = recorder.encode(mapped.record());
    } catch (BadValueException e) {
      reject(row, key, Problem.Kind.REJECTED, Flaw.ofRecord(e.getMessage()), false);
      return;
    }
    replaceEarlierFile(row, key);
    int slot = index.slotOf(key);
    if (sightings.isSeen(slot, key)) {
      repeated(row, slot, key, body.fingerprint());
      return;
    }
    // While another file may follow, this row is not yet the one that could end a pin.
    if (laterFileStands
        ? recorder.pins.isPinnedTo(slot, body.fingerprint())
        : recorder.pins.holds(slot, body.fingerprint())) {
      sightings.see(slot, key, row, body.fingerprint());
      confirmation.gave(slot);
      unchanged++;
      return;
    }
    boolean live = index.isLive(slot);
    boolean same = live && index.fingerprint(slot) == body.fingerprint();
    if (mapped.steps().isPresent()
        && !passes(mapped.steps().get(), same ? "unchanged" : live ? "updated" : "created", row)) {
      return;
    }
    confirmation.gave(slot);
    remember(key, row);
    differences += same ? 0 : 1;
    boolean losesName =
        live
            ? !same && lostColumns.suspects(slot, mapped.record())
            : lostColumns.anyFilterNameUnmet();
    if (same && !(laterFileStands && recorder.pinnedBefore.contains(slot))) {
      sightings.see(slot, row);
      index.setDigest(slot, digest);
      unchanged++;
    } else if (losesName || laterFileStands || (live && !ordered && !messages)) {
      sightings.see(slot, key, row, body.fingerprint());
      candidates.add(slot, key, body, digest, placeOf(row));
    } else {
      slot = slot == FeedIndex.NONE ? index.add(key) : slot;
      sightings.see(slot, row);
      recorder.put(slot, key, body, digest, placeOf(row));
    }
  }

  /**
   * Runs the steps after the comparison, and returns whether the record is still to be recorded.
   */
  private boolean passes(StepRun steps, String change, Row row) {
    steps.setChange(change);
    steps.finish();
    switch (steps.state()) {
      case ABORTED ->
          reject(row, steps.key(), Problem.Kind.REJECTED, steps.flaw().orElseThrow(), true);
      case SKIPPED -> skip(row, steps.key());
      case EXCLUDED -> exclude(row, steps.key());
      case GOING -> {}
    }
    return steps.state() == StepRun.State.GOING;
  }

  private void remember(String key, Row row) {
    if (recorder.state.keepsRows && !key.isEmpty()) {
      recorder.sourceRows.put(key, row);
      recorder.commitIfFull();
    }
  }

  private void exclude(Row row, String key) {
    replaceEarlierFile(row, key);
    remember(key, row);
    leaveOut(key);
  }

  private void skip(Row row, String key) {
    filtered++;
    followEarlierFile(row, key);
    if (!key.isEmpty() && !sightings.isSeen(index.slotOf(key), key)) {
      sightings.seeLeftOut(index.slotOf(key), key, row, UNUSABLE);
      leftOut.add(key);
    }
  }

  private Change.Place placeOf(Row row) {
    return new Change.Place(
        row.origin().equals(recorder.state.source) ? "" : row.origin(), row.line());
  }

  private void mark(Row row, String key) {
    replaceEarlierFile(row, key);
    int slot = index.slotOf(key);
    if (precedence.filter(turn -> !turn.claimWhole()).isPresent()) {
      unchanged++;
      return;
    }
    confirmation.gaveDelete(slot);
    if (messages && !revisiting && index.isLive(slot)) {
      sightings.see(slot, row);
      if (!recorder.pins.holds(slot, Pins.GONE)) {
        recorder.approveNextDeletes(1);
        recorder.delete(slot, Change.Place.NONE);
      }
      return;
    }
    // A table may keep a deleted row beside the live one that took over its key; a file may not.
    if (ordered && sightings.isSeen(slot, key)) {
      repeated(row, slot, key, MARKER);
      return;
    } else if (ordered) {
      sightings.seeLeftOut(slot, key, row, MARKER);
    }
    if (index.isLive(slot)) {
      differences++;
      sightings.marked.set(slot);
      // Should the delete be held, the row before it must not be mapped again and cancel that.
      if (laterFileStands ? !mapper.isPatch() : ordered || !sightings.seen.get(slot)) {
        remember(key, row);
      }
    } else {
      if (recorder.pinnedBefore.contains(slot)) {
        // The source has dropped a record whose creation was undone, which ends its pin.
        sightings.marked.set(slot);
      }
      recorder.forgetRow(key);
      leaveOut(key);
    }
  }

  private void leaveOut(String key) {
    filtered++;
    int slot = key.isEmpty() ? FeedIndex.NONE : index.slotOf(key);
    if (slot != FeedIndex.NONE) {
      sightings.filtered.set(slot);
      differences += index.isLive(slot) ? 1 : 0;
      confirmation.gave(slot);
    } else {
      leftOut.add(key);
    }
  }

  private void repeated(Row row, int slot, String key, long fingerprint) {
    if (sightings.agrees(slot, key, fingerprint, index)) {
      unchanged++;
      return;
    }
    if (!ordered && slot != FeedIndex.NONE) {
      contradicted.set(slot);
    }
    String reason =
        "the key %s is on both %s and line %s, with different values; %s stands"
            .formatted(
                key,
                sightings.firstPlace(slot, key, row),
                row.line(),
                ordered ? "the first" : "the stored record");
    report(refOf(row, key), Problem.Kind.DUPLICATE, row, key, Flaw.ofRecord(reason), Map.of());
  }

  /** Rejects a row, which still counts as seen. */
  void reject(Row row, String key, Problem.Kind kind, Flaw flaw, boolean retryable) {
    if (messages && key.isEmpty()) {
      rejected++;
      recorder.problems.putMalformed(
          row,
          row.flaw().isPresent()
              ? flaw
              : new Flaw(flaw.column(), Values.json(row.fields()), flaw.reason()));
      recorder.commitIfFull();
      return;
    }
    followEarlierFile(row, key);
    int slot = key.isEmpty() ? FeedIndex.NONE : index.slotOf(key);
    boolean first = !key.isEmpty() && !sightings.isSeen(slot, key);
    sightings.keyUnreadable |= key.isEmpty();
    if (first) {
      sightings.seeLeftOut(slot, key, row, UNUSABLE);
    }
    boolean kept = retryable && (first || key.isEmpty());
    report(
        first ? "key " + key : refOf(row, key),
        kind,
        row,
        key,
        flaw,
        kept ? row.fields() : Map.of());
  }

  /** Rejects a row that may be only the start of one, so that even its key may be another's. */
  void rejectTorn(Row row, String ref, Flaw flaw) {
    String key = keyOf(row);
    if (!key.isEmpty() && !sightings.isSeen(index.slotOf(key), key)) {
      sightings.see(index.slotOf(key), key, row, UNUSABLE);
    }
    report(ref, Problem.Kind.REJECTED, row, key, flaw, Map.of());
  }

  String keyOf(Row row) {
    return mapper.keyOf(row.fields());
  }

  /** Returns whether taking a row would leave its key as it is. It takes nothing. */
  boolean changesNothing(Row row) {
    if (row.flaw().isPresent()) {
      return false;
    }
    decide();
    Mapped mapped = mapper.map((mapper.isPatch() ? patched(row) : row).fields());
    int slot = index.slotOf(mapped.key());
    return switch (mapped.verdict()) {
      case KEEP -> {
        long fingerprint = recorder.fingerprintOf(mapped.record());
        yield (index.isLive(slot) && index.fingerprint(slot) == fingerprint)
            || recorder.pins.isPinnedTo(slot, fingerprint);
      }
      case FILTERED, MARKED -> !index.isLive(slot);
      case SKIPPED -> true;
      case REJECTED, WAITING, UNDECIDED -> false;
    };
  }

  private void report(
      String ref,
      Problem.Kind kind,
      Row row,
      String key,
      Flaw flaw,
      Map<String, @Nullable Object> kept) {
    if (kind == Problem.Kind.WAITING) {
      waiting++;
    } else {
      rejected++;
    }
    recorder.problems.put(
        ref,
        recorder.state.reads,
        kind,
        key,
        new Change.Place(row.origin(), row.line()),
        flaw,
        kept);
    recorder.commitIfFull();
  }

  private static String refOf(Row row, String key) {
    return "row " + row.line() + " " + row.origin() + " " + key;
  }

  /** Maps a row that an earlier read left in the ledger. */
  void retry(Row kept) {
    revisiting = true;
    if (severalFiles) {
      mapper.startOver();
      decide();
    }
    compare(Row.of(kept.origin(), kept.line(), mapper.respell(kept.fields())));
  }

  boolean mappedEveryRow() {
    return !partial;
  }

  private void postpone(Row row) {
    undecided.add(row);
    undecidedCells += row.fields().size();
    if (undecided.size() >= MOST_UNDECIDED || undecidedCells >= MOST_UNDECIDED_CELLS) {
      decide();
    }
  }

  /** Maps the rows that waited for their columns' spelling. No row waits after this. */
  void decide() {
    mapper.stopWaiting(partial);
    undecided.forEach(this::compare);
    undecided.clear();
  }

  /** Records the changes that waited, unless a later row replaced or contradicted them. */
  void finish() {
    decide();
    if (!ordered) {
      sightings.marked.andNot(sightings.seen);
    }
    long replaced = candidates.drain(lostColumns::withholds, this::record);
    unchanged += replaced;
  }

  private void record(Stage.Update candidate) {
    int slot = candidate.slot();
    if (index.seq(slot) == 0) {
      sightings.see(slot);
    }
    if (contradicted.get(slot) || recorder.pins.holds(slot, candidate.body().fingerprint())) {
      unchanged++;
      return;
    }
    Stage.Update update = lostColumns.spare(candidate);
    if (index.isLive(slot) && index.fingerprint(slot) == update.body().fingerprint()) {
      index.setDigest(slot, update.digest());
      unchanged++;
    } else {
      recorder.put(slot, update.key(), update.body(), update.digest(), update.place());
    }
  }

  /** Returns whether this read has shown a key in any way. */
  boolean hasShown(String key) {
    int slot = index.slotOf(key);
    return sightings.isSeen(slot, key)
        || (slot != FeedIndex.NONE && (sightings.filtered.get(slot) || sightings.marked.get(slot)))
        || leftOut.contains(key);
  }
}
