package org.trueup.engine.service;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.trueup.api.SyncException;
import org.trueup.engine.ledger.Marks;
import org.trueup.engine.triggers.Timer;

/**
 * Since when each feed and target has been failing, and each feed silent. Servers share that
 * through the ledger.
 */
final class Vitals {
  static final String STEP = "step";
  private static final List<String> JOBS = List.of("sweep", "webhook", "message", "delivery", STEP);

  record Failure(Instant since, String reason) {}

  /** A feed's sweeps may fail while its webhooks work, so each job counts by itself. */
  private record Job(String subject, String name) {
    String mark() {
      return "worked " + name + " " + subject;
    }

    String failureMark() {
      return "failed " + name + " " + subject;
    }
  }

  private record Failing(Failure failure, Instant last) {}

  private final Marks marks;
  private final Clock clock;
  private final Map<Job, Failing> failures = new ConcurrentHashMap<>();
  private final Map<String, Instant> unsaved = new ConcurrentHashMap<>();

  Vitals(Marks marks, Clock clock) {
    this.clock = clock;
    this.marks = marks;
  }

  void ended(String subject, String name, Optional<SyncException> error, Instant now) {
    Job job = new Job(subject, name);
    if (error.isPresent()) {
      failures.merge(
          job,
          new Failing(new Failure(now, error.get().getMessage()), now),
          (first, last) ->
              first.failure().since().isAfter(now)
                  ? last
                  : new Failing(
                      new Failure(first.failure().since(), last.failure().reason()), now));
      unsaved.put(job.failureMark(), now);
    } else {
      failures.remove(job);
      unsaved.put(job.mark(), now);
    }
  }

  void heard(String feed, Instant now) {
    unsaved.put("heard " + feed, now);
  }

  /** Tells the other servers. */
  void save() {
    unsaved.forEach(
        (mark, time) -> {
          if (isInFuture(marks.get(mark))) {
            marks.set(mark, time.toEpochMilli());
          } else {
            marks.raise(mark, time.toEpochMilli());
          }
          unsaved.remove(mark, time);
        });
  }

  /** Returns this server's oldest failure that no other has got past since. */
  Optional<Failure> failure(String subject) {
    failures
        .entrySet()
        .removeIf(entry -> timeOf(entry.getKey().mark()) > entry.getValue().last().toEpochMilli());
    return failures.entrySet().stream()
        .filter(entry -> entry.getKey().subject().equals(subject))
        .map(entry -> entry.getValue().failure())
        .min(Comparator.comparing(Failure::since));
  }

  /** Returns whether some job has worked since a time, and none has failed last, on any server. */
  boolean works(String subject, Instant since, Instant now) {
    boolean worked = false;
    for (String name : JOBS) {
      Job job = new Job(subject, name);
      long good = timeOf(job.mark());
      // A step fails for its own server's reasons, which end with that server.
      Instant from = name.equals(STEP) ? now.minus(Duration.ofMinutes(1)) : since;
      if (timeOf(job.failureMark()) > Math.max(good, from.toEpochMilli())) {
        return false;
      }
      worked |= good >= since.toEpochMilli();
    }
    return worked && failure(subject).isEmpty();
  }

  Optional<Instant> lastHeard(String feed) {
    return Optional.of(timeOf("heard " + feed))
        .filter(millis -> millis > 0)
        .map(Instant::ofEpochMilli);
  }

  /** Returns a stored time, or 0 in place of one from a clock that was ahead. */
  private long timeOf(String mark) {
    long millis = marks.get(mark);
    return isInFuture(millis) ? 0 : millis;
  }

  private boolean isInFuture(long millis) {
    return Timer.isInFuture(Instant.ofEpochMilli(millis), clock.instant());
  }
}
