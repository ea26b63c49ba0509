package org.trueup.engine.delivery;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.trueup.api.ReadBack;
import org.trueup.engine.ledger.Holdings;
import org.trueup.engine.ledger.Lease;
import org.trueup.engine.ledger.Problem;
import org.trueup.engine.ledger.Problems;
import org.trueup.engine.run.Run;

/** Reads one target back, and compares it with what it has confirmed. */
public final class Audit {
  private static final int MOST_PROBLEMS = 1_000;

  private final Run run;
  private final List<Route> routes;
  private final Map<Route, BitSet> repairs = new HashMap<>();

  public Audit(Run run, List<Route> routes) {
    this.run = run;
    this.routes = routes;
  }

  /**
   * Compares while no delivery can change the target. With {@code mend}, the next delivery repairs
   * it.
   */
  public Drift compare(boolean mend, int limit) {
    Drift all = Drift.NONE;
    Lease lease = run.lease(routes.stream().map(Route::lease).toList());
    try (lease) {
      List<Lane> lanes = routes.stream().map(route -> new Lane(run, route)).toList();
      for (Lane lane : lanes.stream().filter(Lane::hasShape).toList()) {
        Findings findings = read(lane, lanes, Math.max(limit, MOST_PROBLEMS));
        run.ledger()
            .transaction(
                () -> {
                  record(lane, findings.drift());
                  if (mend) {
                    askForRepairs(lane, findings);
                  }
                });
        all = all.plus(findings.drift(), limit);
      }
    }
    return all;
  }

  /** Compares again, and counts as a finding each repair that has not been delivered. */
  public long remaining() {
    long unsent = 0;
    for (Map.Entry<Route, BitSet> asked : repairs.entrySet()) {
      Lane lane = new Lane(run, asked.getKey());
      lane.refresh();
      unsent +=
          asked.getValue().stream()
              .filter(
                  slot ->
                      lane.parked.has(slot)
                          || lane.turns.resendSalt(slot) != 0
                          || lane.holdings.content(slot) == Holdings.UNSURE)
              .count();
    }
    return unsent + compare(false, 0).total();
  }

  public boolean askedForRepairs() {
    return !repairs.isEmpty();
  }

  private Findings read(Lane lane, List<Lane> lanes, int limit) {
    Expectations expectations = new Expectations(run.ledger(), lane);
    Findings findings = new Findings(lane, limit);
    try (ReadBack target = lane.route.target().readBack(lane.shaper().shape())) {
      if (target instanceof ReadBack.Listing listing) {
        new ListingAudit(lane.shaper(), expectations, findings, listing).compare();
      } else {
        new LookupAudit(lane, findings, (ReadBack.Lookup) target, new Family(run.ledger(), lanes))
            .compare(expectations);
      }
    }
    return findings;
  }

  /** Only a target on a schedule gets problems, since nothing else would ever end them. */
  private void record(Lane lane, Drift drift) {
    Problems problems =
        run.ledger().problems(lane.subscription, lane.route.feed().name(), lane.route.name());
    problems.removeAll(Problem.Kind.DRIFT);
    if (lane.route.verification().schedule().isPresent()) {
      drift.first().stream()
          .limit(MOST_PROBLEMS)
          .forEach(
              finding ->
                  problems.put(
                      "drift " + finding.key(),
                      run.number(),
                      Problem.Kind.DRIFT,
                      finding.key(),
                      finding.flaw(),
                      Map.of()));
    }
    problems.save();
  }

  private void askForRepairs(Lane lane, Findings findings) {
    findings.mendable.stream().forEach(run.ledger().dues(lane.subscription)::resend);
    boolean rewrites = findings.isExport() && findings.drift().total() > 0;
    if (rewrites || !findings.mendable.isEmpty()) {
      repairs.put(lane.route, findings.mendable);
    }
    if (rewrites) {
      lane.subscription.stale = true;
      run.ledger().save(lane.subscription);
    }
  }
}
