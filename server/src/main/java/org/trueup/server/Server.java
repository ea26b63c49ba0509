package org.trueup.server;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.GracefulHandler;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.URIUtil;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.trueup.api.SyncException;
import org.trueup.api.Values;
import org.trueup.engine.Trueup;
import org.trueup.engine.service.Service;

/** A configuration that keeps itself in step, and answers over HTTP, until it is closed. */
public final class Server implements AutoCloseable {
  private static final int WORKERS = 16;
  private static final int ACCEPT_QUEUE = 1_024;
  private static final Duration DRAIN = Duration.ofSeconds(5);
  private static final Duration BETWEEN_ROUNDS = Duration.ofMillis(250);

  private final org.eclipse.jetty.server.Server jetty =
      new org.eclipse.jetty.server.Server(threads());
  private final ExecutorService workers = Executors.newFixedThreadPool(WORKERS);
  private final ExecutorService largeBodies = Executors.newSingleThreadExecutor();
  private final Log log;
  private final ServerConnector connector;
  private final Service service;
  private final Served served;
  private final Console console;
  private final List<Endpoint> endpoints = new ArrayList<>();

  /**
   * Starts to serve.
   *
   * @param port 0 for any free one
   * @param environment holds the tokens
   * @param logLines gets one JSON object a call, from several threads
   */
  public static Server start(
      Trueup trueup,
      String host,
      int port,
      Map<String, String> environment,
      Consumer<String> logLines) {
    return new Server(
        trueup, host, port, new Tokens(environment), new Log(logLines), ClientLimits.DEFAULT);
  }

  Server(Trueup configuration, String host, int port, Tokens tokens, Log log, ClientLimits limits) {
    this.log = log;
    Clients clients = new Clients(limits);
    Metrics metrics = new Metrics();
    Live live = new Live();
    Trueup trueup = configuration.reportingTo(live);
    // The port comes first, so that a second server stops before it does any work.
    connector = listen(host, port, limits, clients);
    try {
      service = trueup.serve(new Activity(log, metrics, live));
    } catch (RuntimeException e) {
      connector.close();
      throw e;
    }
    try {
      served = new Served(trueup, service);
    } catch (RuntimeException e) {
      service.close();
      connector.close();
      throw e;
    }
    Trail trail = new Trail(served, log);
    console = new Console(served, trail, tokens, live);
    endpoints.add(new Hooks(service, metrics, log).endpoint());
    endpoints.add(Endpoint.get("/health", Access.ANYONE, exchange -> exchange.json(200, health())));
    endpoints.add(
        Endpoint.get(
            "/metrics",
            Access.READ,
            exchange ->
                exchange.work(
                    body ->
                        exchange.send(
                            200,
                            Metrics.TYPE,
                            metrics.text(
                                served.trueup().status(),
                                served.error().isPresent(),
                                Instant.now())))));
    endpoints.addAll(new Api(served, service, trail, log).endpoints());
    jetty.setHandler(
        new GracefulHandler(
            new Router(
                Stream.concat(endpoints.stream(), console.endpoints().stream()).toList(),
                tokens,
                new Exchange.Shared(clients, workers, largeBodies, log))));
    jetty.setErrorHandler(Server::answerError);
    jetty.setStopTimeout(DRAIN.toMillis());
    try {
      jetty.start();
    } catch (Exception e) {
      close();
      throw SyncException.failed("Cannot start the server: " + e, e);
    }
    closeSlowest(clients);
    log.info("started", "url", url());
    if (!tokens.areSet()) {
      log.warn(
          "api-closed", "remedy", "Set TRUEUP_TOKEN to open the API, the console and the metrics.");
    }
  }

  private ServerConnector listen(String host, int port, ClientLimits limits, Clients clients) {
    HttpConfiguration http = new HttpConfiguration();
    http.setSendServerVersion(false);
    // Secrets and signatures differ by case, which Jetty's cache of headers would otherwise ignore.
    http.setHeaderCacheCaseSensitive(true);
    ServerConnector opened = new ServerConnector(jetty, new HttpConnectionFactory(http));
    opened.setHost(host);
    opened.setPort(port);
    opened.setIdleTimeout(limits.idle().toMillis());
    opened.setAcceptQueueSize(ACCEPT_QUEUE);
    opened.addEventListener(clients);
    try {
      opened.open();
    } catch (IOException e) {
      String reason =
          Objects.requireNonNullElse(
              Objects.requireNonNullElse(e.getCause(), e).getMessage(), "unknown host");
      throw SyncException.failed(
          "Cannot listen on %s port %s: %s. Stop what uses the port, or choose another --port or --host."
              .formatted(host, port, reason),
          e);
    }
    jetty.addConnector(opened);
    return opened;
  }

  private void closeSlowest(Clients clients) {
    clients.closeSlowest();
    jetty.getScheduler().schedule(() -> closeSlowest(clients), BETWEEN_ROUNDS);
  }

  /** Answers what Jetty itself refuses, such as a request that is not HTTP. */
  private static boolean answerError(Request request, Response response, Callback callback) {
    response.getHeaders().put(HttpHeader.CONTENT_TYPE, Exchange.JSON);
    Content.Sink.write(
        response,
        true,
        Values.json(Map.of("error", HttpStatus.getMessage(response.getStatus()))),
        callback);
    return true;
  }

  /** It still takes webhooks, so it is ready. Anybody may ask, so the reason is left out. */
  private Map<String, Object> health() {
    return served.error().isPresent()
        ? Map.of("status", "ready", "configuration", "error")
        : Map.of("status", "ready");
  }

  /** Loads the configuration again. If it is wrong, the server keeps the old one and says so. */
  public void reload() {
    service.reload();
  }

  /** Returns where it listens, such as {@code http://127.0.0.1:8080}. */
  public String url() {
    return URIUtil.newURI("http", connector.getHost(), connector.getLocalPort());
  }

  /** Returns those that programs use, which the OpenAPI document describes. */
  List<Endpoint> endpoints() {
    return endpoints;
  }

  /** Answers the requests at hand, and then lets the service finish its work. */
  @Override
  public void close() {
    log.info("stopping");
    try {
      jetty.stop();
    } catch (Exception e) {
      log.warn("requests-cut-short");
    }
    workers.shutdown();
    largeBodies.shutdownNow();
    console.close();
    service.close();
    served.close();
    log.info("stopped");
  }

  /** By default the pool gives up one idle thread a minute, so bursts would add up. */
  private static QueuedThreadPool threads() {
    QueuedThreadPool pool = new QueuedThreadPool();
    pool.setIdleTimeout(10_000);
    pool.setMaxEvictCount(pool.getMaxThreads());
    return pool;
  }
}
