package org.trueup.engine.simulation;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.trueup.engine.run.Sleeper;

/** A clock that moves only when the story or a wait of the engine moves it. */
final class SimulatedClock extends Clock implements Sleeper {
  private volatile Instant now = Instant.parse("2027-01-01T00:00:00Z");

  @Override
  public synchronized void sleep(Duration time) {
    now = now.plus(time);
  }

  @Override
  public Instant instant() {
    return now;
  }

  @Override
  public ZoneId getZone() {
    return ZoneOffset.UTC;
  }

  @Override
  public Clock withZone(ZoneId zone) {
    return this;
  }
}
