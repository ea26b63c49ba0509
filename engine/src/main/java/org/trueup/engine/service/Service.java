package org.trueup.engine.service;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.trueup.api.Hint;
import org.trueup.api.SyncException;
import org.trueup.engine.capture.Feed;
import org.trueup.engine.capture.FeedResult;
import org.trueup.engine.delivery.Route;
import org.trueup.engine.delivery.TargetResult;
import org.trueup.engine.ledger.Ledger;
import org.trueup.engine.operations.Completion;
import org.trueup.engine.operations.Controls;
import org.trueup.engine.operations.Project;
import org.trueup.engine.operations.Runs;
import org.trueup.engine.operations.Selection;
import org.trueup.engine.run.RunOptions;
import org.trueup.engine.triggers.Webhook;

/**
 * A configuration that keeps itself in step until it is closed. It holds no lease while it is idle,
 * so commands work beside it.
 */
public final class Service implements AutoCloseable {
  private static final Duration DRAIN = Duration.ofSeconds(20);

  /** Hears what a service does. It is called from several threads, and must not block. */
  public interface Listener {
    /** A feed was read, by a {@code sweep}, for a {@code webhook} or for a {@code message}. */
    default void read(String feed, String trigger, FeedResult result) {}

    default void delivered(String target, TargetResult result) {}

    /** Something other than a source or target failed, such as the ledger. It is tried again. */
    default void failed(String subject, SyncException error) {}
  }

  private final Project project;
  private final Ledger ledger;
  private final Shift shift;
  private final Intake intake;
  private final List<Worker> readers = new ArrayList<>();
  private final List<Worker> writers = new ArrayList<>();
  private final List<Worker> observers = new ArrayList<>();

  public Service(Runs runs, Listener listener) {
    project = runs.project();
    Selection whole = project.select(List.of());
    // Partitions are Kafka Connect's work.
    Selection all =
        new Selection(
            whole.feeds().stream().filter(feed -> feed.partition().isEmpty()).toList(),
            whole.routes().stream().filter(route -> route.feed().partition().isEmpty()).toList());
    ledger = runs.checkedLedger(all, RunOptions.DEFAULT);
    shift = new Shift(runs, ledger, listener);
    Map<String, FeedWorker> feeds = new HashMap<>();
    List<DestinationWorker> destinations =
        all.routesBy(Route::destination).values().stream()
            .map(routes -> new DestinationWorker(shift, routes))
            .toList();
    intake =
        new Intake(
            ledger,
            runs.clock(),
            project.feeds().byName().values(),
            feed -> requireNonNull(feeds.get(feed)).wake());
    Map<String, List<FeedWorker>> families = new HashMap<>();
    for (Feed feed : all.feeds()) {
      List<FeedWorker> family =
          feed.source()
              .family()
              .map(name -> families.computeIfAbsent(name, unused -> new ArrayList<>()))
              .orElseGet(ArrayList::new);
      FeedWorker worker = new FeedWorker(shift, feed, destinations, intake, family);
      family.add(worker);
      feeds.put(feed.name(), worker);
    }
    readers.addAll(feeds.values());
    writers.addAll(destinations);
    for (List<Route> routes : whole.routesBy(Route::name).values()) {
      routes
          .get(0)
          .verification()
          .schedule()
          .ifPresent(when -> writers.add(new VerifyWorker(shift, routes, when)));
    }
    observers.add(new Bookkeeper(shift));
    project.alerts().ifPresent(rules -> observers.add(new AlertWorker(shift, rules)));
    Stream.of(readers, writers, observers).flatMap(List::stream).forEach(Worker::start);
  }

  /** Returns the configuration that it has now. */
  public Project project() {
    return project;
  }

  /** Returns a feed's webhook, if there is such a feed and it has one. */
  public Optional<Webhook> webhook(String feed) {
    return Optional.ofNullable(project.feeds().byName().get(feed)).flatMap(Feed::webhook);
  }

  /**
   * Stores a hint for a feed that has a webhook. It completes with true once that is durable, and
   * at once with false if the inbox is full or the service is stopping.
   */
  public CompletableFuture<Boolean> accept(String feed, Hint hint) {
    shift.vitals.heard(feed, shift.now());
    return intake.accept(feed, hint);
  }

  /** Takes reports that a stage's consumer has processed some events. */
  public void complete(String target, List<Completion> reports) {
    try {
      Controls.complete(project, ledger, target, reports);
    } catch (RuntimeException e) {
      throw project.secrets().mask(e);
    }
    writers.forEach(Worker::wake);
  }

  /**
   * Stores what it has accepted, and gives the work at hand a while to end. The next start does the
   * rest.
   */
  @Override
  public void close() {
    intake.close();
    long deadline = System.nanoTime() + DRAIN.toNanos();
    boolean ended = true;
    for (List<Worker> workers : List.of(readers, writers, observers)) {
      workers.forEach(Worker::finish);
      for (Worker worker : workers) {
        ended &= worker.awaitEnd(deadline);
      }
    }
    if (ended) {
      ledger.close();
    }
  }
}
