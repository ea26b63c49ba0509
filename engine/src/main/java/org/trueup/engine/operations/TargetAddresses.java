package org.trueup.engine.operations;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.trueup.api.SyncException;
import org.trueup.engine.delivery.Address;
import org.trueup.engine.delivery.CatchUp;
import org.trueup.engine.delivery.IdCheck;
import org.trueup.engine.delivery.Route;
import org.trueup.engine.ledger.FeedState;
import org.trueup.engine.ledger.KeyValues;
import org.trueup.engine.ledger.Ledger;
import org.trueup.engine.ledger.Subscription;
import org.trueup.engine.run.RunOptions;

/**
 * Remembers where each target of a configuration got each feed, and carries its subscriptions along
 * once a person has said that a new address is the same system.
 */
final class TargetAddresses {
  private static final String IDENTITY = "identity";
  private static final String PLACE = "place";

  /** A route that the ledger knows under another identity than it has now. */
  private record Change(Route route, String formerIdentity, String formerPlace) {}

  private final Project project;
  private final Ledger ledger;
  private final KeyValues known;
  private final Map<String, String> formerNames;

  TargetAddresses(Project project, Ledger ledger) {
    this.project = project;
    this.ledger = ledger;
    known = addressesOf(project, ledger);
    formerNames = new FeedRenames(project, ledger).find();
  }

  /** Returns whether the configuration has had a target of this name for a feed. */
  static boolean knows(Project project, Ledger ledger, String target, FeedState feed) {
    return !addressesOf(project, ledger).get(entry(target, feed)).isEmpty();
  }

  private static KeyValues addressesOf(Project project, Ledger ledger) {
    return ledger.keyValues("targets of " + project.name());
  }

  private static String entry(String target, FeedState feed) {
    return feed.id + " " + target;
  }

  /** Returns, by target, the error for each new address that nobody has explained. */
  Map<String, SyncException> unexplained(List<Route> routes, RunOptions options) {
    Map<String, SyncException> errors = new LinkedHashMap<>();
    for (Change change : changes(routes)) {
      String name = change.route().name();
      if (meaningOf(change, options).isEmpty()) {
        errors.put(
            name,
            SyncException.configuration(
                ("The target '%1$s' was at %2$s, and is now at %3$s. Nothing was sent."
                        + " If that is the same system, keep its position and backlog with 'trueup run --moved %1$s'."
                        + " If it is another, start it from the current records with 'trueup run --fresh %1$s'.")
                    .formatted(name, change.formerPlace(), change.route().address().place())));
      }
    }
    return errors;
  }

  /** Follows the explained changes, and returns the names of the targets that must wait. */
  Set<String> apply(RunOptions options) {
    Set<String> waiting = new HashSet<>();
    List<Runnable> arrivals = new ArrayList<>();
    for (Change change : changes(project.routes())) {
      Optional<RunOptions.NewAddress> meaning = meaningOf(change, options);
      if (meaning.isEmpty()) {
        waiting.add(change.route().name());
      } else if (meaning.get() == RunOptions.NewAddress.MOVED) {
        depart(change).ifPresent(arrivals::add);
      }
    }
    // All leave before any arrives, since two targets may have traded addresses.
    arrivals.forEach(Runnable::run);
    for (Route route : project.routes()) {
      Map<String, Object> now =
          Map.of(IDENTITY, route.destination(), PLACE, route.address().place());
      if (!waiting.contains(route.name()) && !now.equals(lastOf(route))) {
        forgetFormerNames(route, now);
        known.put(entry(route.name(), feedOf(route)), now);
      }
    }
    return waiting;
  }

  /** A renamed target takes its address along, so the old name must not ask about it later. */
  private void forgetFormerNames(Route route, Map<String, Object> address) {
    String feed = entry("", feedOf(route));
    Set<String> names =
        project.routes().stream().map(other -> feed + other.name()).collect(Collectors.toSet());
    known.forEach(
        (entry, last) -> {
          if (entry.startsWith(feed) && !names.contains(entry) && last.equals(address)) {
            known.remove(entry);
          }
        });
  }

