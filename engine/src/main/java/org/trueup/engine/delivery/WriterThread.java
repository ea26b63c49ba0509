package org.trueup.engine.delivery;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.trueup.api.SyncException;
import org.trueup.engine.identity.Reply;

/** Writes batches in order on a thread of their own, so that the next is prepared meanwhile. */
final class WriterThread implements AutoCloseable {
  private final Courier courier;
  private final Runnable requireLease;
  private final int batchSize;
  private final ExecutorService thread;
  private CompletableFuture<List<Reply>> last = CompletableFuture.completedFuture(List.of());

  WriterThread(Courier courier, String name, Runnable requireLease) {
    this.courier = courier;
    this.requireLease = requireLease;
    batchSize = courier.batchSize();
    thread = Executors.newSingleThreadExecutor(work -> new Thread(work, "write " + name));
  }

  int batchSize() {
    return batchSize;
  }

  /** Queues a batch. It is never sent if one before it throws. */
  CompletableFuture<List<Reply>> submit(List<Attempt> batch) {
    last =
        last.thenApplyAsync(
            earlier -> {
              requireLease.run();
              return batch.isEmpty() ? List.of() : courier.deliver(batch);
            },
            thread);
    return last;
  }

  Optional<SyncException> failure() {
    return courier.failure();
  }

  List<String> finish() {
    return courier.finish();
  }

  /** Waits for what is under way, so that no write outlives its attempt. */
  @Override
  public void close() {
    last.exceptionally(reportedAlready -> List.of()).join();
    thread.shutdown();
    courier.close();
  }
}
