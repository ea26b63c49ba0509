package org.trueup.engine.operations;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.trueup.api.RelationalTarget;
import org.trueup.api.SyncException;
import org.trueup.engine.delivery.Route;

/** Groups routes into deliveries, and says which must end before which. It never makes a circle. */
final class DeliveryOrder {
  private final List<List<Route>> groups;
  private final IdentityHashMap<List<Route>, Set<List<Route>>> before = new IdentityHashMap<>();

  /** The groups whose table refers to another's, or is referred to. */
  private final Set<List<Route>> related = Collections.newSetFromMap(new IdentityHashMap<>());

  DeliveryOrder(List<Route> routes) {
    groups =
        List.copyOf(
            routes.stream()
                .sorted(Comparator.comparingInt(route -> route.staging().before().size()))
                .collect(
                    Collectors.groupingBy(
                        route -> List.of(route.staging().before().size(), route.lease()),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values());
    for (List<Route> group : groups) {
      Set<String> stages =
          group.stream()
              .flatMap(route -> route.staging().before().stream())
              .map(Route::name)
              .collect(Collectors.toSet());
      groups.stream()
          .filter(other -> other.stream().map(Route::name).anyMatch(stages::contains))
          .forEach(before(group)::add);
    }
    groups.forEach(this::followForeignKeys);
  }

  private void followForeignKeys(List<Route> group) {
    IdentityHashMap<RelationalTarget, List<Route>> others = new IdentityHashMap<>();
    groups.stream()
        .filter(other -> !other.get(0).destination().equals(group.get(0).destination()))
        .forEach(other -> tableOf(other).ifPresent(table -> others.put(table, other)));
    if (others.isEmpty()) {
      return;
    }
    for (RelationalTarget table : referredTo(group, List.copyOf(others.keySet()))) {
      List<Route> other = requireNonNull(others.get(table));
      related.addAll(List.of(group, other));
      if (!waitsFor(other, group)) {
        before(group).add(other);
      }
    }
  }

  private static List<RelationalTarget> referredTo(
      List<Route> group, List<RelationalTarget> tables) {
    try {
      return tableOf(group).map(table -> table.refersTo(tables)).orElse(List.of());
    } catch (SyncException reportedByItsDelivery) {
      return List.of();
    }
  }

  private static Optional<RelationalTarget> tableOf(List<Route> group) {
    return group.get(0).target() instanceof RelationalTarget table
        ? Optional.of(table)
        : Optional.empty();
  }

  private boolean waitsFor(List<Route> later, List<Route> first) {
    return before(later).stream()
        .anyMatch(earlier -> earlier.equals(first) || waitsFor(earlier, first));
  }

  List<List<Route>> groups() {
    return groups;
  }

  Set<List<Route>> before(List<Route> group) {
    return before.computeIfAbsent(
        group, unused -> Collections.newSetFromMap(new IdentityHashMap<>()));
  }

  boolean hasReferences() {
    return !related.isEmpty();
  }

  /** Returns whether another group's writes can clear the way for this one's. */
  boolean dependsOnOthers(List<Route> group) {
    return related.contains(group) || !before(group).isEmpty();
  }
}
