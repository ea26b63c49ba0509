package org.trueup.engine.delivery;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.trueup.engine.ledger.Change;
import org.trueup.engine.ledger.FeedIndex;
import org.trueup.engine.ledger.Holdings;
import org.trueup.engine.ledger.Ledger;

/** Which items of a destination are whose parents, so that a parent comes first and goes last. */
final class Family {
  /** A record's parent: a number that stands for it, and its item. 0 stands for none. */
  record Parent(long link, Optional<String> id) {
    static final Parent NONE = new Parent(0, Optional.empty());
  }

  private final Ledger ledger;
  private final Map<String, Lane> lanes = new LinkedHashMap<>();
  private final Map<String, FeedIndex> indexes = new HashMap<>();
  private final Map<String, Long> indexedAt = new HashMap<>();
  private final Map<Long, Integer> children = new HashMap<>();

  Family(Ledger ledger, List<Lane> all) {
    this.ledger = ledger;
    for (Lane lane : all) {
      lanes.put(lane.route.feed().name(), lane);
      for (int slot = 0;
          lane.route.policy().parent().isPresent() && slot < lane.holdings.size();
          slot++) {
        count(lane.holdings.mayHold(slot) ? lane.links.parent(slot) : 0, 1);
      }
    }
  }

  /** Returns a record's parent, or nothing while the target has yet to confirm that. */
  Optional<Parent> parentOf(Lane child, Change change) {
    Optional<String> key = child.parentKey(change);
    if (key.isEmpty()) {
      return Optional.of(Parent.NONE);
    }
    Lane lane = requireNonNull(lanes.get(child.route.policy().parent().orElseThrow().feed()));
    int slot = indexOf(lane).slotOf(key.get());
    if (slot == FeedIndex.NONE
        || !lane.holdings.mayHold(slot)
        || lane.holdings.content(slot) == Holdings.MAYBE_CREATED) {
      return Optional.empty();
    }
    return Optional.of(
        new Parent(link(lane, slot), lane.isRemote() ? lane.links.id(slot) : Optional.empty()));
  }

  Collection<Lane> lanes() {
    return lanes.values();
  }

  private FeedIndex indexOf(Lane lane) {
    String feed = lane.route.feed().name();
    if (!Objects.equals(indexedAt.put(feed, lane.feed.head), lane.feed.head)) {
      indexes.put(feed, ledger.index(lane.feed));
    }
    return requireNonNull(indexes.get(feed));
  }

  int childrenOf(Lane lane, int slot) {
    return children.isEmpty() ? 0 : children.getOrDefault(link(lane, slot), 0);
  }

  /** Counts a child for a parent, or no longer. One that is being moved counts for both. */
  void count(long parent, int more) {
    if (parent != 0) {
      children.merge(parent, more, Integer::sum);
    }
  }

  static boolean isOf(Lane lane, long link) {
    return link >>> 32 == lane.subscription.id;
  }

  static int slotOf(long link) {
    return (int) link;
  }

  private static long link(Lane lane, int slot) {
    return lane.subscription.id << 32 | slot;
  }
}
