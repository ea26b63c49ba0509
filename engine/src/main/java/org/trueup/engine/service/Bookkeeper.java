package org.trueup.engine.service;

import java.time.Duration;

/** Stores the counts of runs once a second, so that a small job pays for no commit of its own. */
final class Bookkeeper extends Worker {
  private static final Duration BETWEEN_SAVES = Duration.ofSeconds(1);

  private long nextSave = System.nanoTime();

  Bookkeeper(Shift shift) {
    super(shift, "ledger", "");
  }

  /** Each server has counts of its own. */
  @Override
  boolean stepInTurn() {
    return step();
  }

  @Override
  boolean step() {
    if (isFinishing() || System.nanoTime() - nextSave >= 0) {
      nextSave = System.nanoTime() + BETWEEN_SAVES.toNanos();
      shift.saveCounts();
      if (shift.project.alerts().isPresent()) {
        shift.vitals.save();
      }
    }
    return false;
  }
}
