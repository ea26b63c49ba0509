package org.trueup.engine.delivery;

import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.trueup.api.EventTarget;
import org.trueup.api.ExportTarget;
import org.trueup.api.SyncException;
import org.trueup.api.Target;
import org.trueup.engine.capture.Feed;
import org.trueup.engine.ledger.Lease;
import org.trueup.engine.ledger.Problem;
import org.trueup.engine.run.Handoff;
import org.trueup.engine.run.Run;

/** Brings one destination in step, trying again for a few seconds if it is away. */
public final class Delivery {
  private static final List<Duration> PAUSES =
      Stream.of(100, 400, 1000, 1500).map(Duration::ofMillis).toList();
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private final Run run;
  private final List<Route> chosen;

  /** Those of the chosen that are not paused. */
  private final List<Route> routes;

  private final Function<String, Handoff> handoffs;
  private final Target target;
  private final KeyedDestination keyed;
  private final Tally tally;
  private final Strays strays;
  private final DriftCheck driftCheck;
  private boolean started;
  private Optional<SyncException> error = Optional.empty();

  /**
   * Prepares a delivery.
   *
   * @param routes those to deliver, which share one destination
   * @param configured all of the configuration's routes
   * @param reread reads some records from their source again
   */
  public Delivery(
      Run run,
      List<Route> routes,
      List<Route> configured,
      Function<String, Handoff> handoffs,
      BiConsumer<Feed, List<String>> reread) {
    this.run = run;
    chosen = routes;
    this.routes =
        routes.stream().filter(route -> !run.ledger().marks().isPaused(route.name())).toList();
    List<Route> neighbours =
        configured.stream()
            .filter(route -> route.destination().equals(routes.get(0).destination()))
            .toList();
    this.handoffs = handoffs;
    target = routes.get(0).target();
    tally = new Tally(run);
    TableReadiness readiness = new TableReadiness(run.ledger().marks());
    driftCheck = new DriftCheck(run, this.routes, neighbours, tally, readiness);
    strays = new Strays(run.ledger());
    keyed = new KeyedDestination(run, routes.get(0), configured, tally, strays, readiness, reread);
  }

  /** Delivers, and returns the result for each target by name. */
  public Map<String, TargetResult> deliver() {
    send();
    return results();
  }

  /**
   * Sends what is due, and returns how many changes have been delivered in all. It may be repeated.
   */
  public long send() {
    if (routes.stream().anyMatch(route -> route.staging().isGated())
        || (run.options().republish() && !run.options().scope().isEverything())) {
      awaitCapture();
    }
    Lease lease = run.lease(chosen.get(0).lease());
    try (lease) {
      error = routes.isEmpty() ? Optional.empty() : RequestedWait.of(run, routes).or(this::persist);
    } catch (RuntimeException e) {
      strays.report();
      throw e;
    }
    awaitCapture();
    return tally.total();
  }

  /** Returns whether the target works, and changes are left that others' may have made room for. */
  public boolean hasLeftovers() {
    return error.isEmpty()
        && routes.stream()
            .map(route -> Backlog.of(run.ledger(), route))
            .anyMatch(backlog -> backlog.failed() + backlog.pending() > 0);
  }

  /** Returns the result for each target by name, and gives the notices that go with it. */
  public Map<String, TargetResult> results() {
    Map<String, TargetResult> results = new LinkedHashMap<>();
    for (String name : chosen.stream().map(Route::name).distinct().toList()) {
      if (routes.stream().noneMatch(route -> route.name().equals(name))) {
        run.progress()
            .notice("The target '%s' is paused. To go on: trueup resume %s".formatted(name, name));
      }
      List<Backlog> backlogs =
          chosen.stream()
              .filter(route -> route.name().equals(name))
              .map(route -> Backlog.of(run.ledger(), route))
              .toList();
      if (backlogs.stream().anyMatch(backlog -> backlog.pending() > 0)
          && awaitsConfirmation(name)) {
        run.progress()
            .notice(
                "The ledger was restored, so the target '%s' is sent a record only once a read has confirmed it. To send the others as the backup has them: trueup run --republish"
                    .formatted(name));
      }
      results.put(
          name,
          new TargetResult(
              tally.of(name),
              backlogs.stream().mapToLong(Backlog::failed).sum(),
              backlogs.stream().mapToLong(Backlog::pending).sum(),
              error,
              tally.report(name)));
    }
    return results;
  }

  private boolean awaitsConfirmation(String target) {
    return chosen.stream()
        .filter(route -> route.name().equals(target))
        .anyMatch(route -> !run.ledger().feed(route.feed().name()).unconfirmed.isEmpty());
  }

