package org.trueup.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.trueup.api.Read;
import org.trueup.engine.operations.RunReport;
import org.trueup.engine.run.RunOptions;

class LostColumnsTest extends World {
  private static final String MAPPED =
      feed("key: sku, fields: { sku: sku, name: name, price: price }") + SHOP;

  /** Appends records that bring their own names, the first of them with one more. */
  private void add(int count, String name, int having, String extra, Object value) {
    for (int n = 0; n < count; n++) {
      Map<String, Object> row = new HashMap<>(Map.of("sku", "P" + n, "name", name));
      if (n < having) {
        row.put(extra, value);
      }
      source.rows.add(row);
    }
  }

  private RunReport runWith(String name, int having, String extra, Object value) {
    source.rows.clear();
    add(30, name, having, extra, value);
    return run();
  }

  private long pricesOf(Object value) {
    return shop.rows.values().stream().filter(row -> value.equals(row.get("price"))).count();
  }

  private RunReport approve() {
    return trueup().approve(List.of(), trueup().held(List.of(), 1).token());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "fields: { sku: sku, name: name, price: price }",
        "fields: { sku: sku, name: name, price: { default: none } }",
        "fields: { sku: sku, name: name, price: { expr: \"source.price ?? source.name\" } }"
      })
  void nothingIsClearedUntilItIsApprovedWhileTheRestGoesAhead(String fields) {
    yaml = feed("key: sku, " + fields) + SHOP;
    runWith("Lamp", 30, "price", "5");

    assertThat(runWith("Desk", 30, "cost", "5").exitCode()).isEqualTo(3);
    assertThat(shop.value("P0", "name")).isEqualTo("Desk");
    assertThat(run(ALLOW_DELETES).exitCode()).isEqualTo(3);
    assertThat(shop.writes).isEmpty();
    assertThat(pricesOf("5")).isEqualTo(30);
    assertThat(problems())
        .singleElement()
        .satisfies(held -> assertThat(held.flaw().column()).isEqualTo("price"));

    assertThat(approve().exitCode()).isZero();
    assertThat(pricesOf("5")).isZero();
    assertThat(run().exitCode()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"27, 0, 27", "26, 0, 0", "30, 1, 1"})
  void aNameIsLostIfNineInTenHadItAndNoneHasItNow(int before, int after, int left) {
    yaml = MAPPED;
    runWith("Lamp", before, "price", "5");

    assertThat(runWith("Lamp", after, "price", "5").exitCode()).isEqualTo(left > after ? 3 : 0);
    assertThat(pricesOf("5")).isEqualTo(left);
  }

  @Test
  void aNameThatBecameCommonOrRareLittleByLittleIsJudgedByWhatRecordsHaveNow() {
    yaml = MAPPED;
    for (int having : List.of(30, 20, 12, 0, 15, 29)) {
      assertThat(runWith("Lamp", having, "price", "5").exitCode()).isZero();
    }
    assertThat(runWith("Lamp", 0, "price", "5").exitCode()).isEqualTo(3);
  }

  @Test
  void oneRecordMayLoseANameHoweverManyUnchangedRowsWithoutItComeFirst() {
    yaml = MAPPED;
    add(2_000, "Lamp", 1_850, "price", "5");
    Collections.reverse(source.rows);
    run();
    source.rows.get(1_999).remove("price");

    assertThat(counts(run())).isEqualTo("read 2000, updated 1, unchanged 1999");
  }

  @Test
  void aHoldEndsWhenTheNameIsBackOrItsNewOneIsMapped() {
    yaml = MAPPED;
    runWith("Lamp", 30, "price", "5");
    runWith("Lamp", 30, "cost", "6");
    assertThat(runWith("Lamp", 30, "price", "5").exitCode()).isZero();
    assertThat(shop.writes).isEmpty();

    runWith("Lamp", 30, "cost", "6");
    yaml = MAPPED.replace("price: price", "price: cost");
    assertThat(run().exitCode()).isZero();
    assertThat(pricesOf("6")).isEqualTo(30);
  }

  @Test
  void aPathThatIsLostIsHeldToo() {
    yaml = MAPPED.replace("price: price", "price: offer.net");
    runWith("Lamp", 30, "offer", Map.of("net", "5"));

    assertThat(runWith("Lamp", 30, "offer", Map.of("gross", "6")).exitCode()).isEqualTo(3);
    assertThat(pricesOf("5")).isEqualTo(30);
  }

  @ParameterizedTest
  @ValueSource(strings = {"offer.net", "{ expr: source.offer.net }"})
  void aPathThatOnlyATargetReadsIsHeld(String price) {
    yaml =
        feed("key: sku")
            + "targets: { shop: { to: table, fields: { sku: sku, price: %s } } }".formatted(price);
    runWith("Lamp", 30, "offer", Map.of("net", "5"));
    assertThat(runWith("Lamp", 30, "offer", Map.of("net", "6")).exitCode()).isZero();

    for (int runs = 0; runs < 2; runs++) {
      assertThat(runWith("Lamp", 30, "offer", Map.of("gross", "7")).exitCode()).isEqualTo(3);
      assertThat(pricesOf("6")).isEqualTo(30);
    }
    assertThat(approve().exitCode()).isZero();
    assertThat(pricesOf("6")).isZero();
    assertThat(run().exitCode()).isZero();
  }

  /** Offers 25 live records and 5 drafts, which tell their state under a name. */
  private RunReport runWithStateAs(String name) {
    source.rows.clear();
    for (int n = 0; n < 30; n++) {
      source.rows.add(new HashMap<>(Map.of("sku", "P" + n, name, n < 25 ? "live" : "draft")));
    }
    return run();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "where: \"state != 'draft'\"",
        "fields: { sku: sku }, where: \"source.state != 'draft'\"",
        "fields: { sku: sku, own: state }, where: \"own != 'draft'\"",
        "fields: { sku: sku }, deleted-when: \"source.state == 'draft'\""
      })
  void aFilterThatHasLostItsNameLetsNothingInUntilItIsApproved(String mapping) {
    yaml = feed("key: sku, " + mapping) + SHOP;
    runWithStateAs("state");

    for (int runs = 0; runs < 2; runs++) {
      assertThat(runWithStateAs("status").exitCode()).isEqualTo(3);
      assertThat(shop.rows).hasSize(25);
    }
    assertThat(approve().exitCode()).isZero();
    assertThat(shop.rows).hasSize(30);
    assertThat(run().exitCode()).isZero();
  }

  @Test
  void aFilterThatHasLostItsNameDeletesNothingWhateverTheLimit() {
    yaml =
        feed("key: sku, fields: { sku: sku }, max-deletes: 100, where: \"source.state == 'live'\"")
            + SHOP;
    runWithStateAs("state");

    assertThat(runWithStateAs("status").exitCode()).isEqualTo(3);
    assertThat(shop.rows).hasSize(25);
    assertThat(runWithStateAs("state").exitCode()).isZero();
    runWithStateAs("status");
    assertThat(approve().exitCode()).isZero();
    assertThat(shop.rows).isEmpty();
  }

  @Test
  void whatAFilterHeldBackInADropFolderOutlastsItsFile() {
    yaml = feed("key: sku, fields: { sku: sku }, where: \"source.state != 'draft'\"") + SHOP;
    source.coverage = Read.Coverage.UNPROVEN;
    runWithStateAs("state");
    runWithStateAs("status");
    source.rows.clear();

    assertThat(run().exitCode()).isEqualTo(3);
    assertThat(shop.rows).hasSize(25);
    assertThat(approve().exitCode()).isZero();
    assertThat(shop.rows).hasSize(30);
  }

  @Test
  void aMarkerThatFewRowsHaveMayGo() {
    yaml =
        feed("key: sku, fields: { sku: sku, name: name }, deleted-when: source.gone == true")
            + SHOP;
    runWith("Lamp", 5, "gone", true);

    assertThat(runWith("Desk", 0, "gone", true).exitCode()).isZero();
    assertThat(shop.rows).hasSize(30);
  }

  @Test
  void anOptionalNameThatNoRecordEverHadRaisesNoAlarm() {
    yaml = MAPPED.replace("price: price", "price: { expr: \"source.sale ?? source.price\" }");
    runWith("Lamp", 30, "price", "5");

    assertThat(runWith("Lamp", 30, "price", "6").exitCode()).isZero();
    assertThat(pricesOf("6")).isEqualTo(30);
  }

  @Test
  void aTableThatDropsAnUnmappedColumnKeepsItsValues() {
    source.csv("sku;price", IntStream.range(0, 30).mapToObj(n -> n + ";5").toArray(String[]::new));
    run();
    source.csv("sku", IntStream.range(0, 30).mapToObj(String::valueOf).toArray(String[]::new));

    assertThat(run().exitCode()).isEqualTo(3);
    assertThat(pricesOf("5")).isEqualTo(30);
    assertThat(approve().exitCode()).isZero();
    assertThat(pricesOf("5")).isZero();
  }

  @ParameterizedTest
  @CsvSource({"0, 3, 30", "28, 0, 28"})
  void aCompleteReadDecidesOnWhatAReadByKeyShows(int having, int exit, int left) {
    yaml = MAPPED;
    source.byKey = true;
    runWith("Lamp", 30, "price", "5");
    source.rows.clear();
    add(30, "Lamp", having, "price", "5");

    RunReport report =
        run(
            new RunOptions(
                List.of(), false, false, false, false, RunOptions.Scope.of(List.of("P29"))));

    assertThat(report.exitCode()).isEqualTo(exit);
    assertThat(pricesOf("5")).isEqualTo(left);
  }

  @Test
  void aDropFolderClearsAFewAndHoldsManyAlsoOnceTheirFileHasGone() {
    yaml = MAPPED;
    source.coverage = Read.Coverage.UNPROVEN;
    runWith("Lamp", 30, "price", "5");
    source.rows.clear();
    add(2, "Lamp", 0, "price", "5");
    assertThat(run().exitCode()).isZero();
    assertThat(runWith("Lamp", 0, "price", "5").exitCode()).isEqualTo(3);

    source.rows.clear();
    add(5, "Lamp", 5, "price", "5");
    assertThat(run().exitCode()).isEqualTo(3);
    source.rows.clear();
    assertThat(pricesOf("5")).isEqualTo(30);
    assertThat(approve().exitCode()).isZero();
    assertThat(pricesOf("5")).isEqualTo(5);
  }

  @ParameterizedTest
  @CsvSource({"true", "false"})
  void aNameInsideAListIsLostToo(boolean mappedByFeed) {
    String fields = "fields: { sku: sku, prices: 'variants[*].price' }";
    yaml =
        mappedByFeed
            ? feed("key: sku, " + fields) + SHOP
            : feed("key: sku") + "targets: { shop: { to: table, " + fields + " } }";
    for (String name : List.of("price", "cost")) {
      source.rows.clear();
      IntStream.range(0, 30)
          .forEach(
              n ->
                  source.rows.add(
                      Map.of(
                          "sku",
                          "P" + n,
                          "variants",
                          n == 0 ? List.of() : List.of(Map.of(name, 5L)))));
      assertThat(run().exitCode()).isEqualTo(name.equals("price") ? 0 : 3);
      assertThat(shop.value("P1", "prices")).isEqualTo(List.of(5L));
    }

    assertThat(approve().exitCode()).isZero();
    assertThat(shop.value("P1", "prices")).isEqualTo(List.of());
  }
}
