package org.trueup.engine.service;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.trueup.api.ExportTarget;
import org.trueup.engine.capture.Feed;
import org.trueup.engine.delivery.Route;
import org.trueup.engine.delivery.TargetResult;
import org.trueup.engine.ledger.FeedState;
import org.trueup.engine.ledger.Ledger;
import org.trueup.engine.ledger.Problem;
import org.trueup.engine.ledger.Subscription;
import org.trueup.engine.run.Handoff;
import org.trueup.engine.run.Run;
import org.trueup.engine.run.RunOptions;
import org.trueup.engine.triggers.Cooldown;
import org.trueup.engine.triggers.Timer;

/** Delivers to one destination whenever there is something new for it, or its schedule says so. */
final class DestinationWorker extends Worker {
  /** How long a connection and the lease are kept for further changes, before others get a turn. */
  private static final Duration SESSION = Duration.ofSeconds(2);

  private static final Duration TURN_FOR_OTHERS = Duration.ofMillis(30);
  private static final Duration BETWEEN_RETRIES = Duration.ofMinutes(5);

  private static final String URGENT = "urgent ";

  private final List<Route> routes;
  private final Map<String, Timer> timers = new HashMap<>();
  private final Map<String, List<Long>> lastSeen = new HashMap<>();
  private final Set<String> sweptTargets = ConcurrentHashMap.newKeySet();
  private final ForeignKeyRetries foreignKeys;

  /** The feeds that had not been read when each scheduled target's time last came. */
  private final Map<String, List<Long>> awaitedReads = new HashMap<>();

  private volatile Handoff session = Handoff.ended();
  private Cooldown retryRest = Cooldown.NONE;

  DestinationWorker(Shift shift, List<Route> routes) {
    super(shift, "target", routes.get(0).name());
    this.routes = routes;
    foreignKeys = new ForeignKeyRetries(shift, routes.get(0).target());
    routes.forEach(
        route ->
            route
                .schedule()
                .ifPresent(
                    schedule ->
                        timers.put(
                            route.name(),
                            new Timer(
                                shift.ledger.marks(),
                                "target " + route.name(),
                                schedule,
                                shift.now()))));
  }

  void committed(String feed) {
    if (routes.stream().anyMatch(route -> route.feed().name().equals(feed))) {
      session.committed();
      wake();
    }
  }

  @Override
  void finish() {
    super.finish();
    session.finish();
  }

  /** Has a scheduled export go out now, since all of some feeds is to be sent again. */
  void exportAtOnce(List<String> feeds) {
    routes.stream()
        .filter(route -> route.target() instanceof ExportTarget && timers.containsKey(route.name()))
        .filter(route -> feeds.contains(route.feed().name()))
        .forEach(route -> shift.ledger.marks().add(URGENT + route.name(), 1));
    wake();
  }

  /** Returns how many such calls a scheduled target has yet to answer. */
  private long urgency(String target) {
    return timers.containsKey(target) ? shift.ledger.marks().get(URGENT + target) : 0;
  }

  /**
   * Has a feed's targets get a whole delivery, which also looks at them, unless they have a
   * schedule.
   */
  void swept(String feed) {
    routes.stream()
        .filter(route -> route.feed().name().equals(feed))
        .forEach(route -> sweptTargets.add(route.name()));
    wake();
  }

  @Override
  boolean step() {
    Instant started = shift.now();
    boolean retries = retryRest.isOver(started);
    boolean unblocked = foreignKeys.isDue();
    Map<String, List<Long>> seen = new HashMap<>();
    routes.forEach(
        route ->
            seen.computeIfAbsent(route.name(), unused -> new ArrayList<>())
                .addAll(standing(route)));
    Predicate<Route> moved =
        route -> !Objects.equals(seen.get(route.name()), lastSeen.get(route.name()));
    List<Route> due =
        routes.stream()
            .filter(route -> isDue(route, started, retries || unblocked || moved.test(route)))
            .toList();
    if (due.isEmpty()) {
      return false;
    }
    List<String> names = due.stream().map(Route::name).distinct().toList();
    List<String> swept = names.stream().filter(sweptTargets::remove).toList();
    boolean follows =
        routes.size() == 1
            && timers.isEmpty()
            && routes.get(0).canFollow()
            && moved.test(routes.get(0))
            && !unblocked
            && !isFinishing()
            && !isFailing();
    Set<String> done = new HashSet<>();
    try {
      boolean whole = retries || unblocked || !swept.isEmpty() || !timers.isEmpty();
      done.addAll(deliver(due, started, whole, follows));
    } finally {
      swept.stream().filter(name -> !done.contains(name)).forEach(sweptTargets::add);
    }
    retryRest = retries ? new Cooldown(started, BETWEEN_RETRIES) : retryRest;
    lastSeen.keySet().removeAll(names);
    done.forEach(name -> lastSeen.put(name, seen.getOrDefault(name, List.of())));
    return true;
  }

