package org.trueup.engine.ledger;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Looks one key up without loading its feed's index, which takes long for a million records. */
public final class Trace {
  private final Database db;
  private final Ledger ledger;

  Trace(Database db, Ledger ledger) {
    this.db = db;
    this.ledger = ledger;
  }

  /** Returns a key's changes, the latest first, as far as history has them. */
  public List<Change> history(FeedState feed, String key, int most) {
    Journal journal = ledger.journal(feed);
    return Stream.iterate(
            FeedIndex.latestOf(db, feed.id, key).flatMap(journal::find),
            Optional::isPresent,
            change -> journal.find(change.orElseThrow().previous()))
        .limit(most)
        .map(Optional::orElseThrow)
        .toList();
  }

  /** Returns what {@link Holdings} say of a slot. */
  public long content(Subscription subscription, int slot) {
    return SlotTable.latest(db, "subscription " + subscription.id, 2, 0, slot)
        .map(entry -> entry[1])
        .orElse(Holdings.NEVER_SENT);
  }

  public boolean isAdopted(Subscription subscription, int slot) {
    return SlotTable.latest(db, "adopted " + subscription.id, 1, 0, slot)
        .filter(entry -> entry[1] != 0)
        .isPresent();
  }

  public Optional<String> remoteId(Subscription subscription, int slot) {
    return Table.REMOTE_IDS.find(db, subscription.id, slot).map(row -> row.text("id"));
  }

  public boolean isPinned(FeedState feed, int slot) {
    return Table.PINS.find(db, feed.id, slot).isPresent();
  }

  public boolean isDue(Subscription subscription, int slot) {
    return Table.DUES.find(db, subscription.id, slot).isPresent();
  }

  public boolean isAwaited(Subscription subscription, int slot) {
    return Table.PROGRESS
        .first(db, "WHERE subscription = ? AND slot = ? AND done < awaited", subscription.id, slot)
        .isPresent();
  }

  /** Returns what started a run, or empty text once that has been pruned. */
  public String trigger(long run) {
    return Table.RUNS.find(db, run).map(row -> row.text("cause")).orElse("");
  }
}
