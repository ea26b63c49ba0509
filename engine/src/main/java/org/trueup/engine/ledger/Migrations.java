package org.trueup.engine.ledger;

import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.trueup.api.SyncException;

/**
 * The ledger's format versions. A version covers the tables, the checksums, the record encoding,
 * the hashes and the spelling of composite keys. A released step is never edited.
 */
final class Migrations {
  private static final String TABLES =
      """
      CREATE TABLE runs (id BIGINT PRIMARY KEY, started BIGINT NOT NULL, cause TEXT NOT NULL DEFAULT '');
      CREATE TABLE run_counts (
        run BIGINT NOT NULL, part TEXT NOT NULL, subject TEXT NOT NULL, measure TEXT NOT NULL, amount BIGINT NOT NULL,
        PRIMARY KEY (run, part, subject, measure));
      CREATE TABLE feeds (id BIGINT PRIMARY KEY, name TEXT NOT NULL UNIQUE, state BLOB NOT NULL);
      CREATE TABLE journal (
        feed BIGINT NOT NULL, last_seq BIGINT NOT NULL, run BIGINT NOT NULL, written BIGINT NOT NULL,
        nonce BIGINT NOT NULL, changes BLOB NOT NULL, PRIMARY KEY (feed, last_seq));
      CREATE TABLE spool (owner TEXT NOT NULL, part BIGINT NOT NULL, entries BLOB NOT NULL, PRIMARY KEY (owner, part));
      CREATE TABLE source_rows (feed BIGINT NOT NULL, record_key TEXT NOT NULL, source_row BLOB NOT NULL, PRIMARY KEY (feed, record_key));
      CREATE TABLE arrivals (feed BIGINT NOT NULL, record_key TEXT NOT NULL, latest BLOB NOT NULL, PRIMARY KEY (feed, record_key));
      CREATE TABLE slots (owner TEXT NOT NULL, part BIGINT NOT NULL, entries BLOB NOT NULL, PRIMARY KEY (owner, part));
      CREATE TABLE subscriptions (
        id BIGINT PRIMARY KEY, destination TEXT NOT NULL, feed BIGINT NOT NULL, state BLOB NOT NULL,
        UNIQUE (destination, feed));
      CREATE TABLE items (subscription BIGINT NOT NULL, slot BIGINT NOT NULL, ids BLOB NOT NULL, PRIMARY KEY (subscription, slot));
      CREATE TABLE remote_ids (subscription BIGINT NOT NULL, slot BIGINT NOT NULL, id TEXT NOT NULL, PRIMARY KEY (subscription, slot));
      CREATE TABLE claims (place BIGINT NOT NULL, item BIGINT NOT NULL, subscription BIGINT NOT NULL, PRIMARY KEY (place, item));
          CREATE TABLE decisions (subscription BIGINT NOT NULL, record_key TEXT NOT NULL, decision TEXT NOT NULL, PRIMARY KEY (subscription, record_key));
      CREATE TABLE inbox (
        feed BIGINT NOT NULL, id BIGINT NOT NULL, received BIGINT NOT NULL, due BIGINT NOT NULL,
        unread BIGINT NOT NULL, hint BLOB NOT NULL, PRIMARY KEY (feed, id));
      CREATE INDEX inbox_due ON inbox (feed, due);
      CREATE TABLE audit (
            id BIGINT PRIMARY KEY, happened BIGINT NOT NULL, actor TEXT NOT NULL, action TEXT NOT NULL,
            subject TEXT NOT NULL, outcome TEXT NOT NULL);
          CREATE TABLE marks (name TEXT PRIMARY KEY, value BIGINT NOT NULL);
      CREATE TABLE dues (subscription BIGINT NOT NULL, slot BIGINT NOT NULL, salt BIGINT NOT NULL, PRIMARY KEY (subscription, slot));
      CREATE TABLE progress (
        subscription BIGINT NOT NULL, record_key TEXT NOT NULL, slot BIGINT NOT NULL, awaited BIGINT NOT NULL,
        deadline BIGINT NOT NULL, done BIGINT NOT NULL, reply BLOB, PRIMARY KEY (subscription, record_key));
      CREATE INDEX progress_slot ON progress (subscription, slot);
      CREATE INDEX progress_awaited ON progress (subscription, deadline) WHERE done < awaited;
      CREATE TABLE echoes (
        subscription BIGINT NOT NULL, record_key TEXT NOT NULL, written BLOB NOT NULL, confirmed BIGINT NOT NULL,
        undone BIGINT NOT NULL, PRIMARY KEY (subscription, record_key));
      CREATE TABLE pins (feed BIGINT NOT NULL, slot BIGINT NOT NULL, fingerprint BIGINT NOT NULL, PRIMARY KEY (feed, slot));
      CREATE TABLE passes (subscription BIGINT NOT NULL, reached BIGINT NOT NULL, happened BIGINT NOT NULL, PRIMARY KEY (subscription, reached));
      CREATE TABLE setbacks (
        subscription BIGINT NOT NULL, seq BIGINT NOT NULL, kind TEXT NOT NULL, happened BIGINT NOT NULL,
        reason TEXT NOT NULL, PRIMARY KEY (subscription, seq, kind));
      CREATE TABLE problems (
        feed BIGINT NOT NULL, subscription BIGINT NOT NULL, ref TEXT NOT NULL, run BIGINT NOT NULL,
        kind TEXT NOT NULL, record_key TEXT NOT NULL, origin TEXT NOT NULL, line BIGINT NOT NULL,
        field TEXT NOT NULL, value TEXT NOT NULL, reason TEXT NOT NULL, kept BLOB,
        PRIMARY KEY (feed, subscription, ref));
      CREATE INDEX problems_kind ON problems (feed, subscription, kind)
      """;

