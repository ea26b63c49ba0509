package org.trueup.engine.capture;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.trueup.api.Flaw;
import org.trueup.api.Row;
import org.trueup.api.ValuePath;
import org.trueup.engine.ledger.Body;
import org.trueup.engine.ledger.FeedIndex;
import org.trueup.engine.ledger.FeedState;
import org.trueup.engine.ledger.Hashes;
import org.trueup.engine.ledger.Problem;
import org.trueup.engine.ledger.Stage;
import org.trueup.engine.mapping.Mapped;
import org.trueup.engine.mapping.Mapper;
import org.trueup.engine.mapping.Presence;
import org.trueup.engine.run.Run;

/**
 * Keeps a name that the source has dropped or renamed from clearing its values in every record. A
 * record that loses a name waits for the end of the read, unless some row has shown that name. So
 * does a new record, if a filter reads that name.
 */
final class LostColumns {
  private static final String COLUMN = "column";

  /** Unchanged rows are a tenth at most when a name is lost, so few need to be looked at. */
  private static final int MOST_SKIPPED = 100;

  private static final int SAMPLE = 1_000;

  /** How far a read can tell that a name is lost. */
  enum Reach {
    COMPLETE,
    /** It has only some records, and a complete read can follow. */
    PARTIAL,
    /** It has only some records, and no better read is to be had. */
    OFFERED
  }

  /** The records that lose one name, and what one of them would have in place of its value. */
  private static final class Loss {
    long records;
    long rowsFiltered;
    final Map<String, Long> without = new HashMap<>();
  }

  private final Run run;
  private final Feed feed;
  private final Recorder recorder;
  private final Mapper mapper;
  private final Presence presence;
  private final NameCounts counts;
  private final UnclearedRecords uncleared;
  private final boolean active;
  private final boolean steady;

  private final Set<String> alreadyHeld = new HashSet<>();
  private final Set<String> held = new HashSet<>();

  /** The names that no row of this read has had. */
  private final Set<String> unmet = new HashSet<>();

  /** Those of them that were common, and that a filter reads, here or further on. */
  private final Set<String> unmetByFilters = new HashSet<>();

  private final Map<String, Loss> losses = new TreeMap<>();
  private final BitSet losing = new BitSet();
  private final BitSet keptBack = new BitSet();
  private final List<Row> skipped = new ArrayList<>();
  private final Consumer<String> meet = unmet::remove;
  private final Consumer<String> count;
  private Reach reach = Reach.PARTIAL;
  private long skippedCount;
  private boolean anyRow;
  private boolean needsCompleteRead;

  /**
   * Starts watching.
   *
   * @param steady whether equal rows give the records that they gave at the last read
   */
  LostColumns(Run run, Feed feed, Recorder recorder, Mapper mapper, boolean steady) {
    this.run = run;
    this.feed = feed;
    this.recorder = recorder;
    this.mapper = mapper;
    this.steady = steady;
    FeedState state = recorder.state;
    presence = mapper.presence();
    counts = new NameCounts(state, presence);
    count = meet.andThen(counts::add);
    uncleared = new UnclearedRecords(run.ledger(), recorder);
    // A patch clears nothing, a message stands for itself, and another feed has its own guard.
    active = !mapper.isPatch() && !feed.source().bringsMessages() && feed.upstream().isEmpty();
    if (recorder.problems.count(Problem.Kind.HELD) > 0) {
      recorder.problems.forEach(
          entry -> {
            if (entry.problem().kind() == Problem.Kind.HELD
                && entry.kept().get(COLUMN) instanceof String name) {
              alreadyHeld.add(name);
            }
          });
    }
    if (active) {
      feed.subscribers().paths.forEach(presence::watchInRecord);
      unmet.addAll(presence.takesAll() ? formerNames(state) : presence.optionalNames());
      presence.optionalNames().stream()
          .filter(name -> presence.pathInRecord(name).isPresent())
          .forEach(unmet::add);
      alreadyHeld.stream().filter(this::isApproved).forEach(counts::forget);
      unmet.removeIf(this::isApproved);
      alreadyHeld.stream().filter(unmet::contains).forEach(held::add);
      presence.columns().forEach(meet);
      unmet.stream()
          .filter(this::isFiltered)
          .filter(name -> held.contains(name) || counts.wasCommon(name, recorder.recordsBefore))
          .forEach(unmetByFilters::add);
    }
  }

  private boolean isFiltered(String name) {
    Set<String> further = feed.subscribers().filterPaths;
    return presence.filterNames().contains(name)
        || (presence.pathInRecord(name).isPresent()
            ? further.contains(name)
            : !Collections.disjoint(further, presence.fieldsOf(name)));
  }

