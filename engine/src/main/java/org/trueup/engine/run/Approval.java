package org.trueup.engine.run;

import java.util.BitSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What a person has seen and approved.
 *
 * @param slots the held deletes, by who holds them
 * @param refs each feed's lost columns and cut files, by the refs of their problems
 */
public record Approval(Map<Holder, BitSet> slots, Map<String, Set<String>> refs) {
  public static final Approval NONE = new Approval(Map.of(), Map.of());

  /**
   * A feed itself if the target is empty, a target's export if the feed is, or else a target's
   * filter.
   */
  public record Holder(String feed, String target) {}

  public Optional<BitSet> of(String feed, String target) {
    return Optional.ofNullable(slots.get(new Holder(feed, target)));
  }

  public boolean covers(String feed, String ref) {
    return refs.getOrDefault(feed, Set.of()).contains(ref);
  }
}
