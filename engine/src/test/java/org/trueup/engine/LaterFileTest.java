package org.trueup.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.trueup.engine.ledger.Problem;

class LaterFileTest extends World {
  @Test
  void theEarlierValueIsNeverSent() {
    source.files("sku;name", "A;old B;b", "A;mid", "A;new C;c");

    assertThat(counts(run())).isEqualTo("read 5, created 3, unchanged 2");
    assertThat(shop.value("A", "name")).isEqualTo("new");
    assertThat(counts(run())).isEqualTo("read 5, unchanged 5");
  }

  @ParameterizedTest
  @CsvSource({"a, gone, 0", "a, hidden, 0", "gone, a, 1", "hidden, a, 1"})
  void soAreDeletesAndFilters(String earlier, String later, int records) {
    yaml = feed("key: sku, deleted-when: name == 'gone', where: name != 'hidden'") + SHOP;
    for (boolean known : List.of(false, true)) {
      String key = "K" + known;
      if (known) {
        source.files("sku;name", key + ";a");
        run();
      }
      source.files("sku;name", key + ";" + earlier, key + ";" + later);
      assertThat(run().exitCode()).isZero();
      assertThat(run().feeds().get("products").changes()).isZero();
      assertThat(shop.rows.keySet().stream().filter(key::equals)).hasSize(records);
    }
  }

  @Test
  void aLaterFileMendsABadRowAndABadOneLeavesTheLastGoodValue() {
    yaml = feed("key: sku, fields: { sku: sku, n: { type: integer } }") + SHOP;
    source.files("sku;n", "A;bad B;1", "A;2 B;bad");
    run();

    assertThat(problems()).extracting(Problem::key).containsExactly("B");
    assertThat(shop.rows.values())
        .extracting(row -> row.get("n"))
        .containsExactlyInAnyOrder(1L, 2L);
  }

  @Test
  void withinOneFileTheFirstRowStillStands() {
    source.files("sku;name", "A;old", "A;first A;first A;second");

    assertThat(run().exitCode()).isEqualTo(3);
    assertThat(shop.value("A", "name")).isEqualTo("first");
    assertThat(problems()).extracting(Problem::kind).containsExactly(Problem.Kind.DUPLICATE);
  }

  @Test
  void patchesAddUp() {
    yaml = feed("key: sku, patch: true") + SHOP;
    source.files("sku;name;size", "A;old;1", "A;new");
    run();

    assertThat(run().feeds().get("products").changes()).isZero();
    assertThat(shop.rows.get("A")).containsEntry("name", "new").containsEntry("size", "1");
  }

  @Test
  void aLaterFileReplacesAGroup() {
    yaml = feed("key: sku, group: sku, fields: { sku: sku, size: size }") + SHOP;
    source.files("sku;size", "A;S A;M", "A;L");

    assertThat(run().exitCode()).isZero();
    assertThat(shop.value("A", "size")).isEqualTo("L");
  }

  @Test
  void aGroupSpansTheFilesOfACompleteFolder() {
    yaml =
        feed("key: sku, group: sku, complete: true, fields: { sku: sku, sizes: rows.size }") + SHOP;
    source.files("sku;size", "A;S B;S A;M", "A;L C;S");

    assertThat(run().exitCode()).isZero();
    assertThat(shop.value("A", "sizes")).isEqualTo(List.of("S", "M", "L"));
    assertThat(shop.rows).hasSize(3);
  }

  @Test
  void anEarlierFileEndsNoPin() {
    source.files("sku;name", "A;good");
    run();
    source.files("sku;name", "A;good", "A;bad");
    trueup().undo(run().run(), false, 0);

    assertThat(run().feeds().get("products").changes()).isZero();
    assertThat(shop.value("A", "name")).isEqualTo("good");
  }
}
