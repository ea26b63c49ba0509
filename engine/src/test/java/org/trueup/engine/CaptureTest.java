package org.trueup.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.trueup.api.Field;
import org.trueup.api.Flaw;
import org.trueup.api.SyncException;
import org.trueup.api.Write;
import org.trueup.engine.ledger.Problem;
import org.trueup.engine.operations.RunReport;

class CaptureTest extends World {
  private static final String PRICED =
      feed("key: sku, fields: { sku: sku, price: { type: decimal } }") + SHOP;

  @Test
  void sendsOnlyWhatChanged() {
    source.products(0, 100);
    assertThat(counts(run())).isEqualTo("read 100, created 100");
    assertThat(counts(run())).isEqualTo("read 100, unchanged 100");
    assertThat(shop.writes).isEmpty();

    source.rows.get(5).put("name", "New");
    source.rows.remove(7);
    source.append("X;Added");
    RunReport report = run();

    assertThat(counts(report)).isEqualTo("read 100, created 1, updated 1, deleted 1, unchanged 98");
    assertThat(shop.writes).extracting(Write::key).containsExactly("P5", "X", "P7");
    assertThat(shop.writes.get(2).record()).containsEntry("name", "Name 7");
    assertThat(source.rowsMapped).isEqualTo(2);
    assertThat(report.exitCode()).isZero();
  }

  @Test
  void comparesMappedValues() {
    yaml = PRICED;
    source.csv("sku;price;noise", "A;12.50;1");
    run();
    source.csv("NOISE; Price ;SKU", "2;12,5; A ");
    assertThat(counts(run())).isEqualTo("read 1, unchanged 1");
    assertThat(shop.value("A", "price")).isEqualTo(new BigDecimal("12.50"));
  }

  @Test
  void keysAreTrimmedNormalisedAndKeepTheirZeros() {
    source.csv("sku;name", "0042;a", "42;b", " e\u0301 ;c", "\u00e9;c");
    assertThat(counts(run())).isEqualTo("read 4, created 3, unchanged 1");
    assertThat(shop.rows).containsOnlyKeys("0042", "42", "\u00e9");
  }

  @Test
  void compositeKeysNeverRunTogether() {
    yaml = feed("key: [a, b]") + SHOP;
    source.csv("a;b", "x|y;z", "x;y|z", "x\\;|z");
    assertThat(counts(run())).isEqualTo("read 3, created 3");
  }

  @Test
  void anUntouchedSourceIsNotReadAgainUntilTheMappingChanges() {
    source.products(0, 3).stamp = Optional.of("v1");
    run();
    source.beforeRow = line -> crash();
    assertThat(counts(run())).isEqualTo("read 3, unchanged 3");

    source.beforeRow = line -> {};
    yaml = feed("key: sku, fields: { sku: sku, name: { transform: upper } }") + SHOP;
    assertThat(counts(run())).isEqualTo("read 3, updated 3");
  }

  @Test
  void inAFileTheFirstOfTwoRowsStandsOnEveryRun() {
    source.csv("sku;name", "A;first", "B;b", "A;second");
    for (int i = 0; i < 3; i++) {
      assertThat(run().exitCode()).isEqualTo(3);
      assertThat(shop.value("A", "name")).isEqualTo("first");
      assertThat(problems())
          .singleElement()
          .satisfies(problem -> assertThat(problem.flaw().reason()).contains("line 2", "line 4"));
    }
    assertThat(shop.writes).isEmpty();
  }

  @Test
  void fromAnUnorderedSourceTheStoredRecordStandsHoweverFarApartTheRowsAre() {
    source.products(0, 30_000).ordered = false;
    run();
    source.rows.forEach(
        row -> row.put("name", "Changed, and long enough to outgrow one part of the stage"));
    source.append("P0;Other");

    assertThat(counts(run())).isEqualTo("read 30001, updated 29999, unchanged 1, rejected 1");
    assertThat(shop.writes).extracting(Write::key).doesNotContain("P0");
  }

