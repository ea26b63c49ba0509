package org.trueup.server;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.ToLongFunction;
import org.trueup.engine.capture.FeedResult;
import org.trueup.engine.delivery.TargetResult;
import org.trueup.engine.operations.StatusReport;
import org.trueup.engine.operations.StatusReport.FeedStatus;
import org.trueup.engine.operations.StatusReport.TargetStatus;

/** The ledger's status and this process's counts, in Prometheus's text format. */
final class Metrics {
  static final String TYPE = "text/plain; version=0.0.4; charset=utf-8";

  private static final String CONFIGURATION_ERROR = "trueup_configuration_error";
  private static final Map<Integer, String> HOOK_RESULTS =
      Map.of(
          202,
          "stored",
          400,
          "malformed",
          401,
          "unauthorized",
          408,
          "slow",
          413,
          "oversized",
          429,
          "full");

  private record HookResult(String feed, String result) {}

  private final Map<HookResult, LongAdder> hooks = new ConcurrentHashMap<>();
  private final Map<String, Long> changes = new ConcurrentHashMap<>();
  private final Map<String, Long> readFailures = new ConcurrentHashMap<>();
  private final Map<String, Long> deliveries = new ConcurrentHashMap<>();
  private final Map<String, Long> deliveryFailures = new ConcurrentHashMap<>();

  void hook(String feed, int status) {
    hooks
        .computeIfAbsent(
            new HookResult(feed, HOOK_RESULTS.getOrDefault(status, "failed")),
            unused -> new LongAdder())
        .increment();
  }

  void read(String feed, FeedResult result) {
    changes.merge(feed, result.changes(), Long::sum);
    readFailures.merge(feed, result.error().stream().count(), Long::sum);
  }

  void delivered(String target, TargetResult result) {
    deliveries.merge(target, result.delivered(), Long::sum);
    deliveryFailures.merge(target, result.error().stream().count(), Long::sum);
  }

  String text(StatusReport status, boolean configurationError, Instant now) {
    StringBuilder out = new StringBuilder();
    Families<FeedStatus> feeds = new Families<>(out, "feed", status.feeds());
    feeds.add("records", "Records in the ledger.", FeedStatus::records);
    feeds.add("problems", "Open problems.", FeedStatus::problems);
    feeds.add("held_deletes", "Deletes that wait for approval.", FeedStatus::held);
    feeds.add("inbox", "Webhooks that are yet to be read.", FeedStatus::inbox);
    feeds.add("sweep_catches_total", "Changes that only a sweep found.", FeedStatus::caught);
    feeds.add("paused", "1 while paused.", feed -> feed.paused() ? 1 : 0);
    feeds.add(
        "last_read_timestamp_seconds",
        "When a read last completed.",
        feed -> feed.lastRead().orElse(Instant.EPOCH).getEpochSecond());
    feeds.add("changes_total", "Changes found.", changes);
    feeds.add("failures_total", "Reads that failed.", readFailures);
    Families<TargetStatus> targets = new Families<>(out, "target", status.targets());
    targets.add("backlog", "Changes that are yet to be delivered.", TargetStatus::pending);
    targets.add(
        "lag_seconds",
        "The age of the oldest of them.",
        target ->
            Math.max(0, Duration.between(target.oldestPending().orElse(now), now).toSeconds()));
    targets.add("problems", "Open problems.", TargetStatus::problems);
    targets.add("paused", "1 while paused.", target -> target.paused() ? 1 : 0);
    targets.add("delivered_total", "Changes delivered.", deliveries);
    targets.add("failures_total", "Deliveries that stopped early.", deliveryFailures);
    describe(out, CONFIGURATION_ERROR, "1 while a reload has failed or work has stopped.");
    out.append("%s %s\n".formatted(CONFIGURATION_ERROR, configurationError ? 1 : 0));
    describe(out, "trueup_hooks_total", "Webhooks, by result.");
    hooks.forEach(
        (hook, count) ->
            sample(
                out,
                "trueup_hooks_total",
                label("feed", hook.feed()) + "," + label("result", hook.result()),
                count.sum()));
    return out.toString();
  }

  /** Metrics that have one sample for each feed, or for each target. */
  private record Families<T>(StringBuilder out, String kind, Map<String, T> subjects) {
    void add(String name, String help, ToLongFunction<T> value) {
      write(name, help, subject -> value.applyAsLong(requireNonNull(subjects.get(subject))));
    }

    void add(String name, String help, Map<String, Long> counts) {
      write(name, help, subject -> counts.getOrDefault(subject, 0L));
    }

    private void write(String name, String help, ToLongFunction<String> value) {
      String metric = "trueup_" + kind + "_" + name;
      describe(out, metric, help);
      subjects
          .keySet()
          .forEach(
              subject -> sample(out, metric, label(kind, subject), value.applyAsLong(subject)));
    }
  }

  private static void describe(StringBuilder out, String metric, String help) {
    String type = metric.endsWith("_total") ? "counter" : "gauge";
    out.append("# HELP %s %s\n# TYPE %s %s\n".formatted(metric, help, metric, type));
  }

  private static void sample(StringBuilder out, String metric, String labels, long value) {
    out.append("%s{%s} %s\n".formatted(metric, labels, value));
  }

  private static String label(String name, String value) {
    return name
        + "=\""
        + value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n")
        + "\"";
  }
}
