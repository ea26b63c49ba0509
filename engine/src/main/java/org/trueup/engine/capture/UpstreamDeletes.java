package org.trueup.engine.capture;

import static java.util.Objects.requireNonNull;

import java.util.BitSet;
import org.trueup.engine.ledger.FeedIndex;
import org.trueup.engine.ledger.FeedState;
import org.trueup.engine.ledger.Ledger;
import org.trueup.engine.run.DeleteGuard;

/** Lets a feed that reads another follow the deletes that were approved there. */
record UpstreamDeletes(Ledger ledger, Feeds feeds, Feed feed, Recorder recorder) {
  /** Returns those of some absent keys whose upstream records went with approval. */
  BitSet approvedAmong(BitSet absent) {
    BitSet approved = new BitSet();
    // Under another definition, the records may have come from another feed.
    if (feed.upstream().isEmpty()
        || absent.isEmpty()
        || recorder.state.definition != feed.definition()) {
      return approved;
    }
    String name = feed.upstream().get();
    FeedState state = ledger.feed(name);
    boolean followsLimit = !setsLimit(feed) && hasLimit(name);
    FeedIndex index = ledger.index(state);
    for (int slot = absent.nextSetBit(0); slot >= 0; slot = absent.nextSetBit(slot + 1)) {
      int source = FeedRead.slotOf(recorder.stored(slot).place().line());
      approved.set(
          slot,
          source != FeedIndex.NONE
              && source < index.size()
              && !index.isLive(source)
              && (followsLimit || index.seq(source) <= state.deletesApproved));
    }
    return approved;
  }

  private boolean hasLimit(String name) {
    return setsLimit(requireNonNull(feeds.byName().get(name)));
  }

  private static boolean setsLimit(Feed feed) {
    return feed.section().find(DeleteGuard.MAX_DELETES).isPresent();
  }
}
