package org.trueup.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.trueup.api.Outcome;

class UndoTest extends World {
  @Test
  void anUndoneRecordStaysPinnedUntilItsSourceChanges() {
    source.csv("sku;name", "A;Lamp", "B;Desk", "C;Sofa");
    run();
    source.csv("sku;name", "A;wrong", "C;wrong", "D;wrong");
    long bad = run().run();
    source.rows.get(1).put("name", "Couch");
    run();

    assertThat(trueup().undo(bad, true, 9).run().changes()).hasSize(3);
    assertThat(shop.value("A", "name")).isEqualTo("wrong");
    assertThat(trueup().undo(bad, false, 0).spared()).isEqualTo(1);
    for (int runs = 0; runs < 2; runs++) {
      assertThat(shop.rows.values())
          .extracting(row -> row.get("name"))
          .containsExactly("Lamp", "Desk", "Couch");
      assertThat(run().exitCode()).isZero();
    }

    source.csv("sku;name", "A;Light", "B;Table", "C;Couch");
    run();
    source.csv("sku;name", "A;wrong", "C;Couch", "D;wrong");
    run();
    assertThat(shop.rows.values())
        .extracting(row -> row.get("name"))
        .containsExactly("wrong", "Couch", "wrong");
  }

  @Test
  void undoingSeveralRunsNewestFirstGivesTheOldestValues() {
    source.csv("sku;name", "A;first", "B;first");
    run();
    source.csv("sku;name", "A;second", "C;second");
    long second = run().run();
    source.csv("sku;name", "A;third", "B;third");
    long third = run().run();

    assertThat(trueup().undo(third, false, 0).spared()).isZero();
    assertThat(trueup().undo(second, false, 0).spared()).isZero();
    assertThat(run(FULL).exitCode()).isZero();
    assertThat(shop.rows).containsOnlyKeys("A", "B");
    assertThat(shop.rows.values()).extracting(row -> row.get("name")).containsOnly("first");
  }

  @Test
  void aReadWhoseDeletesAreHeldEndsNoPin() {
    source.products(0, 30);
    run();
    source.products(0, 29).append("P29;wrong", "X;wrong");
    trueup().undo(run().run(), false, 0);
    source.products(0, 10);
    assertThat(run().exitCode()).isEqualTo(3);

    source.products(0, 29).append("P29;wrong", "X;wrong");
    assertThat(counts(run())).isEqualTo("read 31, unchanged 31");
  }

  @Test
  void anAdoptedItemIsNeverDeleted() {
    yaml =
        feed("key: sku") + "targets: { cms: { to: cms, on-delete: remove }, shop: { to: table } }";
    cms.add(Map.of("sku", "A"));
    shop.answer = write -> write.key().equals("B") ? Outcome.TOOK_OVER : Outcome.CONFIRMED;
    source.csv("sku;name", "A;Lamp", "B;Desk");
    trueup().undo(run().run(), false, 0);
    assertThat(cms.items.values()).extracting(item -> item.get("sku")).containsExactly("A");
    assertThat(shop.rows).containsOnlyKeys("B");
    assertThatThrownBy(() -> trueup().undo(99, false, 0))
        .hasMessageContaining("no change from run 99");
  }
}
