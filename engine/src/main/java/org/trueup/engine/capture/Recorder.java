package org.trueup.engine.capture;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.trueup.api.BadValueException;
import org.trueup.api.Field;
import org.trueup.api.ValueType;
import org.trueup.engine.ledger.Arrivals;
import org.trueup.engine.ledger.Body;
import org.trueup.engine.ledger.Change;
import org.trueup.engine.ledger.FeedIndex;
import org.trueup.engine.ledger.FeedState;
import org.trueup.engine.ledger.Hashes;
import org.trueup.engine.ledger.Journal;
import org.trueup.engine.ledger.Pins;
import org.trueup.engine.ledger.Problems;
import org.trueup.engine.ledger.RecordCodec;
import org.trueup.engine.ledger.SourceRows;
import org.trueup.engine.mapping.Mapper;
import org.trueup.engine.run.Handoff;
import org.trueup.engine.run.Run;

/** Commits a feed's changes together with its new state, in short batches. */
final class Recorder {
  private static final int BATCH_CHANGES = 10_000;
  private static final int BATCH_BYTES = 2 << 20;

  /** Larger, since each commit of them rewrites most of their index and no target waits for it. */
  private static final long PROBLEM_BYTES =
      Math.min(Runtime.getRuntime().maxMemory() / 32, 16 << 20);

  /** About what an edit takes of the heap, apart from its content. */
  private static final int EDIT_BYTES = 100;

  private static final long BATCH_NANOS = 150_000_000;

  final FeedState state;
  final FeedIndex index;
  final Problems problems;
  final SourceRows sourceRows;
  final Arrivals arrivals;
  final Pins pins;

  /** How many records the feed had when the read began. */
  final long recordsBefore;

  /** The keys that were pinned when the read began. */
  final Set<Integer> pinnedBefore;

  long created;
  long updated;
  long deleted;

  private final Run run;
  private final Handoff handoff;
  private final Journal journal;
  private final RecordCodec codec;
  private final List<Runnable> alongside = new ArrayList<>();
  private long committedHead;
  private long committedAt = System.nanoTime();
  private long batchBytes;
  private boolean openEnded;
  private boolean broken;
  private boolean overlapping;
  private CompletableFuture<Void> lastCommit = CompletableFuture.completedFuture(null);

  Recorder(Run run, FeedState state, Problems problems, Handoff handoff) {
    this.run = run;
    this.state = state;
    this.problems = problems;
    this.handoff = handoff;
    index = run.ledger().indexToEdit(state);
    journal = run.ledger().journal(state);
    codec = state.codec();
    sourceRows = run.ledger().sourceRows(state);
    arrivals = run.ledger().arrivals(state);
    pins = run.ledger().pins(state);
    pinnedBefore = pins.slots();
    recordsBefore = state.liveRecords;
    committedHead = state.head;
  }

  /** Starts or stops storing each key's source row. */
  void keepSourceRows(boolean keep) {
    if (state.keepsRows && !keep) {
      sourceRows.clear();
    }
    state.keepsRows = keep;
  }

  /** Tells targets which fields to expect, among them the former ones that are to stay. */
  void announce(Mapper mapper, boolean sameMapping, Predicate<String> stays) {
    openEnded = mapper.openEnded();
    codec.neverCount(mapper.timelyFields());
    List<Field> fields =
        openEnded
            ? withSeenFields(mapper.fields())
            : sameMapping ? withFormerFields(mapper.fields()) : plusFormer(mapper.fields(), stays);
    if (!fields.equals(state.fields) || openEnded != state.openEnded) {
      state.fields = fields;
      state.openEnded = openEnded;
      run.ledger().save(state);
    }
    // Targets wait while the fields are still being discovered.
    if (!openEnded) {
      handoff.committed();
    }
  }

  /** A column that the source has dropped stays a field, so that targets clear it. */
  private List<Field> withFormerFields(List<Field> present) {
    Map<String, Field> former =
        state.fields.stream().collect(Collectors.toMap(Field::name, field -> field));
    // A read that does not know a column's type leaves the known one alone.
    Stream<Field> typed =
        present.stream()
            .map(
                field ->
                    field.type() == ValueType.ANY
                        ? former.getOrDefault(field.name(), field)
                        : field);
    return plusFormer(typed.toList(), name -> true);
  }

  private List<Field> plusFormer(List<Field> present, Predicate<String> stays) {
    Set<String> names = present.stream().map(Field::name).collect(Collectors.toSet());
    return Stream.concat(
            present.stream(),
            state.fields.stream()
                .filter(field -> !names.contains(field.name()) && stays.test(field.name())))
        .toList();
  }

  private List<Field> withSeenFields(List<Field> known) {
    Map<String, Field> all = new LinkedHashMap<>();
    state.fieldNames().forEach(name -> all.put(name, new Field(name, ValueType.ANY)));
    known.forEach(field -> all.put(field.name(), field));
    return List.copyOf(all.values());
  }

  Body encode(Map<String, @Nullable Object> record) {
    return codec.encode(record);
  }

  Map<String, @Nullable Object> decode(Body body) {
    return codec.decode(body);
  }

