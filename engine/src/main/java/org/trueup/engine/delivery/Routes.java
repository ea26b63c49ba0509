package org.trueup.engine.delivery;

import static java.util.Objects.requireNonNull;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.trueup.api.ExportTarget;
import org.trueup.api.Settings;
import org.trueup.api.Suggestion;
import org.trueup.engine.capture.Feeds;
import org.trueup.engine.capture.TopicPart;
import org.trueup.engine.config.Catalog;
import org.trueup.engine.config.Section;
import org.trueup.engine.mapping.Surroundings;

/** Builds a configuration's routes, each stage after the one that it follows. */
public final class Routes {
  private final Map<String, Settings> sections;
  private final Feeds feeds;
  private final Catalog catalog;
  private final Map<String, List<Route>> built = new LinkedHashMap<>();
  private final Set<String> started = new HashSet<>();

  private Routes(Map<String, Settings> sections, Feeds feeds, Catalog catalog) {
    this.sections = sections;
    this.feeds = feeds;
    this.catalog = catalog;
  }

  public static List<Route> of(Section root, Feeds feeds, Catalog catalog) {
    Routes routes = new Routes(root.get(Route.TARGETS), feeds, catalog);
    routes.sections.keySet().forEach(routes::build);
    List<Route> all = routes.built.values().stream().flatMap(List::stream).toList();
    Surroundings idle = Surroundings.idle(feeds.declared(feed -> List.of()));
    for (Route route : all) {
      route.feed().subscribers().destinations.add(route.destination());
      feeds.addReader(route.feed(), route.bind(List.of(), true, idle).presence());
      if (route.staging().writesBack()) {
        route
            .feed()
            .subscribers()
            .writeBacks
            .add(
                Stream.concat(Stream.of(route), route.staging().before().stream())
                    .map(Route::destination)
                    .toList());
      }
    }
    return all;
  }

  private List<Route> build(String name) {
    Section section = Section.of(requireNonNull(sections.get(name)));
    if (built.containsKey(name)) {
      return built.get(name);
    } else if (!started.add(name)) {
      throw section.error(
          Staging.AFTER,
          "The stages lead in a circle at '%s'. One of them must come first.".formatted(name));
    }
    Optional<String> after = section.find(Staging.AFTER);
    if (after.isPresent() && !sections.containsKey(after.get())) {
      throw section.error(
          Staging.AFTER,
          "There is no target '%s'. %s"
              .formatted(after.get(), Suggestion.among(after.get(), sections.keySet())));
    }
    boolean followed =
        sections.values().stream()
            .anyMatch(other -> other.find(Staging.AFTER).equals(Optional.of(name)));
    List<Route> routes =
        Route.of(name, section, feeds, catalog, after.map(this::build).orElse(List.of()), followed);
    for (Route route : routes) {
      route.shape(List.of(), true);
      Stream.concat(built.values().stream().flatMap(List::stream), Stream.of(routes.get(0)))
          .forEach(earlier -> requireApart(earlier, route, section));
    }
    built.put(name, routes);
    return routes;
  }

  private static void requireApart(Route earlier, Route route, Section section) {
    if (earlier.destination().equals(route.destination())
            != earlier.address().place().equals(route.address().place())
        && (route.isKeyed()
            || route.target() instanceof ExportTarget
            || earlier.destination().equals(route.destination()))) {
      throw section.error(
          "The targets '%s' and '%s' must have the same 'destination' if, and only if, they have the same address."
              .formatted(earlier.name(), route.name()));
    } else if (earlier.destination().equals(route.destination())
        && !earlier
            .feed()
            .partition()
            .map(TopicPart::partitions)
            .equals(route.feed().partition().map(TopicPart::partitions))) {
      throw section.error(
          "The feeds '%s' and '%s' both go to %s, so both must come from Kafka Connect in as many partitions, or neither."
              .formatted(
                  earlier.feed().declaredName(), route.feed().declaredName(), route.destination()));
    } else if (!earlier.name().equals(route.name())
        && earlier.destination().equals(route.destination())
        && (earlier.feed().name().equals(route.feed().name())
            || route.target() instanceof ExportTarget)) {
      throw section.error(
          "The targets '%s' and '%s' would overwrite each other at %s. Make them one target, or give each its own place."
              .formatted(earlier.name(), route.name(), route.destination()));
    }
  }
}
