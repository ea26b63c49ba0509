package org.trueup.engine.delivery;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.trueup.api.Event;
import org.trueup.api.EventTarget;
import org.trueup.api.Outcome;
import org.trueup.api.SyncException;
import org.trueup.engine.identity.Reply;
import org.trueup.engine.ledger.Problem;
import org.trueup.engine.run.Run;

/**
 * The events that are under way. Many are sent at once, but only one for each key, and they are
 * settled in the order that they were added.
 */
final class EventWindow implements AutoCloseable {
  /** A crash repeats no more events than these. */
  private static final int MOST_EVENTS = 1_000;

  private static final int MOST_BYTES = 8 << 20;

  private static final class Entry {
    final Announcement announcement;
    final Consumer<Reply> settle;
    @Nullable Entry nextOfKey;
    @Nullable Reply reply;

    /**
     * Whether an earlier change of its key did not pass, so that it is neither sent nor settled.
     */
    boolean heldBack;

    Entry(Announcement announcement, Consumer<Reply> settle) {
      this.announcement = announcement;
      this.settle = settle;
    }

    boolean isOpen() {
      return reply == null && !heldBack;
    }
  }

  private record Flight(List<Entry> entries, CompletableFuture<List<Outcome>> outcomes) {}

  private final Supplier<EventTarget.Publisher> connect;
  private final Runnable save;
  private final boolean passesRefusals;
  private final Deque<Entry> entries = new ArrayDeque<>();
  private final Deque<Entry> ready = new ArrayDeque<>();
  private final Deque<Flight> flights = new ArrayDeque<>();
  private final Map<Integer, Entry> latest = new HashMap<>();
  private EventTarget.@Nullable Publisher publisher;
  private long bytes;

  /**
   * Makes an empty window.
   *
   * @param save stores what has been settled, and is called before more is sent
   * @param passesRefusals whether a key's later events go on after one was refused
   */
  EventWindow(Supplier<EventTarget.Publisher> connect, Runnable save, boolean passesRefusals) {
    this.passesRefusals = passesRefusals;
    this.connect = connect;
    this.save = save;
  }

  /** Returns what the holdings will say of a key once its changes here have passed. */
  long expected(int slot, long otherwise) {
    Entry last = latest.get(slot);
    return last == null ? otherwise : last.announcement.content();
  }

  boolean has(int slot) {
    return latest.containsKey(slot);
  }

  /** Adds a change, and waits until there is room for another. */
  void add(Announcement announcement, Consumer<Reply> settle) {
    Entry entry = new Entry(announcement, settle);
    Entry earlier = latest.put(announcement.change().slot(), entry);
    entries.add(entry);
    bytes += announcement.change().body().size();
    if (earlier != null && earlier.isOpen()) {
      earlier.nextOfKey = entry;
    } else {
      admit(entry, earlier == null || passes(earlier.reply));
    }
    while (entries.size() >= MOST_EVENTS || bytes >= MOST_BYTES) {
      advance();
    }
  }

  /** Waits until everything is settled. */
  void flush() {
    while (!entries.isEmpty()) {
      advance();
    }
  }

  /** Gives a key's next changes their turn, up to the first that must be sent. */
  private void admit(@Nullable Entry first, boolean earlierPassed) {
    boolean clear = earlierPassed;
    for (Entry entry = first; entry != null; entry = entry.nextOfKey) {
      if (!clear) {
        entry.heldBack = true;
      } else if (entry.announcement.event().isPresent()) {
        ready.add(entry);
        return;
      } else {
        clear = reply(entry, entry.announcement.obstacle().orElse(Reply.Done.WITHOUT_ID));
      }
    }
  }

  private boolean passes(@Nullable Reply reply) {
    return reply instanceof Reply.Done
        || (passesRefusals && reply != null && reply.delayedBy().isEmpty());
  }

