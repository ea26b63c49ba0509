package org.trueup.api;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A target that is told of every change, such as a bus. */
public non-sealed interface EventTarget extends Target {
  /** Connects. It is called only when there is something to send, and again after a failure. */
  Publisher open(Shape shape);

  /** Connects for a worklist, whose each call is one message: an array of the events' records. */
  default Publisher openWorklist(Shape shape) {
    throw SyncException.configuration(destination() + " cannot take a worklist. Use a webhook.");
  }

  /**
   * Returns text that changes with whatever the configuration makes of an event, such as a template
   * for its message. Every current record is then sent again. It holds no address or credentials.
   */
  default String messageFormat() {
    return "";
  }

  /** A connection, called by one thread. */
  interface Publisher extends AutoCloseable {
    /**
     * Starts to send events, and answers for each, in order, once the broker has. It must answer
     * within a time-out of its own. Several calls may be under way, but never two events for one
     * key, so they may be sent in any order. If this throws or fails, the target counts as down.
     */
    CompletableFuture<List<Outcome>> send(List<Event> events);

    /** Returns the most events in one call. No more than 1,000 are ever under way. */
    default int batchSize() {
      return 250;
    }

    @Override
    void close();
  }
}
