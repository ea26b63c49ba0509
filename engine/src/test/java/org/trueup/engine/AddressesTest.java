package org.trueup.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.trueup.api.Event;
import org.trueup.api.Flaw;
import org.trueup.api.ItemTarget;
import org.trueup.api.Outcome;
import org.trueup.engine.run.RunOptions;

/** Targets that get another address, leave the configuration, or return to it. */
class AddressesTest extends World {
  private static final RunOptions MOVED = RunOptions.DEFAULT.moved("t");
  private static final RunOptions FRESH = RunOptions.DEFAULT.fresh("t");

  private void configure(String target) {
    yaml = "ledger: { history: 1d }\n" + feed("key: sku") + "targets: { " + target + " }";
  }

  private void oweADelete(String settings) {
    configure("t: { to: bus" + settings + " }");
    source.csv("sku;name", "A;1", "B;1");
    run();
    trueup().setPaused(List.of("t"), true);
    source.csv("sku;name", "A;1");
    run();
    trueup().setPaused(List.of("t"), false);
    bus.take();
  }

  @Test
  void aNewAddressStopsEveryCommandThatSends() {
    oweADelete("");
    configure("t: { to: other-bus }");

    assertWrongConfiguration("--moved t", "--fresh t");
    assertThatThrownBy(() -> trueup().plan(RunOptions.DEFAULT, 0)).hasMessageContaining("--moved");
    assertThatThrownBy(() -> trueup().undo(2, false, 0)).hasMessageContaining("--moved");
    assertThat(trueup().check().exitCode()).isEqualTo(2);
    assertThat(trueup().status().exitCode()).isEqualTo(3);
    assertThat(otherBus.events).isEmpty();
  }

  @Test
  void aMovedTargetKeepsItsBacklogAndSayingSoTwiceIsHarmless() {
    oweADelete("");
    configure("t: { to: other-bus }");

    run(MOVED);
    run(MOVED);

    assertThat(run().exitCode()).isZero();
    assertThat(otherBus.take()).containsExactly("deleted B");
  }

  @Test
  void theFormerAddressOfAFreshTargetGetsItsDeletesOnItsReturn() {
    oweADelete("");
    configure("t: { to: other-bus }");
    run(FRESH);
    assertThat(otherBus.take()).containsExactly("created A");

    configure("t: { to: bus }");
    run(FRESH);

    assertThat(bus.take()).containsExactly("deleted B");
  }

  @Test
  void movingOntoAFormerAddressSendsWhatEitherIsOwed() {
    oweADelete("");
    configure("t: { to: other-bus }");
    run(FRESH);

    configure("t: { to: bus }");
    run(MOVED);

    assertThat(bus.take()).containsExactly("deleted B");
  }

  @Test
  void aSystemThatATargetHadMovedAwayFromGetsItsDeletesToo() {
    oweADelete("");
    configure("t: { to: other-bus }");
    run(MOVED);

    configure("t: { to: bus }");
    run(FRESH);

    assertThat(bus.take()).containsExactlyInAnyOrder("updated A [sku, name]", "deleted B");
  }

  @Test
  void aStatedDestinationDecidesWithoutAnOption() {
    oweADelete("");
    configure("t: { to: bus, destination: search }");
    trueup().setPaused(List.of("t"), true);
    run();
    trueup().setPaused(List.of("t"), false);

    configure("t: { to: other-bus, destination: search }");
    run();
    assertThat(otherBus.take()).containsExactly("deleted B");

    configure("t: { to: other-bus, destination: another }");
    run();
    assertThat(otherBus.take()).containsExactly("created A");
  }

  @Test
  void twoTargetsMayTradeAddresses() {
    configure("t: { to: bus }, u: { to: other-bus, where: name == '2' }");
    source.csv("sku;name", "A;1", "B;2");
    run();
    bus.take();
    otherBus.take();
    configure("t: { to: other-bus }, u: { to: bus, where: name == '2' }");

    assertThat(run(MOVED.moved("u")).exitCode()).isZero();

    assertThat(bus.take()).isEmpty();
    assertThat(otherBus.take()).isEmpty();
  }

  @Test
  void anOptionThatNamesNoTargetIsRefused() {
    source.products(0, 1);
    assertThatThrownBy(() -> run(RunOptions.DEFAULT.moved("shpo"))).hasMessageContaining("shop");
  }

  @Test
  void aStoredIdIsNotUsedOnAnotherItemAfterAMove() {
    cms.deletion = ItemTarget.Deletion.REMOVES;
    configure("t: { to: cms }");
    source.csv("sku;name", "A;1", "B;1", "C;1");
    run();
    String idOfA = cms.idsOf("A").get(0);
    String idOfB = cms.idsOf("B").get(0);
    cms.items.put(idOfA, cms.items.put(idOfB, cms.items.get(idOfA)));
    cms.address = "copy";
    cms.log.clear();
    source.csv("sku;name", "A;2", "C;1");

    assertThat(run(MOVED).exitCode()).isZero();

    assertThat(cms.items).hasSize(2).doesNotContainKey(idOfA);
    assertThat(cms.items.get(idOfB)).isEqualTo(Map.of("sku", "A", "name", "2"));
    assertThat(cms.log).noneMatch(write -> write.contains(" C"));
  }

