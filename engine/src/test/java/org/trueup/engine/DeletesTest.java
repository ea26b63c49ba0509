package org.trueup.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.trueup.api.Flaw;
import org.trueup.api.Outcome;
import org.trueup.api.Read;
import org.trueup.api.SyncException;
import org.trueup.api.Write;
import org.trueup.engine.capture.FeedResult;
import org.trueup.engine.ledger.Problem;
import org.trueup.engine.operations.RunReport;
import org.trueup.engine.run.RunOptions;

class DeletesTest extends World {
  @ParameterizedTest
  @CsvSource({
    "200, 20, 0",
    "200, 21, 21",
    "30, 10, 0",
    "30, 11, 11",
    "14, 5, 5",
    "15, 5, 0",
    "5, 4, 0"
  })
  void holdsMoreThanTenAndATenthOrFiveAndAThird(int records, int missing, int held) {
    source.products(0, records);
    run();
    source.products(missing, records);

    RunReport report = run();

    assertThat(report.feeds().get("products").held()).isEqualTo(held);
    assertThat(shop.rows).hasSize(records - missing + held);
    assertThat(report.exitCode()).isEqualTo(held > 0 ? 3 : 0);
  }

  @Test
  void anEmptyReadDeletesNothingUntilAllowed() {
    yaml = feed("key: sku") + "targets: { shop: { to: table }, file: { to: whole } }";
    source.products(0, 3);
    run();
    source.rows.clear();

    assertThat(counts(run())).isEqualTo("held 3");
    assertThat(trueup().status().feeds().get("products").held()).isEqualTo(3);
    assertThat(whole.content()).hasSize(3);

    assertThat(run(ALLOW_DELETES).exitCode()).isZero();
    assertThat(shop.rows).isEmpty();
    assertThat(whole.content()).isEmpty();
  }

  @Test
  void allowingReleasesOnlyWhatWasHeldAndSeeingAKeyCancelsItsHold() {
    source.products(0, 100);
    run();
    source.products(20, 100);
    run();
    source.products(25, 100).append("P0;Name 0");

    assertThat(counts(run(ALLOW_DELETES))).isEqualTo("read 76, deleted 19, unchanged 76, held 5");
    assertThat(shop.rows).containsKeys("P0", "P20", "P24").doesNotContainKeys("P1", "P19");
    assertThat(problems())
        .extracting(Problem::key)
        .containsExactly("P20", "P21", "P22", "P23", "P24");
  }

