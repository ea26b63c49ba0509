package org.trueup.engine.operations;

import java.time.Clock;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.trueup.api.SyncException;
import org.trueup.engine.ledger.Ledger;
import org.trueup.engine.run.Progress;
import org.trueup.engine.run.Run;
import org.trueup.engine.run.RunOptions;

/** Opens a configuration's ledger, and starts runs on it. */
public record Runs(Project project, Clock clock, Progress progress) {
  /** A wrong configuration must not even make the ledger. */
  public Ledger checkedLedger(Selection selection, RunOptions options) {
    if (!project.ledger().exists()) {
      requireNothingLeftBehind();
      Check.whatChanged(project, null, selection, options);
      return project.openLedger();
    }
    Ledger ledger = project.openLedger();
    try {
      Check.whatChanged(project, ledger, project.inForce().partOf(selection, ledger), options);
      return ledger;
    } catch (RuntimeException e) {
      ledger.close();
      throw e;
    }
  }

  /** Starting afresh in PostgreSQL would repeat every event, and drop the deletes that are due. */
  private void requireNothingLeftBehind() {
    if (project.ledger().isShared() && project.defaultLedger().exists()) {
      try (Ledger old = Ledger.open(project.defaultLedger(), project.secrets()::mask)) {
        if (!old.marks().isMoved()
            && project.feeds().byName().keySet().stream()
                .anyMatch(feed -> old.feed(feed).head > 0)) {
          throw SyncException.configuration(
              "%s is empty, and these feeds have a ledger at %s. Carry that over with 'trueup ledger move', or remove it to start afresh."
                  .formatted(project.ledger(), project.defaultLedger()));
        }
      }
    }
  }

  public Run start(Ledger ledger, RunOptions options, Run.Purpose purpose) {
    return start(
        ledger,
        options,
        purpose,
        purpose == Run.Purpose.SYNC ? "run" : purpose.name().toLowerCase(Locale.ROOT));
  }

  Run start(Ledger ledger, RunOptions options, Run.Purpose purpose, String trigger) {
    long[] number = {0};
    ledger.transaction(
        () -> {
          project
              .inForce()
              .establish(ledger, () -> new Registration(project, ledger).apply(options));
          number[0] = ledger.startRun(clock.instant(), clock.instant().minus(project.history()));
          ledger.runs().setTrigger(number[0], trigger);
        });
    return new Run(
        number[0],
        project.name(),
        ledger,
        options,
        purpose,
        clock,
        progress,
        project.secrets(),
        subject -> refusal(ledger, subject));
  }

  private Optional<SyncException> refusal(Ledger ledger, String subject) {
    return project.inForce().outdated(ledger).contains(subject)
        ? Optional.of(project.inForce().refusal(List.of(subject)))
        : Optional.empty();
  }
}
