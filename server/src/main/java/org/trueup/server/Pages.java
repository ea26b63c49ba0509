package org.trueup.server;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.trueup.engine.ledger.Inbox;
import org.trueup.engine.ledger.RunLog;
import org.trueup.engine.operations.ReplayRequest;
import org.trueup.server.view.Chart;
import org.trueup.server.view.Job;
import org.trueup.server.view.Span;
import org.trueup.server.view.Standing;

/** What each of the console's pages shows. */
record Pages(Served served, Jobs jobs, Live live) {
  private static final int ROWS = 50;
  private static final int RECENT_RUNS = 6;

  Map<String, BiFunction<Exchange, Standing, View>> byPath() {
    Map<String, BiFunction<Exchange, Standing, View>> pages = new LinkedHashMap<>();
    pages.put("/", (exchange, standing) -> overview(exchange));
    pages.put(
        "/records",
        (exchange, standing) ->
            exchange
                .parameter("key")
                .map(
                    key ->
                        View.of(
                            "record",
                            "report",
                            served.desk().explain(exchange.parameter("feed"), key)))
                .orElseGet(() -> View.of("search")));
    pages.put(
        "/runs",
        (exchange, standing) ->
            withWork(
                View.of(
                    "runs",
                    "runs",
                    served.desk().runsBefore(before(exchange), ROWS),
                    "rows",
                    ROWS)));
    pages.put("/problems", (exchange, standing) -> View.of("problems"));
    pages.put("/held", (exchange, standing) -> View.of("held"));
    pages.put("/inbox", (exchange, standing) -> inbox(standing));
    pages.put("/verify", (exchange, standing) -> View.of("verify"));
    pages.put(
        "/configuration",
        (exchange, standing) -> View.of("configuration", "files", served.trueup().writtenFiles()));
    pages.put("/ledger", (exchange, standing) -> View.of("ledger"));
    pages.put("/audit", (exchange, standing) -> audit(before(exchange)));
    pages.put("/actions/" + Endpoint.NAME, (exchange, standing) -> job(exchange.name()));
    return pages;
  }

  private View overview(Exchange exchange) {
    Span span = Span.named(exchange.parameter("span").orElse(""));
    Instant start = span.start(Instant.now());
    List<RunLog.Sum> sums = served.desk().sums(start, span.period());
    return withWork(
        View.of(
            "overview",
            "links",
            served.desk().links(),
            "span",
            span,
            "changes",
            Chart.of(span, start, sums, List.of("created", "updated", "deleted")),
            "deliveries",
            Chart.of(span, start, sums, List.of("delivered")),
            "runs",
            served.desk().runsBefore(Long.MAX_VALUE, RECENT_RUNS)));
  }

  private View withWork(View view) {
    return view.with("tasks", live.tasks()).with("jobs", jobs.running());
  }

  private View inbox(Standing standing) {
    Map<String, List<Inbox.Entry>> entries = new LinkedHashMap<>();
    standing
        .status()
        .feeds()
        .keySet()
        .forEach(feed -> entries.put(feed, served.desk().inbox(feed, ROWS)));
    return View.of("inbox", "entries", entries);
  }

  private View audit(long before) {
    return View.of(
        "audit", "entries", served.desk().audit(audit -> audit.before(before, ROWS)), "rows", ROWS);
  }

  private View job(String id) {
    Job job =
        jobs.find(id)
            .orElseThrow(
                () ->
                    new Refusal(
                        404,
                        "This result is no longer kept. The audit trail says how the action ended."));
    return View.of("job", "job", job, "tasks", live.tasks());
  }

  private static long before(Exchange exchange) {
    return exchange.parameter("before").map(ReplayRequest::run).orElse(Long.MAX_VALUE);
  }
}
