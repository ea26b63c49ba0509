package org.trueup.engine.capture;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.trueup.api.Flaw;
import org.trueup.api.Row;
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
 * record that loses a name waits for the end of the read, unless some row has shown that name.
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
      unmet.addAll(presence.takesAll() ? formerNames(state) : presence.optionalNames());
      unmet.removeIf(this::isApproved);
      alreadyHeld.stream().filter(unmet::contains).forEach(held::add);
      presence.columns().forEach(meet);
    }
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
    for (String name : presence.takesAll() ? stored.keySet() : unmet) {
      if (unmet.contains(name)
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
              && (reach != Reach.OFFERED || loss.records > 10)
              && wasCommon(name, loss)) {
            held.add(name);
            needsCompleteRead |= reach == Reach.PARTIAL;
          }
        });
    unmet.retainAll(held);
  }

  private boolean wasCommon(String name, Loss loss) {
    if (counts.wasCommon(name, recorder.recordsBefore)) {
      return true;
    } else if (!steady || loss.without.isEmpty()) {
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
            loss.without.entrySet().stream()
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
   * @param mappedAll whether those rows were all mapped, and are all of the feed's records
   */
  void finish(BitSet seen, boolean mappedAll) {
    if (!alreadyHeld.isEmpty()) {
      BitSet superseded = (BitSet) seen.clone();
      superseded.andNot(keptBack);
      boolean anyLeft =
          uncleared.settle(superseded, alreadyHeld.stream().allMatch(this::isApproved));
      if (reach == Reach.OFFERED && !anyLeft && keptBack.isEmpty()) {
        held.clear();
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
            "its values are not cleared, because nearly every record had it and %s now has it in none; bring it back, map its new name, or approve"
                .formatted(recorder.state.source)),
        Map.of(COLUMN, name));
  }

  private static String ref(String name) {
    return "column " + name;
  }
}
