package org.trueup.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.trueup.api.Flaw;
import org.trueup.api.Outcome;
import org.trueup.api.SyncException;
import org.trueup.api.Values;
import org.trueup.api.Write;
import org.trueup.engine.delivery.TargetResult;
import org.trueup.engine.operations.Cause;
import org.trueup.engine.operations.Desk;
import org.trueup.engine.operations.PlannedChange;
import org.trueup.engine.operations.RunReport;
import org.trueup.engine.run.RunOptions;

class DeliveryTest extends World {
  private static final String BY_SKU =
      feed("key: id") + "targets: { shop: { to: table, match: sku } }";

  private static void full() {
    throw SyncException.failed("disk full");
  }

  @Test
  void aRecordThatReturnsInALaterBatchOfABacklogKeepsItsRow() {
    shop.batchSize = 1;
    source.csv("sku;name", "A;Lamp", "B;Desk");
    run();
    int id = shop.ids.get("A");
    trueup().setPaused(List.of("shop"), true);
    source.csv("sku;name", "B;Desk");
    run();
    source.csv("sku;name", "A;Light", "B;Desk");
    run();
    trueup().setPaused(List.of("shop"), false);
    assertThat(run().exitCode()).isZero();
    assertThat(shop.ids).containsEntry("A", id);
    assertThat(shop.value("A", "name")).isEqualTo("Light");
  }

  @Test
  void aRefusedRecordIsParkedWhileTheOthersLand() {
    source.products(0, 100);
    shop.answer =
        write ->
            write.key().equals("P57")
                ? new Outcome.Refused(new Flaw("name", "x", "breaks a constraint"))
                : Outcome.CONFIRMED;

    assertThat(run().targets().get("shop"))
        .isEqualTo(new TargetResult(99, 1, 0, Optional.empty(), Map.of()));
    assertThat(problems())
        .singleElement()
        .satisfies(
            problem ->
                assertThat(
                        List.of(problem.target(), problem.key(), problem.origin(), problem.line()))
                    .containsExactly("shop", "P57", "memory", 59L));

    shop.answer = write -> Outcome.CONFIRMED;
    assertThat(trueup().retry(List.of()).exitCode()).isZero();
    assertThat(shop.rows).hasSize(100);
  }

  @Test
  void aFailingTargetLeavesItsChangesPendingAndHoldsUpNoOther() {
    yaml = feed("key: sku") + "targets: { shop: { to: table }, other: { to: other } }";
    source.products(0, 5);
    shop.beforeBatch = DeliveryTest::full;

    RunReport report = run();

    assertThat(report.exitCode()).isEqualTo(3);
    assertThat(report.targets().get("shop").pending()).isEqualTo(5);
    assertThat(otherShop.rows).hasSize(5);
    shop.beforeBatch = () -> {};
    assertThat(run().exitCode()).isZero();
    assertThat(shop.rows).hasSize(5);
  }

  @Test
  void aBriefOutageIsRiddenOut() {
    source.products(0, 5);
    AtomicInteger calls = new AtomicInteger();
    shop.answer =
        write -> calls.incrementAndGet() <= 5 ? new Outcome.Retry("busy") : Outcome.CONFIRMED;
    assertThat(run().exitCode()).isZero();
    assertThat(shop.rows).hasSize(5);
  }

  @Test
  void aKeyOfTheGreatestLengthArrivesWhateverItsCharacters() {
    source.csv("sku", Character.toString(0x20000).repeat(1_000), "a".repeat(1_001));
    assertThat(run().problems().total()).isEqualTo(1);
    assertThat(shop.rows).hasSize(1);
    assertThat(problems().get(0).flaw().value()).startsWith("aaa");
  }

  @Test
  void anOutageIsOneProblemThatNamesTheFirstKeys() {
    source.csv("sku", "A", "B", "C", "D", "E");
    shop.answer = write -> new Outcome.Retry("busy");
    assertThat(run().problems().total()).isEqualTo(1);
    assertThat(problems())
        .singleElement()
        .satisfies(
            outage -> assertThat(outage.flaw().reason()).contains("busy", "A, B, C and 2 more"));
    assertThat(trueup().status().targets().get("shop").problems()).isEqualTo(1);
    try (Desk desk = trueup().openDesk()) {
      assertThat(desk.causes()).containsExactly(new Cause(1, problems()));
    }
  }