  private Set<String> formerNames(FeedState state) {
    Set<String> names = new HashSet<>(alreadyHeld);
    names.addAll(state.lacking.keySet());
    if (state.definition == feed.definition()) {
      state.fields.forEach(field -> names.add(field.name()));
    }
    return names;
  }

  private boolean isApproved(String name) {
    return run.options().approval().covers(feed.name(), ref(name));
  }

  /** Returns whether a field must stay one of the feed's, although the source has dropped it. */
  boolean mayLose(String field) {
    return presence.takesAll() && (unmet.contains(field) || alreadyHeld.contains(field));
  }

  /** Takes the row that the mapper has just mapped. */
  void saw(Mapped mapped) {
    anyRow = true;
    if (active && mapped.verdict() == Mapped.Verdict.KEEP) {
      counts.addRecord();
      presence.forEachName(mapped, count);
    } else if (!unmet.isEmpty() && mapped.verdict() == Mapped.Verdict.REJECTED) {
      presence.forEachName(mapped, meet);
    }
    if (!unmetByFilters.isEmpty()) {
      noteFiltering(mapped);
    }
  }

  /** Counts a row as a loss for each name without which the filters have judged it. */
  private void noteFiltering(Mapped mapped) {
    Mapped.Verdict verdict = mapped.verdict();
    if (verdict == Mapped.Verdict.FILTERED || verdict == Mapped.Verdict.MARKED) {
      presence.forEachName(
          mapped,
          name -> {
            if (presence.filterNames().contains(name)) {
              unmet.remove(name);
            }
          });
    }
    unmetByFilters.retainAll(unmet);
    for (String name : unmetByFilters) {
      // A row that marks a delete often has little else.
      if (verdict == Mapped.Verdict.KEEP
          || (verdict == Mapped.Verdict.FILTERED && presence.filterNames().contains(name))
          || (verdict == Mapped.Verdict.MARKED && presence.marksDeletes(name))) {
        losses.computeIfAbsent(name, unused -> new Loss()).rowsFiltered++;
      }
    }
  }

  /** Returns whether what the filters make of a row is in doubt, for all that is known so far. */
  boolean anyFilterNameUnmet() {
    return !unmetByFilters.isEmpty();
  }

  /** Returns whether the feed's own filters read a name that is lost. */
  boolean doubtsFilter() {
    return unmetByFilters.stream().anyMatch(presence.filterNames()::contains);
  }

  /** Keeps back a change that would create a record, if a filter reads a name that is lost. */
  boolean withholds(Stage.Update update) {
    if (unmetByFilters.isEmpty()
        || Collections.disjoint(unmetByFilters, held)
        || recorder.index.isLive(update.slot())) {
      return false;
    }
    if (update.slot() != FeedIndex.NONE) {
      keptBack.set(update.slot());
    }
    if (reach == Reach.OFFERED) {
      uncleared.keep(update, 0);
    }
    return true;
  }

  /** Takes a row that is known, and so was not mapped. */
  void skipped(Row row) {
    if (skippedCount++ < MOST_SKIPPED && !unmet.isEmpty()) {
      anyRow = true;
      skipped.add(row);
    }
  }

  /** Returns whether a live key's new record must wait for the end of the read. */
  boolean suspects(int slot, Map<String, @Nullable Object> record) {
    if (unmet.isEmpty() || (recorder.recordsBefore <= 10 && held.isEmpty())) {
      return false;
    }
    Map<String, @Nullable Object> stored = recorder.storedRecord(slot);
    for (String name : unmet) {
      if (couldHave(stored, name)
          && presence.fieldsOf(name).stream()
              .anyMatch(field -> hashOf(stored, field) != hashOf(record, field))) {
        Loss loss = losses.computeIfAbsent(name, unused -> new Loss());
        loss.records++;
        presence
            .soleFieldsOf(name)
            .forEach(field -> loss.without.put(field, hashOf(record, field)));
        losing.set(slot);
      }
    }
    return losing.get(slot);
  }

  private boolean couldHave(Map<String, @Nullable Object> record, String name) {
    Optional<ValuePath> path = presence.pathInRecord(name);
    return path.isPresent()
        ? path.get().isPresentIn(record)
        : !presence.takesAll() || record.containsKey(name);
  }

  private static long hashOf(Map<String, @Nullable Object> record, String field) {
    return record.containsKey(field) ? Hashes.pair(Hashes.value(record.get(field)), 1) : 0;
  }

