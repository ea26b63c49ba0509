package org.trueup.engine.delivery;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.trueup.api.KeyedTarget;
import org.trueup.api.Write;
import org.trueup.engine.identity.Reply;

/** Carries batches to a target that finds its items itself. */
record TableCourier(KeyedTarget.Writer writer, Policy policy) implements Courier {
  @Override
  public int batchSize() {
    return writer.batchSize();
  }

  @Override
  public List<Reply> deliver(List<Attempt> attempts) {
    List<Write> writes = new ArrayList<>(attempts.size());
    attempts.forEach(attempt -> writes.add(softened(attempt.write())));
    List<Reply> replies = new ArrayList<>(attempts.size());
    writer.write(writes).forEach(outcome -> replies.add(Reply.of(outcome, Optional.empty())));
    return replies;
  }

  /** A delete that only sets fields is an update, of the last known record with those in it. */
  private Write softened(Write write) {
    boolean soft = write.kind() == Write.Kind.DELETE && !policy.setOnDelete().isEmpty();
    return soft
        ? new Write(
            write.feed(), Write.Kind.UPDATE, write.key(), write.record(), write.formerMatches())
        : write;
  }

  @Override
  public List<String> finish() {
    writer.finish();
    return writer.notices();
  }

  @Override
  public void close() {
    writer.close();
  }
}
