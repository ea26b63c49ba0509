package org.trueup.engine.delivery;

import java.util.List;
import org.trueup.api.ReadBack;
import org.trueup.engine.run.Run;

/** Compares one lane's records with its target, and keeps the outcome. It needs the lease. */
final class LaneAudit {
  final DriftProblems problems;

  private final Run run;
  private final Lane lane;
  private final List<Lane> all;
  private final OwnForms ownForms;

  /** Takes the lane, and all of its target's, among which its records' parents are. */
  LaneAudit(Run run, Lane lane, List<Lane> all) {
    this.run = run;
    this.lane = lane;
    this.all = all;
    problems = new DriftProblems(run, lane);
    ownForms = new OwnForms(run.ledger(), lane.subscription);
  }

  /** Reads the target, given the repair that it has just had, and lists up to some findings. */
  Findings read(Expectations expectations, Repair repair, int limit) {
    if (StoredKeys.mayCollide(lane.subscription)) {
      // A lane that had nothing to send has yet to ask how its table stores keys.
      lane.storedKeys.learn();
    }
    Findings findings = new Findings(lane, expectations, ownForms, problems, repair, limit);
    try (ReadBack target = lane.route.target().readBack(lane.shaper().shape())) {
      if (target instanceof ReadBack.Listing listing) {
        new ListingAudit(lane.shaper(), expectations, findings, listing).compare();
      } else {
        new LookupAudit(lane, findings, (ReadBack.Lookup) target, new Family(run.ledger(), all))
            .compare(expectations);
      }
    }
    return findings;
  }

  void record(Findings findings) {
    // Under 'verify: off' no run would look at a problem again.
    if (!lane.route.verification().off()) {
      problems.follow(findings);
    }
    if (problems.hasEdits() || ownForms.hasEdits()) {
      run.ledger()
          .transaction(
              () -> {
                problems.save();
                ownForms.save();
              });
    }
  }
}
