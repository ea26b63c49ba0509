package org.trueup.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.trueup.api.Event;
import org.trueup.engine.delivery.TargetResult;
import org.trueup.engine.operations.LedgerCare;

class LedgerCareTest extends World {
  @Test
  void aRestoredLedgerBringsTargetsThatAreAheadBackInStep() {
    yaml =
        feed("key: sku") + "targets: { shop: { to: table }, cms: { to: cms }, bus: { to: bus } }";
    source.csv("sku;name", "A;Lamp");
    run();
    Path backup = folder.resolve("backups/monday.db");
    trueup().backUpLedger(backup);
    assertThatThrownBy(() -> trueup().backUpLedger(backup)).hasMessageContaining("exists already");
    source.csv("sku;name", "A;Light", "B;Desk");
    run();

    trueup().restoreLedger(backup);
    source.csv("sku;name", "A;Lamp", "B;Desk");
    long newestSeen = bus.events.stream().mapToLong(Event::version).max().orElseThrow();
    bus.take();
    assertThat(run().exitCode()).isZero();
    assertThat(bus.events)
        .allMatch(event -> event.version() > newestSeen)
        .extracting(Event::key)
        .containsOnly("A", "B");
    assertThat(shop.value("A", "name")).isEqualTo("Lamp");
    assertThat(cms.only("A")).containsEntry("name", "Lamp");
    assertThat(cms.items).hasSize(2);
    assertThat(bus.events)
        .filteredOn(event -> event.key().equals("A"))
        .extracting(event -> event.record().get("name"))
        .containsExactly("Lamp");
    List<LedgerCare.Item> items = new ArrayList<>();
    trueup().exportLedger(items::add);
    assertThat(items)
        .hasSize(6)
        .contains(new LedgerCare.Item("products", "B", "cms", cms.idsOf("B").get(0)));
  }

  @Test
  void aFileThatIsNoBackupRestoresNothing() throws IOException {
    source.products(0, 2);
    run();
    Path empty = Files.createFile(folder.resolve("empty.db"));
    assertThatThrownBy(() -> trueup().restoreLedger(empty))
        .hasMessageContaining("cannot be read as a backup");
    Path catalog = Files.writeString(folder.resolve("products.csv"), "sku,name\n".repeat(100));
    assertThatThrownBy(() -> trueup().restoreLedger(catalog))
        .hasMessageContaining("cannot be read as a backup");
    assertThat(counts(run())).isEqualTo("read 2, unchanged 2");
  }

  @Test
  void nothingIsSentAgainAfterAMove() {
    String rest =
        feed("key: sku") + "targets: { shop: { to: table }, cms: { to: cms }, bus: { to: bus } }";
    yaml = "ledger: jdbc:sqlite:old.db\n" + rest;
    source.products(0, 30);
    run();
    yaml = rest;
    trueup().moveLedger(folder.resolve("old.db"));
    assertThat(run().targets().values()).extracting(TargetResult::delivered).containsOnly(0L);
    assertThatThrownBy(() -> trueup().moveLedger(folder.resolve("old.db")))
        .hasMessageContaining("in use already");
    yaml = "ledger: jdbc:sqlite:old.db\n" + rest;
    assertWrongConfiguration("has moved");
  }

  @Test
  void aRunDoesNotStartAfreshInPostgresWhileTheOldLedgerIsUnmoved() {
    String rest = feed("key: sku") + SHOP;
    yaml = "ledger: jdbc:sqlite:.trueup/ledger.db\n" + rest;
    source.products(0, 3);
    run();
    yaml = "ledger: { url: '" + postgresSchema() + "' }\n" + rest;
    assertWrongConfiguration("trueup ledger move");
    trueup().moveLedger(folder.resolve(".trueup/ledger.db"));
    assertThat(counts(run())).isEqualTo("read 3, unchanged 3");
  }
}
