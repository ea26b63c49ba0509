package org.trueup.engine.operations;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.trueup.api.EventTarget;
import org.trueup.api.ItemTarget;
import org.trueup.api.SyncException;
import org.trueup.api.Values;
import org.trueup.engine.capture.Captures;
import org.trueup.engine.capture.Feed;
import org.trueup.engine.capture.FeedResult;
import org.trueup.engine.delivery.Adoption;
import org.trueup.engine.delivery.Rehearsal;
import org.trueup.engine.delivery.Replay;
import org.trueup.engine.delivery.Route;
import org.trueup.engine.delivery.TargetResult;
import org.trueup.engine.ledger.FeedIndex;
import org.trueup.engine.ledger.Lease;
import org.trueup.engine.ledger.Ledger;
import org.trueup.engine.run.Handoff;
import org.trueup.engine.run.Run;
import org.trueup.engine.run.RunOptions;

/** Capture and delivery together: {@code run}, {@code retry} and {@code plan}. */
public final class Sync {
  static final int PROBLEMS_SHOWN = 10;

  private final Project project;
  private final Clock clock;
  private final Runs runs;

  public Sync(Runs runs) {
    this.runs = runs;
    project = runs.project();
    clock = runs.clock();
  }

  public RunReport run(RunOptions options) {
    Selection selection = select(options);
    try (Ledger ledger = runs.checkedLedger(selection, options)) {
      return execute(ledger, selection, options, Run.Purpose.SYNC);
    }
  }

  /** Releases exactly the held deletes that a token stands for. */
  public RunReport approve(List<String> names, String token) {
    RunOptions options;
    try (Ledger ledger = project.inspectLedger()) {
      options = new HeldDeletes(ledger, project.select(names), 0).approvedBy(token);
    }
    return run(options);
  }

  /** Reads again the feeds that have problems, and sends whatever is parked or pending. */
  public RunReport retry(List<String> names, boolean dismiss) {
    RunOptions options = new RunOptions(names, false, false, false, false);
    Selection named = project.select(names);
    try (Ledger ledger = runs.checkedLedger(named, options)) {
      List<Feed> troubled =
          project
              .feeds()
              .withDependants(
                  feed ->
                      named.feeds().contains(feed)
                          && ledger.problems(ledger.feed(feed.name()), feed.name()).total() > 0);
      return execute(
          ledger,
          new Selection(troubled, named.routes()),
          options,
          dismiss ? Run.Purpose.DISMISS : Run.Purpose.RETRY);
    }
  }

  /** Gives up on the next event of some keys at one target, whatever keeps it from passing. */
  public RunReport dismiss(Optional<String> target, List<String> keys) {
    Selection selection =
        new Selection(
            List.of(),
            project.routesOf(target, EventTarget.class, "Name the target whose event to give up."));
    RunOptions options =
        new RunOptions(
            List.of(),
            false,
            false,
            false,
            false,
            RunOptions.Scope.of(keys.stream().map(Values::key).toList()));
    try (Ledger ledger = runs.checkedLedger(selection, options)) {
      return execute(ledger, selection, options, Run.Purpose.DISMISS);
    }
  }

  /** Does a real run on a copy of the ledger, against targets that only pretend to write. */
  public RunReport plan(RunOptions options, int changeLimit) {
    Selection selection = select(options);
    try (Ledger ledger = Ledger.copyOf(project.ledger(), project.secrets()::mask)) {
      Check.whatChanged(project, ledger, selection, options);
      Map<String, Long> heads = new LinkedHashMap<>();
      selection.feeds().forEach(feed -> heads.put(feed.name(), ledger.feed(feed.name()).head));
      RunReport report =
          execute(
              ledger,
              new Selection(
                  selection.feeds(), selection.routes().stream().map(Rehearsal::of).toList()),
              options,
              Run.Purpose.REHEARSE);
      List<PlannedChange> changes = new ArrayList<>();
      heads.forEach(
          (feed, head) ->
              changes.addAll(
                  PlannedChange.after(ledger, feed, head, changeLimit - changes.size())));
      return new RunReport(
          report.run(),
          report.feeds(),
          report.targets(),
          report.problems(),
          changes,
          report.paused());
    }
  }

  /** Lists which items the records of a remote target would take over, as the sources stand now. */
  public AdoptReport adopt(Optional<String> target) {
    List<Route> routes = remoteRoutes(target);
    try (Ledger ledger = Ledger.copyOf(project.ledger(), project.secrets()::mask)) {
      Run run = rehearseCapture(ledger, routes);
      return new AdoptReport(routes.get(0).name(), new Adoption(run, routes).list(), -1);
    }
  }

