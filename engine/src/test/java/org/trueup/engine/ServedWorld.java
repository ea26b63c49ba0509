package org.trueup.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.trueup.engine.capture.FeedResult;
import org.trueup.engine.delivery.TargetResult;
import org.trueup.engine.operations.StatusReport;
import org.trueup.engine.service.Service;

/** A world with a service, whose source is a map. */
abstract class ServedWorld extends World {
  static final String HOOK =
      "webhook: { keys: id, recheck: 0, auth: { header: X-Key, secret: s3cret } }";

  final Map<String, Map<String, Object>> truth = new ConcurrentHashMap<>();
  final List<String> triggers = new CopyOnWriteArrayList<>();
  final List<String> deliveries = new CopyOnWriteArrayList<>();
  final Set<Thread> deliverers = ConcurrentHashMap.newKeySet();
  final AtomicReference<Instant> time = new AtomicReference<>(now);
  Clock clock = Clock.systemUTC();
  Service service;

  void serve(String settings) {
    yaml = feed("key: sku, " + settings) + SHOP;
    serve();
  }

  void serve() {
    serve(builder().clock(clock).openText(withLedger(), folder));
  }

  void serve(Trueup configuration) {
    source.live = () -> List.copyOf(truth.values());
    source.byKey = true;
    service =
        configuration.serve(
            new Service.Listener() {
              @Override
              public void read(String feed, String trigger, FeedResult result) {
                triggers.add(trigger);
              }

              @Override
              public void delivered(String target, TargetResult result) {
                deliveries.add(target);
                deliverers.add(Thread.currentThread());
              }
            });
  }

  @AfterEach
  void stop() {
    service.close();
  }

  /** Has the next service go by {@link #time}. */
  void controlTheClock() {
    InstantSource settable = time::get;
    clock = settable.withZone(ZoneOffset.UTC);
  }

  /**
   * Returns once a feed with a webhook has had a whole turn, in which a due sweep would be done.
   */
  void awaitTurn() {
    for (int turn = 0; turn < 2; turn++) {
      int before = Collections.frequency(triggers, "webhook");
      hook("nobody");
      await(() -> Collections.frequency(triggers, "webhook") > before);
    }
  }

  void save(String sku, String name) {
    truth.put(sku, Map.of("sku", sku, "name", name));
  }

  boolean hook(String sku) {
    return service
        .accept("products", service.webhook("products").orElseThrow().read(Map.of("id", sku)))
        .join();
  }

  void await(BooleanSupplier condition) {
    for (int waits = 0; waits < 1_000 && !condition.getAsBoolean(); waits++) {
      LockSupport.parkNanos(10_000_000);
    }
    assertThat(condition.getAsBoolean()).isTrue();
  }

  void awaitInStep() {
    await(() -> shop.rows.equals(truth));
  }

  StatusReport.FeedStatus status() {
    return trueup().status().feeds().get("products");
  }
}
