package org.trueup.engine.capture;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.trueup.engine.ledger.Change;
import org.trueup.engine.ledger.FeedIndex;
import org.trueup.engine.ledger.FeedState;
import org.trueup.engine.ledger.Journal;
import org.trueup.engine.ledger.Lease;
import org.trueup.engine.ledger.Pins;
import org.trueup.engine.run.Handoff;
import org.trueup.engine.run.Run;

/** Gives a feed's records back the values that they had before one run. */
public final class Reversal {
  /**
   * What became of the run's changes.
   *
   * @param spared records that have changed since, or that another still looks up
   * @param forgotten records whose earlier values history no longer has
   * @param head how far the feed's journal went before
   */
  public record Result(FeedResult changes, long spared, long forgotten, long head) {}

  /** A key's last unbroken series of changes in the run, with the change before it. */
  private record Series(long before, long last, long outcome) {}

  private final Recorder recorder;
  private final Journal journal;

  /** The change that each key goes back to, or 0. */
  private final Map<Integer, Long> planned = new LinkedHashMap<>();

  private long spared;
  private long forgotten;

  /** Reverses a run in some feeds, and returns the results by feed. */
  public static Map<String, Result> of(Run run, Feeds feeds, List<Feed> changed, long undone) {
    List<Feed> affected = new ArrayList<>(feeds.withDependants(changed::contains));
    Lease lease = run.lease(affected.stream().map(feed -> "feed " + feed.name()).toList());
    try (lease) {
      Map<String, Reversal> reversals = new LinkedHashMap<>();
      // Dependants go first, so that a crash leaves none that refers to a deleted record.
      Collections.reverse(affected);
      for (Feed feed : affected.stream().filter(changed::contains).toList()) {
        run.requireInForce("feed " + feed.declaredName());
        reversals.put(feed.name(), new Reversal(run, feed, undone));
      }
      new References(run, feeds, reversals, undone).spareWhatIsNeeded(affected);
      Map<String, Result> results = new HashMap<>();
      reversals.forEach((name, reversal) -> results.put(name, reversal.apply()));
      Map<String, Result> inOrder = new LinkedHashMap<>();
      changed.forEach(feed -> inOrder.put(feed.name(), requireNonNull(results.get(feed.name()))));
      return inOrder;
    }
  }

  private Reversal(Run run, Feed feed, long undone) {
    FeedState state = run.ledger().feed(feed.name());
    journal = run.ledger().journal(state);
    recorder = new Recorder(run, state, run.ledger().problems(state, feed.name()), new Handoff());
    Map<Integer, Series> all = new LinkedHashMap<>();
    journal.forEachOfRun(
        undone,
        change ->
            all.merge(
                change.slot(),
                new Series(change.previous(), change.seq(), outcomeOf(change)),
                (earlier, next) ->
                    earlier.last() == next.before()
                        ? new Series(earlier.before(), next.last(), next.outcome())
                        : next));
    all.forEach(
        (slot, series) -> {
          if (!stands(slot, series)) {
            spared++;
          } else if (series.before() != 0 && journal.find(series.before()).isEmpty()) {
            forgotten++;
          } else {
            planned.put(slot, series.before());
          }
        });
  }

  /** A run's change stands again once the later ones have been undone. */
  private boolean stands(int slot, Series series) {
    if (recorder.index.seq(slot) == series.last()) {
      return true;
    }
    Change current = recorder.stored(slot);
    return current.place().equals(Change.Place.UNDO) && outcomeOf(current) == series.outcome();
  }

  private static long outcomeOf(Change change) {
    return change.deleted() ? Pins.GONE : change.body().fingerprint();
  }

  FeedIndex index() {
    return recorder.index;
  }

  Set<Integer> slots() {
    return planned.keySet();
  }

  /** Returns the line from which a key's present record came. */
  long lineOf(int slot) {
    return recorder.stored(slot).place().line();
  }

  /** Returns the record that one of {@link #slots} is to get, which is empty if it is to go. */
  Map<String, @Nullable Object> restored(int slot) {
    return before(slot).map(change -> recorder.decode(change.body())).orElse(Map.of());
  }

  /** Leaves a key's record as it is, and returns whether it would have been changed. */
  boolean spare(int slot) {
    boolean wasPlanned = planned.remove(slot) != null;
    spared += wasPlanned ? 1 : 0;
    return wasPlanned;
  }

  private Optional<Change> before(int slot) {
    return journal.find(planned.getOrDefault(slot, 0L)).filter(change -> !change.deleted());
  }

  private Result apply() {
    FeedState state = recorder.state;
    long head = state.head;
    boolean midRead = state.midRead;
    planned.keySet().forEach(this::restore);
    state.midRead = midRead;
    state.deletesApproved = state.head;
    recorder.commit();
    return new Result(
        new FeedResult(
            planned.size() + spared + forgotten,
            recorder.created,
            recorder.updated,
            recorder.deleted,
            spared + forgotten,
            0,
            0,
            0,
            0,
            Optional.empty()),
        spared,
        forgotten,
        head);
  }

  private void restore(int slot) {
    Optional<Change> before = before(slot);
    long now = recorder.index.isLive(slot) ? recorder.index.fingerprint(slot) : Pins.GONE;
    if (now == before.map(Reversal::outcomeOf).orElse(Pins.GONE)) {
      return;
    }
    recorder.pins.pin(slot, now);
    if (before.isPresent()) {
      recorder.put(slot, before.get().key(), before.get().body(), 0, Change.Place.UNDO);
    } else {
      recorder.problems.remove(Deletions.ref(slot));
      recorder.delete(slot, Change.Place.UNDO);
    }
  }
}
