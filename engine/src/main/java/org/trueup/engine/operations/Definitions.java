package org.trueup.engine.operations;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.trueup.api.Setting;
import org.trueup.engine.capture.Feed;
import org.trueup.engine.capture.Feeds;
import org.trueup.engine.config.Section;
import org.trueup.engine.delivery.Route;
import org.trueup.engine.ledger.Hashes;
import org.trueup.engine.triggers.AlertRules;

/**
 * Hashes of all that a configuration's feeds and targets do to data. Credentials, schedules and
 * webhooks are no part of them.
 *
 * @param hashes by the ledger's identity of each feed and subscription, which other configurations
 *     may share
 * @param needs the keys of the hashes on which each {@code feed NAME} and {@code target NAME} rests
 * @param settings also changes with what does not affect data, such as a schedule
 */
record Definitions(Map<String, Long> hashes, Map<String, Set<String>> needs, long settings) {
  private static final String FEED = "feed ";

  /** A source or destination counts by way of its feed's or route's own definition. */
  private static final Set<String> LEFT_OUT =
      Set.of("from", "to", "schedule", "webhook", "renamed-from");

  static Definitions of(Section root, Feeds feeds, List<Route> routes) {
    Map<String, Long> hashes = new TreeMap<>();
    Map<String, Set<String>> needs = new LinkedHashMap<>();
    for (Feed feed : feeds.byName().values()) {
      hashes.put(
          subject(feed),
          hash(
              feed.definition(),
              feed.keyDefinition(),
              feed.subscribers().writeBacks,
              signature(feed.section(), Feed.FEEDS)));
      needs.put(subject(feed), Set.of(subject(feed)));
    }
    for (List<Route> sharing :
        new Selection(List.of(), routes).routesBy(Route::destination).values()) {
      // Who owns an item depends on which other feeds go to its destination.
      List<String> senders = sharing.stream().map(Definitions::key).distinct().sorted().toList();
      Set<String> keys = new TreeSet<>(senders);
      for (Route route : sharing) {
        Section section = Section.of(requireNonNull(root.get(Route.TARGETS).get(route.name())));
        hashes.put(
            key(route),
            hash(
                route.name(),
                route.definition(),
                route.address().place(),
                senders,
                signature(section, Route.TARGETS)));
        keys.add(subject(route.feed()));
        needs.put(subject(route), keys);
      }
    }
    return new Definitions(
        hashes, needs, hash(hashes, root.signature(Feed.FEEDS, Route.TARGETS, AlertRules.SETTING)));
  }

  static String subject(Feed feed) {
    return FEED + feed.declaredName();
  }

  static String subject(Route route) {
    return "target " + route.name();
  }

  /** Returns whether some other configuration's hashes have one of these feeds. */
  boolean sharesFeedWith(Map<String, Long> others) {
    return hashes.keySet().stream()
        .anyMatch(key -> key.startsWith(FEED) && others.containsKey(key));
  }

  private static String key(Route route) {
    return "subscription of " + route.destination() + " to " + route.feed().declaredName();
  }

  private static String signature(Section section, Setting<?> sections) {
    return section.signature(
        sections.children().get(0).children().stream()
            .filter(setting -> !LEFT_OUT.contains(setting.name()))
            .toArray(Setting<?>[]::new));
  }

  private static long hash(Object... parts) {
    return Hashes.text(List.of(parts).toString());
  }
}
