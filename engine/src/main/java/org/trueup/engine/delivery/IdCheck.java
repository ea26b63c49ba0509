package org.trueup.engine.delivery;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.trueup.api.ItemTarget;
import org.trueup.api.Shape;
import org.trueup.api.SyncException;
import org.trueup.api.Write;
import org.trueup.engine.identity.Calls;
import org.trueup.engine.identity.FieldChoice;
import org.trueup.engine.identity.Order;
import org.trueup.engine.identity.Resolution;
import org.trueup.engine.identity.Resolver;
import org.trueup.engine.ledger.Change;
import org.trueup.engine.ledger.FeedIndex;
import org.trueup.engine.ledger.Ledger;
import org.trueup.engine.ledger.Subscription;
import org.trueup.engine.mapping.Keys;
import org.trueup.engine.run.Run;

/**
 * Confirms a remote system's stored ids after its address has changed. A copy of a system may have
 * given the same ids to other items, which an update or delete would then destroy.
 */
public final class IdCheck {
  private static final int AT_ONCE = 2_000;

  private final Run run;
  private final List<Lane> lanes;
  private final Map<Lane, BitSet> unchecked = new LinkedHashMap<>();

  /** Takes the lanes of one destination. */
  IdCheck(Run run, List<Lane> lanes) {
    this.run = run;
    this.lanes = lanes;
  }

  /** Has a subscription's ids confirmed before its next delivery. It needs no lease. */
  public static void require(Ledger ledger, Subscription subscription) {
    ledger.marks().set(mark(subscription), 1);
  }

  private static String mark(Subscription subscription) {
    return "check ids " + subscription.id;
  }

  /** A stated destination changes its address without a word, which only its last place shows. */
  private boolean hasMoved(Lane lane) {
    String last = lane.subscription.place;
    return run.ledger().marks().get(mark(lane.subscription)) != 0
        || (!last.isEmpty() && !last.equals(lane.route.address().place()));
  }

  /** Looks every item up by its match values, parents first. It throws if that fails. */
  void ifMoved() {
    for (Lane lane : lanes) {
      if (lane.isRemote() && lane.hasShape() && hasMoved(lane)) {
        BitSet slots = new BitSet();
        lane.links.ids().keySet().forEach(slots::set);
        unchecked.put(lane, slots);
      }
    }
    for (long before = -1; before != remaining(); ) {
      before = remaining();
      unchecked.keySet().forEach(this::checkReady);
    }
    unchecked.forEach((lane, slots) -> slots.stream().forEach(slot -> lose(lane, slot)));
    lanes.forEach(lane -> lane.subscription.place = lane.route.address().place());
    if (!unchecked.isEmpty()) {
      run.ledger()
          .transaction(
              () ->
                  unchecked
                      .keySet()
                      .forEach(
                          lane -> {
                            lane.save();
                            run.ledger().marks().set(mark(lane.subscription), 0);
                          }));
    }
  }

  private long remaining() {
    return unchecked.values().stream().mapToLong(BitSet::cardinality).sum();
  }

  private void checkReady(Lane lane) {
    BitSet slots = requireNonNull(unchecked.get(lane));
    int[] ready = slots.stream().filter(slot -> !waitsForParent(lane, slot)).toArray();
    if (ready.length == 0) {
      return;
    }
    FeedIndex index = run.ledger().index(lane.feed);
    ItemTarget target = lane.route.policy().items().orElseThrow();
    try (ItemTarget.Session session = target.open(lane.shaper().shape());
        Calls calls = new Calls(target.abilities(), run::pause)) {
      Resolver resolver = new Resolver(session.finders(), calls);
      for (int from = 0; from < ready.length; from += AT_ONCE) {
        List<Order> orders =
            Arrays.stream(ready, from, Math.min(ready.length, from + AT_ONCE))
                .mapToObj(slot -> order(lane, lane.journal.get(index.seq(slot))))
                .filter(order -> !order.match().isEmpty())
                .toList();
        Iterator<Resolution> found =
            resolver.resolve(orders, unused -> Resolver.Depth.EVERY).iterator();
        orders.forEach(order -> take(lane, order, found.next()));
      }
    }
  }

  private boolean waitsForParent(Lane lane, int slot) {
    long link = lane.links.parent(slot);
    return laneOf(link)
        .map(unchecked::get)
        .filter(slots -> slots.get(Family.slotOf(link)))
        .isPresent();
  }

  private Optional<Lane> laneOf(long link) {
    return lanes.stream().filter(lane -> Family.isOf(lane, link)).findFirst();
  }

  private Order order(Lane lane, Change change) {
    List<Object> match = lane.deliveredMatch(change);
    Map<String, @Nullable Object> record = new LinkedHashMap<>(lane.shape(change).record());
    Shape shape = lane.shaper().shape();
    IntStream.range(0, match.size())
        .forEach(at -> record.put(shape.match().get(at), match.get(at)));
    long link = lane.links.parent(change.slot());
    return new Order(
        change.slot(),
        Write.of(lane.route.feed().name(), Write.Kind.UPDATE, change.key(), record)
            .formerly(
                lane.subscription.tracked
                    ? lane.holdings.ids(change.slot()).stream()
                        .filter(other -> !other.equals(match))
                        .toList()
                    : List.of()),
        match,
        laneOf(link).flatMap(parent -> parent.links.id(Family.slotOf(link))),
        Order.Known.NOTHING,
        new FieldChoice(shape, Map.of(), Map.of(), false));
  }

  private void take(Lane lane, Order order, Resolution found) {
    int slot = (Integer) order.owner();
    String id = lane.links.id(slot).orElseThrow();
    if (found.status() == Resolution.Status.UNKNOWN) {
      throw SyncException.unavailable(
          "The items at the new address could not be confirmed: " + found.reason(), null);
    }
    requireNonNull(unchecked.get(lane)).clear(slot);
    boolean confirmed = found.status() != Resolution.Status.TAKEN && found.ids().contains(id);
    // An id that is the match value itself can lead to no other item.
    if (!confirmed && !Keys.of(order.match()).equals(Optional.of(id))) {
      lose(lane, slot);
      if (found.status() == Resolution.Status.MATCHED) {
        lane.links.setId(slot, Optional.of(found.ids().get(0)));
      }
    }
  }

  /** The record is then sent again, which finds its item or makes one. */
  private void lose(Lane lane, int slot) {
    lane.links.setId(slot, Optional.empty());
    if (lane.holdings.mayHold(slot)) {
      lane.doubt(slot);
      lane.startOver();
    }
  }
}
