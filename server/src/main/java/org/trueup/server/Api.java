package org.trueup.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.trueup.api.BadValueException;
import org.trueup.engine.operations.Completion;
import org.trueup.engine.operations.ReplayRequest;
import org.trueup.engine.operations.Report;
import org.trueup.engine.run.RunOptions;
import org.trueup.engine.service.Service;

/** The commands, under {@code /api}. */
final class Api {
  private static final int DEFAULT_LIMIT = 100;
  private static final int HIGHEST_LIMIT = 10_000;
  private static final String NAMES = "names";

  private interface Action {
    Report perform(Exchange exchange, byte[] body);
  }

  private final Served served;
  private final Service service;
  private final Trail trail;
  private final Log log;
  private final String document = Resources.text("openapi.json");

  Api(Served served, Service service, Trail trail, Log log) {
    this.trail = trail;
    this.served = served;
    this.service = service;
    this.log = log;
  }

  List<Endpoint> endpoints() {
    Downloads downloads = new Downloads(served, trail);
    return List.of(
        Endpoint.get(
            "/api/status",
            Access.READ,
            exchange -> exchange.work(body -> exchange.json(200, status()))),
        query(
            "/api/problems",
            exchange -> served.trueup().problems(exchange.query("name"), limit(exchange))),
        query(
            "/api/held", exchange -> served.trueup().held(exchange.query("name"), limit(exchange))),
        action("/api/held/approve", this::approve),
        action("/api/verify", this::verify),
        query("/api/runs", exchange -> served.trueup().runs(limit(exchange))),
        Endpoint.get(
            "/api/openapi.json",
            Access.READ,
            exchange -> exchange.send(200, Exchange.JSON, document)),
        action("/api/runs", (exchange, body) -> served.trueup().run(runOptions(body))),
        action("/api/retry", (exchange, body) -> served.trueup().retry(names(body))),
        action("/api/dismiss", (exchange, body) -> served.trueup().dismiss(names(body))),
        action("/api/replay", (exchange, body) -> served.trueup().replay(replayRequest(body))),
        query("/api/explain", this::explain),
        action("/api/resync", this::resync),
        action("/api/undo", this::undo),
        download("/api/ledger/backup", downloads::backup),
        download("/api/ledger/export", downloads::export),
        action("/api/pause", (exchange, body) -> served.trueup().setPaused(names(body), true)),
        action("/api/resume", (exchange, body) -> served.trueup().setPaused(names(body), false)),
        Endpoint.post("/api/targets/{name}/complete", Access.ADMIN, this::complete));
  }

  private static Endpoint query(String path, Function<Exchange, Report> query) {
    return Endpoint.get(
        path,
        Access.READ,
        exchange -> exchange.work(body -> exchange.json(200, query.apply(exchange).toJson())));
  }

  private Endpoint action(String path, Action action) {
    return Endpoint.post(
        path,
        Access.ADMIN,
        exchange -> {
          exchange.observe(
              status ->
                  log.info(
                      "action",
                      "path",
                      path.replace(Endpoint.NAME, exchange.name()),
                      "status",
                      (long) status));
          exchange.work(
              body ->
                  exchange.json(
                      200,
                      trail
                          .perform(
                              actor(exchange),
                              "POST " + path.replace(Endpoint.NAME, exchange.name()),
                              new String(body, UTF_8),
                              () -> action.perform(exchange, body))
                          .toJson()));
        });
  }

  private static Endpoint download(String path, BiConsumer<Exchange, String> download) {
    return Endpoint.post(
        path,
        Access.ADMIN,
        exchange -> exchange.work(body -> download.accept(exchange, actor(exchange))));
  }

  private static String actor(Exchange exchange) {
    return Trail.actor(Access.ADMIN, "API", exchange);
  }

  private Map<String, @Nullable Object> status() {
    Map<String, @Nullable Object> status = new LinkedHashMap<>(served.trueup().status().toJson());
    served.error().ifPresent(message -> status.put("configurationError", message));
    return status;
  }

  private Report explain(Exchange exchange) {
    return served
        .desk()
        .explain(
            exchange.parameter("feed"),
            exchange
                .parameter("key")
                .orElseThrow(() -> new Refusal(400, "Name a record with '?key='.")));
  }

  private Report resync(Exchange exchange, byte[] bytes) {
    Body body = Body.one(bytes, "feed", "key");
    return served
        .trueup()
        .resync(
            body.text("feed"),
            body.text("key")
                .filter(key -> !key.isBlank())
                .orElseThrow(() -> new BadValueException("'key' is missing")));
  }

  private Report undo(Exchange exchange, byte[] bytes) {
    Body body = Body.one(bytes, "run", "preview");
    return served.trueup().undo(body.number("run"), body.flag("preview"), limit(exchange));
  }

  private Report approve(Exchange exchange, byte[] bytes) {
    Body body = Body.one(bytes, NAMES, "token");
    return served
        .trueup()
        .approve(
            body.texts(NAMES),
            body.text("token").orElseThrow(() -> new BadValueException("'token' is missing")));
  }

  private Report verify(Exchange exchange, byte[] bytes) {
    Body body = Body.one(bytes, "target", "repair");
    return served.trueup().verify(body.text("target"), body.flag("repair"), limit(exchange));
  }

  private void complete(Exchange exchange) {
    exchange.work(
        body -> {
          List<Completion> reports = new ArrayList<>();
          Body.each(body, entry -> reports.add(completion(entry)));
          service.complete(exchange.name(), reports);
          exchange.json(200, Map.of("completed", (long) reports.size()));
        });
  }

  private static Completion completion(Body body) {
    body.only("feed", "key", "version", "reply");
    return new Completion(
        body.text("feed"),
        body.text("key").orElseThrow(() -> new BadValueException("'key' is missing")),
        body.number("version"),
        body.object("reply"));
  }

  private static List<String> names(byte[] bytes) {
    return Body.one(bytes, NAMES).texts(NAMES);
  }

  private static RunOptions runOptions(byte[] bytes) {
    Body body = Body.one(bytes, NAMES, "full", "republish", "keys");
    return new RunOptions(
        body.texts(NAMES),
        body.flag("full"),
        body.flag("republish"),
        false,
        false,
        RunOptions.Scope.of(body.texts("keys")));
  }

  private static ReplayRequest replayRequest(byte[] bytes) {
    Body body = Body.one(bytes, "target", "since", "until", "runs", "keys");
    return new ReplayRequest(
        body.text("target"),
        body.text("since"),
        body.text("until"),
        body.texts("runs"),
        body.texts("keys"));
  }

  private static int limit(Exchange exchange) {
    String limit = exchange.query("limit").stream().findFirst().orElse("" + DEFAULT_LIMIT);
    if (!limit.matches("\\d{1,5}") || Integer.parseInt(limit) > HIGHEST_LIMIT) {
      throw new Refusal(400, "'limit' must be a number from 0 to " + HIGHEST_LIMIT + ".");
    }
    return Integer.parseInt(limit);
  }
}
