package org.trueup.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.trueup.api.Read;
import org.trueup.api.Write;

/** A restored ledger never overrules the source. */
class RestoreTest extends World {
  private Path backUp() {
    Path backup = folder.resolve("backup.db");
    trueup().backUpLedger(backup);
    return backup;
  }

  @Test
  void onlyRepublishSendsWhatNoReadHasConfirmed() {
    source.coverage = Read.Coverage.UNPROVEN;
    source.csv("sku;name", "A;1", "B;1");
    run();
    trueup().setPaused(List.of("shop"), true);
    source.csv("sku;name", "A;2", "B;2");
    run();
    trueup().setPaused(List.of("shop"), false);
    Path backup = backUp();
    source.csv("sku;name", "A;3", "B;3");
    run();
    trueup().restoreLedger(backup);
    source.csv("sku;name", "B;2");

    assertThat(run().exitCode()).isEqualTo(3);
    assertThat(shop.value("A", "name")).isEqualTo("3");
    assertThat(shop.value("B", "name")).isEqualTo("2");

    assertThat(run(REPUBLISH).exitCode()).isZero();
    assertThat(shop.value("A", "name")).isEqualTo("2");
  }

  @Test
  void recordsThatNoReadOffersAgainRaiseNoAlarmWhileTheTargetAgrees() {
    source.coverage = Read.Coverage.UNPROVEN;
    source.csv("sku;name", "A;1");
    run();
    trueup().restoreLedger(backUp());
    source.csv("sku;name", "B;1");

    assertThat(run().exitCode()).isZero();
    assertThat(shop.writes).extracting(Write::key).containsExactly("B");
  }

  @Test
  void aSubscriberIsNotSentTheBackupsOldValues() {
    yaml = feed("key: sku") + "targets: { t: { to: bus } }";
    source.csv("sku;name", "A;1");
    run();
    trueup().setPaused(List.of("t"), true);
    source.csv("sku;name", "A;2");
    run();
    trueup().setPaused(List.of("t"), false);
    Path backup = backUp();
    source.csv("sku;name", "A;3");
    run();
    bus.take();
    trueup().restoreLedger(backup);

    run();

    assertThat(bus.events).extracting(event -> event.record().get("name")).containsExactly("3");
  }

  @Test
  void aRowThatWasCreatedAfterTheBackupIsStillDeleted() {
    source.csv("sku;name", "A;1");
    run();
    trueup().setPaused(List.of("shop"), true);
    source.csv("sku;name", "A;1", "B;1");
    run();
    trueup().setPaused(List.of("shop"), false);
    Path backup = backUp();
    run();
    trueup().restoreLedger(backup);
    source.csv("sku;name", "A;1");

    assertThat(run().exitCode()).isZero();

    assertThat(shop.rows).containsOnlyKeys("A");
  }
}