  /** Decides which names are lost, once the source's rows have run out. */
  void decide(Reach reach) {
    this.reach = reach;
    if (losses.keySet().stream().anyMatch(unmet::contains)) {
      skipped.forEach(row -> presence.forEachName(mapper.map(row.fields()), meet));
    }
    losses.keySet().retainAll(unmet);
    // Whether a held name is back, or a new one is lost, is for a complete read to say.
    needsCompleteRead = reach == Reach.PARTIAL && !unmet.containsAll(held);
    if (reach == Reach.COMPLETE && anyRow) {
      held.retainAll(losses.keySet());
    }
    losses.forEach(
        (name, loss) -> {
          // So many unchanged rows cannot all lack a common name.
          if (!held.contains(name)
              && skippedCount * 10 <= recorder.recordsBefore
              && (reach != Reach.OFFERED || Math.max(loss.records, loss.rowsFiltered) > 10)
              && wasCommon(name, loss)) {
            held.add(name);
            needsCompleteRead |= reach == Reach.PARTIAL;
          }
        });
    unmet.retainAll(held);
    unmetByFilters.retainAll(unmet);
  }

  private boolean wasCommon(String name, Loss loss) {
    boolean inRecord = presence.pathInRecord(name).isPresent();
    if (counts.wasCommon(name, recorder.recordsBefore)) {
      return true;
    } else if (!steady || (loss.without.isEmpty() && !inRecord)) {
      return false;
    }
    // A record had the name if it holds anything but what the name's absence gives.
    FeedIndex index = recorder.index;
    int step = reach == Reach.COMPLETE ? 1 : 1 + index.size() / SAMPLE;
    long mayLack = recorder.state.liveRecords - recorder.recordsBefore * 9 / 10;
    long having = 0;
    long lacking = 0;
    for (int slot = 0; slot < index.size() && lacking <= mayLack; slot += step) {
      if (index.isLive(slot)) {
        Map<String, @Nullable Object> record = recorder.storedRecord(slot);
        boolean had =
            inRecord
                ? couldHave(record, name)
                : loss.without.entrySet().stream()
                    .anyMatch(field -> hashOf(record, field.getKey()) != field.getValue());
        having += had ? step : 0;
        lacking += had ? 0 : step;
      }
    }
    return NameCounts.isCommon(having, recorder.recordsBefore);
  }

  /** Returns whether a complete read must follow, to decide on what this one has kept back. */
  boolean needsCompleteRead() {
    return needsCompleteRead;
  }

  /** Returns a change with the stored values of the lost names, if it would have cleared any. */
  Stage.Update spare(Stage.Update update) {
    if (unmet.isEmpty() || !losing.get(update.slot())) {
      return update;
    }
    Map<String, @Nullable Object> stored = recorder.storedRecord(update.slot());
    Map<String, @Nullable Object> record = new LinkedHashMap<>(recorder.decode(update.body()));
    for (String name : unmet) {
      for (String field : presence.fieldsOf(name)) {
        if (stored.containsKey(field)) {
          record.put(field, stored.get(field));
        } else {
          record.remove(field);
        }
      }
    }
    Body body = recorder.encode(record);
    if (body.fingerprint() == update.body().fingerprint()) {
      return update;
    }
    keptBack.set(update.slot());
    if (reach == Reach.OFFERED) {
      uncleared.keep(update, body.fingerprint());
    }
    // Without a digest, the row is mapped again on each read.
    return new Stage.Update(update.slot(), update.key(), body, 0, update.place());
  }

  /** Returns the keys whose records are not what their rows gave. */
  BitSet keptBack() {
    return keptBack;
  }

  /**
   * Stores the holds, and what later reads must know of the names.
   *
   * @param seen the keys that this read has had a row of
   * @param shown whether this read has shown a key in any way
   * @param mappedAll whether those rows were all mapped, and are all of the feed's records
   */
  void finish(BitSet seen, Predicate<String> shown, boolean mappedAll) {
    if (!alreadyHeld.isEmpty()) {
      BitSet superseded = (BitSet) seen.clone();
      superseded.andNot(keptBack);
      boolean anyLeft =
          uncleared.settle(superseded, shown, alreadyHeld.stream().allMatch(this::isApproved));
      if (reach == Reach.OFFERED && !anyLeft && keptBack.isEmpty()) {
        held.retainAll(unmetByFilters);
      }
    }
    counts.finish(mappedAll, held);
    if (needsCompleteRead) {
      return;
    }
    alreadyHeld.stream()
        .filter(name -> !held.contains(name))
        .forEach(name -> recorder.problems.remove(ref(name)));
    held.stream().filter(name -> !alreadyHeld.contains(name)).forEach(this::hold);
  }

  private void hold(String name) {
    recorder.problems.put(
        ref(name),
        recorder.state.reads,
        Problem.Kind.HELD,
        "",
        new Flaw(
            name,
            "",
            "%s, because nearly every record had it and %s now has it in none; bring it back, map its new name, or approve"
                .formatted(
                    unmetByFilters.contains(name)
                        ? "no record is created, and nothing that depends on it changes"
                        : "its values are not cleared",
                    recorder.state.source)),
        Map.of(COLUMN, name));
  }

  private static String ref(String name) {
    return "column " + name;
  }
}
