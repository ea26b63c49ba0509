package org.trueup.engine.delivery;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.trueup.api.ExportTarget;
import org.trueup.api.ExportTarget.Fingerprint;
import org.trueup.api.Flaw;
import org.trueup.api.SyncException;
import org.trueup.engine.ledger.Hashes;
import org.trueup.engine.ledger.Holdings;
import org.trueup.engine.ledger.Problem;
import org.trueup.engine.ledger.Problems;
import org.trueup.engine.run.Run;

/** The whole export that is in place, compared with the one that Trueup published last. */
final class ExportFile {
  private enum State {
    /** It is the one that Trueup wrote. */
    INTACT,
    /** It is not there, as when a consumer has taken it. */
    GONE,
    /** It is not the one that Trueup wrote. */
    SPOILT,
    /** It is there, and nothing tells whose it is. */
    UNKNOWN,
    UNREADABLE
  }

  private static final String PROBLEM = "file";

  final ExportLog log;
  private final Run run;
  private final List<Lane> lanes;
  private final Route route;
  private final ExportTarget target;
  private final long feeds;
  private Optional<State> state = Optional.empty();
  private Optional<Fingerprint> found = Optional.empty();
  private Optional<OptionalLong> count = Optional.empty();

  /** Takes the lanes that have a shape, of which there is at least one. */
  ExportFile(Run run, List<Lane> lanes) {
    this.run = run;
    this.lanes = lanes;
    route = lanes.get(0).route;
    target = (ExportTarget) route.target();
    log = new ExportLog(run.ledger(), route);
    feeds = lanes.stream().mapToLong(lane -> Hashes.pair(lane.subscription.id, 1)).sum();
  }

  /** Returns whether a whole export is in place, and is not the one that Trueup wrote. */
  static boolean isSpoilt(Run run, List<Route> routes) {
    ExportLog log = new ExportLog(run.ledger(), routes.get(0));
    Optional<Fingerprint> own = log.published.flatMap(ExportLog.Entry::fingerprint);
    return own.isPresent()
        && ((ExportTarget) routes.get(0).target())
            .fingerprint(own.map(known -> new Fingerprint(known.content(), "")))
            .filter(file -> !log.published.orElseThrow().is(file))
            .filter(file -> log.attempted.filter(entry -> entry.is(file)).isEmpty())
            .isPresent();
  }

  boolean hasOtherFeeds() {
    return log.published.filter(entry -> entry.feeds() != feeds).isPresent();
  }

  /** Returns whether it must be written again, though no record has changed. */
  boolean needsRefill() {
    if (route.verification().off()) {
      return isGone();
    }
    return state() == State.GONE || (state() == State.SPOILT && !wasRefilled()) || wasEmptied();
  }

  private boolean isGone() {
    try {
      return target.missing();
    } catch (SyncException e) {
      warn(e);
      return false;
    }
  }

  private boolean wasRefilled() {
    return log.published.filter(entry -> entry.refilledIn() != 0).isPresent();
  }

  /** Without a fingerprint to go by, this much can still be seen. */
  private boolean wasEmptied() {
    return state() == State.UNKNOWN
        && log.published.isEmpty()
        && confirmed() > 0
        && count().equals(OptionalLong.of(0));
  }

  private long confirmed() {
    return lanes.stream()
        .mapToLong(
            lane ->
                IntStream.range(0, lane.holdings.size())
                    .filter(slot -> Holdings.isConfirmed(lane.holdings.content(slot)))
                    .count())
        .sum();
  }

  private State state() {
    if (state.isEmpty()) {
      try {
        state = Optional.of(look());
      } catch (SyncException e) {
        unreadable(e);
      }
    }
    return state.orElseThrow();
  }

  private State look() {
    found = target.fingerprint(log.published.flatMap(ExportLog.Entry::fingerprint));
    if (found.isEmpty()) {
      return target.missing() ? State.GONE : State.UNKNOWN;
    }
    Fingerprint file = found.get();
    log.published = log.attempted.filter(entry -> entry.is(file)).or(() -> log.published);
    if (log.published.flatMap(ExportLog.Entry::fingerprint).isEmpty()) {
      return State.UNKNOWN;
    }
    ExportLog.Entry own = log.published.orElseThrow();
    if (!own.is(file)) {
      return State.SPOILT;
    }
    log.published =
        Optional.of(own.with(found, own.refilledIn() == run.number() ? run.number() : 0));
    return State.INTACT;
  }

