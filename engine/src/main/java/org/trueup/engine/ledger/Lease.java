package org.trueup.engine.ledger;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.trueup.api.SyncException;

/** The sole right to write one feed or destination. It ends with its process. */
public final class Lease implements AutoCloseable {
  private static final Duration BETWEEN_TRIES = Duration.ofMillis(10);

  private final Runnable release;

  Lease(Runnable release) {
    this.release = release;
  }

  static Lease take(Locks locks, String name, Runnable beforeWaiting) {
    Optional<Runnable> lock = locks.tryLock(name);
    if (lock.isEmpty()) {
      beforeWaiting.run();
    }
    // Blocking would tie up the session, or trip the kernel's deadlock check, which cannot tell
    // threads apart.
    while (lock.isEmpty()) {
      LockSupport.parkNanos(BETWEEN_TRIES.toNanos());
      if (Thread.currentThread().isInterrupted()) {
        throw SyncException.failed(
            "The wait for " + name + " was interrupted. Run again to finish.");
      }
      lock = locks.tryLock(name);
    }
    return new Lease(lock.get());
  }

  /** Takes a lease for each name, or none. */
  public static Lease all(List<String> names, Function<String, Lease> take) {
    List<Lease> taken = new ArrayList<>();
    Lease all = new Lease(() -> taken.forEach(Lease::close));
    try {
      names.forEach(name -> taken.add(take.apply(name)));
      return all;
    } catch (RuntimeException e) {
      all.close();
      throw e;
    }
  }

  @Override
  public void close() {
    release.run();
  }
}