  @Test
  void anUnreadableKeyHoldsEveryDeleteWhileTheRestGoesAhead() {
    source.products(0, 5);
    run();
    source.rows.get(1).put("sku", " ");
    source.rows.get(2).put("name", "New");

    assertThat(counts(run())).isEqualTo("read 5, updated 1, unchanged 3, rejected 1, held 1");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aFileCutShortStaysHeldAndItsUnfinishedRowIsRejected(boolean lineBreak) {
    source.products(0, 1000);
    run();
    source.products(0, 980).append("P980;Na").endsCleanly = lineBreak;

    for (int i = 0; i < 2; i++) {
      FeedResult result = run().feeds().get("products");
      assertThat(result.held()).isEqualTo(19);
      assertThat(result.rejected()).isEqualTo(lineBreak ? 0 : 1);
      assertThat(shop.value("P980", "name")).isEqualTo(lineBreak ? "Na" : "Name 980");
    }
    source.products(0, 1000);
    assertThat(run().exitCode()).isZero();
  }

  @Test
  void aFileCutShortIsNoticedAfterAFirstLoadThatWasStopped() {
    source.products(0, 1000).beforeRow =
        line -> {
          if (line == 500) {
            throw SyncException.failed("stopped");
          }
        };
    run();
    source.products(0, 480).append("P480;Na").endsCleanly = false;

    for (int i = 0; i < 2; i++) {
      assertThat(run().feeds().get("products").held()).isEqualTo(19);
      assertThat(shop.value("P480", "name")).isEqualTo("Name 480");
    }
  }

  @Test
  void aFailedReadDeletesNothingAndReplacesNoExport() {
    yaml = feed("key: sku") + "targets: { shop: { to: table }, file: { to: whole } }";
    source.products(0, 5);
    run();
    source.csv("sku;name", "P0;New", "P1;New", "P2;New").beforeRow =
        line -> {
          if (line == 2) {
            throw SyncException.failed("broken");
          }
        };

    RunReport report = run();

    assertThat(report.exitCode()).isEqualTo(1);
    assertThat(shop.rows).hasSize(5);
    assertThat(whole.published).hasSize(1);
    assertThat(report.targets().get("file").pending()).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({"UNPROVEN, '', 3", "UNPROVEN, 'complete: true', 2", "COMPLETE, 'complete: false', 3"})
  void absenceDeletesOnlyFromACompleteRead(Read.Coverage coverage, String setting, int left) {
    yaml = feed("key: sku, " + setting) + SHOP;
    source.products(0, 3).coverage = coverage;
    run();
    source.products(0, 2);
    run();
    assertThat(shop.rows).hasSize(left);
  }

  @Test
  void anUnsteadyReadDeletesNothingWhateverTheFeedSays() {
    yaml = feed("key: sku, complete: true") + SHOP;
    source.products(0, 3);
    run();
    source.products(0, 2).coverage = Read.Coverage.UNSTEADY;
    assertThat(counts(run())).isEqualTo("read 2, unchanged 2");
  }

  @Test
  void aReadByKeyDeletesOnlyTheNamedKeysThatAreMissing() {
    source.products(0, 4);
    run();
    source.csv("sku;name", "P0;New").coverage = Read.Coverage.NAMED_KEYS;

    assertThat(
            counts(
                run(
                    new RunOptions(
                        List.of(),
                        false,
                        false,
                        false,
                        false,
                        RunOptions.Scope.of(List.of("P0", "P1"))))))
        .isEqualTo("read 1, updated 1, deleted 1");
    assertThat(shop.rows).containsOnlyKeys("P0", "P2", "P3");
  }

  @Test
  void aCursorReadDeletesByMarkerAndFilterButNeverByAbsence() {
    yaml =
        feed(
                "key: sku, complete: true, deleted-when: source.gone == 'Y', where: name != 'TEST', fields: { sku: sku, name: { required: true } }")
            + SHOP;
    source.csv("sku;name;gone", "A;Lamp;N", "B;b;N", "C;c;N").hasCursor = true;
    run();
    source.append("A;;Y", "B;TEST;N");

    assertThat(counts(run())).isEqualTo("read 2, deleted 2, filtered 1");
    assertThat(shop.rows).containsOnlyKeys("C");
    assertThat(shop.writes.get(0).record()).containsEntry("name", "Lamp");
  }

  @Test
  void aTableMayKeepADeletedRowBesideItsLiveSuccessor() {
    yaml = feed("key: sku, deleted-when: source.gone") + SHOP;
    source.csv("sku;gone", "A;Y", "A;N").ordered = false;
    run();
    assertThat(run().exitCode()).isZero();
    assertThat(shop.rows).containsOnlyKeys("A");
  }

  @Test
  void aFeedFilterThatDropsTooMuchIsHeld() {
    source.products(0, 50);
    run();
    yaml = feed("key: sku, where: sku == 'P1'") + SHOP;
    assertThat(counts(run())).isEqualTo("read 50, unchanged 1, filtered 49, held 49");
  }

  @ParameterizedTest
  @ValueSource(strings = {"table", "whole", "deltas"})
  void aTargetFilterThatDropsTooMuchIsHeld(String target) {
    Supplier<Map<String, ?>> content =
        () ->
            target.equals("table")
                ? shop.rows
                : (target.equals("whole") ? whole : deltas).content();
    yaml = feed("key: sku") + "targets: { shop: { where: sku != 'P0', to: " + target + " } }";
    source.products(0, 50);
    run();
    yaml = yaml.replace("!= 'P0'", "!= 'P1'");
    assertThat(run().exitCode()).isZero();
    assertThat(content.get()).hasSize(49).containsKey("P0").doesNotContainKey("P1");

    yaml = yaml.replace("!= 'P1'", "== 'P2'");
    for (int i = 0; i < 2; i++) {
      assertThat(run().exitCode()).isEqualTo(3);
      assertThat(content.get()).hasSize(49);
    }
    assertThat(run(ALLOW_DELETES).exitCode()).isZero();
    assertThat(content.get()).containsOnlyKeys("P2");
  }

  @Test
  void anEmptyExportReplacesAFullOneOnlyWhenAllowed() {
    yaml = feed("key: sku") + "targets: { file: { to: whole, where: name != 'gone' } }";
    source.csv("sku;name", "A;a");
    run();
    source.csv("sku;name", "A;gone");

    assertThat(run().exitCode()).isEqualTo(3);
    assertThat(whole.content()).containsOnlyKeys("A");
    assertThat(run(ALLOW_DELETES).exitCode()).isZero();
    assertThat(whole.content()).isEmpty();
  }

  @Test
  void deletesOnlyWhatItDelivered() {
    shop.rows.put("B", Map.of("sku", "B", "name", "not ours"));
    shop.answer =
        write ->
            write.key().equals("B") && write.kind() != Write.Kind.DELETE
                ? new Outcome.Refused(Flaw.ofRecord("no"))
                : Outcome.CONFIRMED;
    source.csv("sku;name", "A;a", "B;b");
    run();
    source.csv("sku;name", "A;a");

    assertThat(run().exitCode()).isZero();
    assertThat(shop.value("B", "name")).isEqualTo("not ours");
  }

  @Test
  void aFilterThatEmptiesASmallFeedDoesNotEmptyItsExportUnasked() {
    yaml = feed("key: sku") + "targets: { file: { to: whole } }";
    source.products(0, 3);
    run();
    yaml = feed("key: sku, where: name == 'none'") + "targets: { file: { to: whole } }";

    assertThat(run().exitCode()).isEqualTo(3);
    assertThat(whole.content()).hasSize(3);
    assertThat(run(ALLOW_DELETES).exitCode()).isZero();
    assertThat(whole.content()).isEmpty();
  }
}