  private OptionalLong count() {
    if (count.isEmpty()) {
      try {
        count =
            Optional.of(target.count(lanes.stream().map(lane -> lane.shaper().shape()).toList()));
      } catch (SyncException e) {
        count = Optional.of(OptionalLong.empty());
        unreadable(e);
      }
    }
    return count.orElseThrow();
  }

  private void unreadable(SyncException e) {
    state = Optional.of(State.UNREADABLE);
    warn(e);
  }

  private void warn(SyncException e) {
    run.progress()
        .notice(
            "The target '%s' could not be checked. %s"
                .formatted(route.name(), run.secrets().mask(e).getMessage()));
  }

  /** Returns how many records a consumer may have: those in place, or those of the last export. */
  long records() {
    boolean counts =
        log.published.isEmpty()
            ? (state() == State.UNKNOWN)
            : (!route.verification().off() && state() == State.SPOILT);
    return Math.max(
        counts ? count().orElse(0) : 0, log.published.map(ExportLog.Entry::records).orElse(0L));
  }

  /** Returns whether a file is in place that Trueup never wrote and cannot read. */
  boolean isUnreadableStranger() {
    return log.published.isEmpty()
        && lanes.stream().allMatch(lane -> lane.subscription.lastDelivery.isEmpty())
        && state() == State.UNREADABLE
        && !target.missing();
  }

  /** Returns whether publishing a draft would change nothing that is Trueup's to change. */
  boolean isSameAs(Fingerprint draft) {
    if (state() == State.GONE) {
      return false;
    } else if (log.published.isPresent()
        && (state() == State.UNREADABLE || route.verification().off())) {
      return log.published.orElseThrow().is(draft);
    }
    return found.filter(file -> file.content().equals(draft.content())).isPresent();
  }

  /**
   * Notes, before an export is published, that it may be whatever happens next.
   *
   * @param asked whether a person or an earlier run asked for it, so that it counts as no refill
   */
  void attempt(Optional<Fingerprint> draft, long records, boolean asked) {
    boolean refills =
        !asked
            && !route.verification().off()
            && state() == State.SPOILT
            && draft.filter(this::isSameAs).isEmpty();
    log.attempted =
        Optional.of(new ExportLog.Entry(draft, records, feeds, false, refills ? run.number() : 0));
  }

  /** Notes that the attempted export is in place. */
  void confirm(Optional<Fingerprint> stamped) {
    log.published = log.attempted.map(entry -> entry.with(stamped, entry.refilledIn()));
    log.attempted = Optional.empty();
    state = Optional.of(State.INTACT);
  }

  /** Ends a delivery that was not held, within the caller's transaction. */
  void complete() {
    if (log.published.isEmpty() && state.equals(Optional.of(State.UNKNOWN))) {
      long records = count.orElse(OptionalLong.empty()).orElseGet(this::confirmed);
      log.published = Optional.of(new ExportLog.Entry(found, records, feeds, true, 0));
    }
    log.hold = Optional.empty();
    log.save();
    if (route.verification().off()) {
      report(false);
    } else if (state.isPresent() && state.get() != State.UNREADABLE) {
      report(state.get() == State.SPOILT && wasRefilled());
    }
  }

  private void report(boolean spoiltAgain) {
    for (Lane lane : lanes) {
      Problems problems =
          run.ledger().problems(lane.subscription, lane.route.feed().name(), route.name());
      if (spoiltAgain && lane.equals(lanes.get(0))) {
        problems.put(
            PROBLEM,
            run.number(),
            Problem.Kind.DRIFT,
            "",
            Flaw.ofRecord(
                "%s was changed by somebody else again, right after Trueup wrote it anew. Look for a second copy of this job. To write it once more: trueup run %s --republish. If the change is wanted, set 'verify: off' on the target"
                    .formatted(target.destination(), route.name())),
            Map.of());
      } else {
        problems.remove(PROBLEM);
      }
      problems.save();
    }
  }
}