  @Test
  void aBadRowStopsOnlyItselfAndCountsAsSeen() {
    yaml = PRICED;
    source.csv("sku;price", "A;1", "B;2");
    run();
    source.csv("sku;price", "A;n/a", "B;3");

    assertThat(counts(run())).isEqualTo("read 2, updated 1, rejected 1");
    assertThat(shop.value("A", "price")).isEqualTo(BigDecimal.ONE);
    assertThat(problems())
        .containsExactly(
            new Problem(
                Problem.Kind.REJECTED,
                "products",
                "",
                "A",
                "memory",
                2,
                new Flaw("price", "n/a", "not a number")));

    source.csv("sku;price", "A;1", "B;3");
    assertThat(trueup().retry(List.of()).exitCode()).isZero();
  }

  @Test
  void aRejectedRowBehindTheCursorIsRetriedUntilANewerReadSupersedesIt() {
    yaml = PRICED;
    source.csv("sku;price", "A;1", "B;bad").hasCursor = true;
    run();
    assertThat(counts(run())).isEqualTo("read 1, rejected 1");
    assertThat(problems()).extracting(Problem::key).containsExactly("B");

    source.append("B;2");
    assertThat(counts(run())).isEqualTo("read 1, created 1");
    assertThat(problems()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"where: source.price != '0'", "deleted-when: source.price == '0'"})
  void aRowThatIsLeftOutSupersedesARejectedOneAmongAnyNumberOfOthers(String rule) {
    yaml = PRICED.replace("key: sku", "key: sku, " + rule);
    source.csv("sku;price", "A;1", "B;bad", "C;bad").hasCursor = true;
    run();
    IntStream.range(0, 60_000).forEach(n -> source.append(n + ";0"));
    source.append("B;0");
    run();

    assertThat(problems()).extracting(Problem::key).containsExactly("C");
  }

  @Test
  void aRejectedRowLandsUnderAMendedMappingEvenIfItsSourceHasGone() {
    yaml = PRICED;
    source.csv("sku;price", "A;1", "B;1,299");
    run();
    source.gone = true;
    yaml = yaml.replace("type: decimal", "type: decimal, decimal-mark: '.'");

    assertThat(trueup().retry(List.of()).exitCode()).isZero();
    assertThat(shop.value("B", "price")).isEqualTo(new BigDecimal("1299"));
    assertThat(shop.rows).hasSize(2);
  }

  @Test
  void theCursorMovesOnlyWhenAReadCompletes() {
    source.products(0, 5).hasCursor = true;
    source.beforeRow =
        line -> {
          if (line == 3) {
            throw SyncException.failed("connection lost");
          }
        };
    assertThat(run().exitCode()).isEqualTo(1);
    assertThat(shop.rows).hasSize(3);

    source.beforeRow = line -> {};
    assertThat(counts(run())).isEqualTo("read 5, created 2, unchanged 3");
    assertThat(counts(run())).isEmpty();
    assertThat(problems()).isEmpty();
  }

  @Test
  void aDailyFullReadFindsWhatTheCursorMissed() {
    source.csv("sku;name", "A;a", "B;b").hasCursor = true;
    run();
    source.csv("sku;name", "A;late", "B;b");
    now = now.plus(Duration.ofHours(23));
    assertThat(counts(run())).isEmpty();

    now = now.plus(Duration.ofHours(1));
    source.gone = true;
    assertThat(run().exitCode()).isEqualTo(1);
    source.gone = false;
    assertThat(counts(run())).isEqualTo("read 2, updated 1, unchanged 1");
    assertThat(counts(run())).isEmpty();
  }

  @Test
  void aChangedMappingForcesFullReadsUntilOneCompletes() {
    source.products(0, 5).hasCursor = true;
    run();
    yaml = feed("key: sku, fields: { sku: sku }") + SHOP;
    source.beforeRow = line -> crash();
    assertThatThrownBy(this::run).isInstanceOf(Crash.class);

    source.beforeRow = line -> {};
    assertThat(counts(run())).isEqualTo("read 5, updated 5");
  }

  @Test
  void aNewPasswordIsNoChangedSource() {
    source.products(0, 5).hasCursor = true;
    yaml = "feeds: { products: { key: sku, from: { memory: { password: first } } } }";
    run();
    yaml = yaml.replace("first", "second");
    assertThat(counts(run())).isEmpty();
  }

  @Test
  void aColumnThatDisappearsStopsTheRunEvenWithADefault() {
    yaml =
        feed("key: sku, fields: { sku: sku, name: { default: none }, shop: { default: web } }")
            + SHOP;
    source.csv("sku;name", "A;a");
    run();
    source.csv("sku;nome", "A;a");

    RunReport report = run();

    assertThat(report.exitCode()).isEqualTo(1);
    assertThat(report.feeds().get("products").error())
        .hasValueSatisfying(
            e -> assertThat(e).hasMessageContainingAll("no column 'name'", "'nome'"));
    assertThat(shop.rows.get("A")).containsEntry("name", "a").containsEntry("shop", "web");
  }

