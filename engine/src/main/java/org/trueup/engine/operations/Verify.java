package org.trueup.engine.operations;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.trueup.api.SyncException;
import org.trueup.api.Target;
import org.trueup.engine.delivery.Audit;
import org.trueup.engine.delivery.Drift;
import org.trueup.engine.delivery.Route;
import org.trueup.engine.delivery.TargetResult;
import org.trueup.engine.delivery.Verification;
import org.trueup.engine.ledger.Ledger;
import org.trueup.engine.run.Handoff;
import org.trueup.engine.run.Run;
import org.trueup.engine.run.RunOptions;

/** Compares targets with the ledger, and mends them on request. It never reads a source. */
public final class Verify {
  private final Runs runs;
  private final Project project;

  public Verify(Runs runs) {
    this.runs = runs;
    project = runs.project();
  }

  public VerifyReport of(Optional<String> target, boolean repair, int limit) {
    Map<String, List<Route>> chosen = new LinkedHashMap<>();
    Map<String, String> skipped = new LinkedHashMap<>();
    List<Route> named =
        target.isEmpty()
            ? project.routes()
            : project.routesOf(target, Target.class, "Name a target.");
    new Selection(List.of(), named)
        .routesBy(Route::name)
        .forEach(
            (name, routes) ->
                routes.stream()
                    .flatMap(route -> Verification.obstacle(route).stream())
                    .findFirst()
                    .ifPresentOrElse(
                        why -> skipped.put(name, why), () -> chosen.put(name, routes)));
    if (chosen.isEmpty()) {
      throw SyncException.configuration(
          skipped.entrySet().stream()
              .findFirst()
              .map(
                  first ->
                      "The target '%s' cannot be verified. %s"
                          .formatted(first.getKey(), first.getValue()))
              .orElse("There is no target to verify."));
    } else if (!project.ledger().exists()) {
      throw SyncException.configuration(
          "There is no ledger to compare with yet. Start with: trueup run");
    }
    for (String name : List.copyOf(chosen.keySet())) {
      if (target.isEmpty() && requireNonNull(chosen.get(name)).get(0).verification().off()) {
        chosen.remove(name);
        skipped.put(name, "It says 'verify: off'. Name it to compare it all the same.");
      }
    }
    try (Ledger ledger = project.openLedger()) {
      return new VerifyReport(verify(ledger, chosen, repair, limit), skipped);
    }
  }

  /** Verifies one target. */
  public VerifyReport.Verified target(
      Ledger ledger, List<Route> routes, boolean repair, int limit) {
    String name = routes.get(0).name();
    return requireNonNull(verify(ledger, Map.of(name, routes), repair, limit).get(name));
  }

  /**
   * All repairs are sent together, since one table's rows may refer to another's. A repair counts
   * only once a second reading has shown it.
   */
  private Map<String, VerifyReport.Verified> verify(
      Ledger ledger, Map<String, List<Route>> targets, boolean repair, int limit) {
    Run run = runs.start(ledger, RunOptions.DEFAULT, Run.Purpose.SYNC, "verify");
    Map<String, VerifyReport.Verified> results = new LinkedHashMap<>();
    Map<String, Audit> repairing = new LinkedHashMap<>();
    List<Route> due = new ArrayList<>();
    targets.forEach(
        (name, routes) -> {
          Audit audit = new Audit(run, routes);
          try {
            results.put(name, unrepaired(audit.compare(repair, limit), Optional.empty()));
            if (audit.askedForRepairs()) {
              repairing.put(name, audit);
              due.addAll(routes);
            }
          } catch (SyncException e) {
            results.put(name, unrepaired(Drift.NONE, Optional.of(e)));
          }
        });
    Map<String, TargetResult> sent = due.isEmpty() ? Map.of() : send(run, due);
    repairing.forEach(
        (name, audit) ->
            results.put(
                name,
                confirmed(
                    audit,
                    requireNonNull(results.get(name)).found(),
                    requireNonNull(sent.get(name)))));
    return results;
  }

  private Map<String, TargetResult> send(Run run, List<Route> routes) {
    Run repairing = run.with(run.options(), Run.Purpose.REPAIR);
    Deliveries deliveries = new Deliveries(repairing, project, routes, feed -> Handoff.ended());
    deliveries.await();
    Map<String, TargetResult> sent = deliveries.results();
    RunsReport.recorded(
        run.ledger(),
        new RunReport(run.number(), Map.of(), sent, new ProblemsReport(0, List.of()), List.of()));
    return sent;
  }

  private VerifyReport.Verified confirmed(Audit audit, Drift found, TargetResult sent) {
    if (sent.error().isPresent()) {
      return unrepaired(found, sent.error());
    }
    try {
      Drift after = audit.compare(false, 0);
      return new VerifyReport.Verified(
          found, after.total() + audit.unsent(), after.ownForms(), Optional.empty());
    } catch (SyncException e) {
      return unrepaired(found, Optional.of(e));
    }
  }

  private VerifyReport.Verified unrepaired(Drift found, Optional<SyncException> error) {
    return new VerifyReport.Verified(
        found, found.total(), found.ownForms(), error.map(project.secrets()::mask));
  }
}
