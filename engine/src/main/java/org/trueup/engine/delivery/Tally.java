package org.trueup.engine.delivery;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.trueup.engine.identity.ItemWriter;
import org.trueup.engine.run.Run;

/** What a run has done for each target of one destination, across its attempts. */
final class Tally {
  static final String LEFT = "left";
  static final String SKIPPED = "skipped";
  static final String REPAIRED = "repaired";
  static final String OWN_FORMS = "ownForms";
  private static final int KEYS_NAMED = 5;
  private static final Map<String, String> NOTICES =
      Map.of(
          LEFT,
          "The target '%s' has left the items of %s deleted record(s) where they are: %s. That follows 'on-delete', and an undo never deletes an item that was there before.",
          ItemWriter.MISSED_BY_INDEX,
          "The search of the target '%s' missed %s item(s) that exist: %s. Its index may be behind or broken.");

  private final Run run;
  private final Map<String, Long> delivered = new HashMap<>();
  private final Map<String, Map<String, Long>> notes = new HashMap<>();
  private final Map<List<String>, List<String>> firstKeys = new HashMap<>();
  private final Set<List<String>> givenUp = new HashSet<>();
  private final Map<List<Object>, Long> counted = new HashMap<>();
  private long total;
  private long progress;

  Tally(Run run) {
    this.run = run;
  }

  void add(Lane lane, long confirmed) {
    if (confirmed > 0) {
      total += confirmed;
      progress += confirmed;
      lane.subscription.lastDelivery = Optional.of(run.clock().instant());
      run.progress()
          .delivering(
              lane.route.name(),
              delivered.merge(lane.route.name(), confirmed, Long::sum),
              lane.feed.head - lane.subscription.position);
    }
  }

  /** Notes something other than a delivery that may clear the way for a parked change. */
  void advance() {
    progress++;
  }

  /** Returns true, once in a run, for a key whose next event the user has given up on. */
  boolean givesUp(Route route, String key) {
    return run.purpose() == Run.Purpose.DISMISS
        && run.options().scope().keys().contains(key)
        && givenUp.add(List.of(route.feed().name(), key));
  }

  /** Counts something that happened to a key. It may be called from any thread. */
  synchronized void note(String target, String what, String key) {
    if (notes.computeIfAbsent(target, unused -> new TreeMap<>()).merge(what, 1L, Long::sum)
        <= KEYS_NAMED) {
      firstKeys.computeIfAbsent(List.of(target, what), unused -> new ArrayList<>()).add(key);
    }
  }

  /** Sets one of a lane's counts, in place of what an earlier attempt found. */
  synchronized void count(Lane lane, String what, long records) {
    Long before = counted.put(List.of(lane.subscription.id, what), records);
    Map<String, Long> counts = notes.computeIfAbsent(lane.route.name(), unused -> new TreeMap<>());
    counts.merge(what, records - (before == null ? 0 : before), Long::sum);
    counts.remove(what, 0L);
  }

  /** Warns of what a person should know about a target, and returns all its counts. */
  synchronized Map<String, Long> report(String target) {
    Map<String, Long> counts = notes.getOrDefault(target, Map.of());
    counts.forEach(
        (what, count) ->
            Optional.ofNullable(NOTICES.get(what))
                .ifPresent(
                    notice ->
                        run.progress()
                            .notice(
                                notice.formatted(
                                    target,
                                    count,
                                    String.join(
                                            ", ",
                                            firstKeys.getOrDefault(
                                                List.of(target, what), List.of()))
                                        + (count > KEYS_NAMED ? " and more" : "")))));
    return counts;
  }

  long of(String target) {
    return delivered.getOrDefault(target, 0L);
  }

  long total() {
    return total;
  }

  long progress() {
    return progress;
  }
}
