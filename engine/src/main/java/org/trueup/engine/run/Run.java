package org.trueup.engine.run;

import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import org.trueup.api.SyncException;
import org.trueup.engine.config.Secrets;
import org.trueup.engine.ledger.Lease;
import org.trueup.engine.ledger.Ledger;

/**
 * One run of the engine.
 *
 * @param configuration tells configurations that share a ledger apart
 * @param refusals answers {@link #outdated}
 */
public record Run(
    long number,
    String configuration,
    Ledger ledger,
    RunOptions options,
    Purpose purpose,
    Clock clock,
    Progress progress,
    Secrets secrets,
    Function<String, Optional<SyncException>> refusals) {
  /** Why it runs. */
  public enum Purpose {
    SYNC,
    /** A server's scheduled read, which trusts no message to have named every change. */
    SWEEP,
    /** One of a server's many small jobs, which leaves refused changes for later. */
    FOLLOW,
    /** To send what a comparison has found wrong, and will look at again. */
    REPAIR,
    /** A plan, in which nothing outside the ledger may change. */
    REHEARSE,
    /** To try problems again. */
    RETRY,
    /** To give up on refused events and malformed messages, and try the other problems again. */
    DISMISS
  }

  public boolean rehearsal() {
    return purpose == Purpose.REHEARSE;
  }

  public boolean retrying() {
    return purpose == Purpose.RETRY || purpose == Purpose.DISMISS;
  }

  /** Waits for the sole right to write something, and says so if that takes a wait. */
  public Lease lease(String name) {
    Lease lease =
        ledger.lease(
            name, () -> progress.notice("Waiting for another run to finish with " + name + "."));
    try {
      if (ledger.marks().isMoved()) {
        throw SyncException.configuration(
            "This ledger has moved. Set 'ledger.url' to its new place.");
      }
      return lease;
    } catch (RuntimeException e) {
      lease.close();
      throw e;
    }
  }

  /** Takes several leases, in an order that all takers share. */
  public Lease lease(List<String> names) {
    return Lease.all(names.stream().distinct().sorted().toList(), this::lease);
  }

  /** Returns this run for a further read, which may release no more deletes. */
  public Run withoutApprovals() {
    RunOptions plain =
        new RunOptions(
            options.names(),
            options.full(),
            options.republish(),
            false,
            options.rekey(),
            options.scope());
    return with(plain, purpose);
  }

  public Run with(RunOptions other, Purpose why) {
    return new Run(number, configuration, ledger, other, why, clock, progress, secrets, refusals);
  }

  /**
   * Throws if another process has since put another definition in force.
   *
   * @param subject {@code feed NAME} or {@code target NAME}
   */
  public void requireInForce(String subject) {
    outdated(subject)
        .ifPresent(
            refusal -> {
              throw refusal;
            });
  }

  /**
   * Returns what {@link #requireInForce} would throw. That failure is this process's own, so it
   * must not be stored as a problem.
   */
  public Optional<SyncException> outdated(String subject) {
    return refusals.apply(subject);
  }

  public void pause(Duration time) {
    if (clock instanceof Sleeper sleeper) {
      sleeper.sleep(time);
      return;
    }
    try {
      Thread.sleep(time.toMillis());
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  static SyncException interrupted(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return SyncException.failed("The run was interrupted. Run again to finish it.", cause);
  }

  /** Waits for work on another thread, and throws what it threw. */
  public static <T> T resultOf(CompletableFuture<T> work) {
    try {
      return work.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }
}
