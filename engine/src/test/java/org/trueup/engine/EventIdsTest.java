package org.trueup.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.trueup.api.Event;
import org.trueup.engine.operations.ReplayRequest;

class EventIdsTest extends World {
  private void configure(String settings) {
    yaml =
        feed("key: sku, fields: { sku: sku, price: { type: integer } }")
            + "targets: { t: { to: bus, "
            + settings
            + " } }";
  }

  private void killWhileADeleteIsUnderWay() {
    configure("where: price > 1, fields: { sku: sku }");
    source.csv("sku;price", "A;5", "B;9");
    run();
    source.csv("sku;price", "A;0", "B;9");
    bus.afterSend = World::crash;
    assertThatThrownBy(this::run).isInstanceOf(Crash.class);
    bus.afterSend = () -> {};
  }

  @Test
  void aRepeatKeepsItsIdAlthoughTheConnectionIsTuned() {
    killWhileADeleteIsUnderWay();
    yaml = yaml.replace("to: bus", "to: { bus: { option: quick } }");

    run();

    assertThat(bus.events).hasSize(4);
    assertThat(bus.events.get(3)).isEqualTo(bus.events.get(2));
  }

  @Test
  void aDeleteThatWasUnderWayIsMadeGoodWhenTheFilterIsWidened() {
    killWhileADeleteIsUnderWay();
    configure("where: price >= 0, fields: { sku: sku }");

    assertThat(run().exitCode()).isZero();

    assertThat(bus.events).extracting(Event::id).doesNotHaveDuplicates();
    assertThat(bus.take()).endsWith("deleted A", "updated A [sku]");
  }

  @Test
  void aRecordThatReturnsWhileItsDeleteWasUnderWayIsCreatedAgain() {
    killWhileADeleteIsUnderWay();
    source.csv("sku;price", "A;5", "B;9");

    assertThat(run().exitCode()).isZero();

    assertThat(bus.take()).endsWith("deleted A", "created A");
  }

  @Test
  void aReplayUnderOtherFieldsHasOtherIds() {
    configure("fields: { sku: sku }");
    source.csv("sku;price", "A;5");
    run();
    configure("fields: { sku: sku, cost: price }");

    trueup()
        .replay(
            new ReplayRequest(
                Optional.empty(), Optional.empty(), Optional.empty(), List.of(), List.of()));

    assertThat(bus.events).hasSize(2).extracting(Event::id).doesNotHaveDuplicates();
  }
}
