package org.trueup.server;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.trueup.engine.run.Run;
import org.trueup.server.view.Standing;

/**
 * Keeps the latest {@link Standing}. On a large ledger a new one takes seconds, so a page waits
 * only briefly for it, and the work rests in between.
 */
final class Standings {
  private static final Duration PATIENCE = Duration.ofMillis(60);
  private static final int REST_FACTOR = 8;

  private final Supplier<Standing> source;
  private final Executor background;
  private volatile @Nullable Standing latest;
  private volatile long restUntil = System.nanoTime();
  private CompletableFuture<Standing> next = new CompletableFuture<>();

  Standings(Supplier<Standing> source, Executor background) {
    this.source = source;
    this.background = background;
    next.cancel(false);
  }

  Standing get() {
    CompletableFuture<Standing> coming = coming();
    Standing known = latest;
    return Run.resultOf(
        known == null
            ? coming
            : coming.copy().completeOnTimeout(known, PATIENCE.toMillis(), TimeUnit.MILLISECONDS));
  }

  /** Starts on a new one, unless that is under way or must rest. */
  synchronized CompletableFuture<Standing> coming() {
    if (next.isDone() && (next.isCompletedExceptionally() || System.nanoTime() - restUntil >= 0)) {
      next = CompletableFuture.supplyAsync(this::take, background);
    }
    return next;
  }

  /** Has the next page show what an action has done, however long that takes to find out. */
  void renew() {
    CompletableFuture<Standing> renewed;
    synchronized (this) {
      renewed = next = next.handleAsync((earlier, failure) -> take(), background);
    }
    // A failure shows on the next page.
    renewed.handle((standing, failure) -> true).join();
  }

  private Standing take() {
    long started = System.nanoTime();
    Standing taken = source.get();
    long took = System.nanoTime() - started;
    restUntil = took > PATIENCE.toNanos() ? started + took * REST_FACTOR : started;
    latest = taken;
    return taken;
  }
}