  @ParameterizedTest
  @CsvSource({
    "'patch: true', true",
    "'patch: false', false",
    "'patch: true, fields: { sku: sku, tags: tags, name: name }', true"
  })
  void anAbsentFieldIsClearedUnlessTheFeedPatches(String settings, boolean kept) {
    yaml = feed("key: sku, " + settings) + SHOP;
    source.rows.add(Map.of("sku", "A", "name", "old", "tags", List.of("a", "b")));
    run();
    source.rows.set(0, Map.of("sku", "A", "name", "new"));
    run();

    assertThat(shop.value("A", "name")).isEqualTo("new");
    assertThat(shop.value("A", "tags")).isEqualTo(kept ? List.of("a", "b") : null);
  }

  @Test
  void aChangedKeyNeedsRekeyAndThenKeepsTheItems() {
    source.csv(
        "sku;ean", IntStream.range(0, 20).mapToObj(n -> "S" + n + ";" + n).toArray(String[]::new));
    run();
    yaml = feed("key: ean") + SHOP;
    assertWrongConfiguration("--rekey");

    // A real table finds its rows by whichever column is asked for.
    List.copyOf(shop.rows.keySet())
        .forEach(sku -> shop.rows.put(sku.substring(1), shop.rows.remove(sku)));
    RunReport report = run(REKEY);

    assertThat(counts(report)).isEqualTo("read 20, created 20, deleted 20");
    assertThat(report.exitCode()).isZero();
    assertThat(shop.writes).extracting(Write::kind).containsOnly(Write.Kind.UPDATE);
    assertThat(shop.rows).hasSize(20);
    assertThat(counts(run())).isEqualTo("read 20, unchanged 20");
  }

  @ParameterizedTest
  @ValueSource(strings = {"cut", "rejected"})
  void rekeyingHoldsOldKeysThatMayHaveNoSuccessor(String fault) {
    source.csv(
        "sku;n", IntStream.range(0, 40).mapToObj(n -> "s" + n + ";1").toArray(String[]::new));
    run();
    List<Map<String, Object>> sound = source.rows.stream().map(Map::copyOf).toList();
    yaml = feed("key: sku, fields: { sku: { transform: upper }, n: { type: integer } }") + SHOP;
    if (fault.equals("cut")) {
      source.rows.subList(3, 40).clear();
    } else {
      source.rows.get(0).put("n", "x");
    }

    assertThat(run(REKEY).feeds().get("products").held()).isEqualTo(40);
    assertWrongConfiguration("--rekey");
    source.rows.clear();
    source.rows.addAll(sound);
    assertThat(run(REKEY).exitCode()).isZero();
    assertThat(shop.rows).hasSize(40).containsKey("S0");
  }

  @Test
  void aColumnThatAnUnmappedTableLosesIsClearedAtTheTarget() {
    source.csv("sku;name;size", "A;a;1");
    run();
    source.csv("sku;name", "A;a");
    run();
    assertThat(shop.lastShape.fields())
        .extracting(Field::name)
        .containsExactly("sku", "name", "size");
    assertThat(shop.rows.get("A")).doesNotContainKey("size");
  }

  @Test
  void aKeyThatIsSpelledAnewLeavesNoTwin() {
    source.csv("sku", "a1", "B2");
    run();
    yaml = feed("key: sku, fields: { sku: { transform: upper } }") + SHOP;
    assertThat(run(REKEY).exitCode()).isZero();
    assertThat(shop.rows).containsOnlyKeys("A1", "B2");
  }

  @Test
  void concurrentRunsCreateEachRecordOnce() {
    source.products(0, 2000);
    Trueup trueup = trueup();
    List<CompletableFuture<RunReport>> runs =
        Stream.generate(
                () -> CompletableFuture.supplyAsync(trueup::run, work -> new Thread(work).start()))
            .limit(3)
            .toList();

    assertThat(runs.stream().mapToLong(run -> run.join().feeds().get("products").created()).sum())
        .isEqualTo(2000);
    assertThat(shop.writes).hasSize(2000);
  }
}
