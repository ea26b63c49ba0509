package org.trueup.engine.operations;

import static java.util.Objects.requireNonNull;

import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.trueup.engine.delivery.Delivery;
import org.trueup.engine.delivery.Route;
import org.trueup.engine.delivery.TargetResult;
import org.trueup.engine.run.Handoff;
import org.trueup.engine.run.Run;

/**
 * Runs a selection's deliveries side by side. Each waits for its earlier stages, and for the tables
 * that its own refers to.
 */
public final class Deliveries {
  private final IdentityHashMap<List<Route>, Delivery> deliveries = new IdentityHashMap<>();
  private final IdentityHashMap<List<Route>, CompletableFuture<Long>> started =
      new IdentityHashMap<>();
  private final CompletableFuture<Void> interrupted = new CompletableFuture<>();
  private final DeliveryOrder order;
  private final CompletableFuture<Void> all;

  public Deliveries(
      Run run, Project project, List<Route> chosen, Function<String, Handoff> handoffs) {
    order = new DeliveryOrder(chosen);
    order
        .groups()
        .forEach(routes -> deliveries.put(routes, project.delivery(run, routes, handoffs)));
    all =
        CompletableFuture.allOf(
                order.groups().stream().map(this::start).toArray(CompletableFuture[]::new))
            .thenRunAsync(this::sendLeftovers, threads("deliver leftovers"));
  }

  private Delivery deliveryOf(List<Route> routes) {
    return requireNonNull(deliveries.get(routes));
  }

  private CompletableFuture<Long> start(List<Route> routes) {
    CompletableFuture<Long> delivery = started.get(routes);
    if (delivery == null) {
      delivery =
          CompletableFuture.allOf(
                  order.before(routes).stream().map(this::start).toArray(CompletableFuture[]::new))
              .thenApplyAsync(
                  ended -> deliveryOf(routes).send(), threads("deliver " + routes.get(0).name()));
      started.put(routes, delivery);
    }
    return delivery;
  }

  /**
   * A row can only be removed once those that refer to it have moved, in a table that came later.
   */
  private void sendLeftovers() {
    IdentityHashMap<List<Route>, Long> delivered = new IdentityHashMap<>();
    started.forEach((routes, delivery) -> delivered.put(routes, delivery.join()));
    long total = delivered.values().stream().mapToLong(Long::longValue).sum();
    for (long before = 0; order.hasReferences() && before < total; ) {
      before = total;
      for (List<Route> routes : order.groups()) {
        if (order.dependsOnOthers(routes) && deliveryOf(routes).hasLeftovers()) {
          delivered.put(routes, deliveryOf(routes).send());
        }
      }
      total = delivered.values().stream().mapToLong(Long::longValue).sum();
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Interrupting a thread cannot fail.
  private Executor threads(String name) {
    return work -> {
      Thread thread = new Thread(work, name);
      thread.start();
      interrupted.thenRun(thread::interrupt);
    };
  }

  /** Waits for every delivery to end, however it does. An interrupt is passed on to them. */
  public void await() {
    try {
      all.get();
    } catch (InterruptedException e) {
      interrupted.complete(null);
      all.exceptionally(thrownByResults -> null).join();
      Thread.currentThread().interrupt();
    } catch (ExecutionException thrownByResults) {
      // The caller first ends its own work.
    }
  }

  public Map<String, TargetResult> results() {
    Run.resultOf(all);
    Map<String, TargetResult> results = new LinkedHashMap<>();
    order.groups().stream()
        .map(this::deliveryOf)
        .forEach(
            delivery ->
                delivery
                    .results()
                    .forEach((name, part) -> results.merge(name, part, TargetResult::plus)));
    return results;
  }
}
