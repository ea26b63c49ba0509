package org.trueup.engine.delivery;

import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.trueup.api.ExportTarget;
import org.trueup.api.SyncException;
import org.trueup.engine.run.Run;

/** Looks at one destination around a delivery, which holds its lease meanwhile. */
final class DriftCheck {
  private static final Set<Run.Purpose> UNSAMPLED =
      Set.of(Run.Purpose.FOLLOW, Run.Purpose.REHEARSE, Run.Purpose.REPAIR);

  private final Run run;
  private final Tally tally;
  private final Refill refill;
  private final TableReadiness readiness;

  /** What was asked of each subscription. A delivery repairs once, so that it ends. */
  private final Map<Long, Repair> repairs = new HashMap<>();

  /** The subscriptions that have had their sample, which a repeated delivery does not repeat. */
  private final Set<Long> sampled = new HashSet<>();

  /** The subscriptions whose table no longer fitted, and got a writer to add what it lacks. */
  private final Set<Long> reopened = new HashSet<>();

  /** Takes the routes that are delivered, and all of their destination's. */
  DriftCheck(
      Run run, List<Route> routes, List<Route> configured, Tally tally, TableReadiness readiness) {
    this.run = run;
    this.tally = tally;
    this.readiness = readiness;
    refill = new Refill(run, routes, configured, readiness);
  }

  /** Returns true if a table has gone, and is to be filled again. */
  boolean beforeDelivery(List<Lane> lanes) {
    return !isExport(lanes.get(0)) && refill.ifGone(lanes);
  }

  /** Returns true if it has asked for repairs or a writer, which takes a further attempt. */
  boolean afterDelivery(List<Lane> lanes) {
    lanes.forEach(this::endSettled);
    if (UNSAMPLED.contains(run.purpose())) {
      return false;
    }
    int asked = repairs.size() + reopened.size();
    for (Lane lane : lanes) {
      if (lane.hasShape() && Verification.watches(lane.route)) {
        Repair repair = repairs.get(lane.subscription.id);
        if (repair == null) {
          sample(lane, lanes);
        } else {
          confirm(repair, lane, lanes);
        }
        tally.count(lane, Tally.OWN_FORMS, OwnForms.count(run.ledger(), lane));
      }
    }
    return repairs.size() + reopened.size() > asked;
  }

  private static boolean isExport(Lane lane) {
    return lane.route.target() instanceof ExportTarget;
  }

  /** Ends the problems that need no look at the target. */
  private void endSettled(Lane lane) {
    DriftProblems problems = new DriftProblems(run, lane);
    boolean republished = run.options().republish() && run.options().scope().isEverything();
    if (republished || lane.route.verification().off()) {
      problems.endEmptied();
    }
    if (Verification.watches(lane.route)) {
      problems.endRewritten();
    } else {
      problems.endAll();
    }
    if (problems.hasEdits()) {
      run.ledger().transaction(problems::save);
    }
  }

  private void sample(Lane delivered, List<Lane> lanes) {
    if (isExport(delivered)
        && ExportLog.isProven(run.ledger(), delivered.route)
        && new DriftProblems(run, delivered).isEmpty()) {
      // Its delivery has compared the file's fingerprint, which covers every record.
      return;
    }
    Lane lane = asStored(delivered);
    LaneAudit audit = new LaneAudit(run, lane, lanes);
    Sampling sampling = new Sampling(run, lane);
    Optional<Findings> read =
        (isExport(lane) ? ofFile(lane, audit, sampling) : ofRecords(lane, audit, sampling))
            .flatMap(expectations -> read(lane, audit, expectations, Repair.NONE));
    if (read.isEmpty() || (audit.problems.isEmptied() && read.get().drift().missing() > 0)) {
      return;
    }
    Findings findings = read.get();
    BitSet fresh = (BitSet) findings.wrong.clone();
    fresh.andNot(audit.problems.slots());
    // The rows that a table has got since it was emptied do not show that the others are back.
    boolean mustCompare = audit.problems.isEmptied() && !findings.expectations.coversAll();
    if (!mustCompare) {
      audit.record(findings);
    }
    if (mustCompare
        || (!fresh.isEmpty()
            && !findings.expectations.coversAll()
            && sampling.takeFullComparison())) {
      findings =
          read(lane, audit, new Expectations(run.ledger(), lane), Repair.NONE).orElse(findings);
      audit.record(findings);
    }
    if (lane.route.verification().repairs() && !audit.problems.isEmptied()) {
      Repair.ask(run.ledger(), lane, findings)
          .ifPresent(repair -> repairs.put(lane.subscription.id, repair));
    }
  }

  /** An export that was held or put off leaves edits in its lanes that never came true. */
  private Lane asStored(Lane lane) {
    if (!isExport(lane)) {
      return lane;
    }
    Lane stored = new Lane(run, lane.route);
    stored.refresh();
    return stored;
  }

  private Optional<Expectations> ofRecords(Lane lane, LaneAudit audit, Sampling sampling) {
    if (audit.problems.needsFullComparison()) {
      return Optional.of(new Expectations(run.ledger(), lane));
    }
    BitSet slots = audit.problems.slots();
    if (lane.holdings.size() > 0 && sampled.add(lane.subscription.id) && sampling.takeSample()) {
      slots.or(sampling.next());
    }
    return slots.isEmpty() && !audit.problems.isEmptied()
        ? Optional.empty()
        : Optional.of(new Expectations(run.ledger(), lane, slots));
  }

  private Optional<Expectations> ofFile(Lane lane, LaneAudit audit, Sampling sampling) {
    boolean settled =
        !lane.subscription.stale
            && lane.subscription.position >= lane.feed.head
            && !audit.problems.hasOthers();
    boolean justWritten = tally.of(lane.route.name()) > 0;
    return settled && (!audit.problems.isEmpty() || (sampling.takeSample() && !justWritten))
        ? Optional.of(new Expectations(run.ledger(), lane))
        : Optional.empty();
  }

  private void confirm(Repair repair, Lane delivered, List<Lane> lanes) {
    Lane lane = asStored(delivered);
    LaneAudit audit = new LaneAudit(run, lane, lanes);
    Expectations expectations =
        isExport(lane)
            ? new Expectations(run.ledger(), lane)
            : new Expectations(run.ledger(), lane, repair.slots());
    read(lane, audit, expectations, repair)
        .ifPresent(
            findings -> {
              audit.record(findings);
              tally.count(lane, Tally.REPAIRED, repair.mended(findings));
            });
  }

  /** Returns nothing, and gives notice, if the target cannot be read. */
  private Optional<Findings> read(
      Lane lane, LaneAudit audit, Expectations expectations, Repair repair) {
    try {
      readiness.requireReached();
      return Optional.of(audit.read(expectations, repair, 0));
    } catch (RuntimeException e) {
      // If the fault is the ledger's, this throws it again.
      expectations.forEach(expected -> {});
      if (e instanceof SyncException misfit
          && misfit.kind() == SyncException.Kind.CONFIGURATION
          && !reopened.contains(lane.subscription.id)
          && readiness.doubt(lane)) {
        reopened.add(lane.subscription.id);
        sampled.remove(lane.subscription.id);
        return Optional.empty();
      }
      run.progress()
          .notice(
              "The target '%s' could not be read back, so it was not checked. %s To stop checking it, write 'verify: off' on the target."
                  .formatted(
                      lane.route.name(),
                      String.valueOf(run.secrets().mask(e).getMessage())
                          .replaceFirst("[.]?$", ".")));
      return Optional.empty();
    }
  }
}
