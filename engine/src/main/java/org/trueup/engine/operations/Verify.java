package org.trueup.engine.operations;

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
    Map<String, VerifyReport.Verified> results = new LinkedHashMap<>();
    try (Ledger ledger = project.openLedger()) {
      chosen.forEach(
          (name, routes) -> {
            if (target.isEmpty() && routes.get(0).verification().off()) {
              skipped.put(name, "It says 'verify: off'. Name it to compare it all the same.");
            } else {
              results.put(name, target(ledger, routes, repair, limit));
            }
          });
    }
    return new VerifyReport(results, skipped);
  }

  /** Verifies one target. A repair counts only once a second reading has shown it. */
  public VerifyReport.Verified target(
      Ledger ledger, List<Route> routes, boolean repair, int limit) {
    Drift found = Drift.NONE;
    try {
      Run run = runs.start(ledger, RunOptions.DEFAULT, Run.Purpose.SYNC, "verify");
      Audit audit = new Audit(run, routes);
      found = audit.compare(repair, limit);
      if (!audit.askedForRepairs()) {
        return new VerifyReport.Verified(found, found.total(), found.ownForms(), Optional.empty());
      }
      // The comparison below stands in for the sample that other deliveries end with.
      Run sending = run.with(run.options(), Run.Purpose.FOLLOW);
      Deliveries deliveries = new Deliveries(sending, project, routes, feed -> Handoff.ended());
      deliveries.await();
      Map<String, TargetResult> sent = deliveries.results();
      RunsReport.recorded(
          ledger,
          new RunReport(run.number(), Map.of(), sent, new ProblemsReport(0, List.of()), List.of()));
      Optional<SyncException> error =
          sent.values().stream().flatMap(result -> result.error().stream()).findFirst();
      if (error.isPresent()) {
        throw error.get();
      }
      Drift after = audit.compare(false, 0);
      return new VerifyReport.Verified(
          found, after.total() + audit.unsent(), after.ownForms(), Optional.empty());
    } catch (SyncException e) {
      return new VerifyReport.Verified(
          found, found.total(), found.ownForms(), Optional.of(project.secrets().mask(e)));
    }
  }
}
