package org.trueup.engine.delivery;

import java.util.List;
import java.util.Optional;
import org.trueup.api.SyncException;
import org.trueup.engine.identity.Reply;

/** Carries batches to a target of either keyed kind. Used by one thread at a time. */
interface Courier extends AutoCloseable {
  int batchSize();

  List<Reply> deliver(List<Attempt> attempts);

  /** Returns why the target is no longer called, if its replies have come to say only that. */
  default Optional<SyncException> failure() {
    return Optional.empty();
  }

  /** Ends its work, and returns what the user should know of it. */
  default List<String> finish() {
    return List.of();
  }

  @Override
  void close();
}