  @Test
  void aRetryAfterIsHonouredAcrossRuns() {
    source.products(0, 1);
    shop.beforeBatch =
        () -> {
          throw SyncException.retryAfter("slow down", Duration.ofMinutes(10));
        };
    run();
    shop.beforeBatch = () -> {};
    assertThat(run().targets().get("shop").pending()).isEqualTo(1);

    now = now.plus(Duration.ofMinutes(11));
    assertThat(run().exitCode()).isZero();
  }

  @Test
  void anAttemptedCreateIsNeverCancelledByItsDelete() {
    source.csv("sku", "A", "B");
    shop.afterBatch = DeliveryTest::full;
    run();
    shop.afterBatch = () -> {};
    source.csv("sku", "A");
    run();
    assertThat(shop.rows).containsOnlyKeys("A");
  }

  @Test
  void anAttemptedUpdateIsUndoneWhenTheSourceGoesBack() {
    source.csv("sku;name", "A;old");
    run();
    source.csv("sku;name", "A;new");
    shop.afterBatch = DeliveryTest::full;
    run();
    shop.afterBatch = () -> {};
    source.csv("sku;name", "A;old");
    run();
    assertThat(shop.value("A", "name")).isEqualTo("old");
  }

  @Test
  void aNewDestinationGetsEveryRecordOnceAndNoOldDelete() {
    otherShop.batchSize = 1;
    source.csv("sku;name", "A;1", "B;1");
    run();
    source.csv("sku;name", "A;2");
    run();
    yaml = feed("key: sku") + "targets: { shop: { to: other } }";
    source.beforeRow = line -> crash();

    run(new RunOptions(List.of("shop"), false, false, false, false).fresh("shop"));

    assertThat(otherShop.writes)
        .singleElement()
        .satisfies(write -> assertThat(write.record()).isEqualTo(Map.of("sku", "A", "name", "2")));
  }

  @Test
  void aRenamedTargetKeepsItsPlace() {
    source.products(0, 3);
    run();
    yaml = yaml.replace("shop:", "store:");
    run();
    assertThat(shop.writes).isEmpty();
  }

  @Test
  void aDroppedTableIsFilledAgain() {
    source.products(0, 3);
    run();
    shop.rows.clear();
    shop.dropped = true;
    run();
    assertThat(shop.rows).hasSize(3);
  }

  @Test
  void republishSendsEverythingDeletesIncluded() {
    source.products(0, 3);
    run();
    source.products(0, 2);
    run();
    run(REPUBLISH);
    assertThat(shop.writes)
        .extracting(write -> write.kind() + " " + write.key())
        .containsExactly("UPDATE P0", "UPDATE P1", "DELETE P2");
  }

  @Test
  void aTargetHearsOnlyOfItsOwnFieldsAndOfAllWhenTheyChange() {
    yaml = feed("key: sku") + "targets: { shop: { to: table, fields: { id: sku, price: price } } }";
    source.csv("sku;name;price", "A;a;1");
    run();
    source.csv("sku;name;price", "A;changed;1");
    run();
    assertThat(shop.writes).isEmpty();

    yaml = yaml.replace("price: price", "title: name");
    run();
    assertThat(shop.rows).containsExactly(Map.entry("A", Map.of("id", "A", "title", "changed")));
  }

  @Test
  void aChangedMatchValueMovesTheItem() {
    yaml = BY_SKU;
    source.csv("id;sku", "u1;A1");
    run();
    int id = shop.ids.get("A1");
    source.csv("id;sku", "u1;B1");
    run();

    assertThat(shop.writes).hasSize(1);
    assertThat(shop.ids).containsExactly(Map.entry("B1", id));
  }

  @Test
  void aNewKeyInheritsTheItemOfADeletedOne() {
    yaml = BY_SKU;
    source.csv("id;sku", "u1;A1");
    run();
    int id = shop.ids.get("A1");
    source.csv("id;sku", "u2;A1");

    assertThat(run().exitCode()).isZero();
    assertThat(shop.value("A1", "id")).isEqualTo("u2");
    assertThat(shop.ids).containsExactly(Map.entry("A1", id));
  }

