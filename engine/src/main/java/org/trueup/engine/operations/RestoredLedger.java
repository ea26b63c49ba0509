package org.trueup.engine.operations;

import java.time.Duration;
import java.time.Instant;
import org.trueup.engine.delivery.CatchUp;
import org.trueup.engine.ledger.FeedState;
import org.trueup.engine.ledger.Ledger;
import org.trueup.engine.ledger.Subscription;
import org.trueup.engine.run.Run;

/** Readies a backup to take the place of a ledger whose targets may be ahead of it. */
final class RestoredLedger {
  /** Recent, so that versions fit a subscriber's 32-bit column. */
  private static final Instant VERSION_EPOCH = Instant.parse("2025-01-01T00:00:00Z");

  private RestoredLedger() {}

  /** Takes a run on a private copy of the backup. */
  static void prepare(Run run, Project project) {
    Ledger backup = run.ledger();
    for (String destination : backup.destinations()) {
      for (Subscription subscription : backup.subscriptions(destination)) {
        subscription.resendOnceRead.set(
            0, backup.index(backup.feed(backup.feedName(subscription))).size());
        backup.save(subscription);
        backup.results(subscription).awaitAgain();
        CatchUp.require(backup, subscription);
      }
    }
    for (String name : backup.feedNames()) {
      FeedState feed = backup.feed(name);
      feed.cursor = feed.stamp = "";
      feed.midRead = true;
      feed.unconfirmed.set(0, backup.index(feed).size());
      // Subscribers have seen later versions than the backup knows, and the clock outruns any key.
      feed.versionBase = Duration.between(VERSION_EPOCH, run.clock().instant()).toSeconds();
      backup.save(feed);
    }
  }
}
