package org.trueup.engine.ledger;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What ties a subscription's records to remote items: their ids, their parents, and what a person
 * decided for them. Each is loaded when it is first needed, and edits wait for {@link #save}.
 */
public final class ItemLinks {
  private final Database db;
  private final long subscription;
  private final List<Runnable> edits = new ArrayList<>();
  private @Nullable Map<Integer, String> ids;
  private @Nullable Map<String, String> decisions;
  private @Nullable SlotTable parents;
  private @Nullable SlotTable adopted;
  private @Nullable SlotTable fileStamps;

  ItemLinks(Database db, long subscription) {
    this.db = db;
    this.subscription = subscription;
  }

  /** Returns the target's own ids by slot, also of items that were left when their record went. */
  public Map<Integer, String> ids() {
    if (ids == null) {
      Map<Integer, String> stored = new HashMap<>();
      Table.REMOTE_IDS.scan(
          db,
          "WHERE subscription = ?",
          row -> stored.put(row.slot(), row.text("id")) == null,
          subscription);
      ids = stored;
    }
    return ids;
  }

  public Optional<String> id(int slot) {
    return Optional.ofNullable(ids().get(slot));
  }

  public void setId(int slot, Optional<String> id) {
    if (!id.equals(id(slot))) {
      ids().compute(slot, (unused, old) -> id.orElse(null));
      edits.add(
          () ->
              id.ifPresentOrElse(
                  value -> Table.REMOTE_IDS.put(db, subscription, slot, value),
                  () ->
                      db.update(
                          "DELETE FROM remote_ids WHERE subscription = ? AND slot = ?",
                          subscription,
                          slot)));
    }
  }

  /** Returns what a person decided for a key that is not yet tied to an item. */
  public Optional<String> decision(String key) {
    if (decisions == null) {
      Map<String, String> stored = new HashMap<>();
      Table.DECISIONS.scan(
          db,
          "WHERE subscription = ?",
          row -> stored.put(row.text("record_key"), row.text("decision")) == null,
          subscription);
      decisions = stored;
    }
    return Optional.ofNullable(decisions.get(key));
  }

  public void decide(String key, Optional<String> decision) {
    if (!decision.equals(decision(key))) {
      requireNonNull(decisions).compute(key, (unused, old) -> decision.orElse(null));
      edits.add(
          () ->
              db.update(
                  "DELETE FROM decisions WHERE subscription = ? AND record_key = ?",
                  subscription,
                  key));
      decision.ifPresent(
          value -> edits.add(() -> Table.DECISIONS.insert(db, subscription, key, value)));
    }
  }

  /** Returns the number that stands for a slot's parent, or 0. */
  public long parent(int slot) {
    return parents().get(slot, 0);
  }

  public void setParent(int slot, long parent) {
    if (parent != parent(slot)) {
      parents().set(slot, 0, parent);
    }
  }

  /** Returns whether a slot's item was there before its record. */
  public boolean isAdopted(int slot) {
    return adopted().get(slot, 0) != 0;
  }

  public void setAdopted(int slot, boolean is) {
    if (is != isAdopted(slot)) {
      adopted().set(slot, 0, is ? 1 : 0);
    }
  }

  /** Returns the number that stands for the files of a slot's record when last compared, or 0. */
  public long fileStamp(int slot) {
    return fileStamps().get(slot, 0);
  }

  public void setFileStamp(int slot, long stamp) {
    if (stamp != fileStamp(slot)) {
      fileStamps().set(slot, 0, stamp);
    }
  }

  private SlotTable fileStamps() {
    if (fileStamps == null) {
      fileStamps = new SlotTable(db, "files " + subscription, 1);
    }
    return fileStamps;
  }

  private SlotTable adopted() {
    if (adopted == null) {
      adopted = new SlotTable(db, "adopted " + subscription, 1);
    }
    return adopted;
  }

  private SlotTable parents() {
    if (parents == null) {
      parents = new SlotTable(db, "parents " + subscription, 1);
    }
    return parents;
  }

  /** Stores the edits, within the caller's transaction. */
  public void save() {
    edits.forEach(Runnable::run);
    edits.clear();
    if (parents != null) {
      parents.saveCompactly();
    }
    if (adopted != null) {
      adopted.saveCompactly();
    }
    if (fileStamps != null) {
      fileStamps.saveCompactly();
    }
  }
}
