package org.trueup.engine.ledger;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** What started each run, and what it did. */
public final class RunLog {
  /**
   * One number of a run.
   *
   * @param part {@code feeds} or {@code targets}
   * @param subject the feed or target
   */
  public record Count(long run, String part, String subject, String measure, long amount) {}

  /** One run. */
  public record Entry(long run, Instant started, String trigger, List<Count> counts) {}

  /** One measure's sum over the runs that started in one of several equal periods. */
  public record Sum(int period, String measure, long amount) {}

  /** The mark of the highest number that was used, which outlasts the log and a restore. */
  static final String LAST = "last run";

  private final Database db;

  RunLog(Database db) {
    this.db = db;
  }

  long start(Instant now, Instant cutoff) {
    long run = last() + 1;
    db.update(
        "DELETE FROM runs WHERE id < coalesce((SELECT id FROM runs WHERE started >= ? ORDER BY id LIMIT 1), ?)",
        cutoff.toEpochMilli(),
        run);
    Table.RUNS.insert(db, run, now.toEpochMilli(), "");
    new Marks(db).set(LAST, run);
    return run;
  }

  /** Returns the highest number that a run has had. */
  public long last() {
    return Math.max(new Marks(db).get(LAST), lastLogged());
  }

  long lastLogged() {
    return Table.RUNS.first(db, "ORDER BY id DESC").map(row -> row.number("id")).orElse(0L);
  }

  /** Has later runs take higher numbers than this. */
  public void continueAfter(long run) {
    new Marks(db).raise(LAST, run);
  }

  /** Returns whether it holds the last run of another log, and so has gone on from that. */
  public boolean continues(RunLog earlier) {
    long last = earlier.lastLogged();
    return started(last).equals(earlier.started(last));
  }

  private Optional<Instant> started(long run) {
    return Table.RUNS.find(db, run).map(row -> row.time("started"));
  }

  public void setTrigger(long run, String trigger) {
    Table.RUNS.edit(db, row -> row.with("cause", trigger), run);
    db.update("DELETE FROM run_counts WHERE run < (SELECT min(id) FROM runs)");
  }

  /** Adds to what the runs have counted so far. */
  public void add(List<Count> counts) {
    if (counts.isEmpty()) {
      return;
    }
    db.transaction(() -> counts.forEach(this::add));
  }

  private void add(Count count) {
    Table.RUN_COUNTS.merge(
        db,
        row -> row.with("amount", row.number("amount") + count.amount()),
        count.run(),
        count.part(),
        count.subject(),
        count.measure(),
        0);
  }

  /**
   * Returns the newest runs first. One that a server's small jobs share shows once it has counts.
   */
  public List<Entry> recent(int limit) {
    return before(Long.MAX_VALUE, limit);
  }

  /** As {@link #recent}, for the runs below a number. */
  public List<Entry> before(long number, int limit) {
    return Table.RUNS
        .list(
            db,
            "WHERE id < ? AND (cause <> 'follow' OR id IN (SELECT run FROM run_counts)) ORDER BY id DESC LIMIT ?",
            row -> row,
            number,
            limit)
        .stream()
        .map(
            row ->
                new Entry(
                    row.number("id"),
                    row.time("started"),
                    row.text("cause"),
                    countsOf(row.number("id"))))
        .toList();
  }

  public List<Sum> sums(Instant since, Duration period) {
    return db.list(
        "SELECT (started - ?) / ?, measure, sum(amount) FROM runs CROSS JOIN run_counts WHERE run = id AND started >= ? AND measure <> 'read' GROUP BY 1, 2",
        row -> new Sum(row.getInt(1), row.getString(2), row.getLong(3)),
        since.toEpochMilli(),
        period.toMillis(),
        since.toEpochMilli());
  }

  private List<Count> countsOf(long run) {
    return Table.RUN_COUNTS.list(
        db,
        "WHERE run = ? ORDER BY part, subject, measure",
        row ->
            new Count(
                run,
                row.text("part"),
                row.text("subject"),
                row.text("measure"),
                row.number("amount")),
        run);
  }
}
