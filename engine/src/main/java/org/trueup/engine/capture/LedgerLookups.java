package org.trueup.engine.capture;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.trueup.api.Field;
import org.trueup.engine.ledger.Change;
import org.trueup.engine.ledger.FeedIndex;
import org.trueup.engine.ledger.Journal;
import org.trueup.engine.ledger.Ledger;
import org.trueup.engine.ledger.Snapshot;
import org.trueup.engine.mapping.Lookups;

/** Look-ups into the ledger's feeds, each as it stood when it was first needed. */
public final class LedgerLookups implements Lookups {
  private static final int MOST_REMEMBERED = 20_000;
  private static final int MOST_REMEMBERED_CELLS = 200_000;
  private static final int SEVERAL = -2;

  private final Ledger ledger;
  private final Lookups declared;
  private final long lastRun;
  private final Map<String, Snapshot> snapshots = new HashMap<>();
  private final Map<List<Object>, Map<String, Integer>> slotsByValue = new HashMap<>();
  private final Map<List<Object>, List<Map<String, @Nullable Object>>> remembered = new HashMap<>();
  private long rememberedCells;

  public LedgerLookups(Ledger ledger, Lookups declared) {
    this(ledger, declared, Long.MAX_VALUE);
  }

  /** Gives the records as they would be without the undos that came after one run. */
  LedgerLookups(Ledger ledger, Lookups declared, long lastRun) {
    this.lastRun = lastRun;
    this.ledger = ledger;
    this.declared = declared;
  }

  @Override
  public List<String> keyOf(String feed) {
    return declared.keyOf(feed);
  }

  @Override
  public List<Field> fieldsOf(String feed) {
    return declared.fieldsOf(feed);
  }

  @Override
  public List<Map<String, @Nullable Object>> find(String feed, List<String> by, String key) {
    List<Object> question = List.of(feed, by, key);
    List<Map<String, @Nullable Object>> found = remembered.get(question);
    if (found == null) {
      Snapshot snapshot = snapshots.computeIfAbsent(feed, name -> new Snapshot(ledger, name));
      int slot =
          by.equals(keyOf(feed))
              ? snapshot.index.slotOf(key)
              : slotsByValue
                  .computeIfAbsent(List.of(feed, by), unused -> index(snapshot, by))
                  .getOrDefault(key, FeedIndex.NONE);
      found =
          slot == SEVERAL ? List.of(Map.of(), Map.of()) : record(snapshot, slot).stream().toList();
      rememberedCells += snapshot.state.fieldNames().size();
      if (remembered.size() < MOST_REMEMBERED && rememberedCells < MOST_REMEMBERED_CELLS) {
        remembered.put(question, found);
      }
    }
    return found;
  }

  /** Returns the slot of a record that was found, whose feed has some key fields. */
  static int slotOf(Map<String, @Nullable Object> record, List<String> key, FeedIndex index) {
    return Lookups.keyIn(record, key).map(index::slotOf).orElse(FeedIndex.NONE);
  }

  private Optional<Map<String, @Nullable Object>> record(Snapshot snapshot, int slot) {
    if (slot == FeedIndex.NONE || lastRun == Long.MAX_VALUE) {
      return snapshot.index.isLive(slot) ? Optional.of(snapshot.record(slot)) : Optional.empty();
    }
    Journal journal = ledger.journal(snapshot.state);
    Optional<Change> change = journal.find(snapshot.index.seq(slot));
    while (change.isPresent()
        && change.get().place().equals(Change.Place.UNDO)
        && change.get().commit().run() > lastRun) {
      change = journal.find(change.get().previous());
    }
    return change
        .filter(last -> !last.deleted())
        .map(last -> snapshot.state.codec().decode(last.body()));
  }

  private Map<String, Integer> index(Snapshot snapshot, List<String> by) {
    Map<String, Integer> slots = new HashMap<>();
    for (int each = 0; each < snapshot.index.size(); each++) {
      int slot = each;
      record(snapshot, slot)
          .flatMap(record -> Lookups.keyIn(record, by))
          .ifPresent(key -> slots.merge(key, slot, (one, other) -> SEVERAL));
    }
    return slots;
  }
}
