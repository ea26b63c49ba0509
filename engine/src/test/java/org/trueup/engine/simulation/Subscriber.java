package org.trueup.engine.simulation;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.trueup.api.Event;
import org.trueup.api.EventTarget;
import org.trueup.api.Outcome;
import org.trueup.api.Shape;
import org.trueup.api.Target;

/** Keeps a copy of a feed from its events, and drops an id that it has seen, as the manual asks. */
final class Subscriber extends Store {
  /** Whether the events are old ones, which "can leave a subscriber behind" if it applies them. */
  boolean replaying;

  private final Map<String, Event> seen = new HashMap<>();
  private final Set<String> applied = new HashSet<>();

  Subscriber(String name, Network network) {
    super(name, network);
  }

  private Outcome take(Event event) {
    if (network.refuses(name, event.record())) {
      return REFUSED;
    }
    Event copy =
        new Event(
            event.id(),
            event.feed(),
            event.kind(),
            event.key(),
            event.version(),
            event.time(),
            List.copyOf(event.changed()),
            new LinkedHashMap<>(event.record()));
    Event earlier = seen.putIfAbsent(event.id(), copy);
    if (!replaying && applied.add(event.id())) {
      consume(event.key(), event.record(), event.kind() == Event.Kind.DELETED);
    }
    if (earlier != null && !earlier.equals(copy)) {
      complain("an event id has two contents", earlier + " and " + copy);
    }
    return Outcome.CONFIRMED;
  }

  @Override
  Target at(String address) {
    return new Connector(address);
  }

  private final class Connector extends Endpoint implements EventTarget {
    Connector(String address) {
      super(address);
    }

    @Override
    public Publisher open(Shape shape) {
      return new Publisher() {
        @Override
        public CompletableFuture<List<Outcome>> send(List<Event> events) {
          return CompletableFuture.completedFuture(
              network.write(name, () -> events.stream().map(Subscriber.this::take).toList()));
        }

        @Override
        public int batchSize() {
          return 4;
        }

        @Override
        public void close() {}
      };
    }
  }
}
