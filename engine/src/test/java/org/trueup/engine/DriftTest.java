package org.trueup.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.trueup.api.SyncException;
import org.trueup.api.Write;
import org.trueup.engine.ledger.Problem;
import org.trueup.engine.operations.RunReport;
import org.trueup.engine.operations.VerifyReport;
import org.trueup.engine.run.Progress;
import org.trueup.engine.run.RunOptions;

/** What every run finds when it reads its targets back. */
class DriftTest extends World {
  private static final String REPAIRING =
      "targets: { shop: { to: table, verify: { repair: true } } }";

  private void load(int records) {
    source.csv(
        "sku;name",
        IntStream.range(0, records).mapToObj(n -> "k" + n + ";Item " + n).toArray(String[]::new));
    assertThat(run().exitCode()).isZero();
  }

  private void edit(String key) {
    shop.rows.get(key).put("name", "Edited");
  }

  private List<String> drifted() {
    assertThat(problems()).allMatch(problem -> problem.kind() == Problem.Kind.DRIFT);
    return problems().stream().map(Problem::key).toList();
  }

  private VerifyReport repair() {
    return trueup().verify(Optional.empty(), true, 100);
  }

  private static Map<String, Long> notes(RunReport report) {
    return report.targets().get("shop").notes();
  }

  private void upperCaseOnWrite() {
    shop.afterBatch =
        () ->
            shop.writes.stream()
                .map(write -> shop.rows.get(write.key()))
                .filter(Objects::nonNull)
                .forEach(
                    row -> row.put("name", row.get("name").toString().toUpperCase(Locale.ROOT)));
  }

  @Test
  void missingDifferentAndReturnedRecordsAreProblemsButStrangersAreNot() {
    load(5);
    source.rows.remove(4);
    run();
    edit("k0");
    shop.rows.remove("k1");
    shop.rows.put("k4", Map.of("sku", "k4"));
    shop.rows.put("own", Map.of("sku", "own"));

    assertThat(run().exitCode()).isEqualTo(3);
    assertThat(shop.writes).isEmpty();
    assertThat(drifted()).containsExactly("k0", "k1", "k4");
    assertThat(problems().get(0).flaw().reason()).contains("verify --repair", "verify: off");
    repair();
    assertThat(run().exitCode()).isZero();
    assertThat(shop.rows).containsOnlyKeys("k0", "k1", "k2", "k3", "own");
  }

  @Test
  void aProblemEndsWhenItsRecordIsRightRewrittenOrDeleted() {
    load(4);
    List.of("k0", "k1", "k2", "k3").forEach(this::edit);
    run();
    shop.rows.get("k0").put("name", "Item 0");
    source.csv("sku;name", "k0;Item 0", "k1;New", "k3;Item 3");
    run();
    assertThat(drifted()).containsExactly("k3");
  }

  @Test
  void samplesRotateAndANewFindingLeadsToOneFullComparisonADay() {
    load(3_000);
    assertThat(shop.reads).containsExactly(1_000);
    edit("k2500");
    edit("k10");
    assertThat(run().exitCode()).isZero();
    run();
    assertThat(drifted()).containsExactly("k10", "k2500");

    shop.reads.clear();
    edit("k20");
    edit("k1500");
    run();
    assertThat(drifted()).containsExactly("k10", "k20", "k2500");
    assertThat(shop.reads).doesNotContain(-1);

    now = now.minus(Duration.ofHours(1));
    edit("k2600");
    run();
    assertThat(drifted()).as("a time in the future is due").contains("k1500", "k2600");
  }

  @Test
  void aTargetThatCannotBeReadIsANotice() {
    load(2);
    shop.beforeRead =
        () -> {
          throw SyncException.unavailable("No SELECT for you.", null);
        };
    List<String> notices = Collections.synchronizedList(new ArrayList<>());
    source.csv("sku;name", "k0;New", "k1;Item 1");
    RunReport report =
        trueup()
            .reportingTo(
                new Progress() {
                  @Override
                  public void notice(String text) {
                    notices.add(text);
                  }
                })
            .run();
    assertThat(report.exitCode()).isZero();
    assertThat(shop.value("k0", "name")).isEqualTo("New");
    assertThat(notices).singleElement().asString().contains("'shop'", "No SELECT for you.");
  }

