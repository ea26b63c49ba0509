package org.trueup.engine.delivery;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.trueup.api.ExportTarget;
import org.trueup.api.ReadBack;
import org.trueup.engine.capture.Likeness;
import org.trueup.engine.ledger.Change;

/** Judges one lane's items, and keeps what is wrong with them. */
final class Findings {
  /** The keys whose item is wrong, and is Trueup's to mend. */
  final BitSet wrong = new BitSet();

  /** Those of them that have several rows, which no repair mends. */
  final BitSet duplicated = new BitSet();

  /** The keys that were not compared, since a change of theirs has yet to be delivered. */
  final BitSet pending = new BitSet();

  /** The first findings that are problems. */
  final List<DriftProblems.Cause> causes = new ArrayList<>();

  final Expectations expectations;

  private final Lane lane;
  private final FieldComparison comparison;
  private final OwnForms ownForms;
  private final DriftProblems problems;
  private final BitSet wrongBefore;
  private final Repair repair;
  private final int limit;
  private final List<Finding> first = new ArrayList<>();
  private final Map<Finding.Kind, Long> counts = new EnumMap<>(Finding.Kind.class);
  private long checked;
  private long inOwnForm;

  /** Takes the repair that has just been delivered, whose surviving differences are own forms. */
  Findings(
      Lane lane,
      Expectations expectations,
      OwnForms ownForms,
      DriftProblems problems,
      Repair repair,
      int limit) {
    this.lane = lane;
    this.expectations = expectations;
    this.ownForms = ownForms;
    this.problems = problems;
    wrongBefore = problems.slots();
    this.repair = repair;
    this.limit = limit;
    comparison = new FieldComparison(lane);
  }

  void count(Expectations.Expected expected) {
    switch (expected.state()) {
      case THERE -> checked++;
      case PENDING -> pending.set(expected.change().slot());
      case GONE, LEFT -> same(expected.change().slot());
      case MARKED -> {}
    }
  }

  /** Returns whether an earlier comparison has left a problem open for a key. */
  boolean wasWrong(int slot) {
    return wrongBefore.get(slot);
  }

  long digest(Map<String, @Nullable Object> values) {
    return comparison.digest(values);
  }

  /** Returns whether an item is as it was sent, and notes nothing. */
  boolean agrees(Expectations.Expected expected, ReadBack.Copy copy) {
    return comparison.differences(expected, copy).isEmpty();
  }

  /** Notes that a key has no value in a form of the target's own. */
  void same(int slot) {
    ownForms.retain(slot, List.of());
  }

  /** Judges an item, given what puts any version of its record into the target's form. */
  void compare(
      Expectations.Expected expected,
      ReadBack.Copy copy,
      UnaryOperator<Map<String, @Nullable Object>> form) {
    Change change = expected.change();
    List<Finding.Difference> fields = comparison.differences(expected, copy);
    ownForms.retain(change.slot(), fields);
    if (fields.isEmpty()) {
      return;
    }
    fields.removeIf(field -> ownForms.holds(change.slot(), field));
    boolean repaired = repair.covers(change) && !lane.isWithheld(change.slot());
    // History may be pruned before a repair, so a problem keeps what it showed.
    boolean recorded = causes.size() < DriftProblems.MOST && !lane.isRemote();
    List<Finding.Difference> outdated =
        !fields.isEmpty() && (repaired || recorded) ? outdated(change, fields, form) : List.of();
    if (repaired) {
      fields.stream()
          .filter(field -> !outdated.contains(field))
          .forEach(field -> ownForms.add(change.slot(), field));
      fields = outdated;
    }
    if (fields.isEmpty()) {
      inOwnForm++;
      ownForms.setCounted(change.slot(), lane.holdings.content(change.slot()));
    } else {
      addOwn(Finding.Kind.DIFFERENT, change, fields, outdated);
    }
  }

  /** Returns the differences in which the target still has a value that was sent before. */
  private List<Finding.Difference> outdated(
      Change change,
      List<Finding.Difference> fields,
      UnaryOperator<Map<String, @Nullable Object>> form) {
    List<Map<String, @Nullable Object>> versions =
        lane.versionsBefore(change).stream().map(form).toList();
    return fields.stream()
        .filter(
            field ->
                problems.wasOutdated(change, field)
                    || versions.stream().anyMatch(version -> shows(change, field, version)))
        .toList();
  }

  private boolean shows(
      Change change, Finding.Difference field, Map<String, @Nullable Object> version) {
    Object earlier = version.get(field.field());
    return Likeness.same(field.found(), earlier)
        || ownForms.holds(
            change.slot(), new Finding.Difference(field.field(), earlier, field.found()));
  }

  void missing(Expectations.Expected expected) {
    addOwn(Finding.Kind.MISSING, expected.change(), List.of(), List.of());
  }

  /** Under another match than the key, a deleted record does not prove which item it had. */
  void undeleted(Expectations.Expected expected) {
    if (lane.route.matchesByKey()) {
      addOwn(Finding.Kind.EXTRA, expected.change(), List.of(), List.of());
    } else {
      stranger(expected.change().key());
    }
  }

  /** Notes a further row under a live key. */
  void duplicate(Expectations.Expected expected) {
    Change change = expected.change();
    wrong.set(change.slot());
    duplicated.set(change.slot());
    // What the first row showed is moot, since it may be the one that has to go.
    causes.removeIf(cause -> cause.slot() == change.slot());
    add(
        new Finding(
            Finding.Kind.EXTRA,
            lane.route.feed().name(),
            change.key(),
            List.of(),
            false,
            Finding.Obstacle.DUPLICATE),
        change.slot(),
        List.of());
  }

  void stranger(String key) {
    add(
        new Finding(
            Finding.Kind.EXTRA,
            lane.route.feed().name(),
            key,
            List.of(),
            isExport(),
            Finding.Obstacle.NONE),
        DriftProblems.NO_SLOT,
        List.of());
  }

  /** A whole file is Trueup's own, with all that is in it. */
  boolean isExport() {
    return lane.route.target() instanceof ExportTarget;
  }

  private void addOwn(
      Finding.Kind kind,
      Change change,
      List<Finding.Difference> fields,
      List<Finding.Difference> outdated) {
    wrong.set(change.slot());
    ownForms.setCounted(change.slot(), 0);
    add(
        new Finding(kind, lane.route.feed().name(), change.key(), fields, true, obstacleTo(change)),
        change.slot(),
        outdated);
  }

  private Finding.Obstacle obstacleTo(Change change) {
    if (lane.isWithheld(change.slot())) {
      return Finding.Obstacle.WITHHELD;
    }
    return !isExport() && (repair.covers(change) || problems.hasSurvivedRepair(change))
        ? Finding.Obstacle.SURVIVED_REPAIR
        : Finding.Obstacle.NONE;
  }

  private void add(Finding finding, int slot, List<Finding.Difference> outdated) {
    counts.merge(finding.kind(), 1L, Long::sum);
    if (first.size() < limit) {
      first.add(finding);
    }
    if ((finding.repairable() || slot != DriftProblems.NO_SLOT)
        && causes.size() < DriftProblems.MOST) {
      causes.add(DriftProblems.Cause.of(slot, finding, outdated));
    }
  }

  Drift drift() {
    return new Drift(
        checked,
        pending.cardinality(),
        counts.getOrDefault(Finding.Kind.MISSING, 0L),
        counts.getOrDefault(Finding.Kind.EXTRA, 0L),
        counts.getOrDefault(Finding.Kind.DIFFERENT, 0L),
        inOwnForm,
        first);
  }
}
