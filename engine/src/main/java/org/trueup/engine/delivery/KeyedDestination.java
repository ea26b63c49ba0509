package org.trueup.engine.delivery;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.trueup.api.ItemTarget;
import org.trueup.api.RelationalTarget;
import org.trueup.api.Target;
import org.trueup.engine.capture.Feed;
import org.trueup.engine.identity.Destination;
import org.trueup.engine.ledger.FeedIndex;
import org.trueup.engine.ledger.Holdings;
import org.trueup.engine.ledger.ItemLinks;
import org.trueup.engine.ledger.Subscription;
import org.trueup.engine.run.Handoff;
import org.trueup.engine.run.Run;

/** Delivers all the feeds of one table or remote system, whose records may claim the same items. */
final class KeyedDestination {
  /** Only a table's foreign keys make a long chain of changes that each lift a refusal. */
  private static final int ROUNDS_FOR_REFUSED = 3;

  private final Run run;
  private final Target target;
  private final String destination;
  private final List<Route> configured;
  private final LiveTables tables;
  private final Tally tally;
  private final Strays strays;
  private final TableReadiness readiness;
  private final Destination remote;
  private final Optional<SharedClaims> shared;
  private final BiConsumer<Feed, List<String>> reread;

  /** Takes one of the destination's routes, and all of the configuration's. */
  KeyedDestination(
      Run run,
      Route route,
      List<Route> all,
      Tally tally,
      Strays strays,
      TableReadiness readiness,
      BiConsumer<Feed, List<String>> reread) {
    this.run = run;
    this.tally = tally;
    this.strays = strays;
    this.readiness = readiness;
    this.reread = reread;
    target = route.target();
    destination = route.destination();
    configured = all.stream().filter(other -> other.destination().equals(destination)).toList();
    tables = new LiveTables(run, all);
    remote = new Destination(run, target.destination());
    shared =
        route
            .feed()
            .partition()
            .map(
                part ->
                    new SharedClaims(
                        run.ledger(),
                        configured.stream()
                            .map(one -> one.feed().name())
                            .collect(Collectors.toSet())));
  }

  /** Makes one attempt for all lanes but those that wait for their first read. */
  void deliver(List<Lane> all, List<Lane> waiting, Function<String, Handoff> handoffs) {
    List<Lane> lanes = new ArrayList<>();
    for (Lane lane : all.stream().filter(one -> !waiting.contains(one)).toList()) {
      lane.followDefinition();
      lane.requests.learnIfUnknown();
      handoffs.apply(lane.route.feed().name()).awaitAfter(0);
      lane.refresh();
      if (lane.hasShape()) {
        lane.followPolicies();
        lane.unmerged.followPolicies();
        Rematch.ifChanged(lane, run.ledger());
        if (lane.route.staging().writesBack() && !run.rehearsal()) {
          catchLateEdits(lane);
        }
        lanes.add(lane);
      }
    }
    new IdCheck(run, all).ifMoved();
    AtomicBoolean postponing = new AtomicBoolean();
    Site site =
        new Site(
            claims(all),
            new Owners(run.ledger(), destination),
            new Family(run.ledger(), all),
            tables,
            remote,
            tally,
            strays,
            shared,
            postponing::get);
    List<KeyedDelivery> deliveries = new ArrayList<>();
    try {
      for (Lane lane : lanes) {
        KeyedDelivery delivery = new KeyedDelivery(run, lane, site, readiness);
        deliveries.add(delivery);
        postponing.set(deliveries.size() < lanes.size());
        delivery.follow(handoffs.apply(lane.route.feed().name()));
        delivery.releaseHeld();
        if (lanes.size() > 1) {
          delivery.rest();
        }
      }
      long before = -1;
      for (int round = 0; before < tally.progress(); round++) {
        before = tally.progress();
        boolean refusedToo =
            (round < ROUNDS_FOR_REFUSED || target instanceof RelationalTarget)
                && run.purpose() != Run.Purpose.FOLLOW;
        deliveries.forEach(delivery -> delivery.retryParked(refusedToo));
        if (before == tally.progress()) {
          deliveries.forEach(KeyedDelivery::swap);
        }
      }
      if (run.purpose() != Run.Purpose.FOLLOW) {
        deliveries.forEach(KeyedDelivery::resendChangedFiles);
      }
      deliveries.forEach(KeyedDelivery::finish);
    } finally {
      deliveries.forEach(KeyedDelivery::close);
    }
  }

  /**
   * An edit that nobody has heard of yet would be overwritten with what was made from the older
   * value.
   */
  private void catchLateEdits(Lane lane) {
    BitSet ready = lane.turns.ready();
    lane.turns.restrictTo(ready);
    FeedIndex index = lane.turns.gate().orElseThrow().index();
    List<String> keys =
        ready.stream()
            .filter(index::isLive)
            .mapToLong(index::seq)
            .sorted()
            .mapToObj(seq -> lane.journal.get(seq).key())
            .toList();
    if (!keys.isEmpty()) {
      reread.accept(lane.route.feed(), keys);
      // What that read finds needs no second one, though it may need the earlier stages again.
      lane.refresh();
    }
  }

  /** A feed that this configuration no longer sends here has given its items up. */
  private Claims claims(List<Lane> lanes) {
    Set<Long> configuredFeeds =
        configured.stream()
            .map(route -> run.ledger().feed(route.feed().name()).id)
            .collect(Collectors.toSet());
    List<Subscription> others = new ArrayList<>();
    for (Subscription other : run.ledger().subscriptions(destination)) {
      if (shared.isPresent() || lanes.stream().anyMatch(lane -> lane.subscription.id == other.id)) {
        continue;
      }
      if (configuredFeeds.contains(other.feed)
          || !other.configuration.equals(run.configuration())) {
        others.add(other);
      } else if (lanes.stream().anyMatch(lane -> lane.subscription.lastDelivery.isEmpty())
          && other.lastDelivery.isPresent()) {
        run.progress()
            .notice(
                "The feed '%s' no longer goes to %s. Those of its items that no other feed takes over stay there."
                    .formatted(run.ledger().feedName(other), target.destination()));
      }
    }
    Claims claims =
        new Claims(
            lanes.size() + others.size() > 1
                || shared.isPresent()
                || lanes.get(0).subscription.tracked
                || StoredKeys.mayCollide(lanes.get(0).subscription)
                || lanes.get(0).route.policy().items().isPresent());
    remote.releaseAll();
    lanes.forEach(lane -> load(claims, lane.subscription, lane.holdings, lane.links));
    others.forEach(
        other -> load(claims, other, run.ledger().holdings(other), run.ledger().links(other)));
    shared.ifPresent(partitions -> partitions.addTo(claims));
    return claims;
  }

  private void load(Claims claims, Subscription subscription, Holdings holdings, ItemLinks links) {
    claims.load(subscription, holdings);
    if (target instanceof ItemTarget) {
      links
          .ids()
          .forEach(
              (slot, id) -> {
                if (holdings.item(slot) != 0) {
                  remote.claim(id, new Claims.Owner(subscription.id, slot));
                }
              });
    }
  }
}
