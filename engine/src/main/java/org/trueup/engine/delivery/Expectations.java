package org.trueup.engine.delivery;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.trueup.engine.ledger.Change;
import org.trueup.engine.ledger.FeedIndex;
import org.trueup.engine.ledger.Holdings;
import org.trueup.engine.ledger.Ledger;
import org.trueup.engine.ledger.Subscription;
import org.trueup.engine.mapping.Mapped;

/** What the ledger says that a target should hold of each key, or of some. */
final class Expectations {
  /** What is expected of a key's item. */
  enum State {
    THERE,
    /** It was delivered and has been removed. */
    GONE,
    /** Its record is gone, and if it is still there, it has the values that its delete set. */
    MARKED,
    /** A change has yet to be delivered, so it may be in any state. */
    PENDING,
    /** Its record is gone, and it was meant to stay. */
    LEFT
  }

  /** A key's latest change, and its record in the target's shape. */
  record Expected(State state, Change change, Map<String, @Nullable Object> record) {}

  private final Ledger ledger;
  private final Lane lane;
  private final Optional<BitSet> chosen;

  /** The keys' latest changes in journal order, which reads each block once. */
  private final long[] seqs;

  private final BitSet due = new BitSet();
  private long @Nullable [] ownedItems;
  private @Nullable Set<String> ownedIds;
  private @Nullable Boolean shared;

  Expectations(Ledger ledger, Lane lane) {
    this(ledger, lane, Optional.empty());
  }

  Expectations(Ledger ledger, Lane lane, BitSet slots) {
    this(ledger, lane, Optional.of(slots));
  }

  private Expectations(Ledger ledger, Lane lane, Optional<BitSet> chosen) {
    this.ledger = ledger;
    this.lane = lane;
    this.chosen = chosen;
    seqs = latestChanges();
    Arrays.sort(seqs);
    if (seqs.length > 0 && seqs[seqs.length - 1] > lane.feed.head) {
      lane.refresh();
    }
    lane.turns.slots().forEach(due::set);
  }

  /**
   * Borrows the index that capture has kept, since loading one costs more than a whole sample.
   * Destinations take turns, or all but one would find it gone.
   */
  private long[] latestChanges() {
    synchronized (Expectations.class) {
      FeedIndex index = ledger.indexToEdit(lane.feed);
      long[] latest =
          chosen
              .map(slots -> slots.get(0, index.size()).stream())
              .orElseGet(() -> IntStream.range(0, index.size()))
              .mapToLong(index::seq)
              .toArray();
      ledger.keep(lane.feed, index);
      return latest;
    }
  }

  int size() {
    return seqs.length;
  }

  boolean coversAll() {
    return chosen.isEmpty();
  }

  boolean covers(int slot) {
    return chosen.isEmpty() || chosen.get().get(slot);
  }

  /** Returns whether other feeds have items at the same destination. */
  boolean isShared() {
    if (shared == null) {
      shared = otherHoldings().anyMatch(holdings -> holdings.count() > 0);
    }
    return shared;
  }

  /** Returns whether a deleted record's item has passed to another key, of any feed. */
  boolean hasPassedOn(Expected deleted) {
    if (ownedItems == null) {
      ownedItems =
          Stream.concat(Stream.of(lane.holdings), otherHoldings())
              .flatMapToLong(Expectations::itemsOf)
              .sorted()
              .toArray();
    }
    long item = lane.shaper().itemOf(lane.shaper().matchOf(deleted.record()));
    return item != lane.holdings.item(deleted.change().slot())
        && Arrays.binarySearch(ownedItems, item) >= 0;
  }

  /** Returns whether a live key of any feed has a remote item. */
  boolean isOwned(String id) {
    if (ownedIds == null) {
      Set<String> owned = new HashSet<>();
      for (Subscription subscription : ledger.subscriptions(lane.route.destination())) {
        Holdings holdings = ledger.holdings(subscription);
        ledger
            .links(subscription)
            .ids()
            .forEach(
                (slot, one) -> {
                  if (holdings.mayHold(slot)) {
                    owned.add(one);
                  }
                });
      }
      ownedIds = owned;
    }
    return ownedIds.contains(id);
  }

