package org.trueup.engine.service;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.trueup.api.Hint;
import org.trueup.engine.capture.Feed;
import org.trueup.engine.delivery.Route;
import org.trueup.engine.ledger.Ledger;
import org.trueup.engine.operations.Project;
import org.trueup.engine.operations.Runs;
import org.trueup.engine.operations.Selection;
import org.trueup.engine.run.RunOptions;

/** The threads that serve one load of a configuration, and their ledger. */
final class Workers {
  final Shift shift;
  private final Intake intake;
  private final List<Worker> readers = new ArrayList<>();
  private final List<Worker> writers = new ArrayList<>();
  private final List<Worker> observers = new ArrayList<>();

  /** Checks a configuration against its ledger, puts it in force, and starts to work. */
  static Workers start(Runs runs, Service.Listener listener) {
    Selection whole = runs.project().select(List.of());
    // Partitions are Kafka Connect's work.
    Selection all =
        new Selection(
            whole.feeds().stream().filter(feed -> feed.partition().isEmpty()).toList(),
            whole.routes().stream().filter(route -> route.feed().partition().isEmpty()).toList());
    Ledger ledger = runs.checkedLedger(all, RunOptions.DEFAULT);
    try {
      return new Workers(new Shift(runs, ledger, listener), whole, all);
    } catch (RuntimeException e) {
      ledger.close();
      throw e;
    }
  }

  private Workers(Shift shift, Selection whole, Selection all) {
    this.shift = shift;
    Project project = shift.project;
    Map<String, FeedWorker> feeds = new HashMap<>();
    List<DestinationWorker> destinations =
        all.routesBy(Route::destination).values().stream()
            .map(routes -> new DestinationWorker(shift, routes))
            .toList();
    intake =
        new Intake(
            shift.ledger,
            shift.runs.clock(),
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
    intake.start();
    Stream.of(readers, writers, observers).flatMap(List::stream).forEach(Worker::start);
  }

  CompletableFuture<Boolean> accept(String feed, Hint hint) {
    shift.vitals.heard(feed, shift.now());
    return intake.accept(feed, hint);
  }

  void wakeWriters() {
    writers.forEach(Worker::wake);
  }

  /** Has each end after the step at hand, since other workers take over what is left. */
  void handOver() {
    Stream.concat(readers.stream(), writers.stream()).forEach(Worker::stop);
  }

  /**
   * Stores the accepted webhooks, and lets the work end.
   *
   * @param deadline as {@link System#nanoTime} counts
   */
  void close(long deadline) {
    intake.close();
    if (awaitEnd(deadline)) {
      shift.ledger.close();
    }
  }

  /** Returns whether all have ended by a deadline, at which the rest are interrupted. */
  boolean awaitEnd(long deadline) {
    boolean ended = true;
    for (List<Worker> workers : List.of(readers, writers, observers)) {
      workers.forEach(Worker::finish);
      for (Worker worker : workers) {
        ended &= worker.awaitEnd(deadline);
      }
    }
    return ended;
  }
}
