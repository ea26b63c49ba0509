package org.trueup.engine.triggers;

import java.time.Duration;
import java.time.Instant;
import org.trueup.api.Settings;
import org.trueup.engine.ledger.Marks;

/** A schedule whose last start is in the ledger, so that after downtime it is due once. */
public final class Timer {
  /** How far the clocks of two servers may differ without either being taken for wrong. */
  private static final Duration SKEW = Duration.ofMinutes(1);

  private final Marks marks;
  private final String mark;
  private final Schedule schedule;
  private Instant known = Instant.MIN;
  private Instant next = Instant.MIN;

  /** One that has never started counts from {@code now}. */
  public Timer(Marks marks, String name, Schedule schedule, Instant now) {
    this.marks = marks;
    this.schedule = schedule;
    mark = "started " + name;
    if (marks.get(mark) == 0) {
      marks.set(mark, now.toEpochMilli());
    }
  }

  /** Returns the timer of a feed's full reads, which runs and servers share. */
  public static Timer ofFullSweeps(Marks marks, String feed, Settings settings, Instant now) {
    return new Timer(marks, "full sweep " + feed, Schedule.ofFullSweeps(settings), now);
  }

  /** Returns whether a time can only have come from a clock that was ahead of this one. */
  public static boolean isInFuture(Instant time, Instant now) {
    return time.isAfter(now.plus(SKEW));
  }

  /**
   * Another server may have done the work since this one last looked. It looks only once its own
   * time has come, so a server whose clock is off causes no more than one further start a period.
   */
  public boolean isDue(Instant now) {
    if (!now.isBefore(next) || isInFuture(known, now)) {
      known = Instant.ofEpochMilli(marks.get(mark));
      next = isInFuture(known, now) ? Instant.MIN : schedule.after(known);
    }
    return !now.isBefore(next);
  }

  /** Notes work that has ended well, by when it started. */
  public void done(Instant started) {
    marks.set(mark, started.toEpochMilli());
    known = started;
    next = schedule.after(started);
  }
}
