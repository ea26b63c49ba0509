package org.trueup.engine.service;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.trueup.api.Hint;
import org.trueup.api.SyncException;
import org.trueup.engine.capture.Captures;
import org.trueup.engine.capture.Feed;
import org.trueup.engine.capture.FeedResult;
import org.trueup.engine.capture.Feeds;
import org.trueup.engine.ledger.FeedState;
import org.trueup.engine.ledger.Inbox;
import org.trueup.engine.operations.History;
import org.trueup.engine.run.Handoff;
import org.trueup.engine.run.Run;
import org.trueup.engine.run.RunOptions;
import org.trueup.engine.triggers.Cooldown;
import org.trueup.engine.triggers.Schedule;
import org.trueup.engine.triggers.Timer;
import org.trueup.engine.triggers.Webhook;

/** Reads one feed whenever a webhook, a message or its schedule calls for it. */
final class FeedWorker extends Worker {
  private static final int KEYS_AT_ONCE = 2_000;
  private static final int BURST_HOOKS = 100;
  private static final Duration BURST_REST = Duration.ofMillis(100);
  private static final Duration FIRST_RECHECK = Duration.ofSeconds(1);
  private static final Duration BETWEEN_INBOX_CHECKS = Duration.ofMinutes(1);
  private static final Duration BETWEEN_POLLS = Duration.ofSeconds(1);

  private final Feed feed;
  private final List<DestinationWorker> destinations;
  private final Intake intake;

  /** The workers, this one too, whose feeds are always read together. They take turns on it. */
  private final List<FeedWorker> family;

  private final Inbox inbox;
  private final Timer sweeps;
  private final Timer fullSweeps;

  private Cooldown pollRest = Cooldown.NONE;
  private Cooldown sweepRest = Cooldown.NONE;
  private Cooldown inboxCheckRest = Cooldown.NONE;
  private boolean readDue;
  private Cooldown firstReadRest = Cooldown.NONE;

  FeedWorker(
      Shift shift,
      Feed feed,
      List<DestinationWorker> destinations,
      Intake intake,
      List<FeedWorker> family) {
    super(shift, "feed", feed.name());
    this.feed = feed;
    this.destinations = destinations;
    this.intake = intake;
    this.family = family;
    FeedState state = shift.ledger.feed(feed.name());
    inbox = shift.ledger.inbox(state);
    sweeps =
        new Timer(
            shift.ledger.marks(),
            "sweep " + feed.name(),
            Schedule.ofSweeps(feed.section()),
            shift.now());
    fullSweeps = Timer.ofFullSweeps(shift.ledger.marks(), feed.name(), feed.section(), shift.now());
  }

  @Override
  boolean step() {
    synchronized (family) {
      return !isPaused() && readWhatIsDue();
    }
  }

  @Override
  boolean isOutdated() {
    return shift.isOutdated("feed " + feed.name());
  }

  private boolean isPaused() {
    return isPaused(feed);
  }

  /** A feed whose definition is not in force is left alone just as a paused one is. */
  private boolean isPaused(Feed any) {
    return shift.ledger.marks().isPaused(any.name()) || shift.isOutdated("feed " + any.name());
  }

  private Stream<FeedWorker> unpaused() {
    return family.stream().filter(member -> member.equals(this) || !member.isPaused());
  }

  private List<String> names() {
    return unpaused().map(member -> member.feed.name()).toList();
  }

  private boolean readWhatIsDue() {
    // Hints go first, so that a sweep counts only what none of them named.
    boolean worked = takeHints();
    Instant now = shift.now();
    if (isFinishing() || (worked && isFailing())) {
      return worked;
    } else if (feed.listens() && pollRest.isOver(now)) {
      FeedResult result =
          requireNonNull(read(shift.run(options(false), Run.Purpose.FOLLOW), "message").get(this));
      pollRest = result.read() > 0 ? Cooldown.NONE : new Cooldown(shift.now(), BETWEEN_POLLS);
    }
    if ((isUnread() || sweeps.isDue(now) || fullSweeps.isDue(now)) && sweepRest.isOver(now)) {
      sweep(now);
      return true;
    }
    return worked;
  }

  /** Returns whether the feed is new or changed, or its last read did not end. */
  private boolean isUnread() {
    FeedState state = shift.ledger.feed(feed.name());
    return readDue
        || ((state.definition != feed.definition() || state.midRead)
            && firstReadRest.isOver(shift.now()));
  }

  private RunOptions options(boolean full) {
    return new RunOptions(names(), full, false, false, false);
  }

  private void sweep(Instant started) {
    boolean full = fullSweeps.isDue(started);
    List<FeedWorker> unread = family.stream().filter(FeedWorker::isUnread).toList();
    Run run = shift.runs.start(shift.ledger, options(full), Run.Purpose.SWEEP);
    long began = System.nanoTime();
    Map<FeedWorker, FeedResult> results = read(run, "sweep");
    Duration took = Duration.ofNanos(System.nanoTime() - began);
    results.forEach(
        (member, result) -> {
          if (result.error().isPresent()) {
            // Webhooks may work although the whole read does not, so only the sweep waits long.
            member.sweepRest = new Cooldown(shift.now(), took);
          } else {
            member.swept(run, started, full, unread.contains(member), result);
          }
        });
  }

  private void swept(Run run, Instant started, boolean full, boolean unread, FeedResult result) {
    if (!unread
        && result.changes() > 0
        && (feed.webhook().isPresent() || feed.hints().isPresent())) {
      shift.ledger.marks().addCaught(feed.name(), result.changes());
    }
    readDue = false;
    // A source that keeps moving may never give a complete read.
    firstReadRest = new Cooldown(shift.now(), Duration.ofMinutes(1));
    sweeps.done(started);
    if (full) {
      fullSweeps.done(started);
    }
    destinations.forEach(destination -> destination.swept(feed.name()));
    History.prune(run, shift.project, feed);
  }

