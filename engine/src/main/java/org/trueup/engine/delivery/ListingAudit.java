package org.trueup.engine.delivery;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.trueup.api.ReadBack;
import org.trueup.engine.ledger.Buckets;
import org.trueup.engine.mapping.Keys;

/**
 * Compares a target that lists its items. It keeps two hashes a key, and reads a record again only
 * where those differ. Keys go by their position among the expectations.
 */
final class ListingAudit {
  private static final int NONE = -1;

  private final Shaper shaper;
  private final Expectations expectations;
  private final Findings findings;
  private final ReadBack.Listing target;
  private final Buckets byItem;
  private final int[] slots;
  private final long[] items;
  private final long[] digests;
  private final BitSet there = new BitSet();
  private final BitSet seen = new BitSet();
  private final Set<Long> excused = new HashSet<>();

  /** The match fields of the records to ask for, unless the whole target is read. */
  private final List<Map<String, @Nullable Object>> wanted = new ArrayList<>();

  /** The same for deleted records, unless their item was last seen to be there still. */
  private final List<Map<String, @Nullable Object>> deleted = new ArrayList<>();

  ListingAudit(
      Shaper shaper, Expectations expectations, Findings findings, ReadBack.Listing target) {
    this.shaper = shaper;
    this.expectations = expectations;
    this.findings = findings;
    this.target = target;
    byItem = new Buckets(expectations.size());
    slots = new int[expectations.size()];
    items = new long[expectations.size()];
    digests = new long[expectations.size()];
  }

  void compare() {
    expectations.forEachWithPosition(this::expect);
    if (expectations.coversAll()) {
      if (findings.isExport() && expectations.isShared()) {
        // Another feed's record may have the same key, and must not be taken for this one's.
        target.forEach(this::passIfSame);
      }
      target.forEach(this::judge);
    } else if (!wanted.isEmpty() || !deleted.isEmpty()) {
      target.forEachOf(wanted, deleted, this::judge);
    }
    there.andNot(seen);
    there.stream().forEach(at -> expectations.at(at).ifPresent(findings::missing));
  }

  private void expect(Expectations.Expected expected, int at) {
    findings.count(expected);
    Map<String, @Nullable Object> values = target.expected(expected.record());
    long item = itemOf(values);
    if (expected.state() == Expectations.State.PENDING
        || expected.state() == Expectations.State.LEFT
        || item == 0) {
      excused.add(item);
      expectations
          .formerly(expected.change())
          .forEach(former -> excused.add(itemOf(target.expected(former))));
      return;
    }
    slots[at] = expected.change().slot();
    items[at] = item;
    digests[at] = findings.digest(values);
    there.set(at, expected.state() == Expectations.State.THERE);
    byItem.add(item, at);
    if (!expectations.coversAll() && !shaper.matchOf(expected.record()).isEmpty()) {
      Map<String, @Nullable Object> match = new HashMap<>();
      for (String name : shaper.shape().match()) {
        match.put(name, expected.record().get(name));
      }
      boolean gone = expected.state() == Expectations.State.GONE && !findings.wasWrong(slots[at]);
      (gone ? deleted : wanted).add(match);
    }
  }

  private long itemOf(Map<String, @Nullable Object> values) {
    return shaper.itemOf(shaper.matchOf(values));
  }

  /** Returns the key that should have an item, or else one that has had it. */
  private int positionOf(long item) {
    int best = NONE;
    for (int bucket = byItem.first(item);
        bucket != Buckets.END;
        bucket = byItem.next(bucket, item)) {
      int at = byItem.slot(bucket);
      if (items[at] == item && there.get(at) && !seen.get(at)) {
        return at;
      } else if (items[at] == item && (best == NONE || there.get(at))) {
        best = at;
      }
    }
    return best;
  }

  private void passIfSame(Map<String, @Nullable Object> found) {
    int at = positionOf(itemOf(found));
    if (at != NONE
        && there.get(at)
        && (digests[at] == findings.digest(found)
            || expectations
                .at(at)
                .filter(expected -> findings.agrees(expected, copy(expected, found)))
                .isPresent())) {
      seen.set(at);
    }
  }

  private void judge(Map<String, @Nullable Object> found) {
    long item = itemOf(found);
    int at = positionOf(item);
    boolean known = at != NONE && !seen.get(at);
    if (known && there.get(at)) {
      seen.set(at);
      if (digests[at] == findings.digest(found)) {
        findings.same(slots[at]);
      } else {
        expectations.at(at).ifPresent(expected -> compare(expected, found));
      }
    } else if (excused.contains(item) || (findings.isExport() && expectations.isShared())) {
      return;
    } else if (known) {
      seen.set(at);
      expectations.at(at).ifPresent(expected -> judgeDeleted(expected, found));
    } else if (at != NONE && there.get(at) && !findings.isExport()) {
      expectations.at(at).ifPresent(findings::duplicate);
    } else if (expectations.coversAll() && !expectations.isShared()) {
      findings.stranger(Keys.of(shaper.matchOf(found)).orElse(""));
    }
  }

  private void judgeDeleted(Expectations.Expected deleted, Map<String, @Nullable Object> found) {
    if (deleted.state() == Expectations.State.GONE) {
      if (!expectations.hasPassedOn(deleted)) {
        findings.undeleted(deleted);
      }
    } else if (!findings.agrees(deleted, copy(deleted, found))
        && !expectations.hasPassedOn(deleted)) {
      compare(deleted, found);
    }
  }

  private void compare(Expectations.Expected expected, Map<String, @Nullable Object> found) {
    findings.compare(expected, copy(expected, found), target::expected);
  }

  private ReadBack.Copy copy(Expectations.Expected expected, Map<String, @Nullable Object> found) {
    return new ReadBack.Copy(target.expected(expected.record()), found);
  }
}
