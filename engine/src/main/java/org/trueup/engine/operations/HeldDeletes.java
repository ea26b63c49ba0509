package org.trueup.engine.operations;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.trueup.api.SyncException;
import org.trueup.engine.capture.CutRef;
import org.trueup.engine.ledger.Hashes;
import org.trueup.engine.ledger.Ledger;
import org.trueup.engine.ledger.Problem;
import org.trueup.engine.ledger.Problems;
import org.trueup.engine.run.Approval;
import org.trueup.engine.run.RunOptions;

/** The deletes, lost columns and cut files that wait for approval at one moment. */
public final class HeldDeletes {
  private final Map<Approval.Holder, BitSet> slots = new HashMap<>();
  private final Map<String, Set<String>> refs = new HashMap<>();
  private final Set<String> feeds = new HashSet<>();
  private final List<Problem> first = new ArrayList<>();
  private long total;
  private long digest;

  HeldDeletes(Ledger ledger, Selection selection, int limit) {
    for (Problems problems : Status.problemsOf(ledger, selection)) {
      first.addAll(problems.firstHeld(limit - first.size()));
      boolean anyHeld = problems.count(Problem.Kind.HELD) > 0;
      problems.forEach(
          entry -> {
            if (entry.problem().kind() == Problem.Kind.HELD) {
              total++;
              add(entry);
            } else if (CutRef.matches(entry.ref())) {
              add(entry);
              // The deletes of a file that is cut short speak for it, if there are any.
              if (!anyHeld && total++ < limit) {
                first.add(entry.problem());
              }
            }
          });
    }
  }

  public static HeldReport list(Project project, List<String> names, int limit) {
    Selection selection = project.select(names);
    try (Ledger ledger = project.inspectLedger()) {
      HeldDeletes held = new HeldDeletes(ledger, selection, limit);
      return new HeldReport(held.total, held.token(), held.first);
    }
  }

  private void add(Problems.Entry entry) {
    Problem problem = entry.problem();
    digest += Hashes.value(List.of(problem.feed(), problem.target(), problem.key()));
    feeds.add(problem.feed());
    if (entry.kept().get("slot") instanceof Long slot) {
      slots
          .computeIfAbsent(
              new Approval.Holder(problem.feed(), problem.target()), unused -> new BitSet())
          .set(slot.intValue());
    } else if (problem.target().isEmpty()) {
      digest += Hashes.text(entry.ref());
      refs.computeIfAbsent(problem.feed(), unused -> new HashSet<>()).add(entry.ref());
    } else {
      // An export is held as a whole, and only the reason says what it would lose.
      digest += Hashes.text(problem.flaw().reason());
      slots.put(new Approval.Holder("", problem.target()), new BitSet());
    }
  }

  private String token() {
    return total == 0 ? "" : HexFormat.of().toHexDigits(digest, 12);
  }

  /**
   * Returns a run that releases these and no others. It reads in full, to see what has come back.
   */
  RunOptions approvedBy(String token) {
    if (total == 0) {
      throw SyncException.configuration("No deletes are held.");
    } else if (!token.equals(token())) {
      throw SyncException.configuration(
          "The held deletes are not the set that this token stands for, so nothing was deleted. List them again, and approve that list with the same names.");
    }
    return new RunOptions(
        List.copyOf(feeds),
        true,
        false,
        false,
        false,
        RunOptions.Scope.EVERYTHING,
        new Approval(slots, refs));
  }
}
