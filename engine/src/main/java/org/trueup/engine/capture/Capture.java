package org.trueup.engine.capture;

import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.trueup.api.Field;
import org.trueup.api.Flaw;
import org.trueup.api.Read;
import org.trueup.api.ReadRequest;
import org.trueup.api.Row;
import org.trueup.api.Sharing;
import org.trueup.api.SyncException;
import org.trueup.api.ValueType;
import org.trueup.api.Values;
import org.trueup.engine.ledger.Dues;
import org.trueup.engine.ledger.FeedIndex;
import org.trueup.engine.ledger.FeedState;
import org.trueup.engine.ledger.Hashes;
import org.trueup.engine.ledger.Lease;
import org.trueup.engine.ledger.Problem;
import org.trueup.engine.ledger.Problems;
import org.trueup.engine.mapping.Mapper;
import org.trueup.engine.mapping.Surroundings;
import org.trueup.engine.run.Handoff;
import org.trueup.engine.run.Run;
import org.trueup.engine.run.RunOptions;
import org.trueup.engine.triggers.Timer;

/** One read of one feed, from opening the source to the last commit. */
final class Capture {
  private static final Duration TURN = Duration.ofSeconds(5);
  private static final String FAILURE = "failure";
  private static final int ROWS_BETWEEN_REPORTS = 4096;
  private static final Flaw CUT_OFF =
      Flaw.ofRecord(
          "the file looks cut short, and may end in the middle of this record; send the whole file, with a line break at its end");

  private final Run run;
  private final Feeds feeds;
  private final Feed feed;
  private final Handoff handoff;
  private final FeedState state;
  private final Problems problems;
  private final Confirmation confirmation;
  private final Surroundings around;
  private final RunOptions.Scope scope;
  private final boolean rekeyed;
  private final boolean sameMapping;

  /** Changes whenever a feed that this one looks into does; 0 if there is none. */
  private final long lookedUp;

  private @Nullable Comparison comparison;
  private long rows;

  /** Only a run's first read of a feed shares, since messages may be newer than what is kept. */
  private Optional<Sharing> sharing = Optional.empty();

  private Capture(Run run, Feeds feeds, Feed feed, Handoff handoff, RunOptions.Scope scope) {
    this.run = run;
    this.feeds = feeds;
    this.scope = scope;
    this.feed = feed;
    this.handoff = handoff;
    state = run.ledger().feed(feed.name());
    problems = run.ledger().problems(state, feed.name());
    confirmation = new Confirmation(run.ledger(), feeds, feed, state);
    around =
        new Surroundings(
            confirmation.watching(feeds.in(run.ledger())),
            run.clock().instant(),
            run.rehearsal(),
            Optional.empty());
    rekeyed = feed.isRekeyed(state);
    sameMapping = state.definition == feed.definition();
    lookedUp =
        feeds.lookedInto(feed).stream()
            .mapToLong(name -> run.ledger().feed(name).head)
            .reduce(0, Hashes::pair);
  }

  /** Captures a feed. A failure of its source ends up in the result, and stops no other feed. */
  static FeedResult of(
      Run run, Feeds feeds, Feed feed, Handoff handoff, Optional<Sharing> sharing) {
    Lease lease = run.lease("feed " + feed.name());
    try (lease) {
      run.requireInForce("feed " + feed.declaredName());
      boolean named = run.options().names().contains(feed.name()) || feeds.byName().size() == 1;
      Capture capture =
          new Capture(
              run,
              feeds,
              feed,
              handoff,
              named ? run.options().scope() : RunOptions.Scope.EVERYTHING);
      capture.sharing = sharing;
      if (run.purpose() == Run.Purpose.DISMISS) {
        capture.problems.removeAll(Problem.Kind.MALFORMED);
        run.ledger().transaction(capture.problems::save);
      }
      if (run.options().republish() && run.purpose() != Run.Purpose.FOLLOW) {
        capture.trustBackup();
      }
      if (feed.hints().isEmpty() || !capture.scope.isEverything()) {
        return capture.attempt(capture::capture);
      }
      FeedResult whole =
          capture.needsSource()
              ? capture.attempt(capture::capture)
              : capture.result(Optional.empty());
      return whole.error().isPresent()
          ? whole
          : new HintedCapture(run, feed, feed.hints().orElseThrow(), capture::captureKeys)
              .drain(whole);
    }
  }

