package org.trueup.engine.service;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.trueup.api.SyncException;
import org.trueup.engine.delivery.Route;
import org.trueup.engine.operations.Verify;
import org.trueup.engine.triggers.Schedule;
import org.trueup.engine.triggers.Timer;

/** Verifies one target on its schedule. */
final class VerifyWorker extends Worker {
  private final List<Route> routes;
  private final String target;
  private final boolean repairs;
  private final Timer timer;

  VerifyWorker(Shift shift, List<Route> routes, Schedule schedule) {
    super(shift, "verify", routes.get(0).name());
    this.routes = routes;
    target = routes.get(0).name();
    repairs = routes.get(0).verification().repairs();
    timer = new Timer(shift.ledger.marks(), "verify " + target, schedule, shift.now());
  }

  @Override
  boolean step() {
    Instant started = shift.now();
    if (isFinishing() || !timer.isDue(started) || shift.ledger.marks().isPaused(target)) {
      return false;
    }
    Optional<SyncException> error =
        new Verify(shift.runs).target(shift.ledger, routes, repairs, 0).error();
    if (error.isPresent()) {
      throw error.get();
    }
    ended(error);
    timer.done(started);
    return true;
  }
}
