package org.trueup.kafka;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.trueup.api.EventTarget;
import org.trueup.api.Settings;
import org.trueup.api.Shape;
import org.trueup.support.Template;
import org.trueup.support.events.Envelope;

/** A topic, or one for each value of a field, that gets every change. */
final class KafkaTarget implements EventTarget {
  private final Cluster cluster;
  private final String topic;
  private final boolean chosenByField;
  private final Envelope envelope;

  KafkaTarget(Settings settings) {
    cluster = new Cluster(settings);
    topic = settings.get(KafkaPlugin.TARGET_TOPIC);
    chosenByField = !new Template(topic).names().isEmpty();
    // A name has no structure that a value could break into, and the broker judges its characters.
    envelope = new Envelope(settings, topic, UnaryOperator.identity());
    for (String own : List.of(Records.ID, Records.CONTENT_TYPE)) {
      if (settings.find(Envelope.PROPERTIES).orElse(Map.of()).containsKey(own)) {
        throw settings.error(
            Envelope.PROPERTIES,
            "Trueup sets the header '" + own + "' itself. Choose another name.");
      }
    }
  }

  @Override
  public String destination() {
    return cluster.place(topic);
  }

  @Override
  public String messageFormat() {
    return envelope.format();
  }

  @Override
  public void check(List<Shape> shapes) {
    envelope.check(shapes);
    Topics.check(cluster, chosenByField ? Optional.empty() : Optional.of(topic));
  }

  @Override
  public Publisher open(Shape shape) {
    envelope.check(List.of(shape));
    return new KafkaPublisher(cluster, envelope, chosenByField);
  }

  @Override
  public Publisher openWorklist(Shape shape) {
    envelope.check(List.of(shape));
    return new KafkaPublisher(cluster, envelope.forWorklist(), chosenByField);
  }
}