  /** A person who republishes vouches for the records, even if no read can confirm them. */
  private void trustBackup() {
    if (state.unconfirmed.isEmpty()) {
      return;
    } else if (run.options().scope().isEverything()) {
      state.unconfirmed.clear();
    } else {
      state.unconfirmed.andNot(namedSlots(run.ledger().index(state)));
    }
    run.ledger().save(state);
    handoff.committed();
  }

  private BitSet namedSlots(FeedIndex index) {
    BitSet slots = new BitSet();
    scope.keys().stream()
        .mapToInt(key -> index.slotOf(Values.key(feed.source().spell(key))))
        .filter(slot -> slot != FeedIndex.NONE)
        .forEach(slots::set);
    return slots;
  }

  /** Returns whether it takes more than the records that messages name to be in step. */
  private boolean needsSource() {
    return run.purpose() == Run.Purpose.SWEEP
        || run.options().full()
        || run.retrying()
        || !sameMapping
        || state.midRead
        || lookedUp != state.lookedUp;
  }

  private FeedResult captureKeys(List<String> named) {
    Capture next =
        new Capture(run.withoutApprovals(), feeds, feed, handoff, RunOptions.Scope.of(named));
    return next.attempt(next::capture);
  }

  private FeedResult attempt(Supplier<FeedResult> work) {
    try {
      return work.get();
    } catch (RuntimeException e) {
      return failed(run.secrets().mask(e));
    }
  }

  /** Acknowledges each batch of messages once it is in the ledger, and takes the next. */
  private FeedResult withLaterBatches(Read read) {
    FeedResult total = result(Optional.empty());
    long started = System.nanoTime();
    for (boolean more = true; more && total.error().isEmpty(); ) {
      Capture next =
          new Capture(run.withoutApprovals(), feeds, feed, handoff, RunOptions.Scope.EVERYTHING);
      total = total.plus(next.attempt(() -> next.nextBatch(read, started)));
      more = next.comparison != null;
    }
    return total;
  }

  /** A server lets go of a busy bus now and then, for commands, sweeps and its own end. */
  static boolean turnIsOver(Run run, long started) {
    return (run.purpose() == Run.Purpose.FOLLOW || run.purpose() == Run.Purpose.SWEEP)
        && System.nanoTime() - started > TURN.toNanos();
  }

  private FeedResult nextBatch(Read read, long started) {
    if (read.acknowledge() && !turnIsOver(run, started)) {
      state.reads++;
      take(read);
    }
    return result(Optional.empty());
  }

  private FeedResult capture() {
    if (!run.options().rekey()) {
      feed.requireSameKey(state);
    }
    state.keyDefinition = rekeyed ? state.keyDefinition : feed.keyDefinition();
    state.configuration = run.configuration();
    state.source = feed.source().describe();
    state.reads++;
    if (!sameMapping
        || lookedUp != state.lookedUp
        || (!feed.subscribers().writeBacks.isEmpty()
            && !state
                .keepsRows)) { // Should this read stop halfway and the change be undone, the next
      // must still read all.
      state.cursor = state.stamp = "";
    }
    // A row without a key can only be superseded by a read of everything.
    boolean full =
        run.options().full()
            || run.retrying()
            || !scope.isEverything()
            || problems.anyWithoutKey()
            || fullReads().filter(timer -> timer.isDue(around.now())).isPresent();
    ReadRequest request =
        feed.request(around.lookups())
            .knowing(sameMapping || feed.source().keepsLessons() ? state.lessons : "")
            .with(sharing);
    Read opened;
    try {
      opened =
          feed.read(
              run.ledger(),
              run.ledger(),
              !scope.isEverything()
                  ? request.only(scope.keys()).withTrees(scope.trees())
                  : full || state.cursor.isEmpty() ? request : request.since(state.cursor));
    } catch (SyncException e) {
      return withoutSource(run.secrets().mask(e));
    }
    try (Read read = opened) {
      if (!full
          && feed.mapping().steps().isPure()
          && read.stamp().filter(state.stamp::equals).isPresent()
          && (state.unconfirmed.isEmpty() || feeds.inputsOf(feed).findAny().isEmpty())
          && problems.total() == 0) {
        return untouched();
      }
      take(read);
      if (read.coverage() == Read.Coverage.COMPLETE || read.coverage() == Read.Coverage.UNPROVEN) {
        fullReads().ifPresent(timer -> timer.done(around.now()));
      }
      return read.coverage() == Read.Coverage.MESSAGES && !run.rehearsal()
          ? withLaterBatches(read)
          : result(Optional.empty());
    }
  }

