package org.trueup.server;

import java.time.Instant;
import java.util.function.Supplier;
import org.trueup.api.SyncException;
import org.trueup.engine.operations.Report;
import org.trueup.engine.operations.RunReport;
import org.trueup.engine.operations.UndoReport;
import org.trueup.server.view.Spell;

/** Keeps the audit trail. An action that cannot be entered there does not start. */
record Trail(Served served, Log log) {
  static String actor(Access access, String way, Exchange exchange) {
    return "%s, %s, %s"
        .formatted(access == Access.ADMIN ? "admin" : "reader", way, exchange.address());
  }

  long begin(String actor, String action, String subject) {
    return served.desk().audit(audit -> audit.begin(Instant.now(), actor, action, subject));
  }

  <T> T perform(String actor, String action, String subject, Supplier<T> work) {
    return finish(begin(actor, action, subject), work);
  }

  /** Does the work of an entry that has begun, and stores how it ended. */
  <T> T finish(long entry, Supplier<T> work) {
    String outcome = "failed";
    try {
      T result = work.get();
      outcome = result instanceof Report report ? outcomeOf(report) : "done";
      return result;
    } catch (SyncException e) {
      outcome = "failed: " + e.getMessage();
      throw e;
    } finally {
      end(entry, outcome);
    }
  }

  private static String outcomeOf(Report report) {
    Report counted = report instanceof UndoReport undo ? undo.run() : report;
    return counted instanceof RunReport run ? Spell.outcome(run) : "done";
  }

  /** What was done stays done, so its caller must not be told otherwise. */
  private void end(long entry, String outcome) {
    try {
      served
          .desk()
          .audit(
              audit -> {
                audit.end(entry, outcome);
                return entry;
              });
    } catch (SyncException e) {
      log.error("outcome-not-stored", "entry", entry);
    }
  }
}
