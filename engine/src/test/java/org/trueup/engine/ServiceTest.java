package org.trueup.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.trueup.api.Component;
import org.trueup.api.Event;
import org.trueup.api.Flaw;
import org.trueup.api.Hint;
import org.trueup.api.Outcome;
import org.trueup.api.Read;
import org.trueup.api.RelationalTarget;
import org.trueup.api.Shape;
import org.trueup.api.SyncException;
import org.trueup.api.Target;
import org.trueup.engine.service.Service;

/** The inbox and schedules, without HTTP. */
class ServiceTest extends ServedWorld {
  @Test
  void oneHookReachesAFamilyAndAFullPublishIsExportedBeforeItsTime() {
    source.family = otherSource.family = Optional.of("channel");
    save("A", "Lamp");
    save("B", "Desk");
    otherSource.live = () -> List.copyOf(truth.values());
    yaml =
        """
        feeds:
          products: { from: memory, key: sku, %s }
          others: { from: other, key: sku }
        targets:
          shop: { feed: others, to: table }
          export: { feed: others, schedule: 1h, to: deltas }
        """
            .formatted(HOOK);
    serve();
    awaitInStep();
    save("A", "Light");
    hook("A");
    awaitInStep();
    assertThat(deltas.published).isEmpty();
    for (int publishes : List.of(1, 2)) {
      service.accept("products", new Hint(List.of(), List.of(), true, true)).join();
      await(() -> deltas.published.size() == publishes);
      assertThat(deltas.published.get(publishes - 1)).hasSize(2);
    }
    assertThat(triggers).filteredOn("sweep"::equals).hasSize(2);
  }

  @Test
  void aSweepFindsAndCountsWhatNoWebhookNamed() {
    save("A", "Lamp");
    save("B", "Desk");
    controlTheClock();
    serve(HOOK + ", schedule: 1h");
    awaitInStep();
    save("A", "Light");
    truth.remove("B");
    hook("A");
    hook("B");
    awaitInStep();
    save("C", "Sofa");
    time.set(now.plus(Duration.ofHours(1)));
    awaitInStep();
    await(() -> status().caught() == 1);
  }

  @Test
  void aNamedDeleteCountsAlthoughTheWholeReadBesideItProvesNothing() {
    save("A", "Lamp");
    save("B", "Desk");
    serve(HOOK);
    awaitInStep();
    source.coverage = Read.Coverage.UNSTEADY;
    truth.remove("B");
    service
        .accept("products", new Hint(List.of(new Hint.Item("B", "")), List.of(), true, false))
        .join();
    awaitInStep();
  }

  @Test
  void aWebhookThatComesBeforeItsChangeIsLookedAtAgain() {
    save("A", "Lamp");
    serve(HOOK.replace("recheck: 0", "recheck: 5s"));
    awaitInStep();
    hook("A");
    await(() -> triggers.contains("webhook"));
    save("A", "Light");
    awaitInStep();
  }

  @Test
  void storedWebhooksOutliveARestartAndAFullInboxRefusesMore() {
    save("A", "Lamp");
    serve(HOOK.replace("recheck", "capacity: 2, recheck"));
    awaitInStep();
    trueup().setPaused(List.of("products"), true);
    save("A", "Light");
    assertThat(List.of(hook("A"), hook("A"), hook("A"))).containsExactly(true, true, false);
    service.close();
    assertThat(status().inbox()).isEqualTo(2);
    triggers.clear();
    trueup().setPaused(List.of("products"), false);
    serve(HOOK);
    awaitInStep();
    await(() -> status().inbox() == 0);
    assertThat(triggers).containsExactly("webhook");
  }

  @Test
  void aScheduleCatchesUpOnceAfterDowntime() {
    save("A", "Lamp");
    String daily = HOOK + ", schedule: { cron: '30 2 * * *', zone: Europe/Berlin }";
    clock = Clock.fixed(now, ZoneOffset.UTC);
    serve(daily);
    awaitInStep();
    service.close();
    save("A", "Light");
    clock = Clock.fixed(now.plus(Duration.ofMinutes(89)), ZoneOffset.UTC);
    serve(daily);
    awaitTurn();
    service.close();
    assertThat(triggers).containsOnlyOnce("sweep");
    clock = Clock.fixed(now.plus(Duration.ofDays(5)), ZoneOffset.UTC);
    serve(daily);
    awaitInStep();
    service.close();
    assertThat(triggers).filteredOn("sweep"::equals).hasSize(2);
  }

  @Test
  void aTargetThatWasDownOrPausedCatchesUpByItself() {
    save("A", "Lamp");
    AtomicBoolean down = new AtomicBoolean(true);
    shop.beforeBatch =
        () -> {
          if (down.getAndSet(false)) {
            throw SyncException.failed("down");
          }
        };
    serve(HOOK);
    awaitInStep();
    service.close();
    trueup().setPaused(List.of("shop"), true);
    serve(HOOK);
    save("B", "Desk");
    hook("B");
    await(() -> trueup().status().targets().get("shop").pending() == 1);
    trueup().setPaused(List.of("shop"), false);
    awaitInStep();
  }