  /** A cursor misses deletes and late commits. A server times the remedy itself. */
  private Optional<Timer> fullReads() {
    return state.cursor.isEmpty()
            || run.purpose() == Run.Purpose.SWEEP
            || run.purpose() == Run.Purpose.FOLLOW
        ? Optional.empty()
        : Optional.of(
            Timer.ofFullSweeps(run.ledger().marks(), feed.name(), feed.section(), around.now()));
  }

  private FeedResult untouched() {
    state.lastRead = Optional.of(run.clock().instant());
    run.ledger().save(state);
    return new FeedResult(
        state.rows,
        0,
        0,
        0,
        state.rows - state.filtered,
        state.filtered,
        0,
        0,
        0,
        Optional.empty());
  }

  private void take(Read read) {
    boolean wasMidRead = state.midRead;
    Optional<String> stamp = read.stamp();
    state.stamp = "";
    Mapper mapper = feed.bind(read.columns(), state, around);
    mapper.learnSpellings(state.spellings, read.regionalNumbers(), state.fieldNames());
    long salt =
        Hashes.text(
            feed.definition()
                + " "
                + state.mappingEpoch
                + " "
                + lookedUp
                + (feed.subscribers().writeBacks.isEmpty() ? "" : " written back")
                + read.regionalNumbers()
                + read.columns().stream()
                    .map(column -> column.name() + "\n" + column.type())
                    .toList());
    boolean messages = read.coverage() == Read.Coverage.MESSAGES;
    boolean partial =
        messages
            || read.coverage() == Read.Coverage.SINCE_CURSOR
            || read.coverage() == Read.Coverage.NAMED_KEYS;
    Comparison compared = start(mapper, salt, read.ordered(), partial);
    if (messages) {
      compared.expectMessages();
    }
    Recorder recorder = compared.recorder;
    if (wasMidRead && state.firstRun == 0 && state.lastSlots.isEmpty()) {
      // No read has completed, but the one that was stopped shows how far the file goes at least.
      state.lastSlots = Sightings.newestSlots(recorder.index);
    }
    // A patch needs the rows before it, and so does a look-up or mapping that changes when they are
    // gone.
    boolean writtenBack = !feed.subscribers().writeBacks.isEmpty();
    if (writtenBack) {
      compared.expectEchoes(new EchoFilter(run, feed, recorder, around.now()));
    }
    recorder.keepSourceRows(
        messages
            || writtenBack
            || feed.mapping().patch()
            || (lookedUp != 0 && (partial ? state.keepsRows : !feed.isComplete(read.coverage()))));
    // An empty file says nothing about the fields.
    boolean informative = !read.columns().isEmpty() || read.hasNext();
    if (informative || (state.fields.isEmpty() && !mapper.openEnded())) {
      recorder.announce(mapper, sameMapping);
    }

    Optional<Row> last = recorder.overlappingCommits(() -> takeAllButLast(read, compared));
    Read.Coverage coverage = read.coverage();
    boolean complete = feed.isComplete(coverage);
    boolean mayBeCut = complete && read.ordered() && !rekeyed;
    last.ifPresent(row -> takeLast(row, mayBeCut && !read.endedCleanly(), mapper, compared));
    compared.finish();
    confirmation.endOfSource();
    boolean empty = rows == 0 && !messages && coverage != Read.Coverage.NAMED_KEYS;
    warn(coverage, mapper, compared);
    if (complete) {
      problems.removeAllBut(state.reads);
    } else {
      rows +=
          new Revisit(compared, state)
              .run(
                  coverage == Read.Coverage.COMPLETE || coverage == Read.Coverage.UNPROVEN,
                  !sameMapping || lookedUp != state.lookedUp);
    }
    problems.remove(FAILURE);
    boolean cutShort = mayBeCut && compared.sightings.missesAll(state.lastSlots);
    // A source knows a key only as it spells it, so a transformed one may merely look absent.
    List<String> asked =
        coverage == Read.Coverage.NAMED_KEYS && feed.sharesKeysWithSource()
            ? scope.keys().stream().map(feed.source()::spell).toList()
            : List.of();
    Deletions.Result deletes =
        new Deletions(run, feed.deleteGuard(), recorder, compared.sightings)
            .settle(
                feed.name(),
                new Deletions.Evidence(
                    complete, asked, empty, cutShort, rekeyed, compared.rejected > 0));
    long held = deletes.held().cardinality();
    confirmation.settle(deletes, compared.contradicted);

    if (run.options().republish()
        && (!scope.isEverything() || run.purpose() == Run.Purpose.FOLLOW)) {
      republish(compared, coverage);
    }
    if (complete && !(cutShort && held > 0)) {
      state.lastSlots = compared.sightings.lastSlots();
    }
    state.midRead = coverage == Read.Coverage.NAMED_KEYS && wasMidRead;
    if (coverage != Read.Coverage.NAMED_KEYS) {
      state.lastRead = Optional.of(run.clock().instant());
    }
    if (coverage != Read.Coverage.NAMED_KEYS && coverage != Read.Coverage.UNSTEADY) {
      state.stamp = stamp.orElse("");
      state.lessons = read.lessons();
      if (informative) {
        state.columns =
            (feed.mapping().takesAll() && !mapper.openEnded()
                    ? mapper.fields()
                    : feed.withPatchedColumns(read.columns(), state))
                .stream().map(Field::name).toList();
      }
      // Until the old keys are gone, every run must know that they are old.
      state.keyDefinition = rekeyed && held > 0 ? state.keyDefinition : feed.keyDefinition();
      complete(
          read.cursor().orElse(partial ? state.cursor : ""),
          compared.spellings(),
          compared.filtered);
    }
    recorder.commit();
    if (partial) {
      run.ledger().keep(state, recorder.index);
    }
  }

