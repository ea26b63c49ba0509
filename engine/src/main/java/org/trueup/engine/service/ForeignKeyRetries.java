package org.trueup.engine.service;

import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.trueup.api.RelationalTarget;
import org.trueup.api.Target;
import org.trueup.engine.delivery.Route;
import org.trueup.engine.delivery.TargetResult;
import org.trueup.engine.ledger.Ledger;

/**
 * Says when a table's refused changes are worth another try: once a table has been written, since a
 * foreign key may have been all that stood in their way.
 */
final class ForeignKeyRetries {
  private static final Duration SHORTEST_REST = Duration.ofSeconds(1);

  /** Changes that will never pass take up no more than a small share of the time. */
  private static final int REST_FACTOR = 10;

  private final Ledger ledger;
  private final List<String> tables;
  private List<Long> tried = List.of();
  private boolean refused;

  /** Whether the last retry was made for a foreign key's sake. */
  private boolean asked;

  private long began = System.nanoTime();
  private long notBefore = began;

  ForeignKeyRetries(Shift shift, Target target) {
    ledger = shift.ledger;
    tables =
        shift.project.routes().stream()
            .filter(
                route ->
                    target instanceof RelationalTarget
                        && route.target() instanceof RelationalTarget)
            .map(Route::destination)
            .distinct()
            .toList();
  }

  boolean isDue() {
    return refused && System.nanoTime() - notBefore >= 0 && !progress().equals(tried);
  }

  /** Notes that a delivery begins which tries the refused changes again. */
  void retrying() {
    asked = isDue();
    tried = progress();
    began = System.nanoTime();
  }

  void delivered(Collection<TargetResult> results, boolean retried) {
    refused = results.stream().anyMatch(result -> result.failed() > 0) || (refused && !retried);
    if (retried) {
      long now = System.nanoTime();
      boolean inVain = results.stream().allMatch(result -> result.delivered() == 0);
      notBefore =
          now
              + Math.max(
                  SHORTEST_REST.toNanos(), inVain && asked ? REST_FACTOR * (now - began) : 0);
    }
  }

  /** It asks the ledger, since another server or a command may have written the other table. */
  private List<Long> progress() {
    return tables.stream()
        .flatMap(table -> ledger.subscriptions(table).stream())
        .flatMap(
            subscription ->
                Stream.of(
                    subscription.position,
                    subscription.lastDelivery.map(Instant::toEpochMilli).orElse(0L)))
        .toList();
  }
}
