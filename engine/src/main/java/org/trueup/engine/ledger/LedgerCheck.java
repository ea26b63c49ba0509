package org.trueup.engine.ledger;

import java.time.DateTimeException;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Looks for damage in a ledger. It takes no lease, so runs may go on meanwhile. */
public final class LedgerCheck {
  /** Marks that count the rows which are never removed. */
  static final String FEEDS = "feeds added";

  static final String SUBSCRIPTIONS = "subscriptions added";

  private final Ledger ledger;
  private final Database db;
  private final LedgerPlace place;

  LedgerCheck(Ledger ledger, Database db, LedgerPlace place) {
    this.ledger = ledger;
    this.db = db;
    this.place = place;
  }

  /** Reads all of a ledger of any format, changes nothing, and returns what is damaged. */
  public static List<String> of(LedgerPlace place) {
    try (Ledger ledger = Ledger.at(place, UnaryOperator.identity())) {
      return ledger.checker().findingsInAnyFormat();
    }
  }

  private List<String> findingsInAnyFormat() {
    Set<String> found = new LinkedHashSet<>();
    look(
        found,
        () ->
            found.addAll(
                Migrations.version(db, place) == Migrations.CURRENT
                    ? findings()
                    : findingsOnceMigrated()));
    return List.copyOf(found);
  }

  /** An older format has no checksums, but a migrated copy shows whether its parts fit together. */
  private List<String> findingsOnceMigrated() {
    if (Migrations.version(db, place) == 0) {
      throw db.damaged("it is empty");
    }
    place.checkStorage(db);
    TemporaryCopy copy = new TemporaryCopy();
    try {
      place.copy(db, copy.file());
      try (Ledger migrated = Ledger.openDamaged(copy.place(), UnaryOperator.identity())) {
        return migrated.check();
      }
    } finally {
      copy.remove();
    }
  }

  /** Throws if a check has found anything. */
  public static void requireNone(List<String> findings, LedgerPlace place) {
    if (!findings.isEmpty()) {
      throw place.damaged(String.join("; ", findings));
    }
  }

  /** A feed or subscription that had dropped out of sight would be taken for a new one. */
  void requireEveryOwner() {
    requireAll(Table.FEEDS, FEEDS);
    requireAll(Table.SUBSCRIPTIONS, SUBSCRIPTIONS);
  }

  private void requireAll(Table table, String mark) {
    long added = ledger.marks().get(mark);
    if (table.list(db, "", row -> true).size() < added) {
      throw db.damaged("a row of the table '" + table + "' is missing");
    }
  }

  /**
   * Reads the first rows of the tables that are searched by key, where a row whose key is damaged
   * would merely seem absent. Most of these tables have no more rows than that.
   */
  void requireSoundSample() {
    for (Table table : EnumSet.complementOf(EnumSet.of(Table.JOURNAL, Table.SLOTS, Table.SPOOL))) {
      table.scan(db, "LIMIT " + table.page(), row -> true);
    }
  }

  /** Reads everything, and returns what is damaged. */
  List<String> findings() {
    Set<String> found = new LinkedHashSet<>();
    look(found, () -> Migrations.requireCurrent(db, place));
    look(found, () -> place.checkStorage(db));
    // Each stage relies on what the one before has found sound.
    if (found.isEmpty()) {
      for (Table table : Table.values()) {
        look(found, () -> table.forEach(db, row -> {}));
      }
    }
    if (found.isEmpty()) {
      look(found, this::requireEveryOwner);
      look(found, this::requireWholeSlotLogs);
      look(found, () -> ledger.feedNames().forEach(this::requireEveryRecord));
    }
    return List.copyOf(found);
  }

  private void look(Set<String> found, Runnable check) {
    try {
      db.damageIn(check).ifPresent(found::add);
    } catch (IndexOutOfBoundsException
        | ClassCastException
        | IllegalArgumentException
        | DateTimeException e) {
      // Damage that is older than the checksums shows only when the row is unpacked.
      found.add("a stored value cannot be decoded");
    }
  }

  private void requireWholeSlotLogs() {
    db.list("SELECT owner FROM slots UNION SELECT owner FROM slot_logs", row -> row.getString(1))
        .forEach(owner -> new SlotLog(db, owner).read(0, part -> {}));
  }

  private void requireEveryRecord(String name) {
    long headBefore = ledger.feed(name).head;
    Snapshot now = new Snapshot(ledger, name);
    FeedIndex index = now.index;
    BitSet missing = new BitSet();
    missing.set(0, index.size());
    RecordCodec codec = now.state.codec();
    ledger
        .journal(now.state)
        .forEach(
            0,
            now.state.head,
            change -> {
              codec.decode(change.body());
              if (index.seq(change.slot()) == change.seq()) {
                missing.clear(change.slot());
              }
            });
    // A run may have replaced a record meanwhile, and pruned the version that was looked for.
    index.catchUp();
    long lost =
        missing.stream()
            .filter(slot -> index.seq(slot) > 0 && index.seq(slot) <= headBefore)
            .count();
    if (lost > 0) {
      throw db.damaged(
          "the journal lacks %s of the records of the feed '%s'".formatted(lost, name));
    } else if (IntStream.range(0, index.size()).mapToLong(index::seq).max().orElse(0)
        < headBefore) {
      throw db.damaged("the index of the feed '" + name + "' lacks its latest changes");
    }
  }
}
