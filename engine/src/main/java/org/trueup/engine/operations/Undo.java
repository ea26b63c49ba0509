package org.trueup.engine.operations;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.trueup.api.SyncException;
import org.trueup.engine.capture.Feed;
import org.trueup.engine.capture.FeedResult;
import org.trueup.engine.capture.Reversal;
import org.trueup.engine.delivery.Rehearsal;
import org.trueup.engine.ledger.Ledger;
import org.trueup.engine.run.Handoff;
import org.trueup.engine.run.Run;
import org.trueup.engine.run.RunOptions;

/** Reverses a run, and sends the corrections at once. */
public final class Undo {
  private final Runs runs;
  private final Project project;

  public Undo(Runs runs) {
    this.runs = runs;
    project = runs.project();
  }

  /**
   * Reverses a run, or with {@code preview} does so on a copy of the ledger and lists the first
   * changes.
   */
  public UndoReport of(long undone, boolean preview, int changeLimit) {
    try (Ledger ledger =
        preview
            ? Ledger.copyOf(project.ledger(), project.secrets()::mask)
            : project.ledger().exists() ? project.openLedger() : project.inspectLedger()) {
      List<Feed> feeds =
          project.feeds().byName().values().stream()
              .filter(feed -> ledger.journal(ledger.feed(feed.name())).hasRun(undone))
              .toList();
      if (feeds.isEmpty()) {
        throw SyncException.configuration(
            "The ledger holds no change from run %s. 'trueup explain KEY' shows which run changed a record."
                .formatted(undone));
      }
      Selection selection = project.select(feeds.stream().map(Feed::name).toList());
      Check.whatChanged(
          project, ledger, new Selection(List.of(), selection.routes()), RunOptions.DEFAULT);
      Run run =
          runs.start(
              ledger,
              RunOptions.DEFAULT,
              preview ? Run.Purpose.REHEARSE : Run.Purpose.SYNC,
              "undo");
      Map<String, Reversal.Result> reversed = Reversal.of(run, project.feeds(), feeds, undone);
      List<PlannedChange> changes = new ArrayList<>();
      reversed.forEach(
          (feed, result) ->
              changes.addAll(
                  PlannedChange.after(ledger, feed, result.head(), changeLimit - changes.size())));
      Deliveries deliveries =
          new Deliveries(
              run,
              project,
              selection.routes().stream()
                  .map(route -> preview ? Rehearsal.of(route) : route)
                  .toList(),
              feed -> Handoff.ended());
      deliveries.await();
      Map<String, FeedResult> results = new LinkedHashMap<>();
      reversed.forEach((feed, result) -> results.put(feed, result.changes()));
      return new UndoReport(
          undone,
          RunsReport.recorded(
              ledger,
              new RunReport(
                  run.number(),
                  results,
                  deliveries.results(),
                  Status.problems(ledger, selection, Sync.PROBLEMS_SHOWN),
                  changes)),
          reversed.values().stream().mapToLong(Reversal.Result::spared).sum(),
          reversed.values().stream().mapToLong(Reversal.Result::forgotten).sum());
    }
  }
}