  private Optional<SyncException> persist() {
    int failures = 0;
    long firstFailure = 0;
    while (true) {
      long deliveredBefore = tally.total();
      try {
        if (!attempt()) {
          return Optional.empty();
        }
      } catch (SharedClaims.Taken e) {
        // The next attempt knows whose the items are.
      } catch (RuntimeException e) {
        SyncException failure = run.secrets().mask(e);
        // The read itself may be what blocks the target, as when both are one SQLite file.
        awaitCapture();
        failures = tally.total() > deliveredBefore ? 0 : failures;
        firstFailure = failures == 0 ? System.nanoTime() : firstFailure;
        Duration left = PATIENCE.minusNanos(System.nanoTime() - firstFailure);
        if (failure.kind() != SyncException.Kind.UNAVAILABLE
            || failures == PAUSES.size()
            || failure.delay().compareTo(left) > 0) {
          record(failure);
          return Optional.of(failure);
        }
        run.pause(Collections.max(List.of(failure.delay(), jittered(PAUSES.get(failures++)))));
      }
    }
  }

  /** Spreads retries out, so that a system that is back is not met by all of them at once. */
  public static Duration jittered(Duration pause) {
    return pause.multipliedBy(ThreadLocalRandom.current().nextLong(70, 131)).dividedBy(100);
  }

  private void record(SyncException failure) {
    if (routes.stream().anyMatch(route -> run.outdated("target " + route.name()).isPresent())) {
      // The configuration in force must not find this one's failure among its problems.
      return;
    }
    Lane lane = new Lane(run, routes.get(0));
    lane.parked.parkWhole(Problem.Kind.FAILED, failure.getMessage());
    RequestedWait.start(lane.subscription, failure.delay(), run.clock().instant());
    lane.save();
  }

  private void awaitCapture() {
    chosen.forEach(route -> handoffs.apply(route.feed().name()).awaitEnd());
  }

  /**
   * Starts from the ledger alone, so that trying again is no different from running after a crash.
   * It returns whether the target was then found to need more.
   */
  private boolean attempt() {
    routes.forEach(route -> run.requireInForce("target " + route.name()));
    List<Lane> lanes = routes.stream().map(route -> new Lane(run, route)).toList();
    lanes.forEach(lane -> lane.subscription.configuration = run.configuration());
    List<Lane> waiting = prepare(lanes);
    if (waiting.size() == lanes.size() || (!waiting.isEmpty() && target instanceof ExportTarget)) {
      return false;
    }
    if (!started
        && ((run.options().republish() && run.options().scope().isEverything())
            || run.retrying())) {
      lanes.forEach(run.retrying() ? lane -> lane.proof.dismissWitness() : Lane::republish);
      run.ledger().transaction(() -> lanes.forEach(Lane::save));
    }
    started = true;
    lanes.forEach(lane -> lane.withheld.resendConfirmed());
    if (driftCheck.beforeDelivery(lanes)) {
      // A refill must leave out the records whose deletes this very read holds.
      awaitCapture();
    }
    if (target instanceof ExportTarget export) {
      awaitCapture();
      lanes.forEach(Lane::refresh);
      new ExportDelivery(run, lanes, export, tally, strays).deliver();
    } else if (target instanceof EventTarget) {
      lanes.stream().filter(lane -> !waiting.contains(lane)).forEach(this::publish);
    } else {
      keyed.deliver(lanes, waiting, handoffs);
    }
    return driftCheck.afterDelivery(lanes);
  }

  /**
   * Readies the lanes that are new, have returned or were restored, and returns those that must
   * wait.
   */
  private List<Lane> prepare(List<Lane> lanes) {
    List<Lane> joining =
        lanes.stream().filter(lane -> new FirstDelivery(run.ledger(), lane).needsRead()).toList();
    if (!joining.isEmpty()
        || lanes.stream()
            .anyMatch(
                lane ->
                    !lane.subscription.resendOnceRead.isEmpty()
                        || CatchUp.isRequired(run.ledger(), lane.subscription))) {
      awaitCapture();
      lanes.forEach(Lane::refresh);
    }
    lanes.forEach(lane -> new CatchUp(run.ledger(), lane).ifNeeded());
    for (Lane lane : joining) {
      Optional<String> awaited = new FirstDelivery(run.ledger(), lane).awaitedFeed();
      if (awaited.isPresent()) {
        run.progress()
            .notice(
                "The target '%s' is new, and gets nothing until the feed '%s' has been read in full under this configuration, with no deletes held before it."
                    .formatted(lane.route.name(), awaited.get()));
        return joining;
      }
    }
    joining.forEach(lane -> new FirstDelivery(run.ledger(), lane).start());
    return List.of();
  }

  private void publish(Lane lane) {
    Handoff handoff = handoffs.apply(lane.route.feed().name());
    handoff.awaitAfter(0);
    lane.refresh();
    if (lane.route.staging().worklist().isPresent()) {
      handoff.awaitEnd();
      lane.refresh();
      try (Worklist worklist = new Worklist(run, lane, tally)) {
        if (lane.hasShape()) {
          worklist.deliver();
        }
      }
    } else if (lane.hasShape()) {
      try (EventDelivery delivery = new EventDelivery(run, lane, tally)) {
        delivery.deliver(handoff);
      }
    }
  }
}