  private boolean reply(Entry entry, Reply reply) {
    Passage passage = entry.announcement.passage();
    passage.answered(reply);
    entry.reply =
        reply instanceof Reply.Done && passage.flaw().isPresent()
            ? new Reply.NotApplied(Problem.Kind.REFUSED, passage.flaw().orElseThrow())
            : reply;
    return passes(entry.reply);
  }

  private void advance() {
    try {
      dispatch();
      // Each round costs a commit, so it frees half of the window while the other half is sent.
      for (int landed = 0;
          !flights.isEmpty()
              && (landed < MOST_EVENTS / 2 || flights.element().outcomes().isDone()); ) {
        landed += flights.element().entries().size();
        land(flights.remove());
      }
    } catch (SyncException down) {
      abandon(down.getMessage());
      throw down;
    }
    while (!entries.isEmpty() && !entries.element().isOpen()) {
      settleFirst();
    }
  }

  private void dispatch() {
    if (ready.isEmpty()) {
      return;
    }
    save.run();
    if (publisher == null) {
      publisher = connect.get();
    }
    while (!ready.isEmpty()) {
      List<Entry> batch = new ArrayList<>();
      List<Event> events = new ArrayList<>();
      while (!ready.isEmpty() && batch.size() < publisher.batchSize()) {
        batch.add(ready.element());
        events.add(ready.remove().announcement.event().orElseThrow());
      }
      flights.add(new Flight(batch, publisher.send(events)));
    }
  }

  /** Takes a flight's answers, and throws if they say that the target is down or needs a rest. */
  private void land(Flight flight) {
    List<Outcome> outcomes = Run.resultOf(flight.outcomes());
    if (outcomes.size() != flight.entries().size()) {
      throw SyncException.failed(
          "The target gave %s answers to %s events, which is a fault in its connector."
              .formatted(outcomes.size(), flight.entries().size()));
    }
    int putOff = 0;
    String reason = "";
    Duration rest = Duration.ZERO;
    for (int at = 0; at < outcomes.size(); at++) {
      Entry entry = flight.entries().get(at);
      Reply reply = Reply.of(outcomes.get(at), Optional.empty());
      admit(entry.nextOfKey, reply(entry, reply));
      if (reply.delayedBy().isPresent()) {
        reason = putOff++ == 0 ? reply.delayedBy().orElseThrow() : reason;
      }
      if (outcomes.get(at) instanceof Outcome.Retry retry && retry.delay().compareTo(rest) > 0) {
        rest = retry.delay();
      }
    }
    if (putOff == outcomes.size() || !rest.isZero()) {
      throw SyncException.retryAfter(reason, rest);
    }
  }

  /** Settles up to the last event that was confirmed, so that none is sent twice without need. */
  private void abandon(String reason) {
    while (!flights.isEmpty()) {
      try {
        land(flights.remove());
      } catch (SyncException sameCause) {
        // The first failure is the one to report.
      }
    }
    int keep = 0;
    int seen = 0;
    for (Entry entry : entries) {
      seen++;
      boolean confirmed =
          entry.reply instanceof Reply.Done && entry.announcement.event().isPresent();
      keep = confirmed ? seen : keep;
    }
    for (; keep > 0; keep--) {
      if (entries.element().isOpen()) {
        admit(entries.element().nextOfKey, reply(entries.element(), Reply.later(reason)));
      }
      settleFirst();
    }
    entries.clear();
    ready.clear();
    latest.clear();
    bytes = 0;
    close();
    save.run();
  }

  private void settleFirst() {
    Entry entry = entries.remove();
    latest.remove(entry.announcement.change().slot(), entry);
    bytes -= entry.announcement.change().body().size();
    if (entry.reply != null) {
      entry.settle.accept(entry.reply);
    }
  }

  /** Lets go of the connection. Sending more makes another. */
  @Override
  public void close() {
    EventTarget.Publisher open = publisher;
    publisher = null;
    if (open != null) {
      open.close();
    }
  }
}
