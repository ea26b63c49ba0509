package org.trueup.engine.operations;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.trueup.engine.delivery.Backlog;
import org.trueup.engine.delivery.Route;
import org.trueup.engine.ledger.FeedState;
import org.trueup.engine.ledger.Ledger;
import org.trueup.engine.ledger.Problem;
import org.trueup.engine.ledger.Problems;
import org.trueup.engine.ledger.Subscription;

/** What the ledger says of feeds and targets: {@code status} and {@code problems}. */
public final class Status {
  private Status() {}

  public static StatusReport of(Project project) {
    try (Ledger ledger = project.inspectLedger()) {
      Map<String, StatusReport.FeedStatus> feeds = new LinkedHashMap<>();
      project
          .feeds()
          .byName()
          .forEach(
              (name, feed) -> {
                FeedState state = ledger.feed(name);
                Problems problems = ledger.problems(state, name);
                feeds.put(
                    name,
                    new StatusReport.FeedStatus(
                        feed.source().describe(),
                        state.liveRecords,
                        problems.count(Problem.Kind.HELD),
                        problems.total(),
                        state.lastRead,
                        ledger.inbox(state).unread(),
                        ledger.marks().caught(name),
                        ledger.marks().isPaused(name)));
              });
      Map<String, StatusReport.TargetStatus> targets = new LinkedHashMap<>();
      project
          .select(List.of())
          .routesBy(Route::name)
          .forEach((name, routes) -> targets.put(name, target(ledger, routes)));
      return new StatusReport(feeds, targets);
    }
  }

  private static StatusReport.TargetStatus target(Ledger ledger, List<Route> routes) {
    List<Backlog> backlogs = routes.stream().map(route -> Backlog.of(ledger, route)).toList();
    return new StatusReport.TargetStatus(
        routes.get(0).address().place(),
        backlogs.stream().mapToLong(Backlog::pending).sum(),
        backlogs.stream().mapToLong(Backlog::failed).sum(),
        openProblems(ledger, routes).total(),
        routes.stream()
            .flatMap(route -> subscriptionOf(ledger, route).lastDelivery.stream())
            .max(Comparator.naturalOrder()),
        routes.stream()
            .flatMap(route -> Backlog.oldest(ledger, route).stream())
            .min(Comparator.naturalOrder()),
        ledger.marks().isPaused(routes.get(0).name()));
  }

  public static ProblemsReport problems(Project project, List<String> names, int limit) {
    Selection selection = project.select(names);
    try (Ledger ledger = project.inspectLedger()) {
      return problems(ledger, selection, limit);
    }
  }

  static ProblemsReport problems(Ledger ledger, Selection selection, int limit) {
    ProblemListing listing = new ProblemListing(openProblems(ledger, selection));
    List<Problem> first = new ArrayList<>();
    listing.visitFirst(limit, first::add);
    return new ProblemsReport(listing.total(), first);
  }

  /** Hands open problems to a reader, and returns what that does. */
  public static <R> R readProblems(
      Project project, List<String> names, Function<ProblemListing, R> reader) {
    Selection selection = project.select(names);
    try (Ledger ledger = project.inspectLedger()) {
      return reader.apply(new ProblemListing(openProblems(ledger, selection)));
    }
  }

  static List<OpenProblems> openProblems(Ledger ledger, Selection selection) {
    return Stream.concat(
            selection.feeds().stream()
                .map(
                    feed ->
                        new OpenProblems(
                            List.of(ledger.problems(ledger.feed(feed.name()), feed.name())))),
            selection.routesBy(Route::name).values().stream()
                .map(routes -> openProblems(ledger, routes)))
        .toList();
  }

  private static OpenProblems openProblems(Ledger ledger, List<Route> routes) {
    return new OpenProblems(routes.stream().map(route -> problemsOf(ledger, route)).toList());
  }

  /** Returns how many deletes a feed or target holds itself. */
  public static long heldCount(Project project, Ledger ledger, String name) {
    return heldCount(
        problemsOf(
            ledger,
            new Selection(
                Stream.ofNullable(project.feeds().byName().get(name)).toList(),
                project.routes().stream().filter(route -> route.name().equals(name)).toList())));
  }

  private static long heldCount(List<Problems> all) {
    return all.stream().mapToLong(problems -> problems.count(Problem.Kind.HELD)).sum();
  }

  public static RunsReport runs(Project project, int limit) {
    try (Ledger ledger = project.inspectLedger()) {
      return new RunsReport(ledger.runs().recent(limit));
    }
  }

  private static Subscription subscriptionOf(Ledger ledger, Route route) {
    return ledger.subscription(route.destination(), ledger.feed(route.feed().name()));
  }

  static List<Problems> problemsOf(Ledger ledger, Selection selection) {
    return Stream.concat(
            selection.feeds().stream()
                .map(feed -> ledger.problems(ledger.feed(feed.name()), feed.name())),
            selection.routes().stream().map(route -> problemsOf(ledger, route)))
        .toList();
  }

  private static Problems problemsOf(Ledger ledger, Route route) {
    return ledger.problems(subscriptionOf(ledger, route), route.feed().name(), route.name());
  }
}
