package org.trueup.support.events;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.trueup.api.BadValueException;
import org.trueup.api.Event;
import org.trueup.api.Field;
import org.trueup.api.Flaw;
import org.trueup.api.Outcome;
import org.trueup.api.Setting;
import org.trueup.api.Settings;
import org.trueup.api.Shape;
import org.trueup.api.SyncException;
import org.trueup.api.Values;
import org.trueup.support.Template;

/** Makes messages of events, as a target's settings say, and gives each event its outcome. */
public final class Envelope {
  /** The property that carries the event's type. */
  public static final String TYPE = "type";

  public static final Setting<Map<String, String>> PROPERTIES =
      Setting.mapOf(
          Setting.text(
              "properties",
              "Message properties beside 'type', each with the field that gives its value."));
  private static final Setting<Object> MESSAGE =
      Setting.value(
          "message",
          "JSON to send in place of a CloudEvent, with places such as {sku}, {record} and {event.id}.");
  private static final Setting<Integer> BATCH =
      Setting.integer("batch", "Sends up to this many events in each message, as a JSON array.");
  public static final List<Setting<?>> KEYS = List.of(PROPERTIES, MESSAGE, BATCH);

  private static final int USUAL_CALL = 250;
  private static final int LARGEST_BATCH = 1_000;

  private record Address(String feed, String topic, Map<String, Object> properties) {}

  private record Letter(Event event, String json, CompletableFuture<Outcome> outcome) {}

  private final Settings settings;
  private final String topicTemplate;
  private final List<String> topicPlaces;
  private final UnaryOperator<String> checkTopicPart;
  private final Map<String, String> properties;
  private final Optional<Template> message;
  private final Optional<Integer> batch;
  private final String contentType;
  private final boolean worklist;
  private final CloudEvents cloudEvents = new CloudEvents();

  /**
   * Checks the {@link #KEYS}.
   *
   * @param checkTopicPart returns a field's value as it may stand in a topic's name, or throws a
   *     {@link BadValueException}, which refuses that event
   */
  public Envelope(Settings settings, String topicTemplate, UnaryOperator<String> checkTopicPart) {
    this(settings, topicTemplate, checkTopicPart, false);
  }

  private Envelope(
      Settings settings,
      String topicTemplate,
      UnaryOperator<String> checkTopicPart,
      boolean worklist) {
    this.worklist = worklist;
    this.settings = settings;
    this.topicTemplate = topicTemplate;
    this.checkTopicPart = checkTopicPart;
    topicPlaces = new Template(topicTemplate).names();
    properties = settings.find(PROPERTIES).orElse(Map.of());
    message = settings.find(MESSAGE).map(Template::new);
    batch = settings.find(BATCH);
    if (properties.containsKey(TYPE)) {
      throw settings.error(
          PROPERTIES, "The property 'type' carries the event's type. Choose another name.");
    } else if (batch.filter(size -> size < 1 || size > LARGEST_BATCH).isPresent()) {
      throw settings.error(BATCH, "'batch' must be from 1 to " + LARGEST_BATCH + ".");
    }
    contentType =
        message.isPresent() || worklist
            ? "application/json"
            : batch.isPresent()
                ? "application/cloudevents-batch+json"
                : "application/cloudevents+json";
  }

  /**
   * Returns an envelope whose each call is one message for each address: an array of plain records.
   */
  public Envelope forWorklist() {
    if (batch.isPresent()) {
      throw settings.error(BATCH, "A worklist's 'batch' stands beside 'worklist'. Move it there.");
    }
    return new Envelope(settings, topicTemplate, checkTopicPart, true);
  }

  /** Returns text that changes with the content of messages, as {@code EventTarget} asks. */
  public String format() {
    return Values.json(List.of(new TreeMap<>(properties), settings.find(MESSAGE).orElse("")));
  }

  /** Fails on a place or property that names no field. Call it from {@code open} too. */
  public void check(List<Shape> shapes) {
    for (Shape shape : shapes) {
      unknown(topicPlaces, shape)
          .ifPresent(
              why -> {
                throw SyncException.configuration("In '" + topicTemplate + "', " + why);
              });
      unknown(List.copyOf(properties.values()), shape)
          .ifPresent(
              why -> {
                throw settings.error(PROPERTIES, "In 'properties', " + why);
              });
      unknown(message.map(Template::names).orElse(List.of()), shape)
          .ifPresent(
              why -> {
                throw settings.error(MESSAGE, "In 'message', " + why);
              });
    }
  }

  private static Optional<String> unknown(List<String> names, Shape shape) {
    return names.stream()
        .filter(name -> !EventValues.exists(name, shape))
        .findFirst()
        .map(
            name ->
                "'%s' is not a field that the feed '%s' sends here. Use one of: %s."
                    .formatted(
                        name,
                        shape.feed(),
                        Stream.concat(
                                shape.fields().stream().map(Field::name), EventValues.OWN.stream())
                            .collect(Collectors.joining(", "))));
  }

