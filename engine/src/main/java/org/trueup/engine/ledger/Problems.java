package org.trueup.engine.ledger;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.trueup.api.Flaw;
import org.trueup.api.Row;

/** The open problems of one feed, or of one subscription to it. Edits wait for {@link #save}. */
public final class Problems {
  private static final int LONGEST_VALUE = 1_000;
  private static final String WHERE = "WHERE feed = ? AND subscription = ?";
  private static final String OWN = " FROM problems " + WHERE;
  private static final String ORDER =
      " ORDER BY kind <> 'FAILED', kind = 'HELD', origin, line, record_key LIMIT ?";
  private static final String DELAYED = "(kind = 'FAILED' AND record_key <> '')";

  /**
   * A stored problem.
   *
   * @param ref what it is about; a later problem with the same one replaces it
   * @param kept what is needed to try again, or nothing
   */
  public record Entry(String ref, long run, Problem problem, Map<String, @Nullable Object> kept) {}

  private final Database db;
  private final long feed;
  private final long subscription;
  private final String feedName;
  private final String targetName;
  private final UnaryOperator<String> mask;
  private final List<Runnable> edits = new ArrayList<>();
  private long unsavedBytes;

  Problems(
      Database db,
      long feed,
      long subscription,
      String feedName,
      String targetName,
      UnaryOperator<String> mask) {
    this.db = db;
    this.feed = feed;
    this.subscription = subscription;
    this.feedName = feedName;
    this.targetName = targetName;
    this.mask = mask;
  }

  /** Records a problem with one row of a source. */
  public void put(
      String ref,
      long run,
      Problem.Kind kind,
      String key,
      Change.Place place,
      Flaw flaw,
      Map<String, @Nullable Object> kept) {
    put(
        ref,
        run,
        new Problem(kind, feedName, targetName, key, place.origin(), place.line(), flaw),
        kept);
  }

  /** Records a problem that has no place in a source. */
  public void put(
      String ref,
      long run,
      Problem.Kind kind,
      String key,
      Flaw flaw,
      Map<String, @Nullable Object> kept) {
    put(ref, run, kind, key, Change.Place.NONE, flaw, kept);
  }

  private void put(String ref, long run, Problem problem, Map<String, @Nullable Object> kept) {
    byte[] packed = Packer.pack(kept);
    String value = problem.flaw().value();
    String shown =
        value.length() > LONGEST_VALUE ? value.substring(0, LONGEST_VALUE) + "..." : value;
    unsavedBytes += packed.length + value.length() + 200;
    edits.add(
        () ->
            Table.PROBLEMS.put(
                db,
                feed,
                subscription,
                ref,
                run,
                problem.kind().name(),
                problem.key(),
                problem.origin(),
                problem.line(),
                problem.flaw().column(),
                shown,
                mask.apply(problem.flaw().reason()),
                packed));
  }

  public void remove(String ref) {
    edits.add(() -> db.update("DELETE" + OWN + " AND ref = ?", feed, subscription, ref));
  }

  /** Removes what other runs recorded, apart from held deletes and malformed messages. */
  public void removeAllBut(long run) {
    edits.add(
        () ->
            db.update(
                "DELETE" + OWN + " AND run <> ? AND kind NOT IN ('HELD', 'MALFORMED')",
                feed,
                subscription,
                run));
  }

  /** Records a message that cannot be used. The same one, delivered again, replaces it. */
  public void putMalformed(Row message, Flaw flaw) {
    put(
        "message " + message.origin() + " " + message.line() + " " + Hashes.text(flaw.value()),
        0,
        Problem.Kind.MALFORMED,
        "",
        new Change.Place(message.origin(), message.line()),
        flaw,
        Map.of());
  }

  public void removeAll(Problem.Kind kind) {
    edits.add(() -> db.update("DELETE" + OWN + " AND kind = ?", feed, subscription, kind.name()));
  }

  public long unsavedBytes() {
    return unsavedBytes;
  }

  public boolean hasEdits() {
    return !edits.isEmpty();
  }

  /** Stores the edits, within the caller's transaction. */
  public void save() {
    edits.forEach(Runnable::run);
    edits.clear();
    unsavedBytes = 0;
  }

  public long count(Problem.Kind... kinds) {
    return Arrays.stream(kinds)
        .mapToLong(
            kind ->
                db.number(
                    "SELECT count(*)" + OWN + " AND kind = ?", feed, subscription, kind.name()))
        .sum();
  }

  public long total() {
    return db.number("SELECT count(*)" + OWN, feed, subscription);
  }

  /** Returns whether a source row was rejected before its key could be read. */
  public boolean anyWithoutKey() {
    return db.number(
            "SELECT count(*)" + OWN + " AND kind = 'REJECTED' AND record_key = ''",
            feed,
            subscription)
        > 0;
  }

  /** Returns how many changes the target has put off, rather than refused. */
  public long delayed() {
    return db.number("SELECT count(*)" + OWN + " AND " + DELAYED, feed, subscription);
  }

  public List<Problem> firstDelayed(int limit) {
    return firstOf(" AND " + DELAYED, limit);
  }

  /** Returns the first problems by file and line, after any failure of the whole. */
  public List<Problem> first(int limit) {
    return firstOf("", limit);
  }

  private List<Problem> firstOf(String condition, int limit) {
    return Table.PROBLEMS.list(
        db, WHERE + condition + ORDER, this::problem, feed, subscription, limit);
  }

  /** Visits what {@link #first} would list, however many that are. */
  public void visitFirst(int limit, boolean withDelayed, Consumer<Problem> visitor) {
    String clauses = WHERE + (withDelayed ? "" : " AND NOT " + DELAYED) + ORDER;
    if (limit <= Table.PROBLEMS.page()) {
      Table.PROBLEMS.list(db, clauses, this::problem, feed, subscription, limit).forEach(visitor);
    } else {
      Table.PROBLEMS.stream(
          db, clauses, row -> visitor.accept(problem(row)), feed, subscription, limit);
    }
  }

  public List<Problem> firstHeld(int limit) {
    return Table.PROBLEMS.list(
        db,
        WHERE + " AND kind = 'HELD' ORDER BY record_key LIMIT ?",
        this::problem,
        feed,
        subscription,
        limit);
  }

  public List<Problem> about(String key) {
    return Table.PROBLEMS.list(
        db, WHERE + " AND record_key = ? LIMIT 20", this::problem, feed, subscription, key);
  }

  /** Visits every stored problem, a page at a time, so that the visitor may save edits. */
  public void forEach(Consumer<Entry> visitor) {
    Table.PROBLEMS.forEach(
        db,
        row ->
            visitor.accept(
                new Entry(
                    row.text("ref"),
                    row.number("run"),
                    problem(row),
                    Unpacker.unpack(row.bytes("kept")))),
        feed,
        subscription);
  }

  private Problem problem(StoredRow row) {
    return new Problem(
        Problem.Kind.valueOf(row.text("kind")),
        feedName,
        targetName,
        row.text("record_key"),
        row.text("origin"),
        row.number("line"),
        new Flaw(row.text("field"), row.text("value"), row.text("reason")));
  }
}
