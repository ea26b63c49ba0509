package org.trueup.engine.delivery;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.trueup.api.ExportTarget;
import org.trueup.api.SyncException;
import org.trueup.engine.ledger.Lease;
import org.trueup.engine.run.Run;

/** Reads all of one target back, and compares it with what it has confirmed. */
public final class Audit {
  private final Run run;
  private final List<Route> routes;
  private final Map<Route, Repair> repairs = new HashMap<>();
  private long unsent;

  public Audit(Run run, List<Route> routes) {
    this.run = run;
    this.routes = routes;
  }

  /**
   * Compares while no delivery can change the target. With {@code mend}, the next delivery repairs
   * it. A comparison after that delivery takes what has survived it for the target's own forms.
   */
  public Drift compare(boolean mend, int limit) {
    Lease lease = run.lease(routes.stream().map(Route::lease).toList());
    try (lease) {
      routes.forEach(route -> run.requireInForce("target " + route.name()));
      List<Lane> lanes = routes.stream().map(route -> new Lane(run, route)).toList();
      Drift all = Drift.NONE;
      try {
        for (Lane lane : lanes.stream().filter(Lane::hasShape).toList()) {
          all = all.plus(compare(lane, lanes, mend, limit), limit);
        }
      } catch (SyncException e) {
        if (!isSpoilt()) {
          throw e;
        }
      }
      return all.total() == 0 && isSpoilt() ? all.plus(spoilt(lanes.get(0), mend), limit) : all;
    }
  }

  private Drift compare(Lane lane, List<Lane> lanes, boolean mend, int limit) {
    lane.refresh();
    lane.storedKeys.learn();
    LaneAudit audit = new LaneAudit(run, lane, lanes);
    Repair repair = repairs.getOrDefault(lane.route, Repair.NONE);
    Findings findings = audit.read(new Expectations(run.ledger(), lane), repair, limit);
    audit.record(findings);
    unsent += repair.unsent(findings);
    if (mend) {
      Repair.ask(run.ledger(), lane, findings).ifPresent(asked -> repairs.put(lane.route, asked));
    }
    return findings.drift();
  }

  private boolean isSpoilt() {
    return routes.get(0).target() instanceof ExportTarget && ExportFile.isSpoilt(run, routes);
  }

  /** A file that is not the one Trueup wrote is a finding, even if no record shows that. */
  private Drift spoilt(Lane lane, boolean mend) {
    if (mend) {
      Repair.askToRewrite(run.ledger(), lane);
      repairs.put(lane.route, Repair.NONE);
    }
    Finding file =
        new Finding(
            Finding.Kind.DIFFERENT,
            lane.route.feed().name(),
            "(the file as a whole)",
            List.of(),
            true,
            Finding.Obstacle.NONE);
    return new Drift(0, 0, 0, 0, 1, 0, List.of(file));
  }

  public boolean askedForRepairs() {
    return !repairs.isEmpty();
  }

  /** Returns how many repairs the comparison after them found yet to be delivered. */
  public long unsent() {
    return unsent;
  }
}
