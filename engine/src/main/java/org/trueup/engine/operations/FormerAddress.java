package org.trueup.engine.operations;

import org.trueup.engine.ledger.FeedState;
import org.trueup.engine.ledger.Holdings;
import org.trueup.engine.ledger.Ledger;
import org.trueup.engine.ledger.Subscription;

/**
 * What a system held when its target moved away from it. Should the target come back to find that
 * it was another system after all, that one is still owed its deletes.
 */
final class FormerAddress {
  private final Ledger ledger;
  private final String identity;
  private final FeedState feed;

  FormerAddress(Ledger ledger, String identity, FeedState feed) {
    this.ledger = ledger;
    this.identity = identity;
    this.feed = feed;
  }

  void remember(Subscription moving) {
    if (kept().id >= 0) {
      ledger.moveSubscription(kept(), "replaced " + kept().id);
    }
    ledger.addSubscription(filedAs(), feed);
    Subscription copy = kept();
    copy.match = moving.match;
    copy.keyDefinition = moving.keyDefinition;
    copy.tracked = moving.tracked;
    copy.keyForm = moving.keyForm;
    copy.plainIdsUntil = 0;
    ledger.save(copy);
    Holdings held = ledger.holdings(moving);
    Holdings doubted = ledger.holdings(copy);
    for (int slot = 0; slot < held.size(); slot++) {
      if (held.mayHold(slot)) {
        doubted.set(slot, Holdings.UNSURE, held.item(slot));
        if (moving.tracked) {
          doubted.setIds(slot, held.ids(slot));
        }
      }
    }
    doubted.save();
  }

  /** Lets a target that starts afresh here begin with what was remembered. */
  void revive() {
    if (kept().id >= 0 && ledger.subscription(identity, feed).id < 0) {
      ledger.moveSubscription(kept(), identity);
    }
  }

  private Subscription kept() {
    return ledger.subscription(filedAs(), feed);
  }

  private String filedAs() {
    return "moved away from " + identity;
  }
}
