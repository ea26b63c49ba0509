package org.trueup.engine.ledger;

import java.time.Instant;
import java.util.List;
import java.util.function.UnaryOperator;

/** What people had a server do. An entry is stored before its action starts, and never pruned. */
public final class Audit {
  private static final int LONGEST_TEXT = 1_000;

  /** One action. Its outcome is empty while it runs, and if it was cut off. */
  public record Entry(
      long id, Instant time, String actor, String action, String subject, String outcome) {}

  private final Database db;
  private final UnaryOperator<String> mask;

  Audit(Database db, UnaryOperator<String> mask) {
    this.db = db;
    this.mask = mask;
  }

  /** Returns the new entry's number. */
  public long begin(Instant now, String actor, String action, String subject) {
    long[] id = {0};
    db.transaction(
        () -> {
          id[0] = db.number("SELECT max(id) FROM audit") + 1;
          Table.AUDIT.insert(db, id[0], now.toEpochMilli(), actor, action, storable(subject), "");
        });
    return id[0];
  }

  public void end(long id, String outcome) {
    Table.AUDIT.edit(db, row -> row.with("outcome", storable(outcome)), id);
  }

  /** Returns the entries below a number, the newest first. */
  public List<Entry> before(long id, int limit) {
    return Table.AUDIT.list(
        db,
        "WHERE id < ? ORDER BY id DESC LIMIT ?",
        row ->
            new Entry(
                row.number("id"),
                row.time("happened"),
                row.text("actor"),
                row.text("action"),
                row.text("subject"),
                row.text("outcome")),
        id,
        limit);
  }

  private String storable(String text) {
    String masked = mask.apply(text);
    return masked.length() > LONGEST_TEXT ? masked.substring(0, LONGEST_TEXT) + "..." : masked;
  }
}
