package org.trueup.amqp;

import java.util.List;
import java.util.regex.Pattern;
import org.trueup.api.BadValueException;
import org.trueup.api.EventTarget;
import org.trueup.api.Settings;
import org.trueup.api.Shape;
import org.trueup.api.Target;
import org.trueup.support.events.AmqpEndpoint;
import org.trueup.support.events.Envelope;

/** A queue or topic, or several that a field chooses among. */
record AmqpTarget(AmqpEndpoint endpoint, String address, Envelope envelope, long mostBytes)
    implements EventTarget {
  /** Brokers give slashes, colons and wildcards a meaning, which a record must not bring. */
  private static final Pattern PLAIN_NAME = Pattern.compile("[\\p{L}\\p{N} ._-]{1,255}");

  static Target amqp(Settings settings) {
    return of(settings, endpoint(settings), settings.get(AmqpPlugin.ADDRESS), Long.MAX_VALUE);
  }

  static Target serviceBus(Settings settings) {
    ConnectionString connection = ConnectionString.of(settings);
    return of(
        settings,
        connection.endpoint(),
        connection.entity(settings),
        settings.get(AmqpPlugin.MAX_KB) * 1024L);
  }

  private static Target of(
      Settings settings, AmqpEndpoint endpoint, String address, long mostBytes) {
    return new AmqpTarget(
        endpoint, address, new Envelope(settings, address, AmqpTarget::plainName), mostBytes);
  }

  static AmqpEndpoint endpoint(Settings settings) {
    AmqpEndpoint endpoint = AmqpEndpoint.of(settings);
    if (!endpoint.path().isEmpty()) {
      throw settings.error(
          AmqpEndpoint.URL, "'url' takes no path. Name the queue or topic under 'address'.");
    } else if (settings.get(AmqpPlugin.ADDRESS).isBlank()) {
      throw settings.error(AmqpPlugin.ADDRESS, "'address' is empty. Name a queue or topic.");
    }
    return endpoint;
  }

  private static String plainName(String part) {
    if (!PLAIN_NAME.matcher(part).matches()) {
      throw new BadValueException(
          "The value that chooses the queue or topic may hold only letters, digits, spaces, dots,"
              + " dashes and underscores, 255 at most");
    }
    return part;
  }

  @Override
  public String destination() {
    return "amqp " + endpoint + "/" + address;
  }

  @Override
  public String messageFormat() {
    return envelope.format();
  }

  @Override
  public void check(List<Shape> shapes) {
    envelope.check(shapes);
    new AmqpPublisher(this).close();
  }

  @Override
  public Publisher open(Shape shape) {
    envelope.check(List.of(shape));
    return new AmqpPublisher(this);
  }

  @Override
  public Publisher openWorklist(Shape shape) {
    return new AmqpTarget(endpoint, address, envelope.forWorklist(), mostBytes).open(shape);
  }
}
