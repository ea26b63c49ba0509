package org.trueup.engine.ledger;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;

/**
 * The keys that a subscription must look at apart from the journal: those that wait for an earlier
 * stage, and those that are to be sent again. Anyone may ask for the latter, without a lease.
 */
public final class Dues {
  private final Database db;
  private final long subscription;
  private final List<Runnable> edits = new ArrayList<>();

  Dues(Database db, long subscription) {
    this.db = db;
    this.subscription = subscription;
  }

  /**
   * Returns a salt for each slot. It is 0 unless the record is to be sent even if it is unchanged.
   */
  public Map<Integer, Long> load() {
    Map<Integer, Long> salts = new HashMap<>();
    Table.DUES.scan(
        db,
        "WHERE subscription = ?",
        row -> salts.put(row.slot(), row.number("salt")) == null,
        subscription);
    return salts;
  }

  /** Returns a number that changes with the dues. */
  public long digest() {
    return db.number(
        "SELECT sum(slot + 1 + salt % 1000003) FROM dues WHERE subscription = ?", subscription);
  }

  /** Has a record sent and processed again, at once or within the caller's transaction. */
  public void resend(int slot) {
    resend(slot, ThreadLocalRandom.current().nextLong() | 1);
  }

  /** As {@link #resend}, and has its item checked for a twin. */
  public void suspect(int slot) {
    resend(slot, ThreadLocalRandom.current().nextLong() << 2 | 2);
  }

  public static boolean isSuspicion(long salt) {
    return (salt & 3) == 2;
  }

  private void resend(int slot, long salt) {
    db.transaction(
        () -> {
          Table.DUES.put(db, subscription, slot, salt);
          new StageResults(db, subscription).awaitAgain(slot);
        });
  }

  public void defer(int slot) {
    edits.add(() -> Table.DUES.putIfAbsent(db, subscription, slot, 0));
  }

  /** Ends a due, unless another resend has been asked for since. */
  public void end(int slot, long salt) {
    edits.add(
        () ->
            db.update(
                "DELETE FROM dues WHERE subscription = ? AND slot = ? AND salt = ?",
                subscription,
                slot,
                salt));
  }

  /** Stores the deferrals and ends, within the caller's transaction. */
  public void save() {
    edits.forEach(Runnable::run);
    edits.clear();
  }
}
