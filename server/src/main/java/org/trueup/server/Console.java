package org.trueup.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import org.trueup.engine.Trueup;
import org.trueup.server.view.Page;
import org.trueup.server.view.Standing;

/** The console's paths, and who may use them. */
final class Console implements AutoCloseable {
  private static final String SIGN_IN = "/sign-in";
  private static final Duration DRAIN = Duration.ofSeconds(5);

  /** Only a path on this server, which a browser cannot take for another host. */
  private static final Pattern OWN_PATH = Pattern.compile("/([a-z][!-~]*|\\?[!-~]*)?");

  private interface Action {
    void perform(Exchange exchange, Form form, String actor);
  }

  private final ExecutorService background = Executors.newCachedThreadPool();
  private final Served served;
  private final Trail trail;
  private final Tokens tokens;
  private final Sessions sessions;
  private final Standings standings;
  private final Pages pages;
  private final Actions actions;
  private final Downloads downloads;
  private volatile Trueup shown;

  @SuppressWarnings(
      "FutureReturnValueIgnored") // The first page takes the standing, or its failure.
  Console(Served served, Trail trail, Tokens tokens, Live live) {
    this.served = served;
    shown = served.trueup();
    this.trail = trail;
    this.tokens = tokens;
    sessions = new Sessions(tokens);
    standings = new Standings(() -> Standing.of(served.trueup(), served.desk()), background);
    Jobs jobs = new Jobs(trail, standings, background);
    pages = new Pages(served, jobs, live);
    actions = new Actions(served, trail, jobs, standings);
    downloads = new Downloads(served, trail);
    if (tokens.areSet()) {
      standings.coming();
    }
  }

  List<Endpoint> endpoints() {
    List<Endpoint> all =
        new ArrayList<>(
            List.of(
                asset("console.css", "text/css"),
                asset("console.js", "text/javascript"),
                asset("icon.svg", "image/svg+xml"),
                Endpoint.get(SIGN_IN, Access.ANYONE, exchange -> invite(exchange, 200, "")),
                Endpoint.post(SIGN_IN, Access.ANYONE, this::signIn),
                action(
                    "/sign-out",
                    Access.READ,
                    (exchange, form, actor) -> {
                      sessions.close(exchange);
                      exchange.redirect(SIGN_IN);
                    }),
                action(
                    "/ledger/backup",
                    Access.ADMIN,
                    (exchange, form, actor) -> downloads.backup(exchange, actor)),
                action(
                    "/ledger/export",
                    Access.ADMIN,
                    (exchange, form, actor) -> downloads.export(exchange, actor))));
    pages.byPath().forEach((path, page) -> all.add(page(path, page)));
    actions
        .byPath()
        .forEach(
            (path, work) ->
                all.add(
                    action(
                        path,
                        Access.ADMIN,
                        (exchange, form, actor) -> exchange.redirect(work.apply(form, actor)))));
    return all;
  }

  private static Endpoint asset(String name, String type) {
    String text = Resources.text(name);
    return Endpoint.get(
        "/assets/" + name,
        Access.ANYONE,
        exchange -> exchange.send(200, type + "; charset=utf-8", text));
  }

  private void invite(Exchange exchange, int status, String message) {
    View.of(
            "signIn",
            "proof",
            sessions.invite(exchange),
            "open",
            tokens.areSet(),
            "message",
            message)
        .send(exchange, status);
  }

  private void signIn(Exchange exchange) {
    exchange.refuseWith(
        refusal -> {
          trail
              .log()
              .warn(
                  "sign-in-refused",
                  "address",
                  exchange.address(),
                  "status",
                  (long) refusal.status);
          invite(exchange, refusal.status, String.valueOf(refusal.getMessage()));
        });
    String next = exchange.parameter("next").filter(OWN_PATH.asMatchPredicate()).orElse("/");
    exchange.work(
        body -> {
          Access access = sessions.check(exchange, Form.of(body));
          sessions.open(
              exchange,
              trail.perform(Trail.actor(access, "console", exchange), "Sign in", "", () -> access));
          exchange.redirect(next);
        });
  }

  private Endpoint page(String path, BiFunction<Exchange, Standing, View> page) {
    return Endpoint.get(
        path,
        Access.ANYONE,
        exchange ->
            signedIn(
                exchange,
                exchange.pathAndQuery(),
                (session, body) -> {
                  Standing standing = standing();
                  page.apply(exchange, standing)
                      .with(
                          "page",
                          new Page(
                              served.desk().name(),
                              served.error(),
                              session.access() == Access.ADMIN,
                              session.proof(),
                              standing))
                      .send(exchange, 200);
                }));
  }

  /** The last standing may name the feeds and targets from before a reload. */
  private Standing standing() {
    Trueup trueup = served.trueup();
    if (!trueup.equals(shown)) {
      standings.renew();
      shown = trueup;
    }
    return standings.get();
  }

  private Endpoint action(String path, Access needed, Action action) {
    return Endpoint.post(
        path,
        Access.ANYONE,
        exchange ->
            signedIn(
                exchange,
                "/",
                (session, body) -> {
                  Form form = Form.of(body);
                  form.requireProof(session.proof());
                  if (!session.access().includes(needed)) {
                    throw new Refusal(403, "You signed in with the token that may only read.");
                  }
                  action.perform(
                      exchange, form, Trail.actor(session.access(), "console", exchange));
                }));
  }

  private void signedIn(Exchange exchange, String next, BiConsumer<Sessions.Session, byte[]> work) {
    exchange.refuseWith(
        refusal ->
            View.of("refusal", "message", String.valueOf(refusal.getMessage()))
                .send(exchange, refusal.status));
    sessions
        .of(exchange)
        .ifPresentOrElse(
            session -> exchange.work(body -> work.accept(session, body)),
            () ->
                exchange.redirect(
                    next.equals("/")
                        ? SIGN_IN
                        : SIGN_IN + "?next=" + URLEncoder.encode(next, UTF_8)));
  }

  /** Gives running actions a while to end. The next start finishes a run that is cut off. */
  @Override
  public void close() {
    background.shutdown();
    try {
      if (!background.awaitTermination(DRAIN.toMillis(), TimeUnit.MILLISECONDS)) {
        trail.log().warn("actions-cut-short");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
