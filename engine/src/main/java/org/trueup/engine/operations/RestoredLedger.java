package org.trueup.engine.operations;

import java.time.Duration;
import java.time.Instant;
import org.trueup.engine.delivery.Delivery;
import org.trueup.engine.delivery.Route;
import org.trueup.engine.ledger.FeedState;
import org.trueup.engine.ledger.Ledger;
import org.trueup.engine.run.Run;

/** Readies a backup to take the place of a ledger whose targets may be ahead of it. */
final class RestoredLedger {
  /** Recent, so that versions fit a subscriber's 32-bit column. */
  private static final Instant VERSION_EPOCH = Instant.parse("2025-01-01T00:00:00Z");

  private RestoredLedger() {}

  /** Takes a run on a private copy of the backup. */
  static void prepare(Run run, Project project) {
    Ledger backup = run.ledger();
    Delivery.republishLater(run, project.routes());
    for (Route route : project.routes()) {
      backup
          .results(backup.subscription(route.destination(), backup.feed(route.feed().name())))
          .awaitAgain();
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
