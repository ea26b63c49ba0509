package org.trueup.engine.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.trueup.api.SyncException;
import org.trueup.testkit.ReleasedJob;
import org.trueup.testkit.servers.PostgresServer;

/** Damages a ledger that a released version wrote, once it is migrated. */
class DamageTest {
  private static final UnaryOperator<String> NO_MASK = UnaryOperator.identity();

  @TempDir Path folder;
  private final Random random = new Random(Long.getLong("seed", 1));
  private Path file;

  @BeforeEach
  void unpack() throws Exception {
    file = ReleasedJob.format1(folder);
  }

  private LedgerPlace format1(boolean onPostgres) {
    LedgerPlace released = LedgerPlace.file(file);
    if (!onPostgres) {
      return released;
    }
    LedgerPlace place =
        LedgerPlace.of(PostgresServer.shared().newDatabase().urlWithCredentials(), folder)
            .orElseThrow();
    try (Database from = new Database(released);
        Database to = new Database(place)) {
      Migrations.apply(to, place, Migrations.steps().subList(0, 1));
      to.replaceWith(from, 1);
    }
    return place;
  }

  /** Returns a ledger that has rows in every table. */
  private LedgerPlace full(boolean onPostgres) {
    LedgerPlace place = format1(onPostgres);
    try (Ledger ledger = Ledger.open(place, NO_MASK);
        Database db = new Database(place)) {
      ledger.keyValues("owner").put("NUL \0, half a pair " + (char) 0xD800, Map.of("a", 1L));
      Table.SPOOL.put(db, "rows 1", 1, new byte[] {1, 2, 3});
      Table.ARRIVALS.put(db, 1, "b0", new byte[] {0});
      if (onPostgres) {
        ledger.claims("shop").take(new long[] {7, -8}, new Subscription(1, 1, new StoredState()));
      } else {
        Table.CLAIMS.put(db, 1, 7, 1);
      }
      assertThat(ledger.check()).isEmpty();
    }
    return place;
  }

  @Test
  void everyTableOfTheFormatHasChecksums() {
    assertThat(Arrays.stream(Table.values()).map(Table::toString))
        .containsExactlyInAnyOrderElementsOf(Migrations.tables(Migrations.CURRENT));
  }

  @ParameterizedTest(name = "on PostgreSQL: {0}")
  @ValueSource(booleans = {false, true})
  void aChangedValueShowsInEveryColumnOfEveryTable(boolean onPostgres) {
    LedgerPlace place = full(onPostgres);
    try (Ledger ledger = Ledger.open(place, NO_MASK);
        Database db = new Database(place)) {
      for (Table table : Table.values()) {
        List<Map<String, Object>> rows = rows(db, table);
        assertThat(rows).as("%s", table).isNotEmpty();
        Map<String, Object> row = rows.get(random.nextInt(rows.size()));
        Object checksum = row.get("checksum");
        row.forEach(
            (column, value) -> {
              String set = "UPDATE " + table + " SET " + column + " = ? WHERE checksum = ?";
              Object spoilt = spoil(value);
              db.update(set, spoilt, checksum);
              assertThat(ledger.check())
                  .as("%s.%s", table, column)
                  .singleElement()
                  .asString()
                  .contains("'" + table + "'");
              db.update(set, value, column.equals("checksum") ? spoilt : checksum);
            });
      }
      assertThat(ledger.check()).isEmpty();
    }
  }

  private Object spoil(Object value) {
    if (value instanceof Number number) {
      // A low bit could give the key of another row.
      return number.longValue() ^ (1L << random.nextInt(10, 64));
    } else if (value instanceof String text) {
      return new StringBuilder(text).insert(0, (char) random.nextInt('!', 'A')).toString();
    }
    return value == null
        ? new byte[1]
        : flipped((byte[]) value, random.nextInt(((byte[]) value).length));
  }

  private byte[] flipped(byte[] bytes, int at) {
    byte[] spoilt = bytes.clone();
    spoilt[at] ^= (byte) (1 << random.nextInt(8));
    return spoilt;
  }

  @Test
  void aFlippedBitOfTheFileIsFoundUnlessItChangesNothing() throws IOException {
    LedgerPlace place = full(false);
    String sound = contents(place);
    byte[] bytes = Files.readAllBytes(file);
    int found = 0;
    for (int flips = 0; flips < 200; flips++) {
      // Most of the file is unused, and zero.
      int at =
          random.ints(100, bytes.length).filter(each -> bytes[each] != 0).findFirst().orElseThrow();
      Files.write(file, flipped(bytes, at));
      if (LedgerCheck.of(place).isEmpty()) {
        assertThat(contents(place)).as("byte %s", at).isEqualTo(sound);
      } else {
        found++;
      }
    }
    assertThat(found).isGreaterThan(100);
  }