  private Stream<Holdings> otherHoldings() {
    return ledger.subscriptions(lane.route.destination()).stream()
        .filter(other -> other.id != lane.subscription.id)
        .map(ledger::holdings);
  }

  private static LongStream itemsOf(Holdings holdings) {
    return IntStream.range(0, holdings.size()).filter(holdings::mayHold).mapToLong(holdings::item);
  }

  void forEach(Consumer<Expected> visitor) {
    forEachWithPosition((expected, position) -> visitor.accept(expected));
  }

  /** Visits the keys, each with the position by which {@link #at} gives it again. */
  void forEachWithPosition(ObjIntConsumer<Expected> visitor) {
    for (int position = 0; position < seqs.length; position++) {
      Optional<Expected> expected = at(position);
      if (expected.isPresent()) {
        visitor.accept(expected.get(), position);
      }
    }
  }

  Optional<Expected> at(int position) {
    return lane.journal.find(seqs[position]).flatMap(this::expectedOf);
  }

  private Optional<Expected> expectedOf(Change change) {
    Shaper.Shaped shaped = lane.shape(change);
    State state = stateOf(change, shaped);
    if (state == State.MARKED) {
      Map<String, @Nullable Object> marked = new HashMap<>(shaped.record());
      marked.putAll(lane.route.policy().setOnDelete());
      return Optional.of(new Expected(state, change, marked));
    }
    return state == null
        ? Optional.empty()
        : Optional.of(new Expected(state, change, shaped.record()));
  }

  /** Returns null for a key that the target never had and is not owed. */
  private @Nullable State stateOf(Change change, Shaper.Shaped shaped) {
    int slot = change.slot();
    long content = lane.holdings.content(slot);
    boolean waits =
        due.get(slot)
            || lane.parked.has(slot)
            || (change.seq() > lane.subscription.position
                && lane.unmerged.next(change).seq() != change.seq());
    // No delivery will settle a withheld record, so only a comparison can tell how it stands.
    boolean doubted = (waits || content == Holdings.UNSURE) && lane.isWithheld(slot);
    boolean assumed = doubted && content == Holdings.UNSURE;
    if (waits && !doubted) {
      return State.PENDING;
    } else if (!change.deleted() && shaped.verdict() == Mapped.Verdict.KEEP) {
      return content == shaped.content() || assumed ? State.THERE : State.PENDING;
    } else if (content != Holdings.DELETED && !(assumed && change.deleted())) {
      return content == Holdings.NEVER_SENT ? null : State.PENDING;
    }
    Policy policy = lane.route.policy();
    if (policy.leaves() || lane.links.isAdopted(slot)) {
      return State.LEFT;
    } else if (policy.setOnDelete().isEmpty()) {
      return State.GONE;
    }
    return lane.route.matchesByKey() && !lane.isRemote() ? State.MARKED : State.LEFT;
  }

  /**
   * Returns the records, or their match fields, under which a pending key's item may still stand.
   */
  List<Map<String, @Nullable Object>> formerly(Change change) {
    List<Map<String, @Nullable Object>> records = new ArrayList<>();
    if (!lane.route.matchesByKey() && lane.holdings.mayHold(change.slot())) {
      records.add(lane.versionWith(lane.holdings.content(change.slot()), change));
      List<String> names = lane.shaper().shape().match();
      for (List<Object> match : lane.holdings.ids(change.slot())) {
        Map<String, @Nullable Object> record = new HashMap<>();
        IntStream.range(0, Math.min(names.size(), match.size()))
            .forEach(at -> record.put(names.get(at), match.get(at)));
        records.add(record);
      }
    }
    return records;
  }
}
