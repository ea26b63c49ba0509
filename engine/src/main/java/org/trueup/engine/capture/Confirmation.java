package org.trueup.engine.capture;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.trueup.api.Row;
import org.trueup.engine.ledger.FeedIndex;
import org.trueup.engine.ledger.FeedState;
import org.trueup.engine.ledger.Ledger;
import org.trueup.engine.ledger.Snapshot;
import org.trueup.engine.mapping.Lookups;

/**
 * Finds the keys of a restored ledger that one read confirms. A row confirms its key only if
 * nothing in its record comes from the backup.
 */
final class Confirmation {
  private final BitSet unconfirmed;
  private final BitSet shown = new BitSet();

  /** The other feeds that this one reads or looks into, if they have unconfirmed keys. */
  private final Map<String, Snapshot> doubtful = new HashMap<>();

  private final Optional<Snapshot> upstream;
  private final boolean grouped;
  private boolean fromBackup;
  private boolean sourceHasEnded;

  Confirmation(Ledger ledger, Feeds feeds, Feed feed, FeedState state) {
    unconfirmed = state.unconfirmed;
    if (!unconfirmed.isEmpty()) {
      // Feeds that look into each other would wait for each other for ever.
      List<Feed> circle = feeds.withDependants(other -> other.name().equals(feed.name()));
      feeds
          .inputsOf(feed)
          .filter(name -> circle.stream().noneMatch(other -> other.name().equals(name)))
          .filter(name -> !ledger.feed(name).unconfirmed.isEmpty())
          .forEach(name -> doubtful.put(name, new Snapshot(ledger, name)));
    }
    upstream = feed.upstream().map(doubtful::get);
    grouped = feed.grouping().isPresent();
  }

  /** Returns whether a key's row must be mapped even if it is known. */
  boolean awaits(int slot) {
    return unconfirmed.get(slot);
  }

  /** Returns look-ups that notice when they give an unconfirmed record. */
  Lookups watching(Lookups lookups) {
    return doubtful.isEmpty()
        ? lookups
        : lookups.finding((feed, by, key) -> find(lookups, feed, by, key));
  }

  private List<Map<String, @Nullable Object>> find(
      Lookups lookups, String feed, List<String> by, String key) {
    List<Map<String, @Nullable Object>> found = lookups.find(feed, by, key);
    Snapshot other = doubtful.get(feed);
    if (other != null && found.size() == 1) {
      int slot = LedgerLookups.slotOf(found.get(0), lookups.keyOf(feed), other.index);
      fromBackup |= slot != FeedIndex.NONE && other.state.unconfirmed.get(slot);
    }
    return found;
  }

  /** Starts on a row, which is to be mapped next. */
  void begin(Row row) {
    // A group's line is that of only one of its rows.
    fromBackup =
        sourceHasEnded
            || (upstream.isPresent()
                && (grouped || upstream.get().state.unconfirmed.get(FeedRead.slotOf(row.line()))));
  }

  /** Notes that the present row is a patch that leaves some of the stored values. */
  void usedStored() {
    fromBackup = true;
  }

  /** Notes that the present row gave a key its record, or showed that it has none. */
  void gave(int slot) {
    if (!fromBackup && slot != FeedIndex.NONE && unconfirmed.get(slot)) {
      shown.set(slot);
    }
  }

  /** Notes that the present row marks a key as deleted, to which its other values do not matter. */
  void gaveDelete(int slot) {
    fromBackup &= sourceHasEnded || upstream.isPresent();
    gave(slot);
  }

  /** Notes that any further rows are kept ones, which are no newer than the backup. */
  void endOfSource() {
    sourceHasEnded = true;
  }

  /** Confirms the keys, apart from held deletes and those whose rows did not stand as they came. */
  void settle(Deletions.Result deletes, BitSet contradicted, BitSet keptBack) {
    BitSet confirmed = (BitSet) shown.clone();
    confirmed.or(
        upstream.filter(Confirmation::mayLackRecords).isEmpty()
            ? deletes.absent()
            : deletes.deletedAsAbsent());
    confirmed.andNot(deletes.held());
    confirmed.andNot(contradicted);
    confirmed.andNot(keptBack);
    unconfirmed.andNot(confirmed);
  }

  private static boolean mayLackRecords(Snapshot feed) {
    return feed.state.unconfirmed.stream().anyMatch(slot -> !feed.index.isLive(slot));
  }
}
