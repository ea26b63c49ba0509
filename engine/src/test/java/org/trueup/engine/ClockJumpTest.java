package org.trueup.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Collections;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.trueup.api.Event;
import org.trueup.engine.operations.Desk;

/** A server whose clock was a year ahead, and is put right. */
class ClockJumpTest extends ServedWorld {
  @BeforeEach
  void setTheClockAhead() {
    controlTheClock();
    time.set(now.plus(Duration.ofDays(365)));
    save("A", "Lamp");
  }

  @ParameterizedTest
  @ValueSource(strings = {"1h", "{ cron: '30 2 * * *' }"})
  void aScheduleThatStartedInTheFutureIsDueOnce(String schedule) {
    serve(HOOK + ", schedule: " + schedule);
    awaitInStep();
    awaitTurn();

    save("A", "Light");
    time.set(now);
    awaitInStep();
    awaitTurn();
    assertThat(triggers).filteredOn("sweep"::equals).hasSize(2);
  }

  @Test
  void aFewSecondsOfSkewMakeNothingDue() {
    serve(HOOK + ", schedule: 1h");
    awaitInStep();
    time.updateAndGet(ahead -> ahead.minusSeconds(20));
    awaitTurn();
    assertThat(triggers).containsOnlyOnce("sweep");
  }

  @Test
  void aWebhookFromTheFutureIsLookedAtAgainAndThenLeavesTheInbox() {
    serve(HOOK.replace("recheck: 0", "recheck: 5s"));
    awaitInStep();
    hook("A");
    await(() -> status().inbox() == 0);

    time.set(now);
    await(() -> Collections.frequency(triggers, "sweep") == 2);
    time.set(now.plusSeconds(10));
    try (Desk desk = trueup().openDesk()) {
      await(() -> desk.inbox("products", 10).isEmpty());
    }
  }

  @Test
  void silenceIsCountedAfreshAndEnds() {
    yaml = feed("key: sku, " + HOOK) + SHOP + "alerts: { to: bus, silence: { products: 1h } }";
    serve();
    hook("A");
    awaitInStep();

    time.set(now);
    tickUntil(Duration.ofMinutes(1), () -> bus.events.size() == 1);
    hook("A");
    tickUntil(Duration.ofSeconds(1), () -> bus.events.size() == 2);
    assertThat(bus.events)
        .extracting(Event::kind)
        .containsExactly(Event.Kind.CREATED, Event.Kind.DELETED);
  }

  private void tickUntil(Duration tick, BooleanSupplier condition) {
    await(
        () -> {
          time.updateAndGet(last -> last.plus(tick));
          return condition.getAsBoolean();
        });
  }
}