  private Optional<Runnable> depart(Change change) {
    String destination = change.route().destination();
    FeedState feed = feedOf(change.route());
    Subscription moving = ledger.subscription(change.formerIdentity(), feed);
    if (moving.id < 0) {
      return Optional.empty();
    }
    new FormerAddress(ledger, change.formerIdentity(), feed).remember(moving);
    ledger.moveSubscription(moving, "moving " + moving.id);
    return Optional.of(
        () -> {
          Subscription earlier = ledger.subscription(destination, feed);
          if (earlier.id >= 0) {
            ledger.moveSubscription(earlier, CatchUp.predecessorOf(moving, earlier));
            CatchUp.require(ledger, moving);
          }
          ledger.moveSubscription(moving, destination);
          if (!change.formerPlace().equals(change.route().address().place())) {
            IdCheck.require(ledger, moving);
          }
        });
  }

  private Optional<RunOptions.NewAddress> meaningOf(Change change, RunOptions options) {
    Address now = change.route().address();
    boolean wasStated = !change.formerIdentity().equals(change.formerPlace());
    RunOptions.NewAddress given = options.addresses().get(change.route().name());
    if (given != null) {
      return Optional.of(given);
    } else if (wasStated && now.stated().isPresent()) {
      return Optional.of(RunOptions.NewAddress.FRESH);
    } else if (now.place().equals(change.formerPlace())) {
      return Optional.of(RunOptions.NewAddress.MOVED);
    }
    return now.isFile() || isTakenOver(change) || isUnused(change.route())
        ? Optional.of(RunOptions.NewAddress.FRESH)
        : Optional.empty();
  }

  /** The former address lives on under a new name, so nothing that it is owed gets lost. */
  private boolean isTakenOver(Change change) {
    return project.routes().stream()
        .anyMatch(
            route ->
                route.destination().equals(change.formerIdentity())
                    && route.feed().equals(change.route().feed())
                    && lastOf(route).isEmpty());
  }

  private boolean isUnused(Route route) {
    return feedOf(route).head == 0;
  }

  private List<Change> changes(List<Route> routes) {
    List<Change> changes = new ArrayList<>();
    for (Route route : routes) {
      Map<String, @Nullable Object> last = lastOf(route);
      if (last.isEmpty()) {
        Optional.of(route.address().place())
            .filter(place -> isAbandoned(place, route))
            .or(() -> known.count() == 0 ? abandonedFor(route) : Optional.empty())
            .ifPresent(place -> changes.add(new Change(route, place, place)));
      } else if (!route.destination().equals(last.get(IDENTITY))) {
        changes.add(
            new Change(route, String.valueOf(last.get(IDENTITY)), String.valueOf(last.get(PLACE))));
      }
    }
    return changes;
  }

  private Map<String, @Nullable Object> lastOf(Route route) {
    return known.get(entry(route.name(), feedOf(route)));
  }

  private FeedState feedOf(Route route) {
    return ledger.feed(formerNames.getOrDefault(route.feed().name(), route.feed().name()));
  }

  /** Format 1 kept no names, so the only address of the same kind that has left stands in. */
  private Optional<String> abandonedFor(Route route) {
    List<String> left =
        ledger.destinations().stream()
            .filter(place -> kindOf(place).equals(kindOf(route.address().place())))
            .filter(place -> isAbandoned(place, route))
            .toList();
    return left.size() == 1 ? Optional.of(left.get(0)) : Optional.empty();
  }

  private boolean isAbandoned(String place, Route route) {
    FeedState feed = feedOf(route);
    Subscription there = ledger.subscription(place, feed);
    return there.id >= 0
        && (there.configuration.isEmpty() || there.configuration.equals(project.name()))
        && ledger.subscription(route.destination(), feed).id < 0
        && project.routes().stream()
            .noneMatch(
                other -> other.destination().equals(place) && other.feed().equals(route.feed()));
  }

  private static String kindOf(String place) {
    return place.replaceFirst("(?s)s?[: ].*", "");
  }
}
