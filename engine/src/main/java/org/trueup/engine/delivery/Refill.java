package org.trueup.engine.delivery;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.trueup.api.Field;
import org.trueup.api.ReadBack;
import org.trueup.api.Shape;
import org.trueup.api.Target;
import org.trueup.api.ValueType;
import org.trueup.engine.ledger.Holdings;
import org.trueup.engine.ledger.Marks;
import org.trueup.engine.run.Run;
import org.trueup.engine.steps.Steps;

/** Has a table that was dropped or emptied filled again, but not twice in a row. */
final class Refill {
  private final Run run;
  private final List<Route> routes;
  private final List<Route> configured;
  private final Marks marks;
  private final TableReadiness readiness;

  /** Whether this delivery has begun a refill, so that rows in the table do not show it to last. */
  private boolean begun;

  /** Takes the routes that are delivered, and all of their destination's. */
  Refill(Run run, List<Route> routes, List<Route> configured, TableReadiness readiness) {
    this.readiness = readiness;
    this.run = run;
    this.routes = routes;
    this.configured = configured;
    marks = run.ledger().marks();
  }

  /** Looks before anything is written, and returns whether every record is now to be sent. */
  boolean ifGone(List<Lane> lanes) {
    boolean everSent =
        configured.size() > routes.size()
            || lanes.stream().anyMatch(lane -> lane.holdings.size() > 0);
    if (!everSent && !isPartition()) {
      // Nothing is lost if it has gone, but only a writer would then make it again.
      lanes.forEach(readiness::doubt);
      return false;
    }
    Optional<Boolean> empty = isEmpty();
    // Rows prove that the table is there, which spares the usual run a connection.
    boolean missing = readiness.findsMissing(target(), lanes, !empty.orElse(true));
    if (readiness.unreachable().isPresent()) {
      return false;
    }
    boolean started = (missing || empty.orElse(false)) && start(lanes, missing);
    boolean refills = isPartition() ? followRemakes(lanes) : started;
    begun |= refills;
    if (!empty.orElse(true) && !begun && run.purpose() != Run.Purpose.FOLLOW) {
      lanes.stream()
          .filter(
              lane ->
                  wasRefilled(lane) && lane.subscription.position >= lane.subscription.fillUntil)
          .forEach(lane -> marks.set(markOf(lane), 0));
    }
    return refills;
  }

  private Target target() {
    return routes.get(0).target();
  }

  private boolean isPartition() {
    return routes.get(0).feed().partition().isPresent();
  }

  /** Returns whether a record that a route's target has confirmed must be a row there. */
  private static boolean keepsRows(Route route) {
    return !route.verification().off()
        && route.policy().items().isEmpty()
        && route.target().readsBack()
        && !route.staging().writesBack()
        && !route.mapping().steps().replaces(Steps.WRITE);
  }

  /** Returns nothing if that is not known. */
  private Optional<Boolean> isEmpty() {
    Route route = configured.stream().filter(Refill::keepsRows).findFirst().orElse(null);
    if (route == null) {
      return Optional.empty();
    }
    // The table may yet lack the columns of other fields, which this delivery would add.
    List<String> match = route.mapping().key();
    Shape shape =
        new Shape(
            route.feed().declaredName(),
            match.stream().map(name -> new Field(name, ValueType.ANY)).toList(),
            match);
    try (ReadBack table = route.target().readBack(shape)) {
      return table instanceof ReadBack.Listing listing
          ? Optional.of(listing.isEmpty())
          : Optional.empty();
    } catch (RuntimeException unreadable) {
      // The sample after the delivery gives notice of it.
      return Optional.empty();
    }
  }

  /** Returns whether the table has lost records, and is to get them again. */
  private boolean start(List<Lane> lanes, boolean missing) {
    List<Lane> all =
        Stream.concat(
                lanes.stream(),
                configured.stream()
                    .filter(route -> !isDelivered(route))
                    .map(route -> new Lane(run, route)))
            .toList();
    List<Lane> losers = all.stream().filter(this::shouldHaveRows).toList();
    // Another partition may have written its first rows since the table was looked at.
    if (!missing && (losers.isEmpty() || (isPartition() && !isEmpty().orElse(false)))) {
      return false;
    } else if (losers.stream()
        .anyMatch(lane -> wasRefilled(lane) || new DriftProblems(run, lane).isEmptied())) {
      edit(losers.stream().filter(this::isLeased).toList(), DriftProblems::openEmptied);
      return false;
    }
    run.ledger()
        .transaction(
            () -> {
              losers.forEach(lane -> marks.set(markOf(lane), 1));
              if (isPartition()) {
                marks.addRemake(target().destination());
              } else {
                all.forEach(Lane::forgetAll);
                all.forEach(Lane::save);
                edit(all, DriftProblems::endAll);
              }
            });
    if (!losers.isEmpty()) {
      run.progress()
          .notice(
              "The table of the target '%s' has been %s, so it gets every record again."
                  .formatted(losers.get(0).route.name(), missing ? "dropped" : "emptied"));
    }
    return !losers.isEmpty();
  }

  private boolean isDelivered(Route route) {
    return routes.stream()
        .anyMatch(
            own ->
                own.name().equals(route.name()) && own.feed().name().equals(route.feed().name()));
  }

  private boolean isLeased(Lane lane) {
    return lane.route.lease().equals(routes.get(0).lease());
  }

  private boolean shouldHaveRows(Lane lane) {
    return keepsRows(lane.route)
        && !(isPartition() && owesRemake(lane.route))
        && IntStream.range(0, lane.holdings.size())
            .anyMatch(slot -> Holdings.isConfirmed(lane.holdings.content(slot)));
  }

  private boolean wasRefilled(Lane lane) {
    return marks.get(markOf(lane)) != 0;
  }

  private static String markOf(Lane lane) {
    return "refilled " + lane.subscription.id;
  }

  private void edit(List<Lane> lanes, Consumer<DriftProblems> edit) {
    for (Lane lane : lanes) {
      DriftProblems problems = new DriftProblems(run, lane);
      edit.accept(problems);
      run.ledger().transaction(problems::save);
    }
  }

  private boolean owesRemake(Route route) {
    return marks.remakes(route.lease()) != marks.remakes(route.destination());
  }

  /** The first partition to miss a table makes it again, so it has left word for the others. */
  private boolean followRemakes(List<Lane> lanes) {
    long remakes = marks.remakes(target().destination());
    String own = routes.get(0).lease();
    if (marks.remakes(own) == remakes) {
      return false;
    }
    lanes.forEach(Lane::republish);
    run.ledger()
        .transaction(
            () -> {
              lanes.forEach(Lane::save);
              marks.setRemakes(own, remakes);
            });
    return true;
  }
}
