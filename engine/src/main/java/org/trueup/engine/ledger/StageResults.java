package org.trueup.engine.ledger;

import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a stage has answered for each key, and which version its consumer has yet to report on. */
public final class StageResults {
  private static final String UPSERT =
      "INSERT INTO progress VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (subscription, record_key) DO UPDATE SET ";
  private static final String AWAITED = " FROM progress WHERE subscription = ? AND done < awaited";
  private static final int NO_SLOT = -1;

  private final Database db;
  private final long subscription;
  private final List<Runnable> edits = new ArrayList<>();

  StageResults(Database db, long subscription) {
    this.db = db;
    this.subscription = subscription;
  }

  public void answered(Change change, Map<String, @Nullable Object> reply) {
    byte[] packed = Packer.pack(reply);
    edits.add(
        () ->
            db.update(
                UPSERT + "reply = excluded.reply",
                subscription,
                change.key(),
                change.slot(),
                0,
                0,
                0,
                packed));
  }

  /** Waits for a report on a change. A delete ends any such wait. */
  public void await(Change change, boolean deleted, Instant deadline) {
    edits.add(
        () ->
            db.update(
                UPSERT
                    + "slot = excluded.slot, awaited = excluded.awaited, deadline = excluded.deadline",
                subscription,
                change.key(),
                change.slot(),
                deleted ? 0 : change.version(),
                deadline.toEpochMilli(),
                0,
                null));
  }

  /**
   * Takes a consumer's report at once. It may come before the send is stored, or after a later one.
   */
  public void complete(String key, long version, Map<String, @Nullable Object> reply) {
    db.update(
        UPSERT + "done = excluded.done, reply = excluded.reply WHERE progress.done < excluded.done",
        subscription,
        key,
        NO_SLOT,
        0,
        0,
        version,
        Packer.pack(reply));
  }

  /** Forgets the reports, since every record is about to be sent again under a later version. */
  public void awaitAgain() {
    db.update(
        "UPDATE progress SET done = 0, deadline = 0 WHERE subscription = ? AND awaited > 0",
        subscription);
  }

  /** Brings deadlines forward that were set while the clock was ahead. */
  public void limitDeadlines(Instant latest) {
    db.update(
        "UPDATE progress SET deadline = ? WHERE subscription = ? AND done < awaited AND deadline > ?",
        latest.toEpochMilli(),
        subscription,
        latest.toEpochMilli());
  }

  public Map<String, @Nullable Object> reply(String key) {
    return db.first(
            "SELECT reply FROM progress WHERE subscription = ? AND record_key = ? AND reply IS NOT NULL",
            row -> Unpacker.<Map<String, @Nullable Object>>unpack(row.getBytes(1)),
            subscription,
            key)
        .orElse(Map.of());
  }

  public BitSet awaited() {
    BitSet slots = new BitSet();
    db.list("SELECT slot" + AWAITED, row -> row.getInt(1), subscription).forEach(slots::set);
    return slots;
  }

  public long awaitedCount() {
    return db.number("SELECT count(*)" + AWAITED, subscription);
  }

  /** Returns the slots whose report is late, and that have not been asked for again. */
  public List<Integer> overdue(Instant now) {
    return db.list(
        "SELECT slot" + AWAITED + " AND deadline BETWEEN 1 AND ?",
        row -> row.getInt(1),
        subscription,
        now.toEpochMilli());
  }

  /** Stores the answers and waits, within the caller's transaction. */
  public void save() {
    edits.forEach(Runnable::run);
    edits.clear();
  }
}
