package org.trueup.engine.capture;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.trueup.engine.ledger.FeedState;
import org.trueup.engine.mapping.Presence;

/**
 * Counts the source's names in the rows that are mapped. Most reads skip most rows, so the feed
 * keeps only an upper bound of how many records lack each common name.
 */
final class NameCounts {
  private final FeedState state;
  private final Presence presence;
  private final Map<String, long[]> having = new HashMap<>();
  private long records;

  NameCounts(FeedState state, Presence presence) {
    this.state = state;
    this.presence = presence;
  }

  /** Returns whether at least 90% of some records, and more than 10, have a name. */
  static boolean isCommon(long having, long records) {
    return having > 10 && having * 10 >= records * 9;
  }

  void addRecord() {
    records++;
  }

  /** Counts a name of the present record. */
  void add(String name) {
    having.computeIfAbsent(name, unused -> new long[1])[0]++;
  }

  /** Returns whether earlier reads have shown that a name is common among so many records. */
  boolean wasCommon(String name, long among) {
    Long lacking = state.lacking.get(name);
    return lacking != null && isCommon(among - lacking, among);
  }

  /** Forgets that a name was common, once its loss is approved. */
  void forget(String name) {
    state.lacking = new TreeMap<>(state.lacking);
    state.lacking.remove(name);
  }

  /**
   * Leaves the counts for later reads.
   *
   * @param all whether this read has mapped all of the feed's records
   * @param held the names that no record has lost yet
   */
  void finish(boolean all, Set<String> held) {
    if (records == 0) {
      return;
    }
    presence.columns().forEach(name -> having.put(name, new long[] {records}));
    Map<String, Long> lacking = new TreeMap<>();
    for (String name : all ? having.keySet() : state.lacking.keySet()) {
      long more = records - (having.containsKey(name) ? having.get(name)[0] : 0);
      lacking.put(name, more + (all ? 0 : state.lacking.getOrDefault(name, 0L)));
    }
    lacking.values().removeIf(count -> count * 10 > state.liveRecords);
    held.stream()
        .filter(state.lacking::containsKey)
        .forEach(name -> lacking.put(name, state.lacking.get(name)));
    state.lacking = lacking;
  }
}
