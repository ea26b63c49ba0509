package org.trueup.engine.operations;

import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;
import org.trueup.engine.capture.Feed;
import org.trueup.engine.delivery.Backlog;
import org.trueup.engine.delivery.Route;
import org.trueup.engine.ledger.FeedState;
import org.trueup.engine.ledger.Journal;
import org.trueup.engine.ledger.Lease;
import org.trueup.engine.ledger.Ledger;
import org.trueup.engine.ledger.Subscription;
import org.trueup.engine.run.Run;

/** Prunes what is past the ledger's history and no target still needs. */
public final class History {
  private static final Duration LATEST = Duration.ofDays(1);

  private History() {}

  public static void prune(Run run, Project project, Feed feed) {
    Ledger ledger = run.ledger();
    Instant cutoff = run.clock().instant().minus(project.history());
    FeedState unlocked = ledger.feed(feed.name());
    if (run.outdated("feed " + feed.declaredName()).isPresent()
        || !isWorthPruning(ledger.journal(unlocked), unlocked, cutoff)) {
      return;
    }
    Lease lease = run.lease("feed " + feed.name());
    try (lease) {
      FeedState state = ledger.feed(feed.name());
      long delivered = state.head;
      Set<Integer> parked = new HashSet<>();
      for (Route route : project.routes()) {
        if (route.feed().name().equals(feed.name())) {
          Subscription subscription = ledger.subscription(route.destination(), state);
          ledger.answers(subscription).forgetBefore(cutoff);
          delivered = Math.min(delivered, subscription.position);
          parked.addAll(Backlog.parkedSlots(ledger, route, subscription));
        }
      }
      state.pruned = ledger.journal(state).prune(state.pruned, delivered, cutoff, parked);
      ledger.save(state);
    }
  }

  /**
   * Even a few replaced versions lie all over the journal, so they are gathered for up to a day.
   */
  private static boolean isWorthPruning(Journal journal, FeedState feed, Instant cutoff) {
    return journal.hasExpired(feed.pruned + feed.liveRecords / 10, cutoff)
        || journal.hasExpired(feed.pruned, cutoff.minus(LATEST));
  }
}
