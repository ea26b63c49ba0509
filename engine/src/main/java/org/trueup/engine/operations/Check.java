package org.trueup.engine.operations;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.trueup.api.Field;
import org.trueup.api.Shape;
import org.trueup.api.SyncException;
import org.trueup.api.Target;
import org.trueup.engine.capture.Feed;
import org.trueup.engine.delivery.Route;
import org.trueup.engine.ledger.FeedState;
import org.trueup.engine.ledger.Ledger;
import org.trueup.engine.mapping.Lookups;
import org.trueup.engine.mapping.Mapper;
import org.trueup.engine.mapping.Surroundings;
import org.trueup.engine.run.RunOptions;

/** Tests sources and targets against the configuration, changing nothing. */
public final class Check {
  private record Fields(List<Field> known, boolean openEnded) {}

  private final Project project;
  private final @Nullable Ledger ledger;
  private final Map<String, Fields> probed = new HashMap<>();
  private final List<CheckReport.Finding> findings = new ArrayList<>();

  private Check(Project project, @Nullable Ledger ledger) {
    this.project = project;
    this.ledger = ledger;
  }

  public static CheckReport everything(Project project) {
    try (Ledger ledger = project.inspectLedger()) {
      Check check = new Check(project, ledger);
      check.findings.add(
          new CheckReport.Finding("ledger", project.ledger().toString(), Optional.empty()));
      Selection all = project.select(List.of());
      all.feeds().forEach(feed -> check.feed(feed, false));
      all.routesBy(Route::name).values().forEach(check::target);
      new TargetAddresses(project, ledger)
          .unexplained(all.routes(), RunOptions.DEFAULT)
          .forEach(
              (name, error) ->
                  check.findings.add(
                      new CheckReport.Finding(
                          "target " + name,
                          "its address",
                          Optional.of(project.secrets().mask(error)))));
      return new CheckReport(check.findings);
    }
  }

  /**
   * Throws if whatever is new in the configuration is wrong, before anything is written. What is
   * merely unreachable is left for the run to report.
   *
   * @param ledger null if there is none yet
   */
  static void whatChanged(
      Project project, @Nullable Ledger ledger, Selection selection, RunOptions options) {
    Check check = new Check(project, ledger);
    check.requireExplainedAddresses(selection, options);
    selection.feeds().forEach(check::requireSamePartitions);
    Stream.concat(selection.feeds().stream(), selection.routes().stream().map(Route::feed))
        .forEach(feed -> feed.requireOwn(check.state(feed), project.name()));
    selection.feeds().stream()
        .filter(
            feed ->
                check.state(feed).definition != feed.definition()
                    || feed.isRekeyed(check.state(feed)))
        .forEach(feed -> check.feed(feed, options.rekey()));
    for (List<Route> routes : selection.routesBy(Route::name).values()) {
      if (routes.stream()
          .anyMatch(
              route ->
                  ledger == null
                      || check.probed.containsKey(route.feed().name())
                      || ledger.subscription(route.destination(), check.state(route.feed()))
                              .definition
                          != route.definition())) {
        check.target(routes);
      }
    }
    List<String> wrong =
        check.findings.stream()
            .flatMap(finding -> finding.error().stream())
            .filter(error -> error.kind() == SyncException.Kind.CONFIGURATION)
            .map(SyncException::getMessage)
            .toList();
    if (!wrong.isEmpty()) {
      throw SyncException.configuration(String.join("\n", wrong));
    }
  }

  private void requireExplainedAddresses(Selection selection, RunOptions options) {
    options
        .addresses()
        .keySet()
        .forEach(
            name ->
                project.routesOf(
                    Optional.of(name),
                    Target.class,
                    "--moved and --fresh take the name of a target."));
    Collection<SyncException> errors =
        ledger == null
            ? List.of()
            : new TargetAddresses(project, ledger)
                .unexplained(selection.routes(), options)
                .values();
    if (!errors.isEmpty()) {
      throw SyncException.configuration(
          errors.stream().map(SyncException::getMessage).collect(Collectors.joining("\n")));
    }
  }

  /** Kafka would put a key in another partition, which knows nothing of its item. */
  private void requireSamePartitions(Feed feed) {
    if (ledger == null || feed.partition().filter(first -> first.number() == 0).isEmpty()) {
      return;
    }
    List<FeedState> parts = new ArrayList<>();
    FeedState part = ledger.feed(feed.name());
    while (part.id != 0) {
      parts.add(part);
      part = ledger.feed(feed.declaredName() + "." + parts.size());
    }
    if (parts.stream().anyMatch(each -> each.head > 0)
        && parts.size() != feed.partition().orElseThrow().partitions()) {
      throw feed.section()
          .error(
              "The ledger has the feed '%s' in %s partitions, and another count would move its keys. Restore it, or give a new topic a feed with a new name."
                  .formatted(feed.declaredName(), parts.size()));
    }
  }

  private FeedState state(Feed feed) {
    return ledger == null ? FeedState.blank() : ledger.feed(feed.name());
  }

  private void feed(Feed feed, boolean rekey) {
    // Should the source not answer, its targets are tested against the mapping alone.
    Lookups lookups = project.feeds().declared(this::knownFields);
    Mapper unbound =
        feed.mapping().bind(Surroundings.idle(project.feeds().declared(other -> List.of())));
    probed.put(feed.name(), new Fields(unbound.fields(), unbound.openEnded()));
    test(
        "feed " + feed.name(),
        feed.source().describe(),
        () -> {
          feed.requireOwn(state(feed), project.name());
          if (!rekey) {
            feed.requireSameKey(state(feed));
          }
          Mapper mapper = feed.probe(state(feed), lookups);
          probed.put(feed.name(), new Fields(mapper.fields(), mapper.openEnded()));
        });
  }

  private List<Field> knownFields(Feed feed) {
    Fields fields = probed.get(feed.name());
    return fields == null
        ? feed.storedFields(state(feed))
        : fields.openEnded() ? List.of() : fields.known();
  }

  private void target(List<Route> routes) {
    Route first = routes.get(0);
    test(
        "target " + first.name(),
        first.address().place(),
        () ->
            first
                .target()
                .check(
                    routes.stream()
                        .filter(route -> route.lease().equals(first.lease()))
                        .map(this::shape)
                        .toList()));
  }

  private Shape shape(Route route) {
    FeedState state = state(route.feed());
    Fields fields =
        probed.getOrDefault(
            route.feed().name(),
            new Fields(state.fields, state.openEnded || state.fields.isEmpty()));
    return route.shape(fields.known(), fields.openEnded());
  }

  private void test(String subject, String place, Runnable test) {
    Optional<SyncException> error = Optional.empty();
    try {
      test.run();
    } catch (RuntimeException e) {
      error = Optional.of(project.secrets().mask(e));
    }
    findings.add(new CheckReport.Finding(subject, place, error));
  }
}
