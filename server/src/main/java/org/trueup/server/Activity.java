package org.trueup.server;

import java.util.Locale;
import org.trueup.api.SyncException;
import org.trueup.engine.capture.FeedResult;
import org.trueup.engine.delivery.TargetResult;
import org.trueup.engine.service.Service;

/**
 * Logs and counts what the service does. A source's or target's error may quote a record, so only
 * its kind is logged, and its text is left to {@code problems}.
 */
record Activity(Log log, Metrics metrics, Live live) implements Service.Listener {
  @Override
  public void read(String feed, String trigger, FeedResult result) {
    metrics.read(feed, result);
    live.ended(feed);
    if (trigger.equals("sweep") || result.changes() + result.rejected() > 0) {
      log.info(
          "read",
          "feed",
          feed,
          "trigger",
          trigger,
          "read",
          result.read(),
          "created",
          result.created(),
          "updated",
          result.updated(),
          "deleted",
          result.deleted(),
          "rejected",
          result.rejected(),
          "held",
          result.held());
    }
    result
        .error()
        .ifPresent(
            error ->
                log.warn("read-failed", "feed", feed, "trigger", trigger, "kind", kind(error)));
  }

  @Override
  public void delivered(String target, TargetResult result) {
    metrics.delivered(target, result);
    live.ended(target);
    if (result.delivered() > 0) {
      log.info(
          "delivered",
          "target",
          target,
          "delivered",
          result.delivered(),
          "failed",
          result.failed(),
          "pending",
          result.pending());
    }
    result
        .error()
        .ifPresent(error -> log.warn("delivery-failed", "target", target, "kind", kind(error)));
  }

  @Override
  public void failed(String subject, SyncException error) {
    log.error("failed", "subject", subject, "error", error.getMessage());
  }

  @Override
  public void reloaded() {
    log.info("reloaded");
  }

  private static String kind(SyncException error) {
    return error.kind().name().toLowerCase(Locale.ROOT);
  }
}