  /**
   * The columns of state get another name so that a process of format 1, if one is still running,
   * fails instead of changing rows without their checksums.
   */
  private static final String CHECKSUMS =
      """
      CREATE TABLE key_values (
        owner TEXT NOT NULL, name TEXT NOT NULL, content BLOB NOT NULL, checksum BIGINT NOT NULL, PRIMARY KEY (owner, name));
      CREATE TABLE slot_logs (owner TEXT PRIMARY KEY, first_part BIGINT NOT NULL, last_part BIGINT NOT NULL, checksum BIGINT NOT NULL);
      INSERT INTO slot_logs SELECT owner, min(part), max(part), 0 FROM slots GROUP BY owner;
      INSERT INTO marks SELECT 'feeds added', count(*) FROM feeds;
      INSERT INTO marks SELECT 'subscriptions added', count(*) FROM subscriptions;
      ALTER TABLE feeds RENAME COLUMN state TO content;
      ALTER TABLE subscriptions RENAME COLUMN state TO content;
      ALTER TABLE slots ADD COLUMN codec BIGINT NOT NULL DEFAULT 0;
      ALTER TABLE journal ADD COLUMN first_seq BIGINT NOT NULL DEFAULT 0;
      ALTER TABLE journal ADD COLUMN codec BIGINT NOT NULL DEFAULT 0;
      UPDATE journal SET first_seq = 1 + coalesce(
        (SELECT max(last_seq) FROM journal AS earlier WHERE earlier.feed = journal.feed AND earlier.last_seq < journal.last_seq), 0)
      """;

  /** The SQL of one version, and what SQL alone cannot do. */
  record Step(String sql, Consumer<Database> then) {}

  static final int CURRENT = 2;

  private Migrations() {}

  static List<Step> steps() {
    String columns =
        tablesIn(TABLES).stream()
            .map(
                table -> ";ALTER TABLE " + table + " ADD COLUMN checksum BIGINT NOT NULL DEFAULT 0")
            .collect(Collectors.joining());
    return List.of(
        new Step(TABLES, db -> {}),
        new Step(
            CHECKSUMS + columns,
            db -> Stream.of(Table.values()).forEach(table -> table.addChecksums(db))));
  }

  /** Brings a ledger up to the current format. */
  static void apply(Database db, LedgerPlace place) {
    if (version(db, place) < CURRENT) {
      apply(db, place, steps());
    }
  }

  /** Brings a ledger up to the last of some steps, which commit together or not at all. */
  static void apply(Database db, LedgerPlace place, List<Step> steps) {
    int version = place.version(db);
    if (version == 0) {
      place.prepare(db);
    }
    db.transaction(
        () -> {
          for (int done = version; done < steps.size(); done++) {
            place.migrate(db, List.of(steps.get(done).sql().split(";", -1)), done + 1);
            steps.get(done).then().accept(db);
          }
        });
  }

  /** Returns a ledger's format, or 0 if the place is empty. It refuses a newer one. */
  static int version(Database db, LedgerPlace place) {
    int version = place.version(db);
    if (version > CURRENT) {
      throw SyncException.configuration(
          "The ledger %s has format %s, from a newer Trueup; this one knows formats up to %s. Upgrade Trueup. The ledger was not changed."
              .formatted(place, version, CURRENT));
    } else if (version < 0) {
      throw db.damaged("its format is unknown");
    }
    return version;
  }

  static void requireCurrent(Database db, LedgerPlace place) {
    if (version(db, place) != CURRENT) {
      throw db.damaged("it cannot be migrated");
    }
  }

  /** Returns the tables of one format. */
  static List<String> tables(int version) {
    return steps().stream().limit(version).flatMap(step -> tablesIn(step.sql()).stream()).toList();
  }

  private static List<String> tablesIn(String sql) {
    return Pattern.compile("CREATE TABLE (\\w+)")
        .matcher(sql)
        .results()
        .map(table -> table.group(1))
        .toList();
  }
}
