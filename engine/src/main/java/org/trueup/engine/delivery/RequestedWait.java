package org.trueup.engine.delivery;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.trueup.api.SyncException;
import org.trueup.engine.ledger.Ledger;
import org.trueup.engine.ledger.Subscription;
import org.trueup.engine.run.Run;

/** The time for which a destination has asked to be left alone, as with {@code Retry-After}. */
final class RequestedWait {
  private RequestedWait() {}

  static void start(Subscription subscription, Duration delay, Instant now) {
    subscription.waitingSince = Optional.of(now);
    subscription.notBefore = delay.isZero() ? Optional.empty() : Optional.of(now.plus(delay));
  }

  /** Returns why some routes of one destination may not be delivered yet, if they may not. */
  static Optional<SyncException> of(Run run, List<Route> routes) {
    Ledger ledger = run.ledger();
    Instant now = run.clock().instant();
    for (Route route : routes) {
      Subscription own = ledger.subscription(route.destination(), ledger.feed(route.feed().name()));
      if (beganInTheFuture(own, now) && own.notBefore.isPresent()) {
        start(own, Duration.between(own.waitingSince.orElseThrow(), own.notBefore.get()), now);
        ledger.save(own);
      }
    }
    return ledger.subscriptions(routes.get(0).destination()).stream()
        .filter(subscription -> !beganInTheFuture(subscription, now))
        .flatMap(subscription -> subscription.notBefore.stream())
        .filter(now::isBefore)
        .findFirst()
        .map(
            time ->
                SyncException.unavailable(
                    routes.get(0).address().place() + " asked to be left alone until " + time + ".",
                    null));
  }

  private static boolean beganInTheFuture(Subscription subscription, Instant now) {
    return subscription.waitingSince.filter(now::isBefore).isPresent();
  }
}
