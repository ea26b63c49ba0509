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

  private final Run run;
  private final Feeds feeds;
  private final Feed feed;
  private final Handoff handoff;
  private final FeedState state;
  private final Problems problems;
  private final Confirmation confirmation;
  private final UndoneRows undone;
  private final Republish republish;
  private final Surroundings around;
  private final RunOptions.Scope scope;
  private final boolean rekeyed;
  private final boolean sameMapping;

  /** Changes whenever a feed that this one looks into does; 0 if there is none. */
  private final long lookedUp;

  private @Nullable Comparison comparison;
  private long rows;

  /** Whether this is the read of everything that a partial one has called for. */
  private boolean deciding;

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
    undone = new UndoneRows(run.ledger(), feeds, feed, state);
    republish = new Republish(run, feed, state, scope);
    around =
        new Surroundings(
            confirmation.watching(undone.lookups()),
            run.clock().instant(),
            run.rehearsal(),
            Optional.empty());
    rekeyed = feed.isRekeyed(state);
    sameMapping = state.definition == feed.definition();
    lookedUp =
        feeds.lookedInto(feed).stream()
            .mapToLong(name -> run.ledger().feed(name).revision())
            .reduce(0, Hashes::pair);
  }

  /** Captures a feed. A failure of its source ends up in the result, and stops no other feed. */
  static FeedResult of(
      Run run, Feeds feeds, Feed feed, Handoff handoff, Optional<Sharing> sharing) {
    Lease lease = run.lease("feed " + feed.name());
    try (lease) {
      Optional<SyncException> outdated = run.outdated("feed " + feed.declaredName());
      if (outdated.isPresent()) {
        return FeedResult.NOTHING.plus(0, outdated);
      }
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
      capture.republish.trustBackup(handoff);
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

  /** Returns whether it takes more than the records that messages name to be in step. */
  private boolean needsSource() {
    return run.purpose() == Run.Purpose.SWEEP
        || run.options().full()
        || run.retrying()
        || hasDeletesToRelease()
        || !sameMapping
        || state.midRead
        || lookedUp != state.lookedUp;
  }

  private boolean hasDeletesToRelease() {
    return (run.options().allowDeletes()
            || run.options().approval().of(feed.name(), "").isPresent())
        && problems.count(Problem.Kind.HELD) > 0;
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
    FeedResult first = read();
    if (first.error().isPresent()
        || comparison == null
        || !comparison.lostColumns.needsCompleteRead()) {
      return first;
    }
    Run plain = run.with(RunOptions.DEFAULT, run.purpose());
    Capture next = new Capture(plain, feeds, feed, handoff, RunOptions.Scope.EVERYTHING);
    next.deciding = true;
    return first.followedBy(next.attempt(next::read));
  }

  private FeedResult read() {
    if (!run.options().rekey()) {
      feed.requireSameKey(state);
    }
    state.keyDefinition = rekeyed ? state.keyDefinition : feed.keyDefinition();
    state.configuration = run.configuration();
    state.source = feed.source().describe();
    state.reads++;
    if (!sameMapping
        || lookedUp != state.lookedUp
        || (!feed.subscribers().writeBacks.isEmpty() && !state.keepsRows)) {
      // Should this read stop halfway and the change be undone, the next must still read all.
      state.cursor = state.stamp = "";
    }
    // A row without a key can only be superseded by a read of everything.
    boolean full =
        run.options().full()
            || deciding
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
    boolean partial = isPartial(read.coverage());
    Comparison compared = prepare(read, mapper);
    Recorder recorder = compared.recorder;
    // An empty file says nothing about the fields.
    boolean informative = !read.columns().isEmpty() || read.hasNext();
    if (informative || (state.fields.isEmpty() && !mapper.openEnded())) {
      recorder.announce(mapper, sameMapping, compared.lostColumns::mayLose);
    }

    CutFiles files = new CutFiles(run, feed, read, compared, rekeyed);
    recorder
        .overlappingCommits(() -> takeAllButLast(read, files, compared))
        .ifPresent(files::takeLast);
    boolean anyHeld = settle(read, mapper, compared, files);

    Read.Coverage coverage = read.coverage();
    republish.resend(compared, coverage);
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
      state.keyDefinition = rekeyed && anyHeld ? state.keyDefinition : feed.keyDefinition();
      complete(
          read.cursor().orElse(partial ? state.cursor : ""),
          compared.spellings(),
          compared.filtered);
    }
    if (compared.lostColumns.needsCompleteRead()) {
      // Should that read never end, the next run makes up for it.
      state.cursor = state.stamp = "";
      state.midRead = true;
    }
    files.finish();
    recorder.commit();
    run.ledger().keep(state, recorder.index);
  }

  private static boolean isPartial(Read.Coverage coverage) {
    return coverage == Read.Coverage.MESSAGES
        || coverage == Read.Coverage.SINCE_CURSOR
        || coverage == Read.Coverage.NAMED_KEYS;
  }

  private Comparison prepare(Read read, Mapper mapper) {
    boolean writtenBack = !feed.subscribers().writeBacks.isEmpty();
    long salt =
        Hashes.text(
            feed.definition()
                + " "
                + state.mappingEpoch
                + " "
                + lookedUp
                + (writtenBack ? " written back" : "")
                + read.regionalNumbers()
                + read.columns().stream()
                    .map(column -> column.name() + "\n" + column.type())
                    .toList());
    boolean messages = read.coverage() == Read.Coverage.MESSAGES;
    boolean partial = isPartial(read.coverage());
    Comparison compared =
        start(mapper, new Comparison.Rows(salt, read.ordered(), read.hasSeveralFiles(), partial));
    Recorder recorder = compared.recorder;
    if (messages) {
      compared.expectMessages();
    }
    if (state.midRead && state.firstRun == 0 && state.lastSlots.isEmpty()) {
      // No read has completed, but the one that was stopped shows how far the file goes at least.
      state.lastSlots = Sightings.newestSlots(recorder.index);
    }
    if (writtenBack) {
      compared.expectEchoes(new EchoFilter(run, feed, recorder, around.now()));
    }
    // A patch needs the rows before it, and so does a look-up or mapping that changes when they are
    // gone.
    recorder.keepSourceRows(
        messages
            || writtenBack
            || feed.mapping().patch()
            || (lookedUp != 0 && (partial ? state.keepsRows : !feed.isComplete(read.coverage()))));
    return compared;
  }

  private Comparison start(Mapper mapper, Comparison.Rows kind) {
    Recorder recorder = new Recorder(run, state, problems, handoff);
    LostColumns lostColumns =
        new LostColumns(run, feed, recorder, mapper, sameMapping && lookedUp == state.lookedUp);
    comparison = new Comparison(run, recorder, mapper, kind, confirmation, undone, lostColumns);
    return comparison;
  }

  /** Does all that had to wait for the last row, and returns whether any delete is held. */
  private boolean settle(Read read, Mapper mapper, Comparison compared, CutFiles files) {
    Read.Coverage coverage = read.coverage();
    boolean complete = feed.isComplete(coverage);
    boolean named = coverage == Read.Coverage.MESSAGES || coverage == Read.Coverage.NAMED_KEYS;
    boolean empty = rows == 0 && !named;
    Sightings sightings = compared.sightings;
    compared.decide();
    compared.lostColumns.decide(
        complete
            ? LostColumns.Reach.COMPLETE
            : isPartial(coverage) && !deciding
                ? LostColumns.Reach.PARTIAL
                : LostColumns.Reach.OFFERED);
    compared.finish();
    confirmation.endOfSource();
    BitSet namedAsGone = named ? sightings.leaving() : new BitSet();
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
    compared.lostColumns.finish(
        sightings.seen,
        compared::hasShown,
        compared.recorder.recordsBefore == 0 || (complete && compared.mappedEveryRow()));

    boolean cutShort =
        files.anyCut()
            || (complete && read.ordered() && !rekeyed && sightings.missesAll(state.lastSlots));
    boolean endReplaced =
        cutShort
            && !files.anyCut()
            && rows >= Math.max(state.rows, compared.recorder.recordsBefore);
    // A source knows a key only as it spells it, so a transformed one may merely look absent.
    List<String> asked =
        coverage == Read.Coverage.NAMED_KEYS && feed.sharesKeysWithSource()
            ? scope.keys().stream().map(feed.source()::spell).toList()
            : List.of();
    Deletions.Result deletes =
        new Deletions(run, feeds, feed, compared.recorder, sightings)
            .settle(
                new Deletions.Evidence(
                    complete,
                    asked,
                    namedAsGone,
                    empty,
                    cutShort && !endReplaced,
                    endReplaced,
                    compared.lostColumns.doubtsFilter(),
                    rekeyed,
                    compared.rejected + compared.waiting > 0));
    confirmation.settle(deletes, compared.contradicted, compared.lostColumns.keptBack());
    if (complete && !(cutShort && !deletes.held().isEmpty())) {
      state.lastSlots = sightings.lastSlots();
    }
    return !deletes.held().isEmpty();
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
    state.lastRun = Math.max(state.lastRun, run.number());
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

  /**
   * Rejected rows and held deletes were kept, so a mended mapping or an approval can let them
   * through although the source has gone.
   */
  private FeedResult withoutSource(SyncException error) {
    boolean releasing = hasDeletesToRelease();
    if (rekeyed
        || (!releasing && problems.count(Problem.Kind.REJECTED, Problem.Kind.WAITING) == 0)) {
      return failed(error);
    }
    boolean readWasDue = !run.retrying() || problems.count(Problem.Kind.FAILED) > 0;
    boolean midRead = state.midRead;
    Mapper mapper = feed.bindToKeptRows(state, around);
    mapper.learnSpellings(state.spellings, true, state.fieldNames());
    Comparison compared = start(mapper, new Comparison.Rows(0, true, false, true));
    compared.recorder.announce(mapper, sameMapping, compared.lostColumns::mayLose);
    compared.decide();
    rows += new Revisit(compared, state).run(false, false);
    if (releasing) {
      new Deletions(run, feeds, feed, compared.recorder, compared.sightings)
          .settle(Deletions.Evidence.none());
    }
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
  private Optional<Row> takeAllButLast(Read read, CutFiles files, Comparison compared) {
    Row waiting = null;
    while (hasNext(read, waiting, compared)) {
      Row earlier = waiting;
      waiting = read.next();
      if (earlier != null) {
        files.take(earlier, waiting);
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
