package org.trueup.engine;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.trueup.engine.operations.UndoReport;

class UndoLookupsTest extends World {
  @BeforeEach
  void load() {
    yaml =
        """
        feeds:
          brands: { from: other, key: sku }
          products:
            from: memory
            key: sku
            fields:
              sku: sku
              price: price
              label: { from: brand, transform: { lookup: { feed: brands, field: label } } }
        targets:
          shop: { feed: products, to: table }
          brands-shop: { feed: brands, to: other }
        """;
    otherSource.csv("sku;label", "x;Acme");
    source.csv("sku;brand;price", "A;x;1");
    run();
  }

  private UndoReport undo(long run) {
    return trueup().undo(run, false, 0);
  }

  private void assertSettled() {
    for (int runs = 0; runs < 2; runs++) {
      assertThat(run().exitCode()).isZero();
      assertThat(shop.writes).isEmpty();
    }
  }

  @Test
  void onlyWhatIsStillLookedUpIsSpared() {
    otherSource.append("y;Bolt", "z;Crane");
    long created = run().run();
    source.append("B;y;1");
    run();

    assertThat(undo(created).spared()).isEqualTo(1);
    assertThat(otherShop.rows).containsOnlyKeys("x", "y");
    assertSettled();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aRecordGoesOnceThoseThatLookItUpHaveBeenUndone(boolean oneRun) {
    otherSource.append("y;Bolt");
    long first = oneRun ? 0 : run().run();
    source.csv("sku;brand;price", "A;y;1", "B;y;1");
    undo(run().run());
    if (!oneRun) {
      assertSettled();
      undo(first);
    }

    assertThat(otherShop.rows).containsOnlyKeys("x");
    assertSettled();
    assertThat(shop.rows).containsOnlyKeys("A");
    assertThat(shop.value("A", "label")).isEqualTo("Acme");
  }

  @Test
  void anUndoneRecordStaysSoAlthoughWhatItLooksUpWasUndoneToo() {
    otherSource.csv("sku;label", "x;wrong");
    source.csv("sku;brand;price", "A;x;0");
    undo(run().run());

    assertSettled();
    assertThat(shop.rows.get("A")).containsEntry("price", "1").containsEntry("label", "Acme");
    otherSource.csv("sku;label", "x;Acme Inc");
    run();
    assertThat(shop.value("A", "label")).isEqualTo("Acme Inc");
  }

  @Test
  void whileASourceIsAwayNothingThatItMayLookUpGoes() {
    otherSource.append("y;Bolt");
    long created = run().run();
    source.gone = true;
    assertThat(undo(created).spared()).isEqualTo(1);

    source.gone = false;
    undo(created);
    assertThat(otherShop.rows).containsOnlyKeys("x");
  }

  @Test
  void aSparedRecordKeepsWhatItLooksUpItself() {
    yaml =
        feed(
                "key: sku, fields: { sku: sku, up: { transform: { lookup: { feed: products, field: sku } } } }")
            + SHOP;
    source.csv("sku;up", "A;", "B;A", "C;B", "D;B");
    long created = run().run();
    source.append("E;C");
    run();
    undo(created);

    assertThat(shop.rows).containsOnlyKeys("A", "B", "C", "E");
  }
}