  @Test
  void aSubscriberThatReturnsAfterPruningGetsCurrentRecordsAndOwedDeletes() {
    configure("t: { to: bus }");
    bus.answer =
        event ->
            event.key().equals("A") ? new Outcome.Refused(Flaw.ofRecord("no")) : Outcome.CONFIRMED;
    source.csv("sku;name", "A;1", "B;1", "C;1", "D;1");
    run();
    bus.take();
    configure("");
    for (int version = 2; version < 5; version++) {
      source.csv("sku;name", "A;" + version, "B;" + version, "D;1");
      now = now.plus(Duration.ofDays(3));
      run();
    }
    bus.answer = event -> Outcome.CONFIRMED;
    configure("t: { to: bus }");

    assertThat(run().exitCode()).isZero();

    assertThat(bus.take())
        .containsExactlyInAnyOrder("created A", "updated B [sku, name]", "deleted C");
  }

  @Test
  void aReturningFeedLeavesAloneTheRowsThatAnotherHasTakenOver() {
    String feeds =
        "feeds: { products: { from: memory, key: sku }, more: { from: other, key: sku } }\n";
    otherSource.name = "other";
    source.csv("sku;name", "A;1", "B;1");
    otherSource.csv("sku;name", "B;theirs");
    yaml = feeds + "targets: { t: { to: table, feed: products } }";
    run();
    yaml = feeds + "targets: { t: { to: table, feed: more } }";
    run();
    source.csv("sku;name", "A;1");
    yaml = feeds + "targets: { t: { to: table, feeds: [products, more] } }";

    assertThat(run().exitCode()).isZero();

    assertThat(shop.value("B", "name")).isEqualTo("theirs");
  }

  @Test
  void aReturningFeedWritesAgainWhatAnotherHasWrittenMeanwhile() {
    String feeds =
        "feeds: { products: { from: memory, key: sku }, more: { from: other, key: sku } }\n";
    otherSource.name = "other";
    source.csv("sku;name", "A;ours");
    otherSource.csv("sku;name", "A;theirs");
    for (String feed : List.of("products", "more", "products")) {
      yaml = feeds + "targets: { t: { to: cms, feed: " + feed + " } }";
      assertThat(run().exitCode()).isZero();
    }

    assertThat(cms.only("A")).containsEntry("name", "ours");
  }

  @Test
  void aNewDestinationWaitsForAGoodReadAndGetsNothingOfTheFormerSource() {
    configure("t: { to: bus }");
    source.products(0, 20).append("A;test");
    run();
    configure("t: { to: other-bus }");
    source.name = "live";
    source.gone = true;

    assertThat(run(FRESH).exitCode()).isNotZero();
    assertThat(otherBus.events).isEmpty();

    source.gone = false;
    source.csv("sku;name", "A;live");
    run();
    assertThat(otherBus.events)
        .extracting(Event::record)
        .containsExactly(Map.of("sku", "A", "name", "live"));

    otherBus.take();
    assertThat(run(ALLOW_DELETES).exitCode()).isZero();
    assertThat(otherBus.events).isEmpty();
  }

  @Test
  void aRecordWhoseDeleteWasHeldReachesANewDestinationOnceItIsBack() {
    source.products(0, 20);
    run();
    configure("shop: { to: table }, t: { to: other }");
    source.products(0, 2);
    run();
    assertThat(otherShop.rows).hasSize(2);

    source.products(0, 20);

    assertThat(run().exitCode()).isZero();
    assertThat(otherShop.rows).hasSize(20);
  }

  @Test
  void aNewDestinationOfADerivedFeedWaitsForTheFeedBehindIt() {
    String feeds =
        "feeds: { products: { from: memory, key: sku }, copy: { from: { feed: products }, key: sku } }\n";
    yaml = feeds;
    source.csv("sku;name", "TEST;1");
    run();
    yaml = feeds + "targets: { t: { feed: copy, to: bus } }";
    source.name = "live";
    source.gone = true;

    run();

    assertThat(bus.events).isEmpty();
  }

  @Test
  void aWaitThatBeganInTheFutureStartsAgain() {
    configure("t: { to: bus }");
    source.products(0, 1);
    Instant today = now;
    now = now.plus(Duration.ofDays(365));
    bus.answer = event -> new Outcome.Retry("busy", Duration.ofHours(1));
    run();
    bus.answer = event -> Outcome.CONFIRMED;

    now = today;
    assertThat(run().exitCode()).isEqualTo(3);
    now = today.plus(Duration.ofHours(2));
    assertThat(run().exitCode()).isZero();
  }
}
