package org.trueup.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.trueup.api.SyncException;
import org.trueup.api.Write;
import org.trueup.engine.ledger.Problem;
import org.trueup.engine.operations.RunReport;
import org.trueup.engine.run.RunOptions;

class ExportTest extends World {
  private static final String TWO_FEEDS =
      "feeds: { products: { from: memory, key: sku }, others: { from: other, key: sku } }\n";

  @BeforeEach
  void configure() {
    target("to: whole");
    has(source, 30);
  }

  private void target(String settings) {
    yaml = feed("key: sku") + "targets: { file: { " + settings + " } }\n";
  }

  private static void has(MemorySource source, int records) {
    source.csv(
        "sku;name", IntStream.range(0, records).mapToObj(i -> i + ";a").toArray(String[]::new));
  }

  private void somebodyWrites(int records) {
    whole.published.add(
        IntStream.range(0, records)
            .mapToObj(i -> Write.of("products", Write.Kind.CREATE, "x" + i, Map.of("sku", "x" + i)))
            .toList());
  }

  private String token() {
    return trueup().held(List.of(), 0).token();
  }

  private RunReport approve() {
    return trueup().approve(List.of(), token());
  }

  private void assertQuietWith(int records) {
    assertThat(run().exitCode()).isZero();
    assertThat(whole.content()).hasSize(records).containsKey("0");
  }

