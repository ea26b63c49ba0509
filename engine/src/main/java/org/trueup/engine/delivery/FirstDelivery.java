package org.trueup.engine.delivery;

import java.util.Optional;
import java.util.stream.Stream;
import org.trueup.engine.capture.Feed;
import org.trueup.engine.ledger.FeedState;
import org.trueup.engine.ledger.Ledger;
import org.trueup.engine.ledger.Problem;

/**
 * Keeps a destination that joins a feed with history waiting, until the ledger holds what the
 * present configuration makes of the sources. Otherwise a test system's records could reach
 * production.
 */
final class FirstDelivery {
  private final Ledger ledger;
  private final Lane lane;

  FirstDelivery(Ledger ledger, Lane lane) {
    this.ledger = ledger;
    this.lane = lane;
  }

  /** Returns false for a feed's very first load, which delivery follows commit by commit. */
  boolean needsRead() {
    return lane.subscription.definition == 0
        && (lane.subscription.joinedAt > 0
            || lane.route.inputs().stream()
                .anyMatch(input -> ledger.feed(input.name()).definition != 0 && !isSettled(input)));
  }

  /** Returns the feed that it waits for, if there is one. Call it once capture has ended. */
  Optional<String> awaitedFeed() {
    return Stream.concat(
            Stream.of(lane.route.feed()).filter(feed -> !isRead(feed)),
            lane.route.inputs().stream().filter(input -> !isSettled(input)))
        .map(Feed::name)
        .findFirst();
  }

  /** Makes all that the journal has so far count as history, of which only current records go. */
  void start() {
    // A silent subscriber does hear of what changed in the run that added it.
    if (!lane.route.policy().silentFirstLoad()
        || lane.subscription.joinedUnder != lane.feed.definition) {
      lane.subscription.joinedAt = lane.feed.head;
    }
  }

  private boolean isRead(Feed feed) {
    FeedState state = ledger.feed(feed.name());
    return state.definition == feed.definition() && !state.midRead;
  }

  /** A record whose delete is held still stands in the feeds that are made from it. */
  private boolean isSettled(Feed input) {
    return isRead(input)
        && ledger.problems(ledger.feed(input.name()), input.name()).count(Problem.Kind.HELD) == 0;
  }
}
