package org.trueup.engine.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.trueup.api.Localized;
import org.trueup.api.SyncException;

class LedgerTest {
  @TempDir Path folder;

  private LedgerPlace file() {
    return LedgerPlace.file(folder.resolve("ledger.db"));
  }

  private void make() {
    try (Ledger ledger = Ledger.open(file(), text -> text)) {
      ledger.addFeed("products");
    }
  }

  private void migrate(String step) {
    try (Database db = new Database(file())) {
      Migrations.apply(
          db,
          file(),
          Stream.concat(
                  Migrations.steps().stream(), Stream.of(new Migrations.Step(step, unused -> {})))
              .toList());
    }
  }

  @Test
  void aMigrationKeepsTheDataAndAnOlderProgramThenRefusesTheLedger() {
    make();
    migrate("ALTER TABLE feeds ADD COLUMN note TEXT");

    try (Database db = new Database(file())) {
      assertThat(db.number("SELECT count(*) FROM feeds WHERE note IS NULL")).isEqualTo(1);
    }
    assertThatThrownBy(this::make).hasMessageContaining("from a newer Trueup");
  }

  @Test
  void aFailedMigrationLeavesTheOldFormat() {
    make();
    assertThatThrownBy(() -> migrate("DROP TABLE feeds; NOT SQL"))
        .isInstanceOf(SyncException.class);

    try (Ledger ledger = Ledger.open(file(), text -> text)) {
      assertThat(ledger.feed("products").id).isEqualTo(1);
    }
  }

  @Test
  void anotherDatabaseIsNotTakenForALedger() {
    try (Database db = new Database(file())) {
      db.execute("CREATE TABLE products (sku TEXT)");
    }
    assertThatThrownBy(this::make).hasMessageContaining("not a Trueup ledger");
  }

  @Test
  void changesAreFoundInAnyOrderUntilTheyArePruned() {
    make();
    try (Ledger ledger = Ledger.open(file(), text -> text)) {
      Journal journal = ledger.journal(ledger.feed("products"));
      Body body = new Body(new byte[100], 0);
      for (int seq = 1; seq <= 2_000; seq++) {
        long replaced = seq % 3 == 0 ? seq - 1 : 0;
        journal.append(
            new Change(
                seq,
                seq,
                Change.Kind.UPDATED,
                1,
                replaced,
                "k" + seq,
                body,
                Change.Place.NONE,
                Change.Commit.PENDING));
      }
      ledger.transaction(() -> journal.save(1, Instant.EPOCH));

      new Random(1)
          .longs(3_000, 1, 2_001)
          .forEach(seq -> assertThat(journal.get(seq).key()).isEqualTo("k" + seq));
      journal.prune(0, 2_000, Instant.EPOCH, Set.of());
      assertThat(journal.find(2_001)).isEmpty();
      new Random(2)
          .longs(3_000, 1, 2_000)
          .forEach(seq -> assertThat(journal.find(seq).isEmpty()).isEqualTo(seq % 3 == 2));
    }
  }

  @Test
  void theFileStopsGrowingOnceItIsPruned() throws IOException {
    make();
    Random random = new Random(1);
    Body body = new Body(new byte[300], 0);
    long[] latest = new long[5_000];
    long head = 0;
    long[] sizes = new long[40];
    for (int round = 0; round < sizes.length; round++) {
      try (Ledger ledger = Ledger.open(file(), text -> text)) {
        Journal journal = ledger.journal(ledger.feed("products"));
        long before = head;
        for (int slot = 0; slot < latest.length; slot++) {
          if (round == 0 || random.nextInt(10) == 0) {
            journal.append(
                new Change(
                    ++head,
                    slot,
                    Change.Kind.UPDATED,
                    1,
                    latest[slot],
                    "k" + slot,
                    body,
                    Change.Place.NONE,
                    Change.Commit.PENDING));
            latest[slot] = head;
          }
        }
        ledger.transaction(() -> journal.save(1, Instant.EPOCH));
        journal.prune(before, head, Instant.EPOCH, Set.of());
        assertThat(
                journal.after(0, head, Integer.MAX_VALUE, Integer.MAX_VALUE).stream()
                    .mapToLong(Change::seq)
                    .toArray())
            .isEqualTo(LongStream.of(latest).sorted().toArray());
      }
      sizes[round] = Files.size(folder.resolve("ledger.db"));
    }
    assertThat(sizes[39]).isEqualTo(sizes[19]).isLessThan(2 * sizes[0]);
  }

  @Test
  void anyRecordSurvivesItsEncoding() {
    Random random = new Random(1);
    RecordCodec codec = new RecordCodec(new ArrayList<>());
    for (int i = 0; i < 2000; i++) {
      Map<String, Object> record = object(random, 0);
      Body body = codec.encode(record);
      assertThat(codec.decode(body)).isEqualTo(record);
      assertThat(body.fingerprint()).isEqualTo(Hashes.value(new TreeMap<>(record)));
    }
  }

  @Test
  void absentNullAndEmptyAllDiffer() {
    assertThat(
            Stream.of(
                    Map.of(),
                    Collections.singletonMap("a", null),
                    Map.of("a", ""),
                    Map.of("a", List.of()),
                    Map.of("a", Map.of()),
                    Map.of("a", 0L),
                    Map.of("a", "0"))
                .map(Hashes::value))
        .doesNotHaveDuplicates();
  }

  private static Map<String, Object> object(Random random, int depth) {
    Map<String, Object> object = new LinkedHashMap<>();
    for (int fields = random.nextInt(6); fields > 0; fields--) {
      object.put("f" + random.nextInt(200), value(random, depth + 1));
    }
    return object;
  }

  private static Object value(Random random, int depth) {
    return switch (random.nextInt(depth > 3 ? 7 : 10)) {
      case 0 -> null;
      case 1 -> Character.toString(random.nextInt(0xD000)).repeat(random.nextInt(200)) + "😀";
      case 2 -> Long.valueOf(random.nextLong() >> random.nextInt(64));
      case 3 ->
          new BigDecimal(new BigInteger(random.nextInt(130), random).negate(), random.nextInt(20));
      case 4 -> random.nextBoolean();
      case 5 -> LocalDate.ofEpochDay(random.nextInt(200_000) - 100_000);
      case 6 -> Instant.ofEpochSecond(random.nextInt(), random.nextInt(1_000_000_000));
      case 7 -> new ArrayList<>(object(random, depth).values());
      case 8 -> new Localized(Map.of("en-US", "a" + random.nextInt()));
      default -> object(random, depth);
    };
  }
}
