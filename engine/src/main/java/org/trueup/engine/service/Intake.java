package org.trueup.engine.service;

import java.time.Clock;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.trueup.api.Hint;
import org.trueup.api.SyncException;
import org.trueup.engine.capture.Feed;
import org.trueup.engine.ledger.Inbox;
import org.trueup.engine.ledger.Ledger;
import org.trueup.engine.triggers.Webhook;

/** Stores webhooks in the inbox. Those that arrive during one commit share the next. */
final class Intake implements AutoCloseable {
  private record Arrival(Box box, Hint hint, CompletableFuture<Boolean> stored) {}

  private record Box(String feed, Inbox inbox, int capacity, AtomicLong unread) {}

  private final Ledger ledger;
  private final Clock clock;
  private final Consumer<String> arrived;
  private final Map<String, Box> boxes = new HashMap<>();
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(work -> new Thread(work, "inbox"));
  private List<Arrival> waiting = new ArrayList<>();

  Intake(Ledger ledger, Clock clock, Collection<Feed> feeds, Consumer<String> arrived) {
    this.ledger = ledger;
    this.clock = clock;
    this.arrived = arrived;
    for (Feed feed : feeds) {
      Inbox inbox = ledger.inbox(ledger.feed(feed.name()));
      feed.webhook()
          .ifPresent(
              hook ->
                  boxes.put(
                      feed.name(),
                      new Box(
                          feed.name(), inbox, hook.capacity(), new AtomicLong(inbox.unread()))));
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // It ends with the executor.
  void start() {
    thread.scheduleWithFixedDelay(this::recount, 1, 1, TimeUnit.SECONDS);
  }

  CompletableFuture<Boolean> accept(String feed, Hint hint) {
    if (hint.items().isEmpty() && hint.trees().isEmpty() && !hint.everything()) {
      return CompletableFuture.completedFuture(true);
    }
    Box box = boxes.get(feed);
    if (box == null) {
      // A reload has taken the feed's webhook away since the request came.
      return CompletableFuture.completedFuture(false);
    }
    Arrival arrival = new Arrival(box, hint, new CompletableFuture<>());
    synchronized (this) {
      if (thread.isShutdown() || arrival.box().unread().get() >= arrival.box().capacity()) {
        return CompletableFuture.completedFuture(false);
      }
      arrival.box().unread().incrementAndGet();
      waiting.add(arrival);
      if (waiting.size() == 1) {
        thread.execute(this::store);
      }
    }
    return arrival.stored();
  }

  /** Lets further webhooks in, now that some have been read. */
  synchronized void makeRoom() {
    if (!thread.isShutdown()) {
      thread.execute(this::recount);
    }
  }

  /** Any server may have read or stored webhooks, so only the ledger knows how many wait. */
  private void recount() {
    try {
      for (Box box : boxes.values()) {
        long stored = box.inbox().unread();
        synchronized (this) {
          box.unread()
              .set(stored + waiting.stream().filter(arrival -> arrival.box().equals(box)).count());
        }
      }
    } catch (SyncException reportedByTheWorkers) {
      // The last count stands.
    }
  }

  private void store() {
    List<Arrival> arrivals;
    synchronized (this) {
      arrivals = waiting;
      waiting = new ArrayList<>();
    }
    Collection<List<Arrival>> groups =
        arrivals.stream()
            .collect(
                Collectors.groupingBy(
                    arrival -> List.of(arrival.box().feed(), arrival.hint().republish())))
            .values();
    try {
      ledger.transaction(
          () ->
              groups.forEach(
                  group ->
                      group
                          .get(0)
                          .box()
                          .inbox()
                          .add(
                              Webhook.merged(group.stream().map(Arrival::hint).toList()),
                              group.size(),
                              clock.instant())));
    } catch (RuntimeException e) {
      for (Arrival arrival : arrivals) {
        arrival.box().unread().decrementAndGet();
        arrival.stored().completeExceptionally(e);
      }
      return;
    }
    groups.forEach(group -> arrived.accept(group.get(0).box().feed()));
    arrivals.forEach(arrival -> arrival.stored().complete(true));
  }

  @Override
  public void close() {
    CompletableFuture<Void> emptied;
    synchronized (this) {
      emptied =
          thread.isShutdown()
              ? CompletableFuture.completedFuture(null)
              : CompletableFuture.runAsync(() -> {}, thread);
      thread.shutdown();
    }
    emptied.join();
  }
}
