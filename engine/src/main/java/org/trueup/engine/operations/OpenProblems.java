package org.trueup.engine.operations;

import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.trueup.api.Flaw;
import org.trueup.engine.ledger.Problem;
import org.trueup.engine.ledger.Problems;

/** The problems of one feed or target. An outage is one, however many changes it has delayed. */
final class OpenProblems {
  private static final int KEYS_NAMED = 3;

  private final List<Problems> parts;

  /** How many delayed changes an outage stands for. */
  private final long behindOutage;

  OpenProblems(List<Problems> parts) {
    this.parts = parts;
    long delayed = parts.stream().mapToLong(Problems::delayed).sum();
    long failures = parts.stream().mapToLong(part -> part.count(Problem.Kind.FAILED)).sum();
    behindOutage = failures > delayed ? delayed : 0;
  }

  long total() {
    return parts.stream().mapToLong(Problems::total).sum() - behindOutage;
  }

  /** Visits the first problems by file and line, and returns how many that were. */
  int visitFirst(int limit, Consumer<Problem> visitor) {
    int[] visited = {0};
    for (Problems part : parts) {
      part.visitFirst(
          limit - visited[0],
          behindOutage == 0,
          problem -> {
            visited[0]++;
            visitor.accept(isOfOutage(problem) ? withKeys(problem) : problem);
          });
    }
    return visited[0];
  }

  void forEach(Consumer<Problem> visitor) {
    for (Problems part : parts) {
      part.forEach(
          entry -> {
            Problem problem = entry.problem();
            if (!isOfOutage(problem)) {
              visitor.accept(problem);
            } else if (problem.key().isEmpty()) {
              visitor.accept(withKeys(problem));
            }
          });
    }
  }

  private boolean isOfOutage(Problem problem) {
    return behindOutage > 0 && problem.kind() == Problem.Kind.FAILED;
  }

  /** Names the first keys, since one record that a target chokes on looks like an outage too. */
  private Problem withKeys(Problem outage) {
    String keys =
        parts.stream()
            .flatMap(part -> part.firstDelayed(KEYS_NAMED).stream())
            .limit(KEYS_NAMED)
            .map(Problem::key)
            .collect(Collectors.joining(", "));
    String more = behindOutage > KEYS_NAMED ? " and " + (behindOutage - KEYS_NAMED) + " more" : "";
    return new Problem(
        outage.kind(),
        outage.feed(),
        outage.target(),
        outage.key(),
        outage.origin(),
        outage.line(),
        Flaw.ofRecord(outage.flaw().reason() + " (not confirmed: " + keys + more + ")"));
  }
}