  /** Returns whether no field has a say in the topic. */
  public boolean hasOneTopic() {
    return topicPlaces.isEmpty();
  }

  /** Returns what a publisher should give as its own batch size. */
  public int batchSize() {
    return batch.map(size -> size * Math.max(1, USUAL_CALL / size)).orElse(USUAL_CALL);
  }

  /**
   * Hands each message to {@code transmit}, and answers for each event in order.
   *
   * <p>A refused batch is sent again in halves, so that a bad event stops only itself. Those calls
   * of {@code transmit} come later and from another thread, but never two at once.
   */
  public CompletableFuture<List<Outcome>> send(
      List<Event> events, Function<Message, CompletableFuture<Outcome>> transmit) {
    List<CompletableFuture<Outcome>> outcomes = new ArrayList<>(events.size());
    Map<Address, List<Letter>> groups = new LinkedHashMap<>();
    for (Event event : events) {
      Address address;
      String json;
      try {
        EventValues values = new EventValues(event);
        address = new Address(event.feed(), topic(values), properties(values));
        json =
            message.isPresent()
                ? Values.json(message.get().fill(values))
                : worklist ? Values.json(event.record()) : cloudEvents.json(event);
      } catch (BadValueException e) {
        outcomes.add(
            CompletableFuture.completedFuture(new Outcome.Refused(Flaw.ofRecord(e.getMessage()))));
        continue;
      }
      if (batch.isEmpty() && !worklist) {
        outcomes.add(transmit.apply(message(event.id(), event.key(), address, json)));
      } else {
        Letter letter = new Letter(event, json, new CompletableFuture<>());
        groups.computeIfAbsent(address, unused -> new ArrayList<>()).add(letter);
        outcomes.add(letter.outcome());
      }
    }
    groups.forEach(
        (address, letters) ->
            sendInBatches(address, letters, batch.orElse(letters.size()), transmit));
    return CompletableFuture.allOf(outcomes.toArray(CompletableFuture<?>[]::new))
        .thenApply(done -> outcomes.stream().map(CompletableFuture::join).toList());
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The letters' own futures carry any failure.
  private synchronized void sendInBatches(
      Address address,
      List<Letter> all,
      int size,
      Function<Message, CompletableFuture<Outcome>> transmit) {
    for (int from = 0; from < all.size(); from += size) {
      List<Letter> letters = all.subList(from, Math.min(all.size(), from + size));
      transmit
          .apply(batchOf(address, letters))
          .thenAcceptAsync(
              outcome -> {
                if (outcome instanceof Outcome.Refused && letters.size() > 1) {
                  sendInBatches(address, letters, (letters.size() + 1) / 2, transmit);
                } else {
                  // A reply to a batch is no record's own.
                  Outcome shared =
                      outcome instanceof Outcome.Confirmed ? Outcome.CONFIRMED : outcome;
                  letters.forEach(letter -> letter.outcome().complete(shared));
                }
              })
          .exceptionally(
              failure -> {
                letters.forEach(letter -> letter.outcome().completeExceptionally(failure));
                return null;
              });
    }
  }

  /** A repeat that holds other events has another id, so no broker drops it as a duplicate. */
  private Message batchOf(Address address, List<Letter> letters) {
    String ids =
        letters.stream().map(letter -> letter.event().id()).collect(Collectors.joining(" "));
    return message(
        UUID.nameUUIDFromBytes(ids.getBytes(UTF_8)).toString(),
        address.feed(),
        address,
        letters.stream().map(Letter::json).collect(Collectors.joining(",", "[", "]")));
  }

  private Message message(String id, String key, Address address, String json) {
    return new Message(
        id, key, address.topic(), contentType, json.getBytes(UTF_8), address.properties());
  }

  private String topic(EventValues values) {
    return topicPlaces.isEmpty()
        ? topicTemplate
        : Template.fillText(
            topicTemplate,
            name -> {
              String part = Template.spelled(values.value(name));
              if (part.isEmpty()) {
                throw new BadValueException("'" + name + "' chooses the topic, and has no value");
              }
              return checkTopicPart.apply(part);
            });
  }

  private Map<String, Object> properties(EventValues values) {
    if (properties.isEmpty()) {
      return Map.of(TYPE, values.event().type());
    }
    Map<String, Object> filled = new LinkedHashMap<>();
    filled.put(TYPE, values.event().type());
    properties.forEach(
        (name, field) -> {
          Object value = values.value(field);
          if (value != null) {
            filled.put(
                name,
                value instanceof Long || value instanceof Boolean ? value : Values.text(value));
          }
        });
    return filled;
  }
}
