package org.trueup.engine.delivery;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.trueup.api.Flaw;
import org.trueup.engine.identity.Reply;
import org.trueup.engine.ledger.Answers;
import org.trueup.engine.ledger.Change;
import org.trueup.engine.ledger.Ledger;
import org.trueup.engine.ledger.Problem;
import org.trueup.engine.ledger.Problems;
import org.trueup.engine.ledger.Subscription;

/** The changes that a subscription has set aside as problems, at most one for each key. */
final class ParkingLot {
  static final Flaw HELD =
      Flaw.ofRecord("not deleted, because too many records left the target's filter at once");

  private static final String WHOLE = "whole";

  /**
   * A change that is set aside.
   *
   * @param kind {@code FAILED} if the target may take it in a moment
   * @param item for a conflict, the item that it waits for; for an event, the salt of its id
   */
  record Parked(int slot, long seq, Problem.Kind kind, long item) {}

  private final Problems problems;
  private final String source;
  private final long run;
  private final Map<Integer, Parked> bySlot = new HashMap<>();
  private final Map<Integer, Change> standIns = new HashMap<>();
  private final Answers answers;
  private final List<Consumer<Instant>> notes = new ArrayList<>();

  /** The slots that have been tried again, whose confirmation the position cannot tell. */
  private final BitSet retried = new BitSet();

  private boolean hasWhole;
  private String delay = "The target did not take some changes.";

  ParkingLot(Ledger ledger, Route route, Subscription subscription, long run) {
    problems = ledger.problems(subscription, route.feed().name(), route.name());
    source = route.feed().source().describe();
    this.run = run;
    answers = ledger.answers(subscription);
    problems.forEach(
        entry -> {
          if (entry.ref().equals(WHOLE)) {
            hasWhole = true;
          } else if (entry.problem().kind() != Problem.Kind.DRIFT) {
            Parked parked =
                new Parked(
                    (int) number(entry, "slot"),
                    number(entry, "seq"),
                    entry.problem().kind(),
                    number(entry, "item"));
            bySlot.put(parked.slot(), parked);
          }
        });
  }

  private static long number(Problems.Entry entry, String name) {
    return (Long) requireNonNull(entry.kept().get(name));
  }

  /** Has a key's latest change stand for whichever earlier one is parked next. */
  void parkAs(Change latest) {
    standIns.put(latest.slot(), latest);
  }

  boolean is(int slot, Problem.Kind kind) {
    return has(slot) && requireNonNull(bySlot.get(slot)).kind() == kind;
  }

  void park(Change failed, Problem.Kind kind, Flaw flaw, long item) {
    Change change = standIns.getOrDefault(failed.slot(), failed);
    delay = kind == Problem.Kind.FAILED ? flaw.reason() : delay;
    bySlot.put(change.slot(), new Parked(change.slot(), change.seq(), kind, item));
    note(failed, kind.toString(), flaw.reason());
    problems.put(
        "slot " + change.slot(),
        run,
        kind,
        change.key(),
        placeOf(change),
        flaw,
        Map.of("slot", (long) change.slot(), "seq", change.seq(), "item", item));
  }

  /** Parks a change that a subscriber has not confirmed. */
  void park(Change change, Reply reply, long salt) {
    if (reply instanceof Reply.NotApplied no) {
      park(change, no.kind(), no.why(), salt);
    } else {
      park(
          change,
          Problem.Kind.FAILED,
          Flaw.ofRecord(reply.delayedBy().orElse("the target did not confirm it")),
          salt);
    }
  }

  private Change.Place placeOf(Change change) {
    Change.Place place = change.place();
    return place.origin().isEmpty() && place.line() > 0
        ? new Change.Place(source, place.line())
        : place;
  }

  /** Holds the delete of a record that has left the target's filter. */
  void hold(Change change) {
    park(change, Problem.Kind.HELD, HELD, 0);
  }

  /** Takes a key's change out, and returns why it was parked if it was. */
  Optional<Problem.Kind> clear(int slot) {
    if (!standIns.isEmpty()) {
      standIns.remove(slot);
    }
    Parked parked = bySlot.isEmpty() ? null : bySlot.remove(slot);
    if (parked == null) {
      return Optional.empty();
    }
    problems.remove("slot " + slot);
    retried.set(slot);
    return Optional.of(parked.kind());
  }

  /** Records a problem with the target as a whole. */
  void parkWhole(Problem.Kind kind, String reason) {
    hasWhole = true;
    problems.put(WHOLE, run, kind, "", Flaw.ofRecord(reason), Map.of());
  }

  void clearWhole() {
    if (hasWhole) {
      problems.remove(WHOLE);
    }
    hasWhole = false;
  }

  /** Returns why the target put off the latest change that it did. */
  String lastDelay() {
    return delay;
  }

  /** Returns the parked changes in journal order. */
  List<Parked> all() {
    return bySlot.values().stream().sorted(Comparator.comparingLong(Parked::seq)).toList();
  }

  boolean has(int slot) {
    return !bySlot.isEmpty() && bySlot.containsKey(slot);
  }

  Stream<Parked> of(Problem.Kind... kinds) {
    List<Problem.Kind> wanted = List.of(kinds);
    return bySlot.values().stream().filter(parked -> wanted.contains(parked.kind()));
  }

  BitSet slots(Problem.Kind... kinds) {
    BitSet slots = new BitSet();
    of(kinds).forEach(parked -> slots.set(parked.slot()));
    return slots;
  }

  /** Keeps something for a record's timeline. */
  void note(Change change, String what, String detail) {
    notes.add(now -> answers.note(change.seq(), what, detail, now));
  }

  void confirmed(Change change) {
    if (retried.get(change.slot())) {
      note(change, "confirmed", "");
    }
  }

  void save(Instant now) {
    problems.save();
    notes.forEach(note -> note.accept(now));
    notes.clear();
  }
}
