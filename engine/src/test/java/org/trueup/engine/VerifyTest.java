package org.trueup.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.trueup.api.Flaw;
import org.trueup.api.Outcome;
import org.trueup.api.Write;
import org.trueup.engine.delivery.Finding;
import org.trueup.engine.ledger.Problem;
import org.trueup.engine.operations.VerifyReport;
import org.trueup.engine.service.Service;

class VerifyTest extends World {
  private VerifyReport verify(boolean repair) {
    shop.writes.clear();
    return trueup().verify(Optional.empty(), repair, 100);
  }

  private List<String> findings() {
    return verify(false).targets().get("shop").found().first().stream()
        .map(
            finding ->
                finding.kind()
                    + " "
                    + finding.key()
                    + finding.fields().stream().map(Finding.Difference::field).toList())
        .toList();
  }

  @Test
  void repairMendsOnlyWhatDiffersAndRemovesOnlyItsOwn() {
    source.csv("sku;name", "A;Lamp", "B;Desk", "C;Sofa", "D;Bed");
    run();
    source.rows.remove(3);
    run();
    assertThat(verify(false).exitCode()).isZero();
    shop.rows.get("A").put("name", "Lamp ");
    shop.rows.remove("B");
    shop.rows.put("D", Map.of("sku", "D"));
    shop.rows.put("X", Map.of("sku", "X"));

    assertThat(findings())
        .containsExactlyInAnyOrder("different A[name]", "missing B[]", "extra D[]", "extra X[]");
    assertThat(shop.writes).isEmpty();
    VerifyReport repaired = verify(true);
    assertThat(shop.writes).extracting(Write::key).containsExactlyInAnyOrder("A", "B", "D");
    assertThat(repaired.targets().get("shop").repaired()).isEqualTo(3);
    assertThat(repaired.exitCode()).isEqualTo(3);
    assertThat(shop.rows).containsOnlyKeys("A", "B", "C", "X");
  }

  @Test
  void aRefusedRepairIsNoRepair() {
    source.csv("sku;name", "A;Lamp");
    run();
    shop.rows.clear();
    shop.answer = write -> new Outcome.Refused(Flaw.ofRecord("no"));
    assertThat(verify(true).exitCode()).isEqualTo(3);
  }

  @Test
  void pendingChangesAndLeftItemsAreNoDifferences() {
    yaml = feed("key: sku") + "targets: { shop: { to: table, on-delete: leave, match: name } }";
    source.csv("sku;name", "A;Lamp", "B;Desk");
    run();
    source.csv("sku;name", "A;Lamp");
    run();
    trueup().setPaused(List.of("shop"), true);
    source.csv("sku;name", "A;Light", "C;Sofa");
    run();
    assertThat(findings()).isEmpty();
    assertThat(verify(false).exitCode()).as("a target that is behind is not in step").isEqualTo(3);
    assertThat(verify(true).targets().get("shop").found().pending()).isEqualTo(2);
    assertThat(shop.rows).containsOnlyKeys("Lamp", "Desk");
  }

  @Test
  void valuesCompareAsTheTargetKeepsThem() {
    yaml =
        feed(
                "key: sku, fields: { sku: sku, price: { type: decimal }, at: { type: timestamp }, on: { type: boolean } }")
            + SHOP;
    source.csv("sku;price;at;on", "A;1.50;2027-01-01T10:00:00.123Z;true");
    run();
    shop.rows.get("A").putAll(Map.of("price", "1.5", "at", "2027-01-01 10:00:00", "on", 1L));
    assertThat(findings()).isEmpty();
    shop.rows.get("A").putAll(Map.of("price", "1.51", "at", "2027-01-01 10:00:01", "on", 0L));
    assertThat(findings()).containsExactly("different A[price, at, on]");
  }

  @Test
  void aScheduledVerifyMakesProblemsThatARepairEnds() throws Exception {
    yaml = feed("key: sku") + "targets: { shop: { to: table, verify: { every: 100ms } } }";
    source.csv("sku;name", "A;Lamp");
    run();
    shop.rows.get("A").put("name", "Edited");
    Service service = builder().openText(withLedger(), folder).serve(new Service.Listener() {});
    try (service) {
      for (int tries = 0; tries < 400 && problems().isEmpty(); tries++) {
        Thread.sleep(50);
      }
    }
    assertThat(problems()).extracting(Problem::kind).containsExactly(Problem.Kind.DRIFT);
    assertThat(verify(true).exitCode()).isZero();
    assertThat(problems()).isEmpty();
  }

  @Test
  void aBusCannotBeVerified() {
    yaml = feed("key: sku") + "targets: { bus: { to: bus } }";
    assertThatThrownBy(() -> verify(false)).hasMessageContaining("cannot be read back");
    yaml = feed("key: sku") + "targets: { bus: { to: bus, verify: 1h } }";
    assertWrongConfiguration("cannot be read back");
  }
}
