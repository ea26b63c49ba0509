package org.trueup.engine.triggers;

import java.time.Duration;
import java.time.Instant;

/**
 * A rest between two starts of some work, kept in memory. It is over if the clock has been set back
 * to before it began, which could otherwise make it last for years.
 */
public record Cooldown(Instant start, Duration length) {
  public static final Cooldown NONE = new Cooldown(Instant.EPOCH, Duration.ZERO);

  public boolean isOver(Instant now) {
    return now.isBefore(start) || !now.isBefore(start.plus(length));
  }
}
