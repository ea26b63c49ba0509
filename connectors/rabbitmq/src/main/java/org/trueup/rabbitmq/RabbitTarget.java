package org.trueup.rabbitmq;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.trueup.rabbitmq.RabbitPlugin.EXCHANGE;
import static org.trueup.rabbitmq.RabbitPlugin.ROUTING_KEY;

import java.util.List;
import org.trueup.api.EventTarget;
import org.trueup.api.Settings;
import org.trueup.api.Shape;
import org.trueup.api.Target;
import org.trueup.support.events.AmqpEndpoint;
import org.trueup.support.events.Envelope;

/** An exchange, and how each event's routing key is made. */
record RabbitTarget(AmqpEndpoint endpoint, String exchange, String routingKey, Envelope envelope)
    implements EventTarget {
  static Target of(Settings settings) {
    String exchange = settings.find(EXCHANGE).orElse("");
    if (exchange.isEmpty() && !settings.has(ROUTING_KEY.name())) {
      throw settings.error(EXCHANGE, "Give an 'exchange', or a queue's name as 'routing-key'.");
    } else if (exchange.contains("{") || exchange.getBytes(UTF_8).length > 255) {
      throw settings.error(
          EXCHANGE,
          "'exchange' is a fixed name of up to 255 bytes. A field can choose the 'routing-key'.");
    }
    String routingKey = settings.get(ROUTING_KEY);
    return new RabbitTarget(
        AmqpEndpoint.of(settings),
        exchange,
        routingKey,
        new Envelope(settings, routingKey, part -> part));
  }

  String virtualHost() {
    return endpoint.path().isEmpty() ? "/" : endpoint.path();
  }

  @Override
  public String destination() {
    return String.join(" ", "rabbitmq", endpoint.toString(), virtualHost(), exchange, routingKey);
  }

  @Override
  public String messageFormat() {
    return envelope.format();
  }

  @Override
  public void check(List<Shape> shapes) {
    envelope.check(shapes);
    new RabbitPublisher(this).close();
  }

  @Override
  public Publisher open(Shape shape) {
    envelope.check(List.of(shape));
    return new RabbitPublisher(this);
  }

  @Override
  public Publisher openWorklist(Shape shape) {
    return new RabbitTarget(endpoint, exchange, routingKey, envelope.forWorklist()).open(shape);
  }
}
