package org.trueup.engine.capture;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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

  final Recorder recorder;
  final Sightings sightings = new Sightings();

  /** Keys that an unordered source has twice, with different values. */
  final BitSet contradicted = new BitSet();

  long unchanged;
  long filtered;
  long rejected;
  long waiting;

  private final FeedIndex index;
  private final Confirmation confirmation;
  private final Mapper mapper;
  private final long salt;
  private final boolean ordered;
  private final Stage stage;
  private final List<Row> undecided = new ArrayList<>();
  private final boolean hadProblems;

  /** Keys without a slot that the feed leaves out, which still supersede a rejected row. */
  private final Set<String> leftOut = new HashSet<>();

  private long undecidedCells;
  private boolean partial;
  private boolean messages;
  private Optional<EchoFilter> echoes = Optional.empty();
  private String file = "";

  /** That of the message being taken, if its broker may reorder. */
  private Optional<Precedence> precedence = Optional.empty();

  private boolean severalFiles;

  /**
   * Starts comparing.
   *
   * @param salt changes with all that a record depends on apart from its row
   * @param partial whether the read leaves out rows that earlier reads saw
   */
  Comparison(
      Run run,
      Recorder recorder,
      Confirmation confirmation,
      Mapper mapper,
      long salt,
      boolean ordered,
      boolean partial) {
    this.confirmation = confirmation;
    this.recorder = recorder;
    this.mapper = mapper;
    this.salt = salt;
    this.ordered = ordered;
    this.partial = partial;
    index = recorder.index;
    hadProblems = recorder.problems.total() > 0;
    stage = run.ledger().stage(recorder.state);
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
      sightings.forget(index.slotOf(key), key);
      if (rejected + waiting > 0) {
        recorder.problems.remove("key " + key);
      }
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
    if (slot != FeedIndex.NONE && !sightings.seen.get(slot) && !confirmation.awaits(slot)) {
      sightings.see(slot, row);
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
    switch (mapped.verdict()) {
      case KEEP -> keep(row, mapped, mapped.repeatable() ? digest : 0);
      case UNDECIDED -> postpone(row);
      case MARKED -> mark(row, mapped.key());
      case SKIPPED -> skip(row, mapped.key());
      case FILTERED -> {
        remember(mapped.key(), row);
        leaveOut(mapped.key());
      }
      case WAITING ->
          reject(row, mapped.key(), Problem.Kind.WAITING, mapped.flaw().orElseThrow(), true);
      case REJECTED ->
          reject(row, mapped.key(), Problem.Kind.REJECTED, mapped.flaw().orElseThrow(), true);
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
    int slot = index.slotOf(key);
    if (sightings.isSeen(slot, key)) {
      repeated(row, slot, key, body.fingerprint());
      return;
    }
    if (recorder.pins.holds(slot, body.fingerprint())) {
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
    slot = slot == FeedIndex.NONE ? index.add(key) : slot;
    sightings.see(slot, row);
    confirmation.gave(slot);
    remember(key, row);
    if (same) {
      index.setDigest(slot, digest);
      unchanged++;
    } else if (ordered || messages || !live) {
      recorder.put(slot, key, body, digest, placeOf(row));
    } else {
      sightings.differs(slot, body.fingerprint());
      stage.add(new Stage.Update(slot, key, body, digest, placeOf(row)));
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
      case EXCLUDED -> leaveOut(steps.key());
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

  private void skip(Row row, String key) {
    filtered++;
    if (!key.isEmpty() && !sightings.isSeen(index.slotOf(key), key)) {
      sightings.see(index.slotOf(key), key, row, UNUSABLE);
    }
  }

  private Change.Place placeOf(Row row) {
    return new Change.Place(
        row.origin().equals(recorder.state.source) ? "" : row.origin(), row.line());
  }

  private void mark(Row row, String key) {
    int slot = index.slotOf(key);
    if (precedence.filter(turn -> !turn.claimWhole()).isPresent()) {
      unchanged++;
      return;
    }
    confirmation.gaveDelete(slot);
    if (messages && index.isLive(slot)) {
      sightings.see(slot, row);
      if (!recorder.pins.holds(slot, Pins.GONE)) {
        recorder.delete(slot, Change.Place.NONE);
      }
      return;
    }
    // A table may keep a deleted row beside the live one that took over its key; a file may not.
    if (ordered && sightings.isSeen(slot, key)) {
      repeated(row, slot, key, MARKER);
      return;
    } else if (ordered) {
      sightings.see(slot, key, row, MARKER);
    }
    if (index.isLive(slot)) {
      sightings.marked.set(slot);
    } else {
      if (recorder.state.keepsRows) {
        recorder.sourceRows.remove(key);
      }
      leaveOut(key);
    }
  }

  private void leaveOut(String key) {
    filtered++;
    int slot = key.isEmpty() ? FeedIndex.NONE : index.slotOf(key);
    if (slot != FeedIndex.NONE) {
      sightings.filtered.set(slot);
      confirmation.gave(slot);
    } else if (hadProblems || recorder.state.keepsRows) {
      leftOut.add(key);
    }
  }

  private void repeated(Row row, int slot, String key, long fingerprint) {
    if (sightings.agrees(slot, fingerprint, index)) {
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
    int slot = key.isEmpty() ? FeedIndex.NONE : index.slotOf(key);
    boolean first = !key.isEmpty() && !sightings.isSeen(slot, key);
    sightings.keyUnreadable |= key.isEmpty();
    if (first) {
      sightings.see(slot, key, row, UNUSABLE);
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

  /** Records the updates that no later row contradicted. */
  void finish() {
    decide();
    if (!ordered) {
      sightings.marked.andNot(sightings.seen);
      stage.drain(
          update -> {
            if (contradicted.get(update.slot())) {
              unchanged++;
            } else {
              recorder.put(
                  update.slot(), update.key(), update.body(), update.digest(), update.place());
            }
          });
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
