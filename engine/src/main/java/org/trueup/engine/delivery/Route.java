package org.trueup.engine.delivery;

import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.trueup.api.EventTarget;
import org.trueup.api.ExportTarget;
import org.trueup.api.Field;
import org.trueup.api.ItemTarget;
import org.trueup.api.KeyedTarget;
import org.trueup.api.Setting;
import org.trueup.api.Settings;
import org.trueup.api.Shape;
import org.trueup.api.Suggestion;
import org.trueup.api.Target;
import org.trueup.api.ValueType;
import org.trueup.engine.capture.Feed;
import org.trueup.engine.capture.Feeds;
import org.trueup.engine.config.Catalog;
import org.trueup.engine.config.Section;
import org.trueup.engine.ledger.Hashes;
import org.trueup.engine.mapping.Mapper;
import org.trueup.engine.mapping.Mapping;
import org.trueup.engine.mapping.Surroundings;
import org.trueup.engine.steps.Steps;
import org.trueup.engine.triggers.Schedule;

/**
 * A target as it is configured, for one of its feeds.
 *
 * @param mapping the target's own fields and filter, with its match as the key
 * @param definition changes with the target's fields, filter or options
 * @param inputs the feeds that its feed reads or looks into, directly or through others
 */
public record Route(
    String name,
    Feed feed,
    Target target,
    Mapping mapping,
    Policy policy,
    Staging staging,
    Optional<Schedule> schedule,
    Verification verification,
    long definition,
    Address address,
    List<Feed> inputs) {
  private static final Setting<String> FEED =
      Setting.text("feed", "The feed to deliver. It may be left out if there is only one.");
  private static final Setting<List<String>> FEEDS =
      Setting.listOf(Setting.text("feeds", "Several feeds to deliver, in place of `feed`."));
  private static final Setting<Target> TO =
      Setting.component("to", "The destination.", Target.class).required();
  private static final Setting<List<String>> MATCH =
      Setting.listOf(
          Setting.text(
              "match",
              "The field, or list of them, that finds an existing item. The default is the feed's key."));

  public static final Setting<Map<String, Settings>> TARGETS =
      Setting.mapOf(
              Setting.group(
                  "targets",
                  "The targets by name: subscribers to one or more feeds.",
                  Stream.of(
                          List.of(
                              FEED,
                              FEEDS,
                              TO,
                              Address.DESTINATION,
                              MATCH,
                              Mapping.FIELDS,
                              Mapping.WHERE,
                              Steps.SETTING),
                          Policy.KEYS,
                          Staging.KEYS,
                          List.of(Verification.SETTING, Schedule.OF_TARGET))
                      .<Setting<?>>flatMap(List::stream)
                      .toList()))
          .orElse(Map.of());

  /** Returns a target's routes, one for each of its feeds. */
  static List<Route> of(
      String name,
      Section section,
      Feeds feeds,
      Catalog catalog,
      List<Route> earlier,
      boolean followed) {
    Target target = Staging.fitted(section, section.get(TO));
    List<Route> routes = new ArrayList<>();
    List<String> feedNames =
        feedNames(
            name,
            section,
            (earlier.isEmpty()
                    ? feeds.byName().values().stream()
                    : earlier.stream().map(Route::feed))
                .map(Feed::declaredName)
                .collect(Collectors.toCollection(LinkedHashSet::new)));
    for (Feed feed :
        feedNames.stream().flatMap(feedName -> named(feedName, feeds, section)).toList()) {
      String feedName = feed.declaredName();
      Optional<Route> before =
          earlier.stream().filter(stage -> stage.feed().equals(feed)).findFirst();
      if (before.isEmpty() && !earlier.isEmpty()) {
        throw section.error(
            Staging.AFTER,
            "'%s' does not get the feed '%s', so it could never confirm a record. Give both stages that feed."
                .formatted(earlier.get(0).name(), feedName));
      }
      Staging staging = Staging.of(section, target, feed, before, followed);
      // A remote system's target may have a match that leads to other items than the feed's own.
      if (target.writesTo(feed.source())
          && !staging.writesBack()
          && !(target instanceof ItemTarget)) {
        throw section.error(
            TO,
            "The target '%s' would overwrite %s, which is its own source. Give it another place, or write write-back: true."
                .formatted(name, target.destination()));
      }
      Mapping mapping =
          new Mapping(
              feedName,
              "",
              section,
              Steps.DELIVERY,
              MATCH,
              own -> defaultMatch(name, section, own, feed));
      if (target instanceof ExportTarget && mapping.steps().replaces(Steps.WRITE)) {
        throw section.error(
            Steps.SETTING,
            "An export is written as a whole, so no step can replace 'write'. Put the step before it.");
      }
      if (target instanceof ExportTarget export && export.composes() && mapping.steps().any()) {
        throw section.error(
            Steps.SETTING,
            "This document is composed from several records at once, so it takes no steps. Put them on the feed.");
      }
      routes.add(
          new Route(
              name,
              feed,
              target,
              mapping,
              Policy.of(section, target, feedName, feedNames, staging.writesBack()),
              staging,
              section.find(Schedule.OF_TARGET).map(Schedule::of),
              Verification.of(section),
              Hashes.text(
                  section.signature(TO)
                      + Policy.signature(section)
                      + staging.signature()
                      + mapping.signature()
                      + mapping.key()
                      + catalog.signature()),
              Address.of(section, target),
              feeds.byName().values().stream()
                  .filter(
                      other ->
                          !other.name().equals(feed.name())
                              && feeds.dependantsOf(List.of(other)).contains(feed))
                  .toList()));
    }
    routes.forEach(route -> route.requireFitForPartitions(section));
    routes.forEach(route -> route.verification().requirePossible(route, section));
    return routes;
  }

  private static Stream<Feed> named(String name, Feeds feeds, Section section) {
    List<Feed> found = feeds.declaredAs(name);
    if (found.isEmpty()) {
      throw section.error(
          section.has(FEED.name()) ? FEED : FEEDS,
          "There is no feed '%s'. %s"
              .formatted(
                  name,
                  Suggestion.among(
                      name,
                      feeds.byName().values().stream()
                          .map(Feed::declaredName)
                          .distinct()
                          .toList())));
    }
    return found.stream();
  }

  /** Partitions are delivered apart, so nothing may need the records of several. */
  private void requireFitForPartitions(Section section) {
    if (feed.partition().isEmpty()) {
      return;
    } else if (!isKeyed()) {
      throw section.error(
          TO,
          "Kafka Connect writes to tables and APIs, and the target '%s' is neither. Give it a feed that reads 'from: kafka'."
              .formatted(name));
    } else if (policy.parent().isPresent() || staging.isGated() || schedule.isPresent()) {
      throw section.error(
          "Kafka Connect writes each partition at once and by itself, so the target '%s' cannot have 'parent', 'after', 'write-back' or 'schedule'. Remove that, or give it a feed that reads 'from: kafka'."
              .formatted(name));
    }
  }

  private static List<String> feedNames(String name, Section section, Set<String> all) {
    List<String> named =
        Stream.concat(
                section.find(FEED).stream(), section.find(FEEDS).stream().flatMap(List::stream))
            .distinct()
            .toList();
    if (named.isEmpty() && all.size() != 1) {
      throw section.error(
          "The target '%s' needs 'feed'. Choose from: %s.".formatted(name, String.join(", ", all)));
    }
    return named.isEmpty() ? List.copyOf(all) : named;
  }

  private static List<String> defaultMatch(String name, Section section, Mapping own, Feed feed) {
    List<String> match =
        feed.mapping().key().stream().flatMap(part -> own.fieldFrom(part).stream()).toList();
    if (match.size() == feed.mapping().key().size()) {
      return match;
    } else if (section.get(TO) instanceof ExportTarget || section.get(TO) instanceof EventTarget) {
      return List.of();
    }
    throw section.error(
        Mapping.FIELDS,
        "The target '%s' could not find its items again: its 'fields' leave out the key %s. Add the key, or set 'match'."
            .formatted(name, feed.mapping().key()));
  }

  public String destination() {
    return address.identity();
  }

  /** Returns this route with something else in its target's place. */
  Route withTarget(Target standIn) {
    return new Route(
        name,
        feed,
        standIn,
        mapping,
        policy,
        staging,
        schedule,
        verification,
        definition,
        address,
        inputs);
  }

  /**
   * Names what one process at a time may write: the destination, or one partition's share of it.
   */
  public String lease() {
    return destination() + feed.partition().map(part -> ", partition " + part.number()).orElse("");
  }

  /** Returns whether its records become items that are written one by one. */
  boolean isKeyed() {
    return target instanceof KeyedTarget || target instanceof ItemTarget;
  }

  /** Returns whether its delivery can go on while capture commits. */
  public boolean canFollow() {
    return !(target instanceof ExportTarget) && !staging.isGated() && staging.worklist().isEmpty();
  }

  /** Returns whether its own fields may use what earlier stages replied. */
  boolean takesReplies() {
    return staging.earlier().isPresent() && !mapping.takesAll();
  }

  /** Returns whether the match is the feed's key, so that no two of its records share an item. */
  boolean matchesByKey() {
    return mapping.keySources().equals(Optional.of(feed.mapping().key()));
  }

  /**
   * Returns what this route sends of a feed's fields, or throws if it needs one that is not there.
   */
  public Shape shape(List<Field> fields, boolean openEnded) {
    return new Shaper(this, fields, openEnded, Surroundings.ofTarget(Instant.EPOCH, true)).shape();
  }

  /** Fits the target's own mapping to its feed's fields. */
  public Mapper bind(List<Field> fields, boolean openEnded, Surroundings around) {
    List<Field> reply =
        takesReplies() ? List.of(new Field(Staging.REPLY, ValueType.ANY)) : List.of();
    return mapping.bind(
        "The feed '" + feed.name() + "'",
        openEnded ? List.of() : Stream.concat(fields.stream(), reply.stream()).toList(),
        List.of(),
        around);
  }
}