  /**
   * Returns the targets whose delivery ended well.
   *
   * @param whole whether to try refused changes again, and to look at the target
   * @param follows whether to stay a while for further changes
   */
  private List<String> deliver(List<Route> due, Instant started, boolean whole, boolean follows) {
    Map<String, Long> urgencies = new HashMap<>();
    Map<String, List<Long>> unread = new HashMap<>();
    for (Route route : due) {
      urgencies.put(route.name(), urgency(route.name()));
      unread.put(route.name(), unreadFeeds(route.name()));
    }
    if (whole) {
      foreignKeys.retrying();
    }
    session = follows ? Handoff.openFor(SESSION) : Handoff.ended();
    Run run = shift.run(RunOptions.DEFAULT, whole ? Run.Purpose.SYNC : Run.Purpose.FOLLOW);
    Map<String, TargetResult> results = shift.project.delivery(run, due, feed -> session).deliver();
    foreignKeys.delivered(results.values(), whole);
    ended(results.values().stream().flatMap(result -> result.error().stream()).findFirst());
    List<String> done = new ArrayList<>();
    results.forEach(
        (name, result) -> {
          if (result.error().isEmpty()) {
            done.add(name);
            awaitedReads.put(name, unread.getOrDefault(name, List.of()));
            Optional.ofNullable(timers.get(name)).ifPresent(timer -> timer.done(started));
            long answered = result.delivered() > 0 ? urgencies.getOrDefault(name, 0L) : 0;
            if (answered > 0) {
              shift.ledger.marks().add(URGENT + name, -answered);
            }
          }
          shift.delivered(run, name, result);
        });
    if (follows) {
      run.pause(TURN_FOR_OTHERS);
    }
    return done;
  }

  private boolean isDue(Route route, Instant now, boolean moved) {
    String name = route.name();
    Timer timer = timers.get(name);
    if (shift.ledger.marks().isPaused(name)) {
      return false;
    } else if (timer != null) {
      return (timer.isDue(now) || (moved && (urgency(name) > 0 || awaitedReadCame(name))))
          && !isFinishing();
    }
    return sweptTargets.contains(name) || (moved && route.staging().worklist().isEmpty());
  }

  private boolean awaitedReadCame(String target) {
    List<Long> awaited = awaitedReads.getOrDefault(target, List.of());
    return !awaited.isEmpty() && !unreadFeeds(target).containsAll(awaited);
  }

  private List<Long> unreadFeeds(String target) {
    return routes.stream()
        .filter(route -> route.name().equals(target) && timers.containsKey(target))
        .flatMap(route -> unreadFeeds(route).stream())
        .toList();
  }

  /**
   * Returns the ids of the feeds for which a delivery may wait, since they have yet to be read
   * under the present configuration or after a restore. A new target also waits for its feed's
   * inputs.
   */
  private List<Long> unreadFeeds(Route route) {
    Ledger ledger = shift.ledger;
    FeedState own = ledger.feed(route.feed().name());
    boolean isNew = ledger.subscription(route.destination(), own).definition == 0;
    List<Long> ids = new ArrayList<>();
    if (own.definition != route.feed().definition()
        || (own.midRead && (isNew || !own.unconfirmed.isEmpty()))) {
      ids.add(own.id);
    }
    for (Feed input : isNew ? route.inputs() : List.<Feed>of()) {
      FeedState state = ledger.feed(input.name());
      if (state.definition != input.definition()
          || state.midRead
          || ledger.problems(state, input.name()).count(Problem.Kind.HELD) > 0) {
        ids.add(state.id);
      }
    }
    return ids;
  }

  /** Returns numbers that differ whenever a delivery might find something new to do. */
  private List<Long> standing(Route route) {
    Ledger ledger = shift.ledger;
    FeedState feed = ledger.feed(route.feed().name());
    Subscription own = ledger.subscription(route.destination(), feed);
    List<Long> numbers =
        new ArrayList<>(
            List.of(
                feed.head,
                feed.midRead ? 1L : 0L,
                feed.definition,
                (long) feed.unconfirmed.cardinality(),
                ledger.dues(own).digest()));
    numbers.add(urgency(route.name()));
    if (own.definition == 0) {
      numbers.addAll(unreadFeeds(route));
    }
    if (route.staging().completion().isPresent()) {
      numbers.add((long) ledger.results(own).overdue(shift.now()).size());
    }
    route
        .staging()
        .earlier()
        .ifPresent(
            earlier -> {
              Subscription stage = ledger.subscription(earlier.destination(), feed);
              numbers.addAll(
                  List.of(
                      stage.position,
                      stage.lastDelivery.map(Instant::toEpochMilli).orElse(0L),
                      ledger.dues(stage).digest(),
                      ledger.results(stage).awaitedCount(),
                      ledger.problems(stage, "", "").total()));
            });
    return numbers;
  }
}
