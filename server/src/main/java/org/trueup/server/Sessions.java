package org.trueup.server;

import java.security.SecureRandom;
import java.time.Duration;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.eclipse.jetty.http.HttpCookie;

/** Who is signed in. A cookie holds only a random name, and a restart signs everybody out. */
final class Sessions {
  private static final String COOKIE = "trueup-session";
  private static final String SIGN_IN_COOKIE = "trueup-sign-in";
  private static final Duration LIFE = Duration.ofHours(12);

  private static final int MOST_FAILURES = 5;
  private static final int MOST_REMEMBERED = 10_000;

  /**
   * {@code proof} goes into each of its forms. It ends by {@link System#nanoTime}, which never
   * jumps.
   */
  record Session(Access access, String proof, long ends) {}

  private final SecureRandom random = new SecureRandom();
  private final Tokens tokens;
  private final Map<String, Session> sessions = new LinkedHashMap<>();
  private final Guesses guesses = new Guesses(MOST_FAILURES);

  Sessions(Tokens tokens) {
    this.tokens = tokens;
  }

  synchronized Optional<Session> of(Exchange exchange) {
    return Optional.ofNullable(sessions.get(exchange.cookie(COOKIE)))
        .filter(session -> session.ends() - System.nanoTime() > 0);
  }

  /** Returns the proof for a sign-in form, which a cookie repeats. */
  String invite(Exchange exchange) {
    String known = exchange.cookie(SIGN_IN_COOKIE);
    String proof = known.matches("[\\w-]{43}") ? known : secret();
    setCookie(exchange, SIGN_IN_COOKIE, proof, -1);
    return proof;
  }

  /** Returns what a sign-in form's token allows, or refuses it. */
  synchronized Access check(Exchange exchange, Form form) {
    form.requireProof(exchange.cookie(SIGN_IN_COOKIE));
    Access access =
        guesses.check(
            exchange.address(), () -> tokens.accessOf(form.find("token").orElse("").strip()));
    if (access == Access.ANYONE) {
      throw new Refusal(401, "That is not one of this server's tokens.");
    }
    return access;
  }

  synchronized void open(Exchange exchange, Access access) {
    String name = secret();
    sessions.remove(exchange.cookie(COOKIE));
    remember(sessions, name, new Session(access, secret(), System.nanoTime() + LIFE.toNanos()));
    setCookie(exchange, COOKIE, name, -1);
  }

  synchronized void close(Exchange exchange) {
    sessions.remove(exchange.cookie(COOKIE));
    setCookie(exchange, COOKIE, "", 0);
  }

  static <T> void remember(Map<String, T> oldestFirst, String name, T value) {
    oldestFirst.remove(name);
    oldestFirst.put(name, value);
    if (oldestFirst.size() > MOST_REMEMBERED) {
      oldestFirst.remove(oldestFirst.keySet().iterator().next());
    }
  }

  private static void setCookie(Exchange exchange, String name, String value, long seconds) {
    boolean tls =
        exchange.header("Origin").startsWith("https:")
            || exchange.header("X-Forwarded-Proto").startsWith("https");
    exchange.setCookie(
        HttpCookie.build(name, value)
            .path("/")
            .maxAge(seconds)
            .httpOnly(true)
            .secure(tls)
            .sameSite(HttpCookie.SameSite.LAX)
            .build());
  }

  private String secret() {
    byte[] bytes = new byte[32];
    random.nextBytes(bytes);
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }
}
