package org.trueup.engine.operations;

import java.util.List;
import java.util.function.Consumer;
import org.trueup.engine.ledger.Problem;

/** Open problems, read from the ledger as they are visited. It lasts while that is open. */
public final class ProblemListing {
  private final List<OpenProblems> parts;
  private final long total;

  ProblemListing(List<OpenProblems> parts) {
    this.parts = parts;
    total = parts.stream().mapToLong(OpenProblems::total).sum();
  }

  public long total() {
    return total;
  }

  /** Visits the first problems by feed, file and line, with only a few in memory at once. */
  public void visitFirst(int limit, Consumer<Problem> visitor) {
    int left = limit;
    for (OpenProblems part : parts) {
      left -= part.visitFirst(left, visitor);
    }
  }
}