  @ParameterizedTest
  @ValueSource(strings = {"journal", "slots", "slot_logs", "feeds", "subscriptions"})
  void anyLostRowShows(String name) {
    LedgerPlace place = full(false);
    Table table = Table.valueOf(name.toUpperCase(Locale.ROOT));
    try (Ledger ledger = Ledger.open(place, NO_MASK);
        Database db = new Database(place)) {
      for (Map<String, Object> row : rows(db, table)) {
        db.update("DELETE FROM " + table + " WHERE checksum = ?", row.get("checksum"));
        assertThat(ledger.check()).as("%s", row).singleElement().asString().contains("missing");
        db.update(
            "INSERT INTO " + table + " VALUES (?" + ", ?".repeat(row.size() - 1) + ")",
            row.values().toArray());
      }
      assertThat(ledger.check()).isEmpty();
    }
  }

  @Test
  void aLostBlockIsNotTakenForPrunedHistory() {
    LedgerPlace place = full(false);
    try (Ledger ledger = Ledger.open(place, NO_MASK);
        Database db = new Database(place)) {
      FeedState feed = ledger.feed("products");
      long blocks = db.number("SELECT count(*) FROM journal");
      ledger.journal(feed).prune(0, feed.head, Instant.ofEpochMilli(Long.MAX_VALUE), Set.of());
      assertThat(db.number("SELECT count(*) FROM journal")).isLessThan(blocks);
      assertThat(ledger.check()).isEmpty();
      assertThat(ledger.journal(feed).find(2)).isEmpty();

      db.update("DELETE FROM journal WHERE feed = ? AND first_seq = 1", feed.id);
      assertThatThrownBy(() -> ledger.journal(feed).find(2))
          .hasMessageContainingAll("damaged", "ledger restore");
      assertThatThrownBy(() -> ledger.marks().set("mark", 1)).hasMessageContaining("damaged");
    }
  }

  @Test
  void aRecordThatWasLostBeforeTheMigrationShows() {
    LedgerPlace place = format1(false);
    try (Database db = new Database(place)) {
      db.update("DELETE FROM journal WHERE last_seq = 40");
    }
    assertThat(LedgerCheck.of(place))
        .singleElement()
        .asString()
        .contains("records of the feed 'products'");
  }

  @Test
  void anUnknownCodecIsRefusedAsNewerAndNotAsDamage() {
    LedgerPlace place = full(false);
    try (Ledger ledger = Ledger.open(place, NO_MASK);
        Database db = new Database(place)) {
      FeedState feed = ledger.feed("products");
      Table.JOURNAL.editAll(db, row -> row.with("codec", 1), "WHERE feed = ?", feed.id);
      Table.SLOTS.editAll(db, row -> row.with("codec", 1), "WHERE owner = ?", "feed " + feed.id);
      assertThatThrownBy(() -> ledger.journal(feed).get(1)).hasMessageContaining("newer Trueup");
      assertThatThrownBy(() -> ledger.index(feed)).hasMessageContaining("newer Trueup");
    }
  }

  @ParameterizedTest(name = "on PostgreSQL: {0}")
  @ValueSource(booleans = {false, true})
  void aMigrationCommitsWholeOrNotAtAll(boolean onPostgres) {
    LedgerPlace place = format1(onPostgres);
    try (Database db = new Database(place)) {
      db.transaction(
          () -> {
            for (int slot = 0; slot < 1_200; slot++) {
              db.update("INSERT INTO pins VALUES (?, ?, 5)", 100 + slot % 2, slot);
            }
          });
      List<Map<String, Object>> before = rows(db, Table.PINS);
      List<Migrations.Step> failing = new ArrayList<>(Migrations.steps());
      failing.add(new Migrations.Step("NOT SQL", unused -> {}));
      assertThatThrownBy(() -> Migrations.apply(db, place, failing))
          .isInstanceOf(SyncException.class);
      assertThat(place.version(db)).isEqualTo(1);
      assertThat(rows(db, Table.PINS)).isEqualTo(before);
    }
    try (Ledger ledger = Ledger.open(place, NO_MASK)) {
      assertThat(ledger.check()).isEmpty();
    }
  }

  @ParameterizedTest(name = "on PostgreSQL: {0}")
  @ValueSource(booleans = {false, true})
  void aProcessOfFormat1CannotWriteAfterTheMigration(boolean onPostgres) {
    LedgerPlace place = full(onPostgres);
    for (String sql :
        List.of("INSERT INTO marks VALUES ('mark', 1)", "UPDATE feeds SET state = state")) {
      try (Database db = new Database(place)) {
        assertThatThrownBy(() -> db.update(sql)).isInstanceOf(SyncException.class);
      }
    }
  }

  private static List<Map<String, Object>> rows(Database db, Table table) {
    return db.list(
        "SELECT * FROM " + table + " ORDER BY 1, 2, 3",
        result -> {
          Map<String, Object> row = new LinkedHashMap<>();
          for (int at = 1; at <= result.getMetaData().getColumnCount(); at++) {
            row.put(result.getMetaData().getColumnName(at), result.getObject(at));
          }
          return row;
        });
  }

  private static String contents(LedgerPlace place) {
    try (Database db = new Database(place)) {
      return Arrays.stream(Table.values())
          .flatMap(table -> rows(db, table).stream())
          .map(row -> Arrays.deepToString(row.values().toArray()))
          .collect(Collectors.joining("\n"));
    }
  }
}
