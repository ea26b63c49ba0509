package org.trueup.engine.ledger;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** When a subscription passed each stretch of the journal, and what it did not take at once. */
public final class Answers {
  /** A change that was set aside, or given up. */
  public record Setback(Instant time, String kind, String reason) {}

  private final Database db;
  private final long subscription;
  private final UnaryOperator<String> mask;

  Answers(Database db, long subscription, UnaryOperator<String> mask) {
    this.db = db;
    this.subscription = subscription;
    this.mask = mask;
  }

  /** Notes a new position. The first time that it was reached stands. */
  public void passed(long position, Instant now) {
    Table.PASSES.putIfAbsent(db, subscription, position, now.toEpochMilli());
  }

  /** Returns the position with which a change was passed, or 0. */
  public long reachedWith(long seq) {
    return passOf(seq).map(row -> row.number("reached")).orElse(0L);
  }

  private Optional<StoredRow> passOf(long seq) {
    return Table.PASSES.first(
        db, "WHERE subscription = ? AND reached >= ? ORDER BY reached", subscription, seq);
  }

  public Optional<Instant> passedAt(long seq) {
    return passOf(seq)
        .map(row -> row.number("happened"))
        .filter(time -> time != 0)
        .map(Instant::ofEpochMilli);
  }

  /** Notes what became of a change apart from its position. The first of each kind stands. */
  public void note(long seq, String kind, String reason, Instant now) {
    Table.SETBACKS.putIfAbsent(db, subscription, seq, kind, now.toEpochMilli(), mask.apply(reason));
  }

  public List<Setback> of(long seq) {
    return Table.SETBACKS.list(
        db,
        "WHERE subscription = ? AND seq = ? ORDER BY happened",
        row -> new Setback(row.time("happened"), row.text("kind"), row.text("reason")),
        subscription,
        seq);
  }

  /** The last old pass stays without its time, or a later one would be taken for it. */
  public void forgetBefore(Instant cutoff) {
    db.transaction(
        () -> {
          long last =
              db.number(
                  "SELECT max(reached) FROM passes WHERE subscription = ? AND happened < ?",
                  subscription,
                  cutoff.toEpochMilli());
          db.update(
              "DELETE FROM passes WHERE subscription = ? AND reached < ?", subscription, last);
          Table.PASSES.edit(db, row -> row.with("happened", 0), subscription, last);
          db.update(
              "DELETE FROM setbacks WHERE subscription = ? AND happened < ?",
              subscription,
              cutoff.toEpochMilli());
        });
  }
}