  @Test
  void twoServersSendEachAlertOnce() {
    yaml = feed("key: sku") + SHOP + "alerts: { to: bus, failure: 0s }";
    save("A", "Lamp");
    shop.beforeBatch =
        () -> {
          throw SyncException.failed("away");
        };
    // A second passes whenever alerts are looked for, so each turn is a look.
    Map<Thread, Integer> looks = new ConcurrentHashMap<>();
    InstantSource ticking =
        () -> {
          if (!Thread.currentThread().getName().equals("alerts")) {
            return time.get();
          }
          looks.merge(Thread.currentThread(), 1, Integer::sum);
          return time.updateAndGet(last -> last.plusSeconds(1));
        };
    clock = ticking.withZone(ZoneOffset.UTC);
    Runnable awaitLooks =
        () -> {
          looks.clear();
          await(() -> looks.values().stream().filter(count -> count > 5).count() == 2);
        };
    serve();
    Service first = service;
    try (first) {
      serve();
      await(() -> !bus.events.isEmpty());
      await(() -> deliverers.size() == 2);
      awaitLooks.run();
      shop.beforeBatch = () -> {};
      await(() -> bus.events.size() > 1);
      awaitLooks.run();
    }
    assertThat(bus.events)
        .extracting(Event::kind)
        .containsExactly(Event.Kind.CREATED, Event.Kind.DELETED);
  }

  @Test
  void aServerSeesWhatCommandsDidBesideIt() {
    save("A", "Lamp");
    serve(HOOK);
    awaitInStep();
    save("A", "Light");
    hook("A");
    awaitInStep();
    Path backup = folder.resolve("backup.db");
    trueup().backUpLedger(backup);
    save("B", "Desk");
    trueup().run();
    save("B", "Table");
    hook("B");
    awaitInStep();
    assertThat(status().records()).isEqualTo(2);

    trueup().restoreLedger(backup);
    save("B", "Bench");
    hook("B");
    awaitInStep();
    assertThat(status().records()).isEqualTo(2);
  }

  @Test
  void aSweepWithoutChangesTriesTheTargetAgainUnlessThatHasASchedule() {
    save("A", "Lamp");
    controlTheClock();
    shop.answer = otherShop.answer = write -> new Outcome.Refused(Flaw.ofRecord("not yet"));
    yaml =
        feed("key: sku, schedule: 1m, " + HOOK)
            + "targets: { shop: { to: table }, hourly: { to: other, schedule: 1h } }";
    serve();
    await(() -> problems().size() == 1 && deliveries.contains("shop"));

    shop.answer = write -> Outcome.CONFIRMED;
    time.set(now.plusSeconds(60));
    awaitInStep();
    service.close();
    assertThat(deliveries).doesNotContain("hourly");
  }

  @Test
  void aScheduledTargetWhoseTimeCameBeforeTheFirstReadFollowsThatRead() {
    save("A", "Lamp");
    controlTheClock();
    yaml = feed("key: sku") + "targets: { shop: { to: table, schedule: 1h } }";
    trueup().setPaused(List.of("products"), true);
    serve();
    time.set(now.plus(Duration.ofHours(1)));
    await(() -> deliveries.contains("shop"));

    trueup().setPaused(List.of("products"), false);
    awaitInStep();
  }

  @Test
  void aRefusedRowIsTriedAgainOnceAnotherTableHasBeenWritten() {
    components.add(
        new Component<>(Target.class, "child", "", List.of(), unused -> relational(shop)));
    components.add(
        new Component<>(Target.class, "parent", "", List.of(), unused -> relational(otherShop)));
    shop.answer =
        write ->
            otherShop.rows.isEmpty()
                ? new Outcome.Refused(Flaw.ofRecord("no parent"))
                : Outcome.CONFIRMED;
    save("A", "Lamp");
    yaml = feed("key: sku") + "targets: { shop: { to: child }, parents: { to: parent } }";
    trueup().setPaused(List.of("parents"), true);
    source.live = () -> List.copyOf(truth.values());
    run();
    serve();
    await(() -> deliveries.contains("shop"));
    assertThat(problems()).hasSize(1);

    trueup().setPaused(List.of("parents"), false);
    awaitInStep();
  }

  private static RelationalTarget relational(MemoryTable table) {
    return new RelationalTarget() {
      @Override
      public String destination() {
        return table.destination();
      }

      @Override
      public void check(List<Shape> shapes) {}

      @Override
      public List<RelationalTarget> refersTo(List<RelationalTarget> tables) {
        return List.of();
      }

      @Override
      public Optional<UnaryOperator<List<Object>>> storedKeys(Shape shape) {
        return Optional.empty();
      }

      @Override
      public Writer open(Shape shape, List<LiveRows> live) {
        return table.open(shape);
      }
    };
  }
}
