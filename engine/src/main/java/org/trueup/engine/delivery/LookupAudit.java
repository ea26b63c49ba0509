package org.trueup.engine.delivery;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.trueup.api.ItemWrite;
import org.trueup.api.ReadBack;
import org.trueup.engine.ledger.Change;

/** Compares a remote system, by asking it for each item that the ledger knows of. */
final class LookupAudit {
  private static final int BATCH = 100;

  private final Lane lane;
  private final Findings findings;
  private final ReadBack.Lookup target;
  private final Family family;
  private final List<Expectations.Expected> batch = new ArrayList<>();

  LookupAudit(Lane lane, Findings findings, ReadBack.Lookup target, Family family) {
    this.lane = lane;
    this.findings = findings;
    this.target = target;
    this.family = family;
  }

  void compare(Expectations expectations) {
    expectations.forEach(
        expected -> {
          findings.count(expected);
          // Under another match than the key, a deleted record's values may be a live one's by now.
          boolean gone =
              expected.state() == Expectations.State.GONE
                  && lane.route.matchesByKey()
                  && !lane.shaper().matchOf(expected.record()).isEmpty()
                  && !expectations.hasPassedOn(expected);
          if (gone || expected.state() == Expectations.State.THERE) {
            batch.add(expected);
          }
          if (batch.size() == BATCH) {
            ask();
          }
        });
    if (!batch.isEmpty()) {
      ask();
    }
  }

  private void ask() {
    Iterator<Optional<ReadBack.Copy>> copies =
        target
            .read(batch.stream().map(one -> itemOf(one.change(), one.record())).toList())
            .iterator();
    for (Expectations.Expected expected : batch) {
      Optional<ReadBack.Copy> copy = copies.next();
      if (expected.state() == Expectations.State.GONE) {
        copy.filter(item -> item.id().filter(findings.expectations::isOwned).isEmpty())
            .ifPresent(unused -> findings.undeleted(expected));
      } else if (copy.isEmpty()) {
        findings.missing(expected);
      } else {
        findings.compare(expected, copy.get(), record -> formOf(expected.change(), record));
      }
    }
    batch.clear();
  }

  /** Only a read tells how the target would show a version of a record. */
  private Map<String, @Nullable Object> formOf(
      Change change, Map<String, @Nullable Object> record) {
    return lane.shaper().matchOf(record).isEmpty()
        ? record
        : target
            .read(List.of(itemOf(change, record)))
            .get(0)
            .map(ReadBack.Copy::expected)
            .orElse(record);
  }

  private ItemWrite itemOf(Change change, Map<String, @Nullable Object> record) {
    return new ItemWrite(
        change.key(),
        lane.links.id(change.slot()).orElse(""),
        lane.shaper().matchOf(record),
        record,
        record,
        Map.of(),
        family.parentOf(lane, change).flatMap(Family.Parent::id));
  }
}
