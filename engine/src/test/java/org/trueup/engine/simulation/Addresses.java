package org.trueup.engine.simulation;

import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.trueup.api.Target;
import org.trueup.engine.run.RunOptions;

/** Knows which system each address leads to, and so what a person would answer when one changes. */
final class Addresses {
  record Place(String name, String address) {}

  private final Job job;
  private final Map<String, Store> stores = new LinkedHashMap<>();
  private final Map<Role, String> former = new EnumMap<>(Role.class);

  /** Each target as the last run that got as far as its work had it. */
  private final Map<Role, Place> accepted = new EnumMap<>(Role.class);

  Addresses(Job job) {
    this.job = job;
  }

  Target target(String address) {
    return stores.get(address).at(address);
  }

  List<Store> stores() {
    return stores.values().stream().distinct().toList();
  }

  String add(String address, Store store) {
    stores.put(address, store);
    return address;
  }

  /** Points a target at another system, which it can come back from. */
  void replace(TargetSettings target, String address) {
    former.put(target.role, target.address);
    target.address = address;
    target.store = stores.get(address);
  }

  Optional<String> former(Role role) {
    return Optional.ofNullable(former.get(role));
  }

  /** A target that gets a new name and a new address at once is simply a new one. */
  boolean isAccepted(TargetSettings target) {
    return target.isActive()
        && new Place(target.name, target.address).equals(accepted.get(target.role));
  }

  boolean hasMoved(TargetSettings target) {
    return accepted.containsKey(target.role)
        && !accepted.get(target.role).address().equals(target.address);
  }

  boolean anyHasMoved() {
    return job.targets.values().stream().anyMatch(this::hasMoved);
  }

  RunOptions answer(RunOptions options) {
    RunOptions answered = options;
    for (TargetSettings target : job.activeTargets()) {
      if (hasMoved(target)) {
        boolean same = stores.get(accepted.get(target.role).address()) == target.store;
        answered = same ? answered.moved(target.name) : answered.fresh(target.name);
      }
    }
    return answered;
  }

  void accept() {
    job.activeTargets()
        .forEach(target -> accepted.put(target.role, new Place(target.name, target.address)));
  }

  Map<Role, Place> snapshot() {
    return Map.copyOf(accepted);
  }

  /** Returns whether a ledger from the time of a snapshot could tell which targets have moved. */
  boolean canRestore(Map<Role, Place> snapshot) {
    return job.targets.values().stream()
        .allMatch(
            target -> {
              Place then = snapshot.get(target.role);
              return then == null
                  || then.name().equals(target.name)
                  || then.address().equals(target.address);
            });
  }

  void restore(Map<Role, Place> snapshot) {
    accepted.clear();
    accepted.putAll(snapshot);
    former.clear();
  }
}