  @Test
  void aSecondClaimIsAProblemAndNeitherFeedTouchesTheOthersItem() {
    yaml =
        "feeds: { x: { from: memory, key: sku }, y: { from: other, key: sku } }\ntargets: { shop: { feeds: [x, y], to: table } }";
    source.csv("sku;name", "100;from x");
    otherSource.csv("sku;name", "100;from y", "200;from y");
    run();
    assertThat(problems())
        .singleElement()
        .satisfies(
            problem -> assertThat(problem.flaw().reason()).contains("the key 100 of the feed 'x'"));

    otherSource.csv("sku;name", "200;from y");
    assertThat(run().exitCode()).isZero();
    assertThat(shop.value("100", "name")).isEqualTo("from x");
  }

  @Test
  void aRenamedFeedTakesItsItemsOver() {
    source.products(0, 3);
    run();
    yaml = yaml.replace("products:", "articles:");
    assertThat(run().exitCode()).isZero();
    assertThat(shop.rows).hasSize(3);
  }

  @Test
  void exportsAreWrittenOnlyWhenSomethingChanged() {
    yaml = feed("key: sku") + "targets: { file: { to: whole }, deltas: { to: deltas } }";
    source.products(0, 3);
    run();
    run();
    source.csv("sku;name", "P0;New", "P1;Name 1");
    RunReport report = run();

    assertThat(report.targets().get("file").delivered()).isEqualTo(2);
    assertThat(whole.published)
        .hasSize(2)
        .last()
        .satisfies(last -> assertThat(last).extracting(Write::key).containsExactly("P0", "P1"));
    assertThat(deltas.published)
        .hasSize(2)
        .last()
        .satisfies(
            last ->
                assertThat(last)
                    .extracting(Write::kind)
                    .containsExactly(Write.Kind.UPDATE, Write.Kind.DELETE));
  }

  @Test
  void aRecordThatAnExportRefusesKeepsItsLastGoodVersion() {
    yaml = "ledger: { history: 0 }\n" + feed("key: sku") + "targets: { file: { to: whole } }";
    whole.refuses = write -> write.record().containsValue("bad");
    source.csv("sku;name", "A;good", "B;1");
    run();
    source.csv("sku;name", "A;bad", "B;1");
    run();
    source.csv("sku;name", "A;bad", "B;2");

    assertThat(run().targets().get("file").failed()).isEqualTo(1);
    assertThat(whole.content())
        .containsEntry("A", Map.of("sku", "A", "name", "good"))
        .containsEntry("B", Map.of("sku", "B", "name", "2"));
  }

  @Test
  void aPlanSaysWhatARunWouldDoAndChangesNothing() throws IOException {
    source.csv("sku;name;size", "A;old;1", "B;b;1");
    assertThat(trueup().plan(RunOptions.DEFAULT, 10).targets().get("shop").delivered())
        .isEqualTo(2);
    assertThat(folder).isEmptyDirectory();
    run();
    byte[] ledger = ledgerBytes();
    source.csv("sku;name;size", "A;new;1");

    RunReport plan = trueup().plan(RunOptions.DEFAULT, 10);

    assertThat(plan.changes().get(0))
        .isEqualTo(
            new PlannedChange(
                "products", "A", "updated", Map.of("name", "old"), Map.of("name", "new")));
    assertThat(ledgerBytes()).isEqualTo(ledger);
    assertThat(shop.rows).hasSize(2);
    RunReport run = run();
    assertThat(run.feeds()).isEqualTo(plan.feeds());
    assertThat(run.targets()).isEqualTo(plan.targets());
  }

  @Test
  void secretsReachNeitherMessagesNorTheLedger() throws IOException {
    yaml = feed("key: sku") + "targets: { shop: { to: { table: { password: '${SECRET}' } } } }";
    source.products(0, 1);
    shop.beforeBatch =
        () -> {
          throw new IllegalStateException("cannot log in with hunter2!");
        };

    assertThat(Values.json(run().toJson()))
        .contains("cannot log in with ***")
        .doesNotContain("hunter2");
    assertThat(new String(ledgerBytes(), StandardCharsets.ISO_8859_1))
        .contains("cannot log in")
        .doesNotContain("hunter2");
  }
}
