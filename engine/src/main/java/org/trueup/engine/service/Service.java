package org.trueup.engine.service;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.trueup.api.Hint;
import org.trueup.api.SyncException;
import org.trueup.engine.capture.Feed;
import org.trueup.engine.capture.FeedResult;
import org.trueup.engine.delivery.TargetResult;
import org.trueup.engine.operations.Completion;
import org.trueup.engine.operations.Controls;
import org.trueup.engine.operations.Project;
import org.trueup.engine.operations.Runs;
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

    /** The configuration was loaded again, and has taken the old one's place. */
    default void reloaded() {}
  }

  private final Reloader reloader;

  public Service(Runs runs, Listener listener) {
    reloader = new Reloader(runs, listener);
  }

  /** Returns the configuration that it has now. */
  public Project project() {
    return reloader.current().shift.project;
  }

  /**
   * Loads the configuration again, and puts it in force. It also does so by itself when another
   * command has put the same files in force.
   *
   * @return whether that worked; if not, it keeps the old one, and has a {@link
   *     #configurationError}
   */
  public boolean reload() {
    return reloader.reload();
  }

  /** Returns why it could not reload, or which feeds and targets it has stopped work on. */
  public Optional<SyncException> configurationError() {
    return reloader.error();
  }

  /** Returns a feed's webhook, if there is such a feed and it has one. */
  public Optional<Webhook> webhook(String feed) {
    return Optional.ofNullable(project().feeds().byName().get(feed)).flatMap(Feed::webhook);
  }

  /**
   * Stores a hint for a feed that has a webhook. It completes with true once that is durable, and
   * at once with false if the inbox is full or the service is stopping.
   */
  public CompletableFuture<Boolean> accept(String feed, Hint hint) {
    return reloader.withCurrent(workers -> workers.accept(feed, hint));
  }

  /** Takes reports that a stage's consumer has processed some events. */
  public void complete(String target, List<Completion> reports) {
    Workers workers = reloader.current();
    Project project = workers.shift.project;
    project
        .secrets()
        .masking(() -> Controls.complete(project, workers.shift.ledger, target, reports));
    workers.wakeWriters();
  }

  /**
   * Stores what it has accepted, and gives the work at hand a while to end. The next start does the
   * rest.
   */
  @Override
  public void close() {
    reloader.close(System.nanoTime() + DRAIN.toNanos());
  }
}
