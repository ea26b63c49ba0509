package org.trueup.engine.simulation;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What one store should hold, given the oracle's feeds and the settings of its targets. */
final class Expectation {
  /** The item of one live record. */
  private record Wanted(
      TargetSettings target, String key, Map<String, Object> values, Object priceLimit) {
    boolean isHeldBy(Map<String, Object> item) {
      return values.entrySet().stream()
          .allMatch(
              field -> keeps(field) || Objects.equals(field.getValue(), item.get(field.getKey())));
    }

    Map<String, Object> writtenOver(Map<String, Object> item) {
      Map<String, Object> result = new LinkedHashMap<>(item);
      values.entrySet().stream()
          .filter(field -> !keeps(field) || !item.containsKey(field.getKey()))
          .forEach(field -> result.put(field.getKey(), field.getValue()));
      return result;
    }

    private boolean keeps(Map.Entry<String, Object> field) {
      return target.keepsNote && field.getKey().equals("note") && field.getValue() == null;
    }

    boolean isSameRecordAs(Wanted other, boolean keyIsSettled) {
      // A rejected row counts as seen under its own key only, so it saves no former key's item.
      // Its last good version may also fail a new filter.
      return other != null
          && target == other.target
          && ((key.equals(other.key) && Objects.equals(priceLimit, other.priceLimit))
              || !other.values.containsValue(SourceSteps.BAD_PRICE))
          && Records.id(values).equals(Records.id(other.values))
          && ((keyIsSettled
                  && Stream.of(key, other.key)
                      .map(Records::lowerCase)
                      .allMatch(Records.id(values)::equals))
              || Objects.equals(values.get("ean"), other.values.get("ean")));
    }
  }

  private static final Map<String, Object> NO_ITEM = Map.of();

  private final Store store;
  private final Job job;
  private final Oracle oracle;
  private Map<String, Wanted> wanted = Map.of();
  private Set<String> open = Set.of();
  private final Set<String> contested = new HashSet<>();

  /** The matches whose items were found right, and whose records have not changed since. */
  private final Set<String> intact = new HashSet<>();

  /** The id of each item whose record has been live ever since the item was found right. */
  private final Map<String, String> ids = new HashMap<>();

  /** The matches whose items have had one and the same record since the backup. */
  private Set<String> sinceBackup = new HashSet<>();

  /** Each item as it would be "if it had been sent every change", where all of those are known. */
  private final Map<String, Map<String, Object>> unmerged = new HashMap<>();

  /** Whether every change since the store was found right is known, even those of new records. */
  private boolean unbroken;

  /**
   * The feeds' keys when the store was last found right. Until the next time, items may go by them.
   */
  private final Map<TargetSettings, Object> settledKeys = new HashMap<>();

  private boolean keyIsSettled;

  Expectation(Store store, Job job, Oracle oracle) {
    this.store = store;
    this.job = job;
    this.oracle = oracle;
  }

  /** Takes in what the last command may have read. */
  void follow() {
    Map<String, Wanted> before = wanted;
    wanted = new HashMap<>();
    open = new HashSet<>();
    contested.clear();
    for (TargetSettings target : job.targetsOf(store)) {
      if (target.isActive()) {
        addRecordsOf(target);
      }
    }
    keyIsSettled &=
        settledKeys.entrySet().stream()
            .allMatch(key -> key.getValue().equals(job.key(key.getKey().role.feed)));
    intact.removeIf(
        match ->
            !isSameRecord(before, match)
                || !before.get(match).values().equals(wanted.get(match).values()));
    ids.keySet().removeIf(match -> !isSameRecord(before, match));
    sinceBackup.removeIf(match -> !isSameRecord(before, match));
    if (!isKnown() || !open.isEmpty()) {
      forgetChanges();
    }
    wanted.forEach((match, now) -> write(match, before.get(match), now));
    before.forEach(
        (match, gone) -> {
          if (wanted.containsKey(match)) {
            return;
          }
          unmerged.computeIfPresent(match, (same, item) -> deleted(gone.target(), item));
          // An item that its target's filter retires may have the values from before or after that.
          if (gone.target().onDelete == TargetSettings.OnDelete.SET
              && oracle.view(gone.target().role.feed).records().containsKey(gone.key())) {
            forgetChanges();
          }
        });
  }

  private void addRecordsOf(TargetSettings target) {
    Oracle.View view = oracle.view(target.role.feed);
    open.addAll(view.open());
    view.records()
        .forEach(
            (key, record) -> {
              if (target.takes(record)) {
                String match =
                    target.role.hasItems() ? store.storedMatch(record.get(target.role.match)) : key;
                if (wanted.put(
                        match, new Wanted(target, key, target.shape(record), target.priceLimit))
                    != null) {
                  // An undo has given two records one match, and "a second claim is a conflict".
                  contested.add(match);
                }
              }
            });
  }

