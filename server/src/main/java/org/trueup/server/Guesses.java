package org.trueup.server;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Locks out an address from which too many wrong tokens have come. */
final class Guesses {
  private static final Duration LOCK = Duration.ofMinutes(5);

  private record Failures(int count, long forgotten) {}

  private final int most;
  private final Map<String, Failures> failures = new LinkedHashMap<>();

  Guesses(int most) {
    this.most = most;
  }

  /** Returns what a token allows, unless its address has guessed too often. */
  synchronized Access check(String address, Supplier<Access> guess) {
    long now = System.nanoTime();
    int failed =
        Optional.ofNullable(failures.get(address))
            .filter(known -> known.forgotten() - now > 0)
            .map(Failures::count)
            .orElse(0);
    if (failed >= most) {
      throw new Refusal(
          429,
          "Too many wrong tokens came from this address. Wait " + LOCK.toMinutes() + " minutes.");
    }
    Access access = guess.get();
    if (access == Access.ANYONE) {
      Sessions.remember(failures, address, new Failures(failed + 1, now + LOCK.toNanos()));
    }
    return access;
  }
}
