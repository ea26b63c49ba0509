package org.trueup.engine.operations;

import static java.util.Objects.requireNonNull;

import java.net.URL;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.trueup.api.Format;
import org.trueup.api.Setting;
import org.trueup.api.Settings;
import org.trueup.api.Suggestion;
import org.trueup.api.SyncException;
import org.trueup.api.Target;
import org.trueup.engine.capture.Captures;
import org.trueup.engine.capture.Feed;
import org.trueup.engine.capture.Feeds;
import org.trueup.engine.config.Catalog;
import org.trueup.engine.config.Secrets;
import org.trueup.engine.config.Section;
import org.trueup.engine.config.SettingsParser;
import org.trueup.engine.delivery.Delivery;
import org.trueup.engine.delivery.Route;
import org.trueup.engine.delivery.Routes;
import org.trueup.engine.ledger.Ledger;
import org.trueup.engine.ledger.LedgerPlace;
import org.trueup.engine.mapping.FieldKeys;
import org.trueup.engine.run.Handoff;
import org.trueup.engine.run.Run;
import org.trueup.engine.triggers.AlertRules;

/**
 * A whole configuration, checked as far as that needs no connection.
 *
 * @param name tells configurations that share a ledger apart
 * @param history how long replaced versions of a record are kept
 * @param written gives its files by name, without their secrets
 */
public record Project(
    String name,
    LedgerPlace ledger,
    LedgerPlace defaultLedger,
    Duration history,
    Feeds feeds,
    List<Route> routes,
    Optional<AlertRules> alerts,
    List<Settings> tests,
    Supplier<Format> csv,
    Secrets secrets,
    ConfigurationSource source,
    Supplier<Map<String, String>> written,
    InForce inForce) {
  private static final String SQLITE = "jdbc:sqlite:";
  private static final Setting<String> URL =
      Setting.text(
              "url",
              "Where the ledger is: `jdbc:sqlite:FILE`, or `jdbc:postgresql://HOST/DATABASE?user=...&password=...`.")
          .secret()
          .orElse(SQLITE + ".trueup/ledger.db");
  private static final Setting<Duration> HISTORY =
      Setting.duration(
              "history",
              "How long replaced versions of a record are kept, once every target has had them.")
          .orElse(Duration.ofDays(30));
  private static final Setting<Settings> LEDGER =
      Setting.group("ledger", "The store of records, history and positions.", List.of(URL, HISTORY))
          .shorthand();

  /** The top keys of a configuration. */
  public static final List<Setting<?>> KEYS =
      Stream.of(
              List.of(Feed.FEEDS, Route.TARGETS, LEDGER, AlertRules.SETTING),
              SettingsParser.OWN_KEYS,
              FieldKeys.REUSABLE,
              List.of(Fixtures.TESTS))
          .<Setting<?>>flatMap(List::stream)
          .toList();

  static Project of(
      ConfigurationSource source,
      Section root,
      Catalog catalog,
      Secrets secrets,
      Supplier<Map<String, String>> written) {
    Feeds feeds = new Feeds(root, catalog);
    List<Route> routes = Routes.of(root, feeds, catalog);
    Optional<Settings> ledger = root.find(LEDGER);
    String url = ledger.map(settings -> settings.get(URL)).orElse(requireNonNull(URL.fallback()));
    LedgerPlace place =
        LedgerPlace.of(url, root.folder())
            .orElseThrow(
                () ->
                    root.error(
                        LEDGER,
                        "The ledger must be a SQLite file or in PostgreSQL, as in \"jdbc:sqlite:state/ledger.db\" or \"jdbc:postgresql://db/sync?user=trueup&currentSchema=ledger\". A schema's name is in lower case."));
    for (Feed feed : feeds.byName().values()) {
      if (feed.partition().isPresent() && !place.isShared()) {
        throw feed.section()
            .error(
                "Kafka Connect's tasks share the ledger of the feed '%s', so it must be in PostgreSQL. Set 'ledger.url'."
                    .formatted(feed.declaredName()));
      }
    }
    return new Project(
        source.name(),
        place,
        LedgerPlace.of(requireNonNull(URL.fallback()), root.folder()).orElseThrow(),
        ledger.map(settings -> settings.get(HISTORY)).orElse(requireNonNull(HISTORY.fallback())),
        feeds,
        routes,
        root.find(AlertRules.SETTING).map(alerts -> AlertRules.of(alerts, feeds.byName().keySet())),
        root.get(Fixtures.TESTS),
        () -> root.component(Format.class, "csv"),
        secrets,
        source,
        written,
        new InForce(source, root, feeds, routes));
  }

  /** Prepares a delivery of some routes that share a destination. */
  public Delivery delivery(Run run, List<Route> chosen, Function<String, Handoff> handoffs) {
    return new Delivery(run, chosen, routes, handoffs, new Captures(run, feeds)::reread);
  }

  /**
   * Returns the part that the names choose: feeds with their dependants and targets, and targets
   * alone.
   */
  public Selection select(List<String> names) {
    Set<String> known = new LinkedHashSet<>(feeds.byName().keySet());
    feeds.byName().values().forEach(feed -> known.add(feed.declaredName()));
    routes.forEach(route -> known.add(route.name()));
    for (String chosen : names) {
      if (!known.contains(chosen)) {
        throw SyncException.configuration(
            "There is no feed or target '%s'. %s"
                .formatted(chosen, Suggestion.among(chosen, known)));
      }
    }
    Predicate<String> chosen = candidate -> names.isEmpty() || names.contains(candidate);
    List<Feed> read =
        feeds.withDependants(feed -> chosen.test(feed.name()) || chosen.test(feed.declaredName()));
    Set<String> targets =
        routes.stream()
            .filter(route -> chosen.test(route.name()) || read.contains(route.feed()))
            .map(Route::name)
            .collect(Collectors.toSet());
    return new Selection(
        read, routes.stream().filter(route -> targets.contains(route.name())).toList());
  }

  /** Returns the routes of a named target of some kind, or else of the only one. */
  List<Route> routesOf(Optional<String> target, Class<? extends Target> kind, String remedy) {
    Map<String, List<Route>> fitting =
        new Selection(
                List.of(),
                routes.stream().filter(route -> kind.isInstance(route.target())).toList())
            .routesBy(Route::name);
    return target
        .or(() -> fitting.keySet().stream().findFirst().filter(only -> fitting.size() == 1))
        .map(fitting::get)
        .orElseThrow(
            () ->
                SyncException.configuration(
                    remedy + " " + Suggestion.among(target.orElse(""), fitting.keySet())));
  }

  /** Returns a named feed, or else the first. */
  Feed feed(Optional<String> name) {
    Set<String> known = feeds.byName().keySet();
    return name.or(() -> known.stream().findFirst())
        .map(feeds.byName()::get)
        .orElseThrow(
            () ->
                SyncException.configuration(
                    "There is no feed '%s'. %s"
                        .formatted(name.orElse(""), Suggestion.among(name.orElse(""), known))));
  }

  public Ledger openLedger() {
    return Ledger.open(ledger, secrets::mask);
  }

  public Ledger inspectLedger() {
    return Ledger.inspect(ledger, secrets::mask);
  }
}