  @Test
  void anEmptiedTableIsFilledAlongWithTheChangesButNotTwiceInARow() {
    load(3);
    shop.rows.clear();
    source.csv("sku;name", "k0;New", "k1;Item 1", "k2;Item 2");
    assertThat(trueup().plan(RunOptions.DEFAULT, 0).targets().get("shop").delivered()).isEqualTo(3);
    assertThat(run().exitCode()).isZero();
    assertThat(shop.writes).hasSize(3);

    shop.rows.clear();
    assertThat(run().exitCode()).isEqualTo(3);
    source.csv("sku;name", "k0;Newer", "k1;Item 1", "k2;Item 2");
    run();
    assertThat(run().exitCode()).isEqualTo(3);
    assertThat(shop.rows).containsOnlyKeys("k0");
    shop.rows.clear();
    run();
    assertThat(shop.rows).isEmpty();
    assertThat(drifted()).containsExactly("");

    assertThat(repair().exitCode()).isZero();
    assertThat(run().exitCode()).isZero();
    shop.rows.clear();
    assertThat(run().exitCode()).as("the last refill has lasted").isZero();
    assertThat(shop.rows).hasSize(3);
  }

  @Test
  void onlyAPersonFillsATableThatWasEmptiedAgain() {
    yaml = feed("key: sku") + REPAIRING;
    load(3);
    shop.rows.clear();
    run();
    shop.rows.clear();
    assertThat(run().exitCode()).isEqualTo(3);
    assertThat(shop.rows).isEmpty();
    assertThat(run(REPUBLISH).exitCode()).isZero();
    assertThat(shop.rows).hasSize(3);
  }

  @Test
  void aKilledRefillIsFinished() {
    load(4);
    shop.rows.clear();
    shop.batchSize = 1;
    shop.afterBatch = World::crash;
    assertThatThrownBy(this::run).isInstanceOf(Crash.class);
    shop.afterBatch = () -> {};
    assertThat(run().exitCode()).isZero();
    assertThat(shop.rows).hasSize(4);
  }

  @Test
  void aSharedTableThatOneFeedFindsEmptyIsFilledByAll() {
    yaml =
        """
        feeds: { products: { from: memory, key: sku }, parts: { from: other, key: sku } }
        targets: { shop: { feed: products, to: table }, spares: { feed: parts, to: table } }
        """;
    otherSource.csv("sku;name", "p;Bolt");
    load(2);
    shop.rows.clear();
    run(new RunOptions(List.of("products"), false, false, false, false));
    assertThat(run().exitCode()).isZero();
    assertThat(shop.rows).containsOnlyKeys("k0", "k1", "p");
  }

  @Test
  void aRowThatHasPassedToAnotherFeedIsNoReturnedRecord() {
    yaml =
        """
        feeds: { products: { from: memory, key: sku }, parts: { from: other, key: sku } }
        targets: { shop: { feeds: [products, parts], to: table } }
        """;
    otherSource.csv("sku;name", "p;Bolt");
    load(2);
    source.rows.remove(1);
    run();
    otherSource.csv("sku;name", "p;Bolt", "k1;Nut");
    assertThat(run().exitCode()).isZero();
  }

  @Test
  void heldDeletesOutrankARefillAndARepair() {
    yaml = feed("key: sku") + REPAIRING;
    load(40);
    source.rows.subList(20, 40).clear();
    shop.rows.clear();
    assertThat(run().exitCode()).isEqualTo(3);
    assertThat(shop.rows).hasSize(20);

    load(40);
    source.rows.subList(20, 40).clear();
    run();
    shop.rows.remove("k30");
    edit("k0");
    VerifyReport.Verified verified = repair().targets().get("shop");
    assertThat(verified.repaired()).isEqualTo(1);
    assertThat(verified.remaining()).isEqualTo(1);
    assertThat(shop.rows).doesNotContainKey("k30");
  }

  @Test
  void aRunRepairsByItselfIfItIsToldTo() {
    yaml = feed("key: sku") + REPAIRING;
    load(3);
    edit("k0");
    shop.rows.remove("k1");
    RunReport report = run();
    assertThat(report.exitCode()).isZero();
    assertThat(notes(report)).containsExactly(Map.entry("repaired", 2L));
    assertThat(shop.writes).extracting(Write::key).containsExactly("k0", "k1");
  }

  @Test
  void anOwnFormHoldsForOneRecordFieldAndSentValue() {
    upperCaseOnWrite();
    source.csv("sku;name;size", "A;Lamp;1", "B;Desk;1");
    run();
    assertThat(repair().targets().get("shop").ownForms()).isEqualTo(2);
    source.csv("sku;name;size", "A;Lamp;2", "B;Desk;1");
    RunReport quiet = run();
    assertThat(quiet.exitCode()).isZero();
    assertThat(notes(quiet)).containsEntry("ownForms", 2L);

    source.csv("sku;name;size", "A;Light;2", "B;Desk;1");
    shop.rows.get("B").put("name", "LAMP");
    run();
    assertThat(drifted()).containsExactly("A", "B");
    source.csv("sku;name;size", "A;LIGHT;2");
    RunReport plain = run();
    assertThat(plain.exitCode()).isZero();
    assertThat(notes(plain)).isEmpty();
  }

