package org.trueup.engine.partitions;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.trueup.api.Row;
import org.trueup.api.SyncException;
import org.trueup.engine.capture.Captures;
import org.trueup.engine.capture.Feed;
import org.trueup.engine.capture.FeedResult;
import org.trueup.engine.capture.TopicPart;
import org.trueup.engine.delivery.Route;
import org.trueup.engine.delivery.TargetResult;
import org.trueup.engine.ledger.FeedState;
import org.trueup.engine.ledger.Ledger;
import org.trueup.engine.ledger.TopicPosition;
import org.trueup.engine.operations.Deliveries;
import org.trueup.engine.operations.History;
import org.trueup.engine.operations.Project;
import org.trueup.engine.operations.RunsReport;
import org.trueup.engine.operations.Selection;
import org.trueup.engine.operations.SharedRun;
import org.trueup.engine.run.Handoff;
import org.trueup.engine.run.Run;
import org.trueup.engine.run.RunOptions;
import org.trueup.engine.triggers.Cooldown;

/** One partition of a topic, with the feeds that read it and their targets. */
public final class Partition {
  private static final Duration BETWEEN_RETRIES = Duration.ofMinutes(5);

  /** A message's offset and Kafka's timestamp. */
  public record Position(long offset, long time) {}

  /** The plugin sees nothing of capture, so it has a message of its own. */
  public record Message(long offset, long time, Row row) {}

  private final Project project;
  private final Ledger ledger;
  private final SharedRun runs;
  private final Selection selection;
  private List<Long> delivered = List.of();
  private Cooldown retryRest = Cooldown.NONE;

  Partition(Project project, Ledger ledger, SharedRun runs, Selection selection) {
    this.project = project;
    this.ledger = ledger;
    this.runs = runs;
    this.selection = selection;
  }

  /** Returns the last message that the ledger has. */
  public Optional<Position> position() {
    return selection.feeds().stream()
        .map(feed -> ledger.feed(feed.name()).topicPosition)
        .min(Comparator.comparingLong(TopicPosition::offset))
        .filter(last -> last.offset() >= 0)
        .map(last -> new Position(last.offset(), last.time()));
  }

  /** Returns once the messages are durable. Those that the ledger already has are passed over. */
  public void capture(List<Message> messages) {
    List<TopicPart.Message> batch =
        messages.stream()
            .map(each -> new TopicPart.Message(each.offset(), each.time(), each.row()))
            .toList();
    project.secrets().masking(() -> selection.feeds().forEach(feed -> capture(feed, batch)));
  }

  private void capture(Feed feed, List<TopicPart.Message> batch) {
    requireRunning(feed.name());
    Run run = runs.run(RunOptions.DEFAULT, Run.Purpose.FOLLOW);
    Feed handed = feed.of(feed.partition().orElseThrow().with(batch), feed.declaredName());
    FeedResult result =
        requireNonNull(
            new Captures(run, project.feeds())
                .of(List.of(handed), unused -> new Handoff())
                .get(feed.name()));
    ledger.runs().add(RunsReport.countsOf(run.number(), feed.name(), result));
    result
        .error()
        .ifPresent(
            error -> {
              throw error;
            });
  }

  /**
   * Returns once every change is confirmed or is a problem, and otherwise throws. It is cheap while
   * nothing is due.
   */
  public void deliver() {
    project
        .secrets()
        .masking(
            () -> {
              Instant now = runs.now();
              boolean retries = retryRest.isOver(now);
              if (retries) {
                // The mapping, or what it looks into, may have changed.
                capture(List.of());
              }
              List<Long> standing = standing();
              if (retries || !standing.equals(delivered)) {
                delivered = List.of();
                send(runs.run(RunOptions.DEFAULT, retries ? Run.Purpose.SYNC : Run.Purpose.FOLLOW));
                delivered = standing;
                retryRest = retries ? new Cooldown(now, BETWEEN_RETRIES) : retryRest;
              }
            });
  }

  private void send(Run run) {
    Deliveries deliveries =
        new Deliveries(run, project, selection.routes(), feed -> Handoff.ended());
    deliveries.await();
    Map<String, TargetResult> results = deliveries.results();
    results.forEach(
        (name, result) -> ledger.runs().add(RunsReport.countsOf(run.number(), name, result)));
    results.forEach(
        (name, result) -> {
          result
              .error()
              .ifPresent(
                  error -> {
                    throw error;
                  });
          if (result.pending() > 0) {
            throw SyncException.unavailable(
                "Changes wait for the target '%s'. If it is paused, go on with: trueup resume %s"
                    .formatted(name, name),
                null);
          }
        });
    if (run.purpose() == Run.Purpose.SYNC) {
      selection.feeds().forEach(feed -> History.prune(run, project, feed));
    }
  }

  private void requireRunning(String feed) {
    if (ledger.marks().isPaused(feed)) {
      throw SyncException.unavailable(
          "The feed '%1$s' is paused. To go on: trueup resume %1$s".formatted(feed), null);
    }
  }

  /** Returns numbers that differ whenever a delivery might find something new to do. */
  private List<Long> standing() {
    List<Long> numbers = new ArrayList<>();
    for (Route route : selection.routes()) {
      FeedState feed = ledger.feed(route.feed().name());
      numbers.addAll(
          List.of(
              feed.head,
              ledger.dues(ledger.subscription(route.destination(), feed)).digest(),
              ledger.marks().remakes(route.destination())));
    }
    return numbers;
  }
}