  private boolean takeHints() {
    Instant started = shift.now();
    if (inboxCheckRest.isOver(started)) {
      inbox.restartFutureWaits(started);
      inboxCheckRest = new Cooldown(started, BETWEEN_INBOX_CHECKS);
    }
    List<Inbox.Entry> due = inbox.due(started, KEYS_AT_ONCE);
    if (due.isEmpty()) {
      return false;
    }
    for (Map.Entry<Boolean, List<Inbox.Entry>> part :
        due.stream()
            .collect(
                Collectors.partitioningBy(entry -> entry.hint().republish() && entry.unread() > 0))
            .entrySet()) {
      List<Inbox.Entry> entries = part.getValue();
      if (!entries.isEmpty()
          && fetch(
              Webhook.merged(entries.stream().map(Inbox.Entry::hint).toList()), part.getKey())) {
        shift.ledger.transaction(() -> entries.forEach(entry -> putAway(entry, started)));
        intake.makeRoom();
      }
    }
    if (isBurst(due) && !isFinishing()) {
      LockSupport.parkNanos(BURST_REST.toNanos());
    }
    return true;
  }

  /**
   * Returns whether many webhooks came and no backlog is left. A short rest then lets more of them
   * share the next read.
   */
  private static boolean isBurst(List<Inbox.Entry> due) {
    return due.stream().mapToLong(Inbox.Entry::unread).sum() > BURST_HOOKS
        && due.size() < KEYS_AT_ONCE
        && due.stream().flatMap(entry -> entry.hint().items().stream()).distinct().count()
            < KEYS_AT_ONCE;
  }

  /**
   * Returns whether the records were read. One odd key must not block the rest, so the whole feed
   * stands in.
   */
  private boolean fetch(Hint hint, boolean republish) {
    RunOptions.Scope named =
        new RunOptions.Scope(hint.items().stream().map(Hint.Item::key).toList(), hint.trees());
    Optional<SyncException> error = Optional.empty();
    // Even beside a whole read: that is slow, and proves no delete if the source moves meanwhile.
    if (!named.isEverything()) {
      error = fetch(named, republish && !hint.everything());
    }
    if (error.map(e -> e.kind() != SyncException.Kind.UNAVAILABLE).orElse(hint.everything())) {
      error = fetch(RunOptions.Scope.EVERYTHING, republish && hint.everything());
    }
    if (error.isEmpty() && republish && hint.everything()) {
      List<String> republished = names();
      destinations.forEach(destination -> destination.exportAtOnce(republished));
    }
    return error.isEmpty();
  }

  private Optional<SyncException> fetch(RunOptions.Scope scope, boolean republish) {
    return firstError(
        read(
            shift.run(
                new RunOptions(names(), true, republish, false, false, scope), Run.Purpose.FOLLOW),
            "webhook"));
  }

  /**
   * Even a change that was found may be an earlier one than the webhook meant, so each is looked at
   * again.
   */
  private void putAway(Inbox.Entry entry, Instant looked) {
    // The server that took it may have a clock that is ahead.
    Instant received = Collections.min(List.of(entry.received(), looked));
    Instant last = received.plus(feed.webhook().map(Webhook::recheck).orElse(Duration.ZERO));
    Instant next =
        looked.plus(FIRST_RECHECK).plus(Duration.between(received, looked).multipliedBy(2));
    if (looked.isBefore(last)) {
      // On whole seconds, so that many looks share one request.
      inbox.lookAgain(
          entry,
          Collections.min(List.of(next, last)).truncatedTo(ChronoUnit.SECONDS).plusSeconds(1));
    } else {
      inbox.remove(entry);
    }
  }

  private Map<FeedWorker, FeedResult> read(Run run, String trigger) {
    Feeds feeds = shift.project.feeds();
    List<String> names = run.options().names();
    List<Feed> chosen =
        feeds.withDependants(each -> names.contains(each.name())).stream()
            .filter(each -> names.contains(each.name()))
            .toList();
    Map<String, FeedResult> results =
        new LinkedHashMap<>(new Captures(run, feeds).of(chosen, this::handoff));
    Map<FeedWorker, FeedResult> own = new LinkedHashMap<>();
    for (FeedWorker member : family) {
      FeedResult result = results.get(member.feed.name());
      if (result == null) {
        // It is paused, and makes up for this read when it is resumed.
        member.readDue = true;
      } else {
        own.put(member, result);
      }
    }
    List<Feed> changed =
        chosen.stream()
            .filter(each -> requireNonNull(results.get(each.name())).changes() > 0)
            .toList();
    if (!changed.isEmpty()) {
      List<Feed> dependants =
          feeds.dependantsOf(changed).stream().filter(other -> !isPaused(other)).toList();
      results.putAll(
          new Captures(run.with(RunOptions.DEFAULT, Run.Purpose.FOLLOW), feeds)
              .of(dependants, this::handoff));
    }
    ended(firstError(own));
    // A feed whose fields are discovered announces no commit while it is being read.
    results.forEach(
        (name, result) -> {
          if (result.changes() > 0) {
            handoff(name).committed();
          }
        });
    destinations.forEach(Worker::wake);

    results.forEach((name, result) -> shift.read(run, name, trigger, result));
    return own;
  }

  private static Optional<SyncException> firstError(Map<FeedWorker, FeedResult> results) {
    return results.values().stream().flatMap(result -> result.error().stream()).findFirst();
  }

  private Handoff handoff(String name) {
    return new Handoff(() -> destinations.forEach(destination -> destination.committed(name)));
  }
}
