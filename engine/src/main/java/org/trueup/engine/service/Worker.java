package org.trueup.engine.service;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.trueup.api.SyncException;
import org.trueup.engine.delivery.Delivery;
import org.trueup.engine.ledger.Lease;

/** A thread that does whatever is due, one step at a time, and backs off while that fails. */
abstract class Worker {
  /** How often it looks for work that nobody woke it for, such as another process's. */
  private static final Duration POLL = Duration.ofMillis(100);

  private static final Duration FIRST_BACKOFF = Duration.ofMillis(500);
  private static final Duration LONGEST_BACKOFF = Duration.ofSeconds(30);

  final Shift shift;
  private final String subject;
  private final Thread thread;
  private boolean broken;
  private final Semaphore wakeUps = new Semaphore(0);
  private volatile boolean finishing;
  private volatile boolean stopped;
  private int failures;
  private long notBefore = System.nanoTime();

  /** Takes the feed or target that it works for, or empty text. */
  Worker(Shift shift, String role, String subject) {
    this.subject = subject;
    this.shift = shift;
    thread = new Thread(this::work, (role + " " + subject).strip());
    thread.setDaemon(true);
  }

  /** Does one piece of work, and returns whether there was any. */
  abstract boolean step();

  final void start() {
    thread.start();
  }

  final void wake() {
    wakeUps.release();
  }

  /** Has it end once it has nothing to do. It starts no more scheduled work. */
  void finish() {
    finishing = true;
    wake();
  }

  final boolean isFinishing() {
    return finishing;
  }

  /** Has it end after the step at hand, whatever is left to do. */
  final void stop() {
    stopped = true;
    finish();
  }

  /** Waits for its end, and at the deadline interrupts it, as it may be waiting for a lease. */
  final boolean awaitEnd(long deadline) {
    if (awaitEnd(thread, deadline)) {
      return true;
    }
    stop();
    thread.interrupt();
    return awaitEnd(thread, System.nanoTime() + POLL.toNanos());
  }

  static boolean awaitEnd(Thread thread, long deadline) {
    try {
      TimeUnit.NANOSECONDS.timedJoin(thread, Math.max(1, deadline - System.nanoTime()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return !thread.isAlive();
  }

  /** Takes how a piece of work ended, and after a failure waits longer each time. */
  final void ended(Optional<SyncException> error) {
    failures = error.isPresent() ? failures + 1 : 0;
    error.ifPresent(
        failure -> {
          Duration backoff =
              Collections.min(
                  List.of(
                      FIRST_BACKOFF.multipliedBy(1L << Math.min(failures - 1, 20)),
                      LONGEST_BACKOFF));
          notBefore =
              System.nanoTime()
                  + Collections.max(List.of(failure.delay(), Delivery.jittered(backoff))).toNanos();
        });
  }

  final boolean isFailing() {
    return failures > 0;
  }

  private void work() {
    try {
      while (!stopped) {
        boolean last = finishing;
        wakeUps.drainPermits();
        if (System.nanoTime() - notBefore >= 0 && tryStep()) {
          continue;
        } else if (last) {
          return;
        }
        wakeUps.tryAcquire(POLL.toMillis(), TimeUnit.MILLISECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Returns whether it must leave its work to a process with a later configuration. */
  boolean isOutdated() {
    return !subject.isEmpty() && shift.isOutdated("target " + subject);
  }

  /** Whichever server comes first does the step, so work spreads, and moves when a server dies. */
  boolean stepInTurn() {
    if (isOutdated()) {
      return false;
    }
    Optional<Lease> turn = shift.ledger.tryLease("turn of " + thread.getName());
    try {
      return turn.isPresent() && step();
    } finally {
      turn.ifPresent(Lease::close);
    }
  }

  private boolean tryStep() {
    boolean[] worked = {false};
    Optional<SyncException> error = shift.failureOf(() -> worked[0] = stepInTurn());
    if (broken || error.isPresent()) {
      broken = error.isPresent();
      shift.vitals.ended(subject, Vitals.STEP, error, shift.now());
    }
    if (error.isPresent()) {
      ended(error);
      shift.listener.failed(thread.getName(), error.get());
    }
    return worked[0];
  }
}
