package org.trueup.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.trueup.api.Read;
import org.trueup.engine.operations.RunReport;
import org.trueup.engine.run.RunOptions;

class HeldDeletesTest extends World {
  private static final String MARKED = feed("key: sku, deleted-when: source.name == 'gone'") + SHOP;

  private RunReport approve() {
    return trueup().approve(List.of(), trueup().held(List.of(), 1).token());
  }

  private void appendTombstones(int count) {
    IntStream.range(0, count).forEach(n -> source.append("P" + n + ";gone"));
  }

  private static String derived(String upstream, String own) {
    return """
        feeds:
          products: { from: memory, key: sku, %s }
          copy: { from: { feed: products }, key: sku, %s }
          last: { from: { feed: copy }, key: sku }
        targets: { shop: { feed: last, to: table } }
        """
        .formatted(upstream, own);
  }

  @Test
  void tombstonesBehindTheCursorStayHeldUntilTheyAreApprovedOrTheirRecordIsBack() {
    yaml = MARKED;
    source.products(0, 30).hasCursor = true;
    run();
    appendTombstones(20);
    assertThat(counts(run())).isEqualTo("read 20, held 20");

    source.append("P0;Back", "P29;gone");
    assertThat(counts(run())).isEqualTo("read 2, updated 1, deleted 1, held 19");
    assertThat(counts(run(ALLOW_DELETES))).isEqualTo("deleted 19");
    assertThat(shop.rows).hasSize(10).containsKey("P0");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void heldTombstonesCanBeApprovedAfterTheirFileHasGone(boolean folderToo) {
    yaml = MARKED;
    source.products(0, 30).coverage = Read.Coverage.UNPROVEN;
    run();
    source.rows.clear();
    appendTombstones(20);
    run();
    source.rows.clear();
    source.gone = folderToo;

    assertThat(run().feeds().get("products").held()).isEqualTo(20);
    assertThat(approve().exitCode()).isEqualTo(folderToo ? 1 : 0);
    assertThat(shop.rows).hasSize(10);
  }

  @Test
  void deletesByKeyAreNotHeldHereOrInDerivedFeeds() {
    yaml = derived("", "");
    source.products(0, 30).byKey = true;
    run();
    source.products(20, 30);
    List<String> keys = IntStream.range(0, 20).mapToObj(n -> "P" + n).toList();

    RunReport report =
        run(
            new RunOptions(
                List.of("products"), false, false, false, false, RunOptions.Scope.of(keys)));

    assertThat(report.exitCode()).isZero();
    assertThat(shop.rows).hasSize(10);
  }

  @Test
  void messagesAreNotHeldButWhatAChangedRuleMakesOfTheirKeptRowsIs() {
    yaml = MARKED;
    source.products(0, 60).coverage = Read.Coverage.MESSAGES;
    run();
    source.rows.clear();
    appendTombstones(30);
    assertThat(counts(run())).isEqualTo("read 30, deleted 30");

    source.rows.clear();
    yaml = MARKED.replace("==", "!=");
    assertThat(run().feeds().get("products").held()).isEqualTo(30);
    yaml = MARKED;
    assertThat(run().exitCode()).isZero();
    assertThat(shop.rows).hasSize(30);
  }

  @Test
  void oneApprovalCoversDerivedFeedsEvenIfTheyAreReadLater() {
    yaml = derived("", "");
    source.products(0, 30);
    run();
    source.rows.clear();
    run();
    trueup().setPaused(List.of("copy"), true);
    approve();
    trueup().setPaused(List.of("copy"), false);

    assertThat(shop.rows).hasSize(30);
    assertThat(run().exitCode()).isZero();
    assertThat(shop.rows).isEmpty();
  }

  @Test
  void aDerivedFeedHoldsWhatNobodyApproved() {
    yaml = derived("", "where: name =~ 'Name .'");
    source.products(0, 200);
    run();
    source.products(8, 200);

    assertThat(run().feeds().get("copy").held()).isEqualTo(8);
    assertThat(approve().exitCode()).isZero();
    assertThat(shop.rows).containsOnlyKeys("P8", "P9");
  }

  @ParameterizedTest
  @CsvSource({"'', 5", "'max-deletes: 3', 30"})
  void aDerivedFeedFollowsItsSourcesLimitUnlessItHasItsOwn(String own, int left) {
    yaml = derived("max-deletes: 90%", own);
    source.products(0, 30);
    run();
    source.products(25, 30);
    run();
    assertThat(shop.rows).hasSize(left);
  }
}
