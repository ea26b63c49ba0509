package org.trueup.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.net.URI;
import java.time.Instant;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.trueup.api.EventTarget;
import org.trueup.api.Settings;
import org.trueup.api.Shape;
import org.trueup.support.Template;
import org.trueup.support.events.Envelope;
import org.trueup.support.events.Message;
import org.trueup.support.http.Call;
import org.trueup.support.http.Client;
import org.trueup.support.http.HttpSettings;
import org.trueup.support.http.NoReplyException;
import org.trueup.support.http.Urls;

/** Posts events to one address. */
final class WebhookTarget implements EventTarget {
  private static final Pattern TOKEN = Pattern.compile("(?<=[^/]/)[^/]{20,}");
  private static final String PROPERTY_PREFIX = "trueup-";

  private final URI url;
  private final Optional<WebhookSigner> signer;
  private final Envelope envelope;
  private final int concurrency;
  private final Client client;

  WebhookTarget(Settings settings) {
    url = Urls.of(settings, WebhookSettings.URL);
    TOKEN
        .matcher(Urls.withoutQuery(url))
        .results()
        .forEach(token -> settings.conceal(token.group()));
    if (!new Template(settings.get(WebhookSettings.URL)).names().isEmpty()) {
      throw settings.error(
          WebhookSettings.URL,
          "A webhook has one address, without places. Send the field under 'properties', or use several targets with 'where'.");
    }
    for (String name : settings.find(Envelope.PROPERTIES).orElse(Map.of()).keySet()) {
      if (!name.matches("[\\w-]+") || name.equalsIgnoreCase(Envelope.TYPE)) {
        throw settings.error(
            Envelope.PROPERTIES,
            "'" + name + "' cannot name a header. Use letters, digits and dashes, and not 'type'.");
      }
    }
    signer = signer(settings);
    envelope = new Envelope(settings, "", UnaryOperator.identity());
    concurrency = HttpSettings.positive(settings, WebhookSettings.CONCURRENCY);
    client = new Client(settings, url, concurrency);
  }

  private static Optional<WebhookSigner> signer(Settings settings) {
    Optional<String> secret = settings.find(WebhookSettings.SECRET);
    boolean unsigned = settings.get(WebhookSettings.UNSIGNED);
    if (secret.isPresent() && unsigned) {
      throw settings.error(
          WebhookSettings.UNSIGNED, "Give either 'secret' or 'unsigned', not both.");
    } else if (secret.isEmpty() && !unsigned && !HttpSettings.authenticates(settings)) {
      throw settings.error(
          WebhookSettings.URL,
          "The receiver could not tell who sends these events. Give 'secret', 'auth' or 'headers', or write 'unsigned: true'.");
    }
    try {
      return secret.map(WebhookSigner::new);
    } catch (IllegalArgumentException e) {
      throw settings.error(
          WebhookSettings.SECRET,
          "'secret' must be whsec_, followed by Base64. Make one with: echo whsec_$(openssl rand -base64 32)");
    }
  }

  @Override
  public String destination() {
    // Any of the query, and a long segment of the path, may be what grants access.
    List<String> query =
        Urls.openPairs(url).stream().filter(pair -> !pair.startsWith("code=")).toList();
    return "webhook "
        + TOKEN
            .matcher(Urls.withoutQuery(url))
            .replaceAll(token -> HexFormat.of().toHexDigits(token.group().hashCode()))
        + (query.isEmpty() ? "" : "?" + HexFormat.of().toHexDigits(query.hashCode()));
  }

  /** Receivers need answer nothing but POST, so any status shows all that can be shown. */
  @Override
  public String messageFormat() {
    return envelope.format();
  }

  @Override
  public void check(List<Shape> shapes) {
    envelope.check(shapes);
    try {
      client.send(Call.json("OPTIONS", url, null)).close();
    } catch (NoReplyException e) {
      throw e.failure();
    }
  }

  @Override
  public Publisher open(Shape shape) {
    envelope.check(List.of(shape));
    return new WebhookPublisher(client, envelope, this::call, concurrency);
  }

  @Override
  public Publisher openWorklist(Shape shape) {
    envelope.check(List.of(shape));
    return new WebhookPublisher(client, envelope.forWorklist(), this::call, concurrency);
  }

  private Call call(Message message) {
    long now = Instant.now().getEpochSecond();
    Map<String, String> headers = new LinkedHashMap<>();
    headers.put("Content-Type", message.contentType());
    headers.put("webhook-id", message.id());
    headers.put("webhook-timestamp", Long.toString(now));
    signer.ifPresent(
        key -> headers.put("webhook-signature", key.sign(message.id(), now, message.body())));
    message
        .properties()
        .forEach(
            (name, value) -> headers.put(PROPERTY_PREFIX + name, Urls.encode(value.toString())));
    return new Call(
        "POST", url, headers, new String(message.body(), ISO_8859_1), ISO_8859_1, false);
  }
}
