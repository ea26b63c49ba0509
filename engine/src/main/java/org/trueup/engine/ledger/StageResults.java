package org.trueup.engine.ledger;

import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What a stage has answered for each key, and which version its consumer has yet to report on. */
public final class StageResults {
  private static final String AWAITED = "WHERE subscription = ? AND done < awaited";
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
    edits.add(() -> merge(change.key(), change.slot(), row -> row.with("reply", packed)));
  }

  /** Waits for a report on a change. A delete ends any such wait. */
  public void await(Change change, boolean deleted, Instant deadline) {
    edits.add(
        () ->
            merge(
                change.key(),
                change.slot(),
                row ->
                    row.with("slot", change.slot())
                        .with("awaited", deleted ? 0 : change.version())
                        .with("deadline", deadline.toEpochMilli())));
  }

  /**
   * Takes a consumer's report at once. It may come before the send is stored, or after a later one.
   */
  public void complete(String key, long version, Map<String, @Nullable Object> reply) {
    merge(
        key,
        NO_SLOT,
        row ->
            row.number("done") < version
                ? row.with("done", version).with("reply", Packer.pack(reply))
                : row);
  }

  private void merge(String key, int slot, UnaryOperator<StoredRow> change) {
    Table.PROGRESS.merge(db, change, subscription, key, slot, 0, 0, 0, null);
  }

  /** Forgets the reports, since every record is about to be sent again under a later version. */
  public void awaitAgain() {
    Table.PROGRESS.editAll(
        db, StageResults::unreported, "WHERE subscription = ? AND awaited > 0", subscription);
  }

  /** Forgets one record's report, within the caller's transaction. */
  void awaitAgain(int slot) {
    for (String key :
        Table.PROGRESS.list(
            db,
            "WHERE subscription = ? AND slot = ?",
            row -> row.text("record_key"),
            subscription,
            slot)) {
      Table.PROGRESS.edit(db, StageResults::unreported, subscription, key);
    }
  }

  private static StoredRow unreported(StoredRow row) {
    return row.with("done", 0).with("deadline", 0);
  }

  /** Brings deadlines forward that were set while the clock was ahead. */
  public void limitDeadlines(Instant latest) {
    String late = AWAITED + " AND deadline > ?";
    // There are hardly ever any, and this look uses the index of deadlines.
    if (Table.PROGRESS.first(db, late, subscription, latest.toEpochMilli()).isPresent()) {
      Table.PROGRESS.editAll(
          db,
          row -> row.with("deadline", latest.toEpochMilli()),
          late,
          subscription,
          latest.toEpochMilli());
    }
  }

  public Map<String, @Nullable Object> reply(String key) {
    return Table.PROGRESS
        .find(db, subscription, key)
        .filter(row -> row.has("reply"))
        .map(row -> Unpacker.<Map<String, @Nullable Object>>unpack(row.bytes("reply")))
        .orElse(Map.of());
  }

  public BitSet awaited() {
    BitSet slots = new BitSet();
    Table.PROGRESS.list(db, AWAITED, StoredRow::slot, subscription).forEach(slots::set);
    return slots;
  }

  public long awaitedCount() {
    return db.number("SELECT count(*) FROM progress " + AWAITED, subscription);
  }

  /** Returns the slots whose report is late, and that have not been asked for again. */
  public List<Integer> overdue(Instant now) {
    return Table.PROGRESS.list(
        db,
        AWAITED + " AND deadline BETWEEN 1 AND ?",
        StoredRow::slot,
        subscription,
        now.toEpochMilli());
  }

  /** Stores the answers and waits, within the caller's transaction. */
  public void save() {
    edits.forEach(Runnable::run);
    edits.clear();
  }
}