  /**
   * Has the targets sent the records of this read's scope again. A whole run's targets see to that
   * themselves.
   */
  private void republish(Comparison compared, Read.Coverage coverage) {
    FeedIndex index = compared.recorder.index;
    BitSet slots = new BitSet();
    slots.set(0, scope.isEverything() ? index.size() : 0);
    slots.or(
        coverage == Read.Coverage.NAMED_KEYS || !scope.trees().isEmpty()
            ? compared.sightings.seen
            : new BitSet());
    slots.or(namedSlots(index));
    for (String destination : feed.subscribers().destinations) {
      Dues dues = run.ledger().dues(run.ledger().subscription(destination, state));
      compared.recorder.withCommit(() -> slots.stream().forEach(dues::resend));
    }
  }

  private Comparison start(Mapper mapper, long salt, boolean ordered, boolean partial) {
    comparison =
        new Comparison(
            run,
            new Recorder(run, state, problems, handoff),
            confirmation,
            mapper,
            salt,
            ordered,
            partial);
    return comparison;
  }

  /** Notes what the next read may rely on. */
  private void complete(String cursor, Map<String, String> spellings, long filtered) {
    // Rows that were passed over as unchanged must be read again if their column's spelling turned.
    if (spellings.entrySet().stream()
        .anyMatch(
            now ->
                !state
                    .spellings
                    .getOrDefault(now.getKey(), now.getValue())
                    .equals(now.getValue()))) {
      state.mappingEpoch++;
      state.stamp = "";
    }
    if (state.firstRun == 0) {
      state.firstRun = run.number();
      state.firstLoadEnd = state.head;
    }
    state.spellings = spellings;
    state.cursor = cursor;
    state.definition = feed.definition();
    state.lookedUp = lookedUp;
    state.rows = rows;
    state.filtered = filtered;
  }