  @Test
  void aMissingRecordOrAnEarlierValueIsNeverAnOwnForm() {
    yaml = feed("key: sku") + REPAIRING + "\nledger: { history: 0s }";
    load(3);
    shop.afterBatch =
        () -> {
          shop.rows.get("k0").put("name", "Item 0");
          shop.rows.remove("k1");
        };
    source.csv("sku;name", "k0;New", "k1;New", "k2;Item 2");
    run();
    assertThat(repair().exitCode()).isEqualTo(3);
    assertThat(notes(run())).isEmpty();
    assertThat(drifted()).containsExactly("k0", "k1");
    yaml = feed("key: sku") + "targets: { shop: { to: table } }";
    run();
    assertThat(problems())
        .hasSize(2)
        .allMatch(problem -> problem.flaw().reason().contains("a repair did not mend it"));
  }

  @Test
  void aRecordThatIsMissingOrWrongIsNotCountedAsAnOwnForm() {
    upperCaseOnWrite();
    source.csv("sku;name", "A;Lamp", "B;Desk", "C;Sofa");
    run();
    repair();
    shop.rows.remove("A");
    edit("B");
    assertThat(notes(run())).containsEntry("ownForms", 1L);
  }

  @Test
  void aRepairThatWasNotSentMendsNothingAndMakesNoOwnForm() {
    load(2);
    edit("k0");
    trueup().setPaused(List.of("shop"), true);
    VerifyReport.Verified verified = repair().targets().get("shop");
    assertThat(List.of(verified.repaired(), verified.ownForms())).containsExactly(0L, 0L);
    assertThat(drifted()).containsExactly("k0");
    trueup().setPaused(List.of("shop"), false);
    assertThat(run().exitCode()).isZero();
    assertThat(shop.value("k0", "name")).isEqualTo("Item 0");
  }

  @ParameterizedTest
  @ValueSource(strings = {"off", "false", "'off'", "{ enabled: false }"})
  void aTargetThatIsNotVerifiedIsNeitherReadNorRefilled(String off) {
    load(2);
    edit("k0");
    run();
    yaml = feed("key: sku") + "targets: { shop: { to: table, verify: " + off + " } }";
    shop.rows.clear();
    shop.beforeRead = World::crash;
    assertThat(run().exitCode()).isZero();
    assertThat(shop.writes).isEmpty();
    assertThat(repair().skipped()).containsOnlyKeys("shop");
  }

  @ParameterizedTest
  @ValueSource(strings = {"feed", "target"})
  void aFieldThatIsNotVerifiedChangesNothingElse(String where) {
    String template =
        feed("key: sku, fields: { sku: { from: sku%1$s }, title: { from: name%1$s } }")
            + "targets: { shop: { to: table, fields: { sku: { from: sku%2$s }, name: { from: title%2$s } } } }";
    yaml = template.formatted("", "");
    load(2);
    edit("k0");
    assertThat(run().exitCode()).isEqualTo(3);
    String off = ", verify: off";
    yaml = where.equals("feed") ? template.formatted(off, "") : template.formatted("", off);
    assertThat(run().exitCode()).isZero();
    assertThat(shop.writes).isEmpty();
    shop.rows.remove("k1");
    run();
    assertThat(drifted()).containsExactly("k1");
  }

  @Test
  void aValueThatADeleteSetIsComparedButItsRowMayGo() {
    yaml =
        feed("key: sku") + "targets: { shop: { to: table, on-delete: { set: { live: false } } } }";
    load(4);
    source.rows.subList(2, 4).clear();
    run();
    shop.rows.get("k0").put("live", true);
    edit("k2");
    shop.rows.remove("k3");
    assertThat(run().exitCode()).isZero();
    shop.rows.get("k2").put("live", true);
    run();
    assertThat(drifted()).containsExactly("k2");
    assertThat(repair().exitCode()).isZero();
    assertThat(shop.value("k2", "live")).isEqualTo(false);
  }

  @Test
  void aKeptValueIsNoDifference() {
    yaml = feed("key: sku, fields: { sku: sku, name: { on-null: keep } }") + SHOP;
    source.csv("sku;name", "A;");
    run();
    edit("A");
    assertThat(run().exitCode()).isZero();
  }

  @Test
  void remoteItemsGetASmallSampleOnceADay() {
    yaml = feed("key: sku") + "targets: { shop: { to: cms } }";
    load(50);
    cms.only("k0").put("name", "Edited");
    cms.only("k49").put("name", "Edited");
    assertThat(run().exitCode()).isZero();
    assertThat(cms.itemsRead).hasValue(0);

    now = now.plus(Duration.ofDays(1));
    run();
    assertThat(drifted()).containsExactly("k0", "k49");
    assertThat(cms.itemsRead.getAndSet(0)).isEqualTo(20 + 50);
    cms.only("k0").put("name", "Item 0");
    run();
    assertThat(drifted()).containsExactly("k49");
    assertThat(cms.itemsRead).hasValue(2);
  }
}
