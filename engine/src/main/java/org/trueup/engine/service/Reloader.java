package org.trueup.engine.service;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.trueup.api.SyncException;
import org.trueup.engine.operations.InForce;
import org.trueup.engine.operations.Project;
import org.trueup.engine.operations.Runs;

/** Keeps a service on the configuration that is in force, by replacing its workers. */
final class Reloader {
  private static final Duration POLL = Duration.ofMillis(100);
  private static final Duration FIRST_BACKOFF = Duration.ofSeconds(1);
  private static final Duration LONGEST_BACKOFF = Duration.ofSeconds(30);
  private static final Duration NO_LIMIT = Duration.ofDays(365);

  private final Service.Listener listener;

  /** Does every reload, and alone uses the fields that are not volatile. */
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(work -> daemon(work, "configuration"));

  private final Map<Workers, Thread> retiring = new ConcurrentHashMap<>();
  private volatile Workers current;
  private volatile Optional<SyncException> error = Optional.empty();
  private Optional<SyncException> askedAndFailed = Optional.empty();
  private Optional<SyncException> followedAndFailed = Optional.empty();
  private Optional<Long> lastTried = Optional.empty();
  private Duration backoff = FIRST_BACKOFF;
  private long nextTry = System.nanoTime();

  @SuppressWarnings("FutureReturnValueIgnored") // It ends with the executor.
  Reloader(Runs runs, Service.Listener listener) {
    this.listener = listener;
    current = Workers.start(runs, listener);
    current.shift.configurationIs(Optional.empty());
    thread.scheduleWithFixedDelay(this::watch, 0, POLL.toMillis(), TimeUnit.MILLISECONDS);
  }

  Workers current() {
    return current;
  }

  /** Does something brief with workers that are not replaced meanwhile. */
  synchronized <T> T withCurrent(Function<Workers, T> work) {
    return work.apply(current);
  }

  Optional<SyncException> error() {
    return error;
  }

  boolean reload() {
    try {
      return CompletableFuture.supplyAsync(this::reloadNow, thread).join();
    } catch (RejectedExecutionException closed) {
      return false;
    }
  }

  private boolean reloadNow() {
    Optional<SyncException> failure = attempt(() -> switchTo(load()));
    askedAndFailed = failure;
    if (failure.isPresent()) {
      // Whoever asked gets an answer, also if it is the same as last time.
      error = failure;
      listener.failed("configuration", failure.get());
    }
    watch();
    return failure.isEmpty();
  }

  private void watch() {
    try {
      follow();
      report();
    } catch (RuntimeException reportedByTheWorkers) {
      // The ledger is away, so the last finding stands.
    }
  }

  private void follow() {
    Shift shift = current.shift;
    InForce inForce = shift.project.inForce();
    Optional<Long> replacement = inForce.replacement(shift.ledger);
    if (!replacement.equals(lastTried)) {
      lastTried = replacement;
      backoff = FIRST_BACKOFF;
      nextTry = System.nanoTime();
    }
    if (replacement.isEmpty() && !inForce.isForgotten(shift.ledger)) {
      followedAndFailed = Optional.empty();
    } else if (System.nanoTime() - nextTry >= 0) {
      followedAndFailed =
          attempt(replacement.isPresent() ? this::adoptFiles : () -> switchTo(shift.project));
      // The files may yet arrive here, or the command may still be changing the keys.
      nextTry = System.nanoTime() + backoff.toNanos();
      backoff = Collections.min(List.of(backoff.multipliedBy(2), LONGEST_BACKOFF));
    }
  }

  /** Takes only files that are in force already, or two servers could take turns for ever. */
  private void adoptFiles() {
    Shift shift = current.shift;
    Project loaded = load();
    if (!loaded.inForce().isSameAs(shift.project.inForce())
        && loaded.inForce().matchesLastLoad(shift.ledger)) {
      switchTo(loaded);
    }
  }

  private Project load() {
    Project old = current.shift.project;
    Project loaded = old.source().load();
    if (!loaded.ledger().toString().equals(old.ledger().toString())) {
      throw SyncException.configuration(
          "The ledger would be %s in place of %s. Restart the server to change its ledger."
              .formatted(loaded.ledger(), old.ledger()));
    }
    return loaded;
  }

  private void switchTo(Project project) {
    Runs runs = current.shift.runs;
    Workers next =
        project
            .secrets()
            .masked(
                () -> Workers.start(new Runs(project, runs.clock(), runs.progress()), listener));
    synchronized (this) {
      if (thread.isShutdown()) {
        retire(next);
        return;
      }
      retire(current);
      current = next;
    }
    askedAndFailed = followedAndFailed = error = Optional.empty();
    next.shift.configurationIs(error);
    listener.reloaded();
  }

  /** A long read may be under way, for which nothing else should wait. */
  private void retire(Workers old) {
    old.handOver();
    retiring.values().removeIf(closer -> !closer.isAlive());
    Thread closer = daemon(() -> old.close(System.nanoTime() + NO_LIMIT.toNanos()), "old workers");
    closer.start();
    retiring.put(old, closer);
  }

  private Optional<SyncException> attempt(Runnable reload) {
    return current
        .shift
        .failureOf(reload)
        .map(
            cause ->
                SyncException.configuration(
                    "The configuration could not be reloaded, so the old one is kept. "
                        + cause.getMessage()));
  }

  private void report() {
    Shift shift = current.shift;
    Set<String> outdated = shift.project.inForce().outdated(shift.ledger);
    String message =
        Stream.concat(
                askedAndFailed.or(() -> followedAndFailed).stream(),
                outdated.isEmpty()
                    ? Stream.empty()
                    : Stream.of(shift.project.inForce().refusal(outdated)))
            .map(SyncException::getMessage)
            .collect(Collectors.joining(" "));
    if (!message.equals(error.map(SyncException::getMessage).orElse(""))) {
      error =
          Optional.of(message).filter(text -> !text.isEmpty()).map(SyncException::configuration);
      error.ifPresent(failure -> listener.failed("configuration", failure));
      shift.configurationIs(error);
    } else if (error.isPresent()) {
      // Other servers take a failure that is not repeated for one that has ended.
      shift.configurationIs(error);
    }
  }

  /** Takes a deadline as {@link System#nanoTime} counts. */
  void close(long deadline) {
    synchronized (this) {
      thread.shutdown();
    }
    try {
      // A look at the ledger must not outlast it, but a slow reload is not worth a wait.
      thread.awaitTermination(FIRST_BACKOFF.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    current.close(deadline);
    retiring.forEach(
        (old, closer) -> {
          if (!Worker.awaitEnd(closer, deadline)) {
            old.awaitEnd(deadline);
          }
        });
  }

  private static Thread daemon(Runnable work, String name) {
    Thread thread = new Thread(work, name);
    thread.setDaemon(true);
    return thread;
  }
}
