package org.trueup.engine.delivery;

import java.util.List;
import java.util.stream.Stream;
import org.trueup.api.ExportTarget;
import org.trueup.api.Target;
import org.trueup.engine.ledger.Marks;
import org.trueup.engine.run.Run;

/** Looks at one destination around a delivery, which holds its lease meanwhile. */
final class DriftCheck {
  private final Run run;
  private final List<Route> routes;
  private final List<Route> configured;

  /** Takes the routes that are delivered, and all of their destination's. */
  DriftCheck(Run run, List<Route> routes, List<Route> configured, Tally tally) {
    this.run = run;
    this.routes = routes;
    this.configured = configured;
  }

  /** Has a destination that has gone filled again. Capture may still be under way. */
  void beforeDelivery(List<Lane> lanes) {
    Target target = routes.get(0).target();
    if (routes.get(0).feed().partition().isPresent()) {
      refillIfRemade(target, lanes);
    } else if ((target instanceof ExportTarget
            || lanes.stream().anyMatch(lane -> lane.holdings.size() > 0))
        && target.missing()) {
      List<Lane> all =
          Stream.concat(
                  lanes.stream(),
                  configured.stream()
                      .filter(
                          route ->
                              routes.stream().noneMatch(own -> own.name().equals(route.name())))
                      .map(route -> new Lane(run, route)))
              .toList();
      all.forEach(Lane::forgetAll);
      run.ledger().transaction(() -> all.forEach(Lane::save));
    }
  }

  /** Returns true if it has asked for repairs, which a further attempt then sends. */
  boolean afterDelivery(List<Lane> lanes) {
    return false;
  }

  /** The first partition to miss a table makes it again, so it must leave word for the others. */
  private void refillIfRemade(Target target, List<Lane> lanes) {
    Marks marks = run.ledger().marks();
    if (target.missing()) {
      marks.addRemake(target.destination());
    }
    long remakes = marks.remakes(target.destination());
    String own = routes.get(0).lease();
    if (marks.remakes(own) != remakes) {
      lanes.forEach(Lane::republish);
      run.ledger()
          .transaction(
              () -> {
                lanes.forEach(Lane::save);
                marks.setRemakes(own, remakes);
              });
    }
  }
}