  /** Returns what a record would be compared by, even if it is too large to be stored. */
  long fingerprintOf(Map<String, @Nullable Object> record) {
    try {
      return codec.encode(record).fingerprint();
    } catch (BadValueException e) {
      return Hashes.value(record);
    }
  }

  /** Returns a key's latest change. */
  Change stored(int slot) {
    if (index.seq(slot) > committedHead) {
      commit();
    }
    awaitCommit();
    return journal.get(index.seq(slot));
  }

  Map<String, @Nullable Object> storedRecord(String key) {
    return storedRecord(index.slotOf(key));
  }

  Map<String, @Nullable Object> storedRecord(int slot) {
    return index.isLive(slot) ? codec.decode(stored(slot).body()) : Map.of();
  }

  void put(int slot, String key, Body body, long digest, Change.Place place) {
    if (index.isLive(slot)) {
      updated++;
      add(slot, Change.Kind.UPDATED, key, body, digest, place);
    } else {
      created++;
      state.liveRecords++;
      add(slot, Change.Kind.CREATED, key, body, digest, place);
    }
  }

  /** Spares the feeds that derive from some deletes an approval of their own. */
  void approveNextDeletes(long count) {
    state.deletesApproved = state.head + count;
  }

  /** Ends any pin of a key that the source no longer has, unless it was pinned to just that. */
  void endPin(int slot) {
    pins.holds(slot, Pins.GONE);
  }

  /** Forgets a key's source row, if those are kept. */
  void forgetRow(String key) {
    if (state.keepsRows) {
      sourceRows.remove(key);
      batchBytes += key.length() + EDIT_BYTES;
      commitIfFull();
    }
  }

  /** Deletes a record. One that merely left the filter may come back by its source row. */
  void delete(int slot, Change.Place cause) {
    Change last = stored(slot);
    if (state.keepsRows && !cause.equals(Change.Place.FILTER) && !cause.equals(Change.Place.UNDO)) {
      sourceRows.remove(last.key());
    }
    deleted++;
    state.liveRecords--;
    add(slot, Change.Kind.DELETED, last.key(), last.body(), 0, cause);
  }

  private void add(
      int slot, Change.Kind kind, String key, Body body, long digest, Change.Place place) {
    journal.append(index.advance(slot, ++state.head, kind, key, body, digest, place));
    batchBytes += body.size();
    state.midRead = true;
    commitIfFull();
  }

  /** Has something stored along with the next commit. */
  void withCommit(Runnable edit) {
    alongside.add(edit);
  }

  /** Does the same for one of many edits, which count towards the size of a batch. */
  void withCommit(long bytes, Runnable edit) {
    withCommit(edit);
    batchBytes += bytes + EDIT_BYTES;
    commitIfFull();
  }

  void commitIfFull() {
    if (state.head - committedHead >= BATCH_CHANGES
        || batchBytes + sourceRows.unsavedBytes() >= BATCH_BYTES
        || problems.unsavedBytes() >= PROBLEM_BYTES) {
      commit();
    }
  }

  /** Lets delivery start on a few changes while a long read goes on. */
  void commitIfDue() {
    if (state.head > committedHead && System.nanoTime() - committedAt > BATCH_NANOS) {
      commit();
    }
  }

  /** Returns false once a commit has failed, since memory is then ahead of the ledger. */
  boolean isSound() {
    return !broken;
  }

  /**
   * Does some reading, during which it need not wait for the disk. It returns once that has caught
   * up.
   */
  <T> T overlappingCommits(Supplier<T> reading) {
    overlapping = true;
    try {
      return reading.get();
    } finally {
      overlapping = false;
      awaitCommit();
    }
  }

  private void awaitCommit() {
    try {
      Run.resultOf(lastCommit);
    } catch (RuntimeException | Error e) {
      broken = true;
      throw e;
    }
  }

  void commit() {
    awaitCommit();
    if (openEnded) {
      state.fields = withSeenFields(state.fields);
    }
    broken = true;
    // Problems and source rows are read back from the ledger, which must then have them.
    if (overlapping && !problems.hasEdits() && !state.keepsRows) {
      commitBehind();
    } else {
      commitAfter(this::save);
    }
    alongside.clear();
    broken = false;
    committedAt = System.nanoTime();
    committedHead = state.head;
    batchBytes = 0;
  }

  /** Returns once the batch has left memory. Targets hear of it only when it is durable. */
  private void commitBehind() {
    CompletableFuture<Void> saved = new CompletableFuture<>();
    lastCommit =
        CompletableFuture.runAsync(
            () ->
                commitAfter(
                    () -> {
                      save();
                      saved.complete(null);
                    }),
            work -> new Thread(work, "trueup-commit").start());
    Run.resultOf(CompletableFuture.anyOf(saved, lastCommit));
  }

  private void commitAfter(Runnable edits) {
    run.ledger().transaction(edits);
    if (!openEnded) {
      handoff.committed();
    }
  }

  private void save() {
    journal.save(run.number(), run.clock().instant());
    index.save();
    problems.save();
    sourceRows.save();
    arrivals.save();
    pins.save();
    run.ledger().save(state);
    alongside.forEach(Runnable::run);
  }
}