  private void assertUntouchedFor(Problem.Kind kind) {
    int exports = whole.published.size();
    assertThat(run().exitCode()).isEqualTo(3);
    assertThat(problems()).extracting(Problem::kind).containsExactly(kind);
    assertThat(whole.published).hasSize(exports);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 30})
  void aFileThatSomebodyElseWroteIsWrittenAgainButNotTwiceInARow(int records) {
    run();
    somebodyWrites(records);
    assertThat(trueup().plan(RunOptions.DEFAULT, 0).targets().get("file").delivered())
        .isEqualTo(30);
    assertQuietWith(30);
    somebodyWrites(records);
    assertUntouchedFor(Problem.Kind.DRIFT);
    assertUntouchedFor(Problem.Kind.DRIFT);
    assertThat(run(REPUBLISH).exitCode()).isZero();
    assertQuietWith(30);
  }

  @Test
  void mishapsWithAGoodRunBetweenThemAreEachMended() {
    for (int i = 0; i < 3; i++) {
      assertQuietWith(30);
      somebodyWrites(1);
      assertQuietWith(30);
    }
  }

  @Test
  void aRealChangeEndsTheDrift() {
    run();
    somebodyWrites(1);
    run();
    somebodyWrites(1);
    run();
    has(source, 31);
    assertQuietWith(31);
  }

  @Test
  void aConsumerMayTakeTheFileAfterEveryRun() {
    for (int i = 0; i < 4; i++) {
      assertQuietWith(30);
      whole.published.clear();
    }
  }

  @Test
  void aFileThatWasPublishedJustBeforeAKillIsTrueupsOwn() {
    run();
    somebodyWrites(1);
    whole.afterPublish = World::crash;
    assertThatThrownBy(this::run).isInstanceOf(Crash.class);
    whole.afterPublish = () -> {};
    assertQuietWith(30);
    int exports = whole.published.size();
    assertQuietWith(30);
    assertThat(whole.published).hasSize(exports);
  }

  @Test
  void verifyOffLeavesAnEditAlone() {
    target("to: whole, verify: off");
    run();
    somebodyWrites(1);
    assertThat(run().exitCode()).isZero();
    assertThat(whole.content()).containsOnlyKeys("x0");
  }

  @Test
  void aPlaceThatCannotBeReadIsNoProblem() {
    run();
    whole.beforeLook =
        () -> {
          throw SyncException.failed("Cannot read it.");
        };
    assertQuietWith(30);
    has(source, 31);
    assertQuietWith(31);
  }

  @Test
  void tuningWritesNothing() {
    run();
    target("to: { whole: { option: other } }");
    run();
    assertThat(whole.published).hasSize(1);
  }

  @Test
  void aRefillThatWouldShrinkTheFileIsHeld() {
    run();
    somebodyWrites(100);
    assertUntouchedFor(Problem.Kind.HELD);
    assertThat(approve().exitCode()).isZero();
    assertQuietWith(30);
  }

  @Test
  void anApprovalCoversNoMoreThanWasHeld() {
    somebodyWrites(100);
    assertUntouchedFor(Problem.Kind.HELD);
    has(source, 28);
    assertThat(approve().exitCode()).isEqualTo(3);
    assertThat(whole.content()).hasSize(100);
    assertThat(run(ALLOW_DELETES).exitCode()).isZero();
    assertQuietWith(28);
  }

  @Test
  void anApprovalOutlastsAFailureToPublish() {
    somebodyWrites(100);
    run();
    whole.beforePublish = World::crash;
    assertThatThrownBy(this::approve).isInstanceOf(Crash.class);
    whole.beforePublish = () -> {};
    assertQuietWith(30);
  }

  @Test
  void theFeedsLimitApplies() {
    yaml = yaml.replace("key: sku", "key: sku, max-deletes: 80%");
    somebodyWrites(100);
    assertQuietWith(30);
  }

  @ParameterizedTest
  @ValueSource(strings = {"feed: products", "feeds: [products, others]"})
  void aFeedThatLeavesTheFileIsHeld(String before) {
    otherSource.csv("sku;name", "o;a");
    yaml = TWO_FEEDS + "targets: { file: { to: whole, " + before + " } }";
    run();
    yaml = yaml.replace(before, "feed: others");
    assertUntouchedFor(Problem.Kind.HELD);
    approve();
    assertThat(whole.content()).containsOnlyKeys("o");
    yaml = yaml.replace("feed: others", "feed: products");
    assertQuietWith(30);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 10})
  void deletesThatWereApprovedInAnEarlierRunNeedNoSecondApproval(int left) {
    run();
    has(source, left);
    run();
    whole.beforePublish = World::crash;
    assertThatThrownBy(this::approve).isInstanceOf(Crash.class);
    whole.beforePublish = () -> {};
    run();
    assertThat(problems()).isEmpty();
    assertThat(whole.content()).hasSize(left);
  }

  @Test
  void aRefillKeepsTheRecordsWhoseDeletesAreHeld() {
    run();
    has(source, 10);
    run();
    whole.published.clear();
    run();
    assertThat(whole.content()).hasSize(30);
  }

  @ParameterizedTest
  @ValueSource(strings = {"whole", "deltas"})
  void aNewExportGetsARecordOnlyOnceItsDeleteIsNoLongerHeld(String name) {
    MemoryExport export = name.equals("whole") ? whole : deltas;
    yaml = feed("key: sku") + SHOP;
    run();
    has(source, 10);
    target("to: " + name);
    run();
    run();
    assertThat(export.published).hasSize(1);
    assertThat(export.content()).hasSize(10);
    has(source, 30);
    assertThat(run().exitCode()).isZero();
    assertThat(export.content()).hasSize(30);
  }

  @Test
  void aRestoredLedgerOverwritesNoNewerFileUnasked() {
    Path backup = backUpADropFolder();
    source.csv("sku;name", "0;newer");
    run();
    source.csv("sku;name", "1;a");
    trueup().restoreLedger(backup);
    assertUntouchedFor(Problem.Kind.DRIFT);
    assertThat(problems().get(0).flaw().reason()).contains("restored", "29", "--republish");
    assertThat(run(REPUBLISH).exitCode()).isZero();
    assertThat(whole.content().get("0")).containsEntry("name", "a");
  }

  @Test
  void aRestoredLedgerIsQuietIfTheFileIsAsItRemembers() {
    Path backup = backUpADropFolder();
    source.csv("sku;name", "1;a");
    trueup().restoreLedger(backup);
    assertQuietWith(30);
    assertThat(whole.published).hasSize(1);
  }

  private Path backUpADropFolder() {
    yaml = yaml.replace("key: sku", "key: sku, complete: false");
    run();
    Path backup = folder.resolve("backup.db");
    trueup().backUpLedger(backup);
    return backup;
  }

  @Test
  void aDeltaWhoseReplyWasLostIsUndoneByTheNext() {
    target("to: deltas");
    source.csv("sku;name", "a;1", "b;1");
    run();
    Map<String, Map<String, Object>> original = deltas.content();
    source.csv("sku;name", "a;2", "c;1");
    deltas.afterPublish = World::crash;
    assertThatThrownBy(this::run).isInstanceOf(Crash.class);
    deltas.afterPublish = () -> {};
    source.csv("sku;name", "a;1", "b;1");
    run();
    assertThat(deltas.content()).isEqualTo(original);
  }
}
