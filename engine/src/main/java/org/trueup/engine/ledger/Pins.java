package org.trueup.engine.ledger;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * The records that were undone, each with what its source said then. Edits wait for {@link #save}.
 */
public final class Pins {
  /** Stands for a source that lacks the record. */
  public static final long GONE = 0;

  private final Database db;
  private final long feed;
  private final Map<Integer, Long> fingerprints = new HashMap<>();
  private final List<Runnable> edits = new ArrayList<>();

  Pins(Database db, long feed) {
    this.db = db;
    this.feed = feed;
    Table.PINS.scan(
        db,
        "WHERE feed = ?",
        row -> fingerprints.put(row.slot(), row.number("fingerprint")) == null,
        feed);
  }

  /** Pins a record, unless it is pinned to what its source said before an earlier undo. */
  public void pin(int slot, long fingerprint) {
    if (fingerprints.putIfAbsent(slot, fingerprint) == null) {
      edits.add(() -> Table.PINS.insert(db, feed, slot, fingerprint));
    }
  }

  /**
   * Takes what the source says now, and returns whether the record stays as it is. Anything new
   * ends its pin.
   */
  public boolean holds(int slot, long fingerprint) {
    Long pinned = fingerprints.isEmpty() ? null : fingerprints.get(slot);
    if (pinned != null && pinned != fingerprint) {
      fingerprints.remove(slot);
      edits.add(() -> db.update("DELETE FROM pins WHERE feed = ? AND slot = ?", feed, slot));
    }
    return pinned != null && pinned == fingerprint;
  }

  /** Returns whether a record is pinned to just this, and changes nothing. */
  public boolean isPinnedTo(int slot, long fingerprint) {
    return Objects.equals(fingerprints.get(slot), fingerprint);
  }

  public Set<Integer> slots() {
    return Set.copyOf(fingerprints.keySet());
  }

  /** Stores the edits, within the caller's transaction. */
  public void save() {
    edits.forEach(Runnable::run);
    edits.clear();
  }
}
