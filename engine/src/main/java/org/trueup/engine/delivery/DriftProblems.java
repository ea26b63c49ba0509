package org.trueup.engine.delivery;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.trueup.api.Flaw;
import org.trueup.engine.ledger.Change;
import org.trueup.engine.ledger.Hashes;
import org.trueup.engine.ledger.Holdings;
import org.trueup.engine.ledger.Problem;
import org.trueup.engine.ledger.Problems;
import org.trueup.engine.run.Run;

/** One lane's open problems of drift. Edits wait for {@link #save}. */
final class DriftProblems {
  /** More would tell a person nothing new, and each run compares them all again. */
  static final int MOST = 1_000;

  static final int NO_SLOT = -1;

  private static final String OF_RECORD = "drift ";
  private static final String EMPTIED = "emptied";

  /**
   * A finding without its values.
   *
   * @param outdated hashes of the values found that Trueup had sent before
   */
  record Cause(int slot, String key, Flaw flaw, List<Long> outdated, boolean survivedRepair) {
    static Cause of(int slot, Finding finding, List<Finding.Difference> outdated) {
      return new Cause(
          slot,
          finding.key(),
          finding.flaw(),
          outdated.stream().map(DriftProblems::hash).toList(),
          finding.obstacle() == Finding.Obstacle.SURVIVED_REPAIR);
    }
  }

  /** A stored problem, with what the target had confirmed when it was found. */
  private record Open(Cause cause, long content) {}

  private final Lane lane;
  private final long run;
  private final Problems problems;
  private final Map<String, Open> byKey = new HashMap<>();
  private boolean emptied;
  private boolean others;

  DriftProblems(Run run, Lane lane) {
    this.lane = lane;
    this.run = run.number();
    problems =
        run.ledger().problems(lane.subscription, lane.route.feed().name(), lane.route.name());
    if (problems.count(Problem.Kind.DRIFT) > 0) {
      problems.forEach(this::load);
    }
  }

  private void load(Problems.Entry entry) {
    if (entry.ref().equals(EMPTIED)) {
      emptied = true;
    } else if (entry.ref().startsWith(OF_RECORD)) {
      Problem problem = entry.problem();
      Cause cause =
          new Cause(
              entry.kept().get("slot") instanceof Long slot ? slot.intValue() : NO_SLOT,
              problem.key(),
              problem.flaw(),
              entry.kept().get("outdated") instanceof List<?> hashes
                  ? hashes.stream().map(Long.class::cast).toList()
                  : List.of(),
              Boolean.TRUE.equals(entry.kept().get("survived")));
      byKey.put(
          problem.key(),
          new Open(cause, entry.kept().get("content") instanceof Long content ? content : 0));
    } else {
      others |= entry.problem().kind() == Problem.Kind.DRIFT;
    }
  }

  private static long hash(Finding.Difference difference) {
    return Hashes.pair(Hashes.text(difference.field()), Hashes.value(difference.found()));
  }

  /** Returns the keys that have a problem. */
  BitSet slots() {
    BitSet slots = new BitSet();
    byKey.values().stream()
        .mapToInt(open -> open.cause().slot())
        .filter(slot -> slot != NO_SLOT)
        .forEach(slots::set);
    return slots;
  }

  boolean isEmpty() {
    return byKey.isEmpty();
  }

  /** Returns whether only a comparison of the whole target can tell if some problem has ended. */
  boolean needsFullComparison() {
    return byKey.values().stream().anyMatch(open -> open.cause().slot() == NO_SLOT);
  }

  /** Returns whether an export's delivery has a problem with the file as a whole. */
  boolean hasOthers() {
    return others;
  }

  /** Returns whether an earlier comparison knew the value found as one that was sent before. */
  boolean wasOutdated(Change change, Finding.Difference difference) {
    Open open = byKey.get(change.key());
    return open != null && open.cause().outdated().contains(hash(difference));
  }

  boolean hasSurvivedRepair(Change change) {
    Open open = byKey.get(change.key());
    return open != null && open.cause().survivedRepair();
  }

  boolean isEmptied() {
    return emptied;
  }

  /** Has one problem stand for all the records of a table that is not filled again. */
  void openEmptied() {
    endAll();
    emptied = true;
    problems.put(
        EMPTIED,
        run,
        Problem.Kind.DRIFT,
        "",
        Flaw.ofRecord(
            "the table was emptied again right after it was refilled, so it is left as it is; once nothing empties it, 'verify --repair' or 'run --republish' fills it; if it is meant to be emptied, write 'verify: off' on the target"),
        Map.of());
  }

  void endEmptied() {
    if (emptied) {
      problems.remove(EMPTIED);
    }
    emptied = false;
  }

  /** Ends the problems of every record. */
  void endAll() {
    end(open -> true);
  }

  /** Ends the problems of records that the target has confirmed a change of since. */
  void endRewritten() {
    end(
        open -> {
          int slot = open.cause().slot();
          long content = slot == NO_SLOT ? open.content() : lane.holdings.content(slot);
          return content != open.content()
              && (content == Holdings.DELETED || Holdings.isConfirmed(content));
        });
  }

  /** Opens a problem for each finding, and ends those of the records that were found right. */
  void follow(Findings findings) {
    if (emptied && findings.drift().missing() > 0) {
      return;
    }
    endEmptied();
    Set<String> found = findings.causes.stream().map(Cause::key).collect(Collectors.toSet());
    end(
        open -> {
          int slot = open.cause().slot();
          return slot == NO_SLOT
              ? findings.expectations.coversAll() && !found.contains(open.cause().key())
              : findings.expectations.covers(slot)
                  && !findings.pending.get(slot)
                  && !findings.wrong.get(slot);
        });
    for (Cause cause : findings.causes) {
      if (byKey.size() < MOST || byKey.containsKey(cause.key())) {
        open(cause);
      }
    }
  }

  private void open(Cause cause) {
    Open open = new Open(cause, cause.slot() == NO_SLOT ? 0 : lane.holdings.content(cause.slot()));
    if (!open.equals(byKey.put(cause.key(), open))) {
      problems.put(
          OF_RECORD + cause.key(),
          run,
          Problem.Kind.DRIFT,
          cause.key(),
          cause.flaw(),
          Map.of(
              "slot",
              (long) cause.slot(),
              "content",
              open.content(),
              "outdated",
              cause.outdated(),
              "survived",
              cause.survivedRepair()));
    }
  }

  private void end(Predicate<Open> ended) {
    for (Open open : byKey.values().stream().filter(ended).toList()) {
      byKey.remove(open.cause().key());
      problems.remove(OF_RECORD + open.cause().key());
    }
  }

  boolean hasEdits() {
    return problems.hasEdits();
  }

  /** Stores the edits, within the caller's transaction. */
  void save() {
    problems.save();
  }
}