  private boolean isSameRecord(Map<String, Wanted> before, String match) {
    return before.containsKey(match)
        && before.get(match).isSameRecordAs(wanted.get(match), keyIsSettled)
        && !contested.contains(match)
        && !isOpen(wanted.get(match).values());
  }

  /** An item that moves, or passes to another key, has values of which the manual says nothing. */
  private void write(String match, Wanted before, Wanted now) {
    TargetSettings target = now.target();
    // "A later stage gets only a record's latest version."
    boolean followed =
        unbroken
            && target.after == null
            && target.role.match.equals(job.key(target.role.feed))
            && (before == null || (before.key().equals(now.key()) && before.target() == target));
    if (followed && (before == null || unmerged.containsKey(match))) {
      unmerged.put(match, now.writtenOver(unmerged.getOrDefault(match, NO_ITEM)));
    } else {
      unmerged.remove(match);
      unbroken &= followed || !target.role.hasItems();
    }
  }

  private static Map<String, Object> deleted(TargetSettings target, Map<String, Object> item) {
    return switch (target.onDelete) {
      case REMOVE -> NO_ITEM;
      case LEAVE -> item;
      case SET -> Records.with(item, "active", false);
    };
  }

  /** Takes the news that the store may not get every change, or gets some of them again. */
  void forgetChanges() {
    unmerged.clear();
    unbroken = false;
  }

  /** Takes the news that somebody other than the engine may have changed any item. */
  void forgetItems() {
    forgetChanges();
    intact.clear();
    ids.clear();
  }

  /** Takes the news of a backup. */
  void backedUp() {
    sinceBackup = new HashSet<>(ids.keySet());
  }

  /** Takes the news of a restore, after which items that changed hands since do so once more. */
  void restored() {
    forgetChanges();
    intact.retainAll(sinceBackup);
    ids.keySet().retainAll(sinceBackup);
  }

  boolean isKnown() {
    return job.targetsOf(store).stream()
        .allMatch(target -> target.isActive() && oracle.isSure(target.role.feed));
  }

  boolean isWanted(Item item) {
    return wanted.containsKey(item.match);
  }

  /** Checks that no command, however it ended, has harmed an item that was right. */
  void checkUnharmed() {
    for (String match : intact) {
      requireItem("a right item was made wrong", match);
    }
    ids.forEach(
        (match, id) -> {
          if (!store.find(match).map(item -> item.id).equals(Optional.of(id))) {
            throw new Violation("a live item lost the target's own values", store.name, match);
          }
        });
  }

  /** Checks the claim that the store is in step. */
  void checkInStep() {
    String rule = "exit 0 over wrong data";
    Set<String> compared = new HashSet<>(wanted.keySet());
    compared.removeIf(match -> isOpen(wanted.get(match).values()));
    compared.forEach(match -> requireItem(rule, match));
    for (Item item : store.items) {
      if (!isWanted(item) && !mayStay(item)) {
        throw new Violation(rule, store.name, "it still has " + item);
      }
    }
    unmerged.forEach(this::requireUnmerged);
    forgetItems();
    for (String match : compared) {
      Item item = store.find(match).orElseThrow();
      item.stray = false;
      intact.add(match);
      if (wanted.get(match).target().role.hasItems()) {
        ids.put(match, item.id);
      }
    }
    store.items.forEach(item -> unmerged.put(item.match, item.values));
    unbroken = open.isEmpty() && store.items.stream().noneMatch(item -> item.stray);
    store.tampered = false;
    settledKeys.clear();
    job.targetsOf(store).forEach(target -> settledKeys.put(target, job.key(target.role.feed)));
    keyIsSettled = true;
  }

  private void requireItem(String rule, String match) {
    Optional<Item> item = store.find(match);
    if (item.isEmpty() || !wanted.get(match).isHeldBy(item.get().values)) {
      throw new Violation(
          rule,
          store.name,
          "it has %s in place of %s"
              .formatted(item.map(Item::toString).orElse("nothing"), wanted.get(match).values()));
    }
  }

  private void requireUnmerged(String match, Map<String, Object> expected) {
    Map<String, Object> found = store.find(match).map(item -> item.values).orElse(NO_ITEM);
    boolean cascaded =
        store.cascades()
            && job.targetsOf(store).stream()
                .anyMatch(target -> target.onDelete != TargetSettings.OnDelete.REMOVE);
    if (unbroken
        && !cascaded
        && !expected.keySet().stream()
            .allMatch(field -> Objects.equals(expected.get(field), found.get(field)))) {
      throw new Violation(
          "merging changed the result", store.name, "it has " + found + " in place of " + expected);
    }
  }

  private boolean mayStay(Item item) {
    return item.stray
        || isOpen(item.values)
        || job.targetsOf(store).stream()
            .anyMatch(
                target ->
                    target.onDelete == TargetSettings.OnDelete.LEAVE
                        || (target.onDelete == TargetSettings.OnDelete.SET && item.isRetired()));
  }

  private boolean isOpen(Map<String, Object> record) {
    return open.contains(Records.id(record));
  }
}
