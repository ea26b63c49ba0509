package org.trueup.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.trueup.api.Event;
import org.trueup.testkit.servers.TestDatabase;

/** Damage is refused, and a restore mends it without using a number twice. */
class DamagedLedgerTest extends World {
  private final List<Long> runs = new ArrayList<>();
  private Path backup;

  @BeforeEach
  void runAroundABackup() {
    yaml = feed("key: sku") + "targets: { shop: { to: table }, bus: { to: bus } }";
    runWith("Lamp");
    backup = folder.resolve("backup.db");
    trueup().backUpLedger(backup);
    runWith("Light");
    runWith("Lantern");
  }

  private void runWith(String name) {
    source.csv("sku;name", "A;" + name);
    runs.add(run().run());
    assertThat(shop.value("A", "name")).isEqualTo(name);
  }

  private void damage(String sql) {
    new TestDatabase(ON_POSTGRES ? ledgerUrl : "jdbc:sqlite:" + file(), "", "").execute(sql);
  }

  private Path file() {
    return folder.resolve(".trueup/ledger.db");
  }

  private void assertARestoreMendsIt() {
    trueup().restoreLedger(backup);
    assertThat(trueup().checkLedger().damage()).isEmpty();
    runWith("Torch " + runs.size());
    assertThat(runs).isSorted().doesNotHaveDuplicates();
    assertThat(bus.events.stream().map(Event::version).toList()).isSorted().doesNotHaveDuplicates();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "UPDATE journal SET nonce = 1",
        "DELETE FROM journal",
        "DELETE FROM slots WHERE owner = 'feed 1' AND part = 2",
        "UPDATE slots SET checksum = 1 WHERE owner LIKE 'subscription%'",
        "UPDATE feeds SET name = 'qroducts'",
        "DELETE FROM subscriptions WHERE id = 2",
        "UPDATE runs SET id = id + 1000",
        "DROP TABLE problems"
      })
  void damageStopsARunAndABackupAndReachesNoTarget(String sql) {
    damage(sql);
    int events = bus.events.size();

    assertThatThrownBy(() -> run(REPUBLISH))
        .hasMessageContainingAll("is damaged", "ledger restore");
    assertThat(shop.writes).isEmpty();
    assertThat(bus.events).hasSize(events);
    assertThat(trueup().checkLedger().exitCode()).isEqualTo(1);
    Path second = folder.resolve("second/backup.db");
    assertThatThrownBy(() -> trueup().backUpLedger(second)).hasMessageContaining("is damaged");
    assertThat(second.getParent()).isEmptyDirectory();
    assertARestoreMendsIt();
  }

  @Test
  void aLedgerThatCannotBeOpenedOrHasGoneIsRestored() throws IOException {
    for (int round = 0; round < 2; round++) {
      if (ON_POSTGRES) {
        damage(
            round == 0
                ? "DELETE FROM ledger_format"
                : "DROP SCHEMA " + ledgerUrl.replaceAll(".*=", "") + " CASCADE");
      } else if (round == 0) {
        Files.writeString(file(), "no database ".repeat(100));
      } else {
        Files.delete(file());
      }
      now = now.plusSeconds(60);
      assertARestoreMendsIt();
    }
  }

  @Test
  void numbersKeepRisingThroughRestoresWhileTheClockGoesBack() {
    for (int restores = 0; restores < 3; restores++) {
      assertARestoreMendsIt();
      now = now.minus(Duration.ofHours(1));
    }
    assertThat(runs).allMatch(run -> run < 100);
  }

  @Test
  void aDamagedBackupRestoresNothing() {
    assertThat(trueup().checkBackup(backup).isSound()).isTrue();
    TestDatabase.sqlite(backup).execute("UPDATE journal SET written = written + 1");

    assertThat(trueup().checkBackup(backup).damage())
        .singleElement()
        .asString()
        .contains("journal");
    assertThatThrownBy(() -> trueup().restoreLedger(backup))
        .hasMessageContainingAll("backup", "is damaged");
    assertThat(counts(run())).isEqualTo("read 1, unchanged 1");
  }
}