  private void warn(Read.Coverage coverage, Mapper mapper, Comparison compared) {
    if (coverage == Read.Coverage.UNSTEADY) {
      run.progress()
          .notice(
              "%s changed while it was read, so this run deletes nothing from '%s', and the next looks again."
                  .formatted(state.source, feed.name()));
    }
    mapper
        .skipped()
        .forEach(
            (field, count) ->
                run.progress()
                    .notice(
                        "The field '%s' of '%s' passed over %s bad value(s), as on-error: skip says."
                            .formatted(field, feed.name(), count)));
    List<String> unmet =
        rows > 0 && compared.mappedEveryRow() && !feed.mapping().patch()
            ? mapper.unmetNames()
            : List.of();
    if (!unmet.isEmpty()) {
      run.progress()
          .notice(
              "No record of %s has %s, so what '%s' makes of that is absent. Check the spelling."
                  .formatted(state.source, String.join(", ", unmet), feed.name()));
    }
  }

  /** Rejected rows were kept, so a mended mapping can let them in although the source has gone. */
  private FeedResult withoutSource(SyncException error) {
    if (problems.count(Problem.Kind.REJECTED, Problem.Kind.WAITING) == 0 || rekeyed) {
      return failed(error);
    }
    boolean readWasDue = !run.retrying() || problems.count(Problem.Kind.FAILED) > 0;
    boolean midRead = state.midRead;
    Mapper mapper =
        feed.bind(
            state.columns.stream().map(name -> new Field(name, ValueType.ANY)).toList(),
            state,
            around);
    mapper.learnSpellings(state.spellings, true, state.fieldNames());
    Comparison compared = start(mapper, 0, true, true);
    compared.recorder.announce(mapper, sameMapping);
    compared.decide();
    rows += new Revisit(compared, state).run(false, false);
    state.midRead = midRead;
    state.stamp = "";
    if (readWasDue) {
      return failed(error);
    }
    compared.recorder.commit();
    run.progress()
        .notice("Only the kept rows of '" + feed.name() + "' were retried. " + error.getMessage());
    return result(Optional.empty());
  }

  /** The last row waits, because only the others can tell whether the file was cut short. */
  private Optional<Row> takeAllButLast(Read read, Comparison compared) {
    Row waiting = null;
    while (hasNext(read, waiting, compared)) {
      Row earlier = waiting;
      waiting = read.next();
      if (earlier != null) {
        compared.take(earlier);
      }
      if (++rows % ROWS_BETWEEN_REPORTS == 0) {
        run.progress().reading(feed.name(), rows, read.progress());
        compared.recorder.commitIfDue();
      }
    }
    run.progress().reading(feed.name(), rows, OptionalDouble.of(1));
    return Optional.ofNullable(waiting);
  }

  /** The row before a failure of the source is whole, and lands like those before it. */
  private static boolean hasNext(Read read, @Nullable Row waiting, Comparison compared) {
    try {
      return read.hasNext();
    } catch (SyncException e) {
      if (waiting != null) {
        compared.take(waiting);
      }
      throw e;
    }
  }

  private void takeLast(Row row, boolean unterminated, Mapper mapper, Comparison compared) {
    if (unterminated && compared.sightings.missesAll(state.lastSlots)) {
      // The missing keys may be among the rows that wait for their spelling.
      compared.decide();
      String key = mapper.keyOf(row.fields());
      if (compared.sightings.missesAll(state.lastSlots)
          && !state.lastSlots.contains((long) compared.recorder.index.slotOf(key))) {
        compared.reject(row, key, Problem.Kind.REJECTED, CUT_OFF, false);
        return;
      }
    }
    compared.take(row);
  }

  private FeedResult failed(SyncException error) {
    if (comparison != null && !comparison.recorder.isSound()) {
      throw error;
    }
    problems.put(
        FAILURE, state.reads, Problem.Kind.FAILED, "", Flaw.ofRecord(error.getMessage()), Map.of());
    if (comparison == null) {
      run.ledger().transaction(problems::save);
    } else {
      comparison.recorder.commit();
    }
    return result(Optional.of(error));
  }

  private FeedResult result(Optional<SyncException> error) {
    long held = problems.count(Problem.Kind.HELD);
    if (comparison == null) {
      return new FeedResult(0, 0, 0, 0, 0, 0, 0, held, 0, error);
    }
    Recorder recorder = comparison.recorder;
    return new FeedResult(
        rows,
        recorder.created,
        recorder.updated,
        recorder.deleted,
        comparison.unchanged,
        comparison.filtered,
        comparison.rejected,
        held,
        comparison.waiting,
        error);
  }
}
