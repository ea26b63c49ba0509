package org.trueup.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.trueup.api.Row;
import org.trueup.engine.ledger.Problem;
import org.trueup.engine.partitions.Partition;
import org.trueup.engine.partitions.Partitions;
import org.trueup.engine.run.Progress;

class PartitionsTest extends World {
  private static final String FEED =
      "feeds: { products: { from: { connect: { topic: events, partitions: 2 } }, key: sku } }\n";

  private final String ledger = "ledger: { url: '" + postgresSchema() + "' }\n";
  private final long[] offsets = new long[2];

  @BeforeEach
  void configure() {
    yaml = ledger + FEED + SHOP;
  }

  private Partition.Message message(int partition, String sku, String name) {
    long offset = offsets[partition]++;
    return new Partition.Message(
        offset, 1000 + offset, Row.of("events", offset + 1, Map.of("sku", sku, "name", name)));
  }

  private void put(int number, Partition.Message... messages) {
    try (Partitions task = trueup().openPartitions()) {
      Partition partition = task.open("events", number);
      partition.capture(List.of(messages));
      partition.deliver();
    }
  }

  @Test
  void partitionsAreWrittenAtOnceAndTheCommandsSeeThemAll() {
    CyclicBarrier both = new CyclicBarrier(2);
    shop.beforeBatch =
        () -> assertThatCode(() -> both.await(20, TimeUnit.SECONDS)).doesNotThrowAnyException();
    CompletableFuture<Void> other =
        CompletableFuture.runAsync(
            () -> put(1, message(1, "B", "bolt")), work -> new Thread(work).start());
    put(0, message(0, "A", "anvil"));
    other.join();
    shop.beforeBatch = () -> {};

    assertThat(shop.rows).containsOnlyKeys("A", "B");
    assertThat(shop.lastShape.feed()).isEqualTo("products");
    assertThat(trueup().verify(Optional.empty(), false, 9).targets().get("shop").found().total())
        .isZero();
    shop.rows.clear();
    assertThat(trueup().verify(Optional.empty(), true, 9).targets().get("shop").found().total())
        .isEqualTo(2);
    assertThat(shop.rows).containsOnlyKeys("A", "B");
  }

  @Test
  void eachPartitionRefillsItsShareOfAnEmptiedTable() {
    put(0, message(0, "A", "anvil"));
    put(1, message(1, "B", "bolt"));
    shop.rows.clear();
    put(0);
    put(1);
    assertThat(shop.rows).containsOnlyKeys("A", "B");
    put(0);
    assertThat(problems()).isEmpty();
  }

  @Test
  void aTaskThatWakesWithOldMessagesChangesNothingButANewTopicDoes() {
    Partition.Message old = message(0, "A", "old");
    put(0, old, message(0, "A", "new"));
    put(0, old);
    assertThat(shop.value("A", "name")).isEqualTo("new");

    put(0, new Partition.Message(0, 5000, Row.of("events", 1, Map.of("sku", "A", "name", "anew"))));
    assertThat(shop.value("A", "name")).isEqualTo("anew");
    try (Partitions task = trueup().openPartitions()) {
      assertThat(task.open("events", 0).position()).contains(new Partition.Position(0, 5000));
      assertThat(task.open("events", 1).position()).isEmpty();
    }
  }

  @Test
  void anItemHasOneOwnerAcrossPartitionsAndPassesOnOnceItIsFree() {
    yaml = ledger + FEED + "targets: { shop: { to: table, match: name } }";
    put(0, message(0, "A", "anvil"));
    put(1, message(1, "B", "anvil"), message(1, "C", "chain"));
    assertThat(shop.value("anvil", "sku")).isEqualTo("A");
    assertThat(shop.rows).containsOnlyKeys("anvil", "chain");
    assertThat(problems())
        .singleElement()
        .asString()
        .contains("the key A of the feed 'products.0'");

    put(0, message(0, "A", "axe"));
    put(1);
    assertThat(shop.value("anvil", "sku")).isEqualTo("B");
    assertThat(problems()).isEmpty();
  }

  @Test
  void aKeyInTwoPartitionsMakesNoTwin() {
    yaml = ledger + FEED + "targets: { shop: { to: cms } }";
    put(0, message(0, "A", "one"));
    put(1, message(1, "A", "two"));
    assertThat(cms.only("A")).containsEntry("name", "one");
    assertThat(problems()).extracting(Problem::kind).containsExactly(Problem.Kind.CONFLICT);
  }

  @Test
  void aDroppedTableIsFilledByEveryPartition() {
    put(0, message(0, "A", "anvil"));
    put(1, message(1, "B", "bolt"));
    shop.rows.clear();
    shop.dropped = true;
    put(0);
    put(1);
    assertThat(shop.rows).containsOnlyKeys("A", "B");
  }

  @Test
  void deliveryFailsWhileTheTargetIsPaused() {
    trueup().setPaused(List.of("shop"), true);
    assertThatThrownBy(() -> put(0, message(0, "A", "anvil")))
        .hasMessageContaining("trueup resume shop");
    trueup().setPaused(List.of("shop"), false);
    trueup().setPaused(List.of("products"), true);
    assertThatThrownBy(() -> put(0)).hasMessageContaining("'products.0' is paused");
    trueup().setPaused(List.of("products"), false);
    put(0);
    assertThat(shop.rows).containsOnlyKeys("A");
  }

  @Test
  void whatPartitionsCannotDoIsRefused() {
    put(0, message(0, "A", "anvil"));
    assertThatThrownBy(() -> put(2)).hasMessageContaining("has a partition 2");
    yaml = ledger + FEED.replace("2", "3") + SHOP;
    assertWrongConfiguration("in 2 partitions");
    yaml = ledger + FEED + "targets: { shop: { to: bus } }";
    assertWrongConfiguration("tables and APIs");
    yaml = ledger + FEED + "targets: { shop: { to: cms, parent: name } }";
    assertWrongConfiguration("cannot have 'parent'");
    yaml = "ledger: { url: 'jdbc:sqlite:l.db' }\n" + FEED + SHOP;
    assertWrongConfiguration("must be in PostgreSQL");
  }

  @Test
  void aRestoreWaitsForAPartitionThatIsDelivering() {
    put(1, message(1, "A", "anvil"));
    Path backup = folder.resolve("backup.db");
    trueup().backUpLedger(backup);
    CompletableFuture<String> waiting = new CompletableFuture<>();
    Trueup restorer =
        builder()
            .progress(
                new Progress() {
                  @Override
                  public void notice(String message) {
                    waiting.complete(message);
                  }
                })
            .openText(yaml, folder);
    FutureTask<Boolean> restore = new FutureTask<>(() -> restorer.restoreLedger(backup), true);
    shop.beforeBatch =
        () -> {
          new Thread(restore).start();
          assertThat(waiting).succeedsWithin(Duration.ofSeconds(20));
          assertThat(restore).isNotDone();
        };
    put(1, message(1, "B", "bolt"));
    assertThat(restore).succeedsWithin(Duration.ofSeconds(20));
  }
}
