package org.trueup.engine.operations;

import java.time.Duration;
import java.time.Instant;
import org.trueup.engine.ledger.Ledger;
import org.trueup.engine.run.Run;
import org.trueup.engine.run.RunOptions;
import org.trueup.engine.triggers.Cooldown;

/**
 * The run that a minute's small jobs share. Webhooks and messages come too often for each to have
 * its own.
 */
public final class SharedRun {
  private static final Duration LENGTH = Duration.ofMinutes(1);

  private final Runs runs;
  private final Ledger ledger;
  private Run shared;
  private Cooldown renewal;

  public SharedRun(Runs runs, Ledger ledger) {
    this.runs = runs;
    this.ledger = ledger;
    shared = runs.start(ledger, RunOptions.DEFAULT, Run.Purpose.FOLLOW);
    renewal = new Cooldown(now(), LENGTH);
  }

  public Instant now() {
    return runs.clock().instant();
  }

  public synchronized Run run(RunOptions options, Run.Purpose purpose) {
    if (renewal.isOver(now())) {
      shared = runs.start(ledger, RunOptions.DEFAULT, Run.Purpose.FOLLOW);
      renewal = new Cooldown(now(), LENGTH);
    }
    return shared.with(options, purpose);
  }
}
