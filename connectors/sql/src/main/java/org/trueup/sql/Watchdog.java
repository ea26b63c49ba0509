package org.trueup.sql;

import java.io.IOException;
import java.math.BigDecimal;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Ends a connection on which nothing has moved for too long, unless the database shows its
 * statement as running. It watches the socket, since no driver's own time-out covers a blocked
 * write or can tell a slow query from a dead line.
 */
final class Watchdog implements AutoCloseable {
  /** How many time-outs a statement may last if the database cannot say whether it is running. */
  static final int PATIENCE = 10;

  /** The answer may be on its way just as the database shows the statement as finished. */
  private static final Duration GRACE = Duration.ofMillis(300);

  /** What a database says of a session. */
  enum Activity {
    RUNNING,
    NOT_RUNNING,
    UNKNOWN
  }

  /** Is what a read or write on the socket throws once the watchdog has ended it. */
  static final class Silence extends IOException {
    private static final long serialVersionUID = 1;

    private Silence(String message) {
      super(message);
    }
  }

  /** A read or write on the socket. */
  interface Transfer {
    int run() throws IOException;
  }

  private final Duration timeout;
  private final Function<String, Activity> inquiry;
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final AtomicInteger waiting = new AtomicInteger();
  private final AtomicLong transfers = new AtomicLong();
  private final CountDownLatch closed = new CountDownLatch(1);
  private volatile @Nullable String sessionId;
  private volatile @Nullable String verdict;

  /** Takes what asks the database about a session's id, over another connection. */
  Watchdog(Duration timeout, Function<String, Activity> inquiry) {
    this.timeout = timeout;
    this.inquiry = inquiry;
  }

  /**
   * Takes the id under which the database shows the next statements, or null while it is unknown.
   */
  void identify(@Nullable String id) {
    sessionId = id;
  }

  synchronized void watch(Socket socket) {
    if (sockets.isEmpty()) {
      Thread thread = new Thread(this::patrol, "trueup-sql-watchdog");
      thread.setDaemon(true);
      thread.start();
    }
    sockets.add(socket);
  }

  boolean hasSockets() {
    return !sockets.isEmpty();
  }

  int during(Transfer transfer) throws IOException {
    transfers.incrementAndGet();
    waiting.incrementAndGet();
    try {
      return transfer.run();
    } catch (IOException e) {
      String why = verdict;
      throw why == null ? e : new Silence(why);
    } finally {
      waiting.decrementAndGet();
    }
  }

  private void patrol() {
    Duration tick = timeout.dividedBy(10);
    long seen = -1;
    long since = 0;
    int unanswered = 0;
    while (pause(tick)) {
      if (!isStuckAt(seen)) {
        seen = transfers.get();
        since = System.nanoTime();
        unanswered = 0;
      } else if (System.nanoTime() - since >= timeout.toNanos()) {
        String id = sessionId;
        Activity activity = id == null ? Activity.NOT_RUNNING : inquiry.apply(id);
        unanswered = activity == Activity.UNKNOWN ? unanswered + 1 : 0;
        if ((activity == Activity.NOT_RUNNING || unanswered >= PATIENCE)
            && pause(GRACE)
            && isStuckAt(seen)) {
          giveUp(timeout.multipliedBy(Math.max(1, unanswered)));
        }
        since = System.nanoTime();
      }
    }
  }

  private boolean isStuckAt(long transfer) {
    return waiting.get() > 0 && transfers.get() == transfer;
  }

  /** Returns whether the connection is still open afterwards. */
  private boolean pause(Duration time) {
    try {
      return !closed.await(time.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      return false;
    }
  }

  private void giveUp(Duration silence) {
    verdict =
        "the database has been silent for %s s, and does not show the statement as running. Check the network, or raise 'timeout'."
            .formatted(Cells.shortest(BigDecimal.valueOf(silence.toMillis(), 3)).toPlainString());
    closeSockets();
  }

  private void closeSockets() {
    for (Socket socket : sockets) {
      try {
        socket.close();
      } catch (IOException ignored) {
        // Nothing more is wanted of it.
      }
    }
  }

  @Override
  public void close() {
    closed.countDown();
    closeSockets();
  }
}