  /** Takes decisions in from the CSV that {@link #adopt} gave, for the next run to act on. */
  public AdoptReport decide(Optional<String> target, Path file) {
    List<Route> routes = remoteRoutes(target);
    Map<String, Map<String, String>> decisions;
    try (Ledger copy = Ledger.copyOf(project.ledger(), project.secrets()::mask)) {
      Run rehearsal = rehearseCapture(copy, routes);
      Map<String, FeedIndex> indexes = new HashMap<>();
      decisions =
          Decisions.read(
              project.csv().get(),
              file,
              routes.stream().map(route -> route.feed().name()).toList(),
              (feed, key) ->
                  indexes.computeIfAbsent(feed, name -> copy.index(copy.feed(name))).slotOf(key)
                      != FeedIndex.NONE,
              new Adoption(rehearsal, routes).list());
    }
    try (Ledger ledger = project.openLedger()) {
      Run run = runs.start(ledger, RunOptions.DEFAULT, Run.Purpose.SYNC, "adopt");
      Lease lease = run.lease(routes.stream().map(Route::lease).toList());
      try (lease) {
        new Adoption(run, routes).decide(decisions);
      }
    }
    return new AdoptReport(
        routes.get(0).name(),
        List.of(),
        decisions.values().stream()
            .flatMap(byKey -> byKey.values().stream())
            .filter(word -> !word.isEmpty())
            .count());
  }

  private Run rehearseCapture(Ledger copy, List<Route> routes) {
    Selection all = project.select(List.of());
    Check.whatChanged(project, copy, new Selection(all.feeds(), routes), RunOptions.DEFAULT);
    Run run = runs.start(copy, RunOptions.DEFAULT, Run.Purpose.REHEARSE);
    Map<String, FeedResult> read =
        new Captures(run, project.feeds()).of(all.feeds(), unused -> new Handoff());
    routes.stream()
        .flatMap(route -> requireNonNull(read.get(route.feed().name())).error().stream())
        .findFirst()
        .ifPresent(
            failure -> {
              throw failure;
            });
    return run;
  }

  private List<Route> remoteRoutes(Optional<String> target) {
    return project.routesOf(
        target,
        ItemTarget.class,
        "Name a target that is a remote system; a table takes its rows over by itself.");
  }

  /** Sends one subscriber past events again. */
  public RunReport replay(ReplayRequest request) {
    List<Route> routes =
        project.routesOf(
            request.target(),
            EventTarget.class,
            "Name a target that gets events; to send any other its records again, use run --republish.");
    Replay.Choice choice = request.choice(clock.instant());
    try (Ledger ledger = project.ledger().exists() ? project.openLedger() : Ledger.blank()) {
      Run run = runs.start(ledger, RunOptions.DEFAULT, Run.Purpose.SYNC, "replay");
      return RunsReport.recorded(
          ledger,
          new RunReport(
              run.number(),
              Map.of(),
              Map.of(routes.get(0).name(), new Replay(run, choice).to(routes)),
              new ProblemsReport(0, List.of()),
              List.of()));
    }
  }

  private Selection select(RunOptions options) {
    if (!options.scope().isEverything()
        && project.feeds().byName().size() > 1
        && options.names().stream().filter(project.feeds().byName()::containsKey).count() != 1) {
      throw SyncException.configuration(
          "Keys belong to one feed. Name it, as in: trueup run FEED --key KEY");
    }
    return project.select(options.names());
  }

  private RunReport execute(
      Ledger ledger, Selection selection, RunOptions options, Run.Purpose purpose) {
    Run run = runs.start(ledger, options, purpose);
    Map<String, Handoff> handoffs = new HashMap<>();
    project.feeds().byName().keySet().forEach(name -> handoffs.put(name, new Handoff()));
    List<Feed> read = selection.feeds().stream().filter(feed -> !isPaused(run, feed)).toList();
    project.feeds().byName().values().stream()
        .filter(feed -> !read.contains(feed))
        .forEach(feed -> requireNonNull(handoffs.get(feed.name())).finish());
    Deliveries deliveries =
        new Deliveries(
            run, project, selection.routes(), feed -> requireNonNull(handoffs.get(feed)));
    Map<String, FeedResult> feeds;
    try {
      feeds =
          new Captures(run, project.feeds()).of(read, feed -> requireNonNull(handoffs.get(feed)));
    } finally {
      handoffs.values().forEach(Handoff::finish);
      deliveries.await();
    }
    Map<String, TargetResult> targets = deliveries.results();
    if (!run.rehearsal()) {
      selection.feeds().forEach(feed -> History.prune(run, project, feed));
    }
    return RunsReport.recorded(
        ledger,
        new RunReport(
            run.number(),
            feeds,
            targets,
            Status.problems(ledger, selection, PROBLEMS_SHOWN),
            List.of(),
            selection.feeds().stream()
                .filter(feed -> !read.contains(feed))
                .map(Feed::name)
                .toList()));
  }

  private static boolean isPaused(Run run, Feed feed) {
    boolean paused = run.ledger().marks().isPaused(feed.name());
    if (paused) {
      run.progress()
          .notice(
              "The feed '%s' is paused. To go on: trueup resume %s"
                  .formatted(feed.name(), feed.name()));
    }
    return paused;
  }
}
