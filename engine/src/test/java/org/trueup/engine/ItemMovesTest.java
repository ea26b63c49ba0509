package org.trueup.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Items whose match values change, or that pass to another key. */
class ItemMovesTest extends World {
  @Test
  void anItemDoesNotMoveOntoOneThatWasLeft() {
    yaml = feed("key: id") + "targets: { t: { to: cms, match: sku } }";
    source.csv("id;sku", "1;A", "2;B");
    run();
    source.csv("id;sku", "2;B");
    run();
    source.csv("id;sku", "2;A");

    assertThat(run().exitCode()).isEqualTo(3);
    assertThat(cms.only("A")).containsEntry("id", "1");

    cms.items.remove(cms.idsOf("A").get(0));
    assertThat(run().exitCode()).isZero();
    assertThat(cms.only("A")).containsEntry("id", "2");
  }

  @Test
  void itemsSwapTheirMatchValues() {
    yaml = feed("key: id") + "targets: { t: { to: cms, match: sku } }";
    source.csv("id;sku", "1;A", "2;B");
    run();
    List<String> first = cms.idsOf("A");
    source.csv("id;sku", "1;B", "2;A");

    assertThat(run().exitCode()).isZero();

    assertThat(cms.idsOf("B")).isEqualTo(first);
    assertThat(cms.only("A")).containsEntry("id", "2");
  }

  @Test
  void aRowPassesToTheFeedThatItsRecordHasMovedTo() {
    yaml =
        "feeds: { products: { from: memory, key: sku }, more: { from: other, key: sku } }\n"
            + "targets: { t: { to: table, feeds: [products, more] } }";
    otherSource.name = "other";
    source.csv("sku;name", "A;1", "B;1");
    otherSource.csv("sku;name", "C;1");
    run();
    int row = shop.ids.get("B");
    source.csv("sku;name", "A;1");
    otherSource.append("B;2");

    assertThat(run().exitCode()).isZero();

    assertThat(shop.ids).containsEntry("B", row);
    assertThat(shop.value("B", "name")).isEqualTo("2");
  }

  @Test
  void aRekeyKeepsTheRowOfARecordThatWaitsForItsLookUp() {
    String job =
        "feeds: { brands: { from: other, key: code }, products: { from: memory, key: %s, fields: { sku: sku, ean: ean, "
            + "brand: { transform: { lookup: { feed: brands, field: code } } } } } }\n"
            + "targets: { t: { feed: products, to: table, match: sku } }";
    otherSource.name = "other";
    otherSource.csv("code", "x", "y");
    source.csv("sku;ean;brand", "A;1;x", "B;2;y");
    yaml = job.formatted("sku");
    run();
    otherSource.csv("code", "x");
    yaml = job.formatted("ean");

    assertThat(run(REKEY).exitCode()).isEqualTo(3);

    assertThat(shop.rows).containsOnlyKeys("A", "B");
  }

  @Test
  void aKeyThatIsChangedAndChangedBackWhileTheTargetIsPausedRemovesNoRow() {
    String job =
        "feeds: { products: { from: memory, key: %s, fields: { sku: sku, ean: ean, note: { on-null: keep } } } }\n"
            + "targets: { t: { to: table, match: sku } }";
    source.csv("sku;ean;note", "A;1;x");
    yaml = job.formatted("sku");
    run();
    Map<String, Integer> ids = Map.copyOf(shop.ids);
    trueup().setPaused(List.of("t"), true);
    yaml = job.formatted("ean");
    run(REKEY);
    yaml = job.formatted("sku");
    run(REKEY);
    trueup().setPaused(List.of("t"), false);

    assertThat(run().exitCode()).isZero();

    assertThat(shop.ids).hasSize(1).isEqualTo(ids);
  }

  @Test
  void aKeyThatReturnsDuringARepublishInheritsItsRow() {
    yaml = feed("key: sku, max-deletes: 100%") + "targets: { t: { to: table, match: ean } }";
    source.csv("sku;ean", "A;1", "B;2");
    run();
    Map<String, Integer> ids = Map.copyOf(shop.ids);
    source.csv("sku;ean", "a;1", "B;2");
    run();
    source.csv("sku;ean", "A;1", "B;2");
    trueup().setPaused(List.of("t"), true);
    run();
    trueup().setPaused(List.of("t"), false);

    assertThat(run(REPUBLISH).exitCode()).isZero();

    assertThat(shop.ids).hasSize(2).isEqualTo(ids);
  }

  @Test
  void aKeyThatIsRespelledAndPutBackWhileTheTargetIsPausedKeepsItsRemoteItem() {
    yaml =
        feed("key: id, max-deletes: 100%, fields: { id: id, sku: sku, note: { on-null: keep } }")
            + "targets: { t: { to: cms, match: sku } }";
    source.csv("id;sku;note", "A;1;x", "B;2;y");
    run();
    Set<String> ids = Set.copyOf(cms.items.keySet());
    trueup().setPaused(List.of("t"), true);
    source.csv("id;sku;note", "a;1;x", "B;2;y");
    run();
    source.csv("id;sku;note", "A;1;x", "B;2;y");
    run();
    trueup().setPaused(List.of("t"), false);

    assertThat(run().exitCode()).isZero();

    assertThat(cms.items).hasSize(2).containsOnlyKeys(ids);
  }

  @Test
  void aRunThatSkipsAPausedFeedIsNotInStep() {
    source.products(0, 1);
    run();
    trueup().setPaused(List.of("products"), true);

    assertThat(run().exitCode()).isEqualTo(3);
  }
}
