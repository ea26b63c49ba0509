package org.trueup.engine.delivery;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.trueup.api.BadValueException;
import org.trueup.api.Flaw;
import org.trueup.api.SyncException;
import org.trueup.api.Values;
import org.trueup.api.Write;
import org.trueup.engine.identity.FieldChoice;
import org.trueup.engine.identity.Order;
import org.trueup.engine.identity.Reply;
import org.trueup.engine.ledger.Change;
import org.trueup.engine.ledger.Dues;
import org.trueup.engine.ledger.Holdings;
import org.trueup.engine.ledger.Problem;
import org.trueup.engine.mapping.Mapped;

/** One round of writes to a keyed target: what each change needs, if anything. */
final class Batch {
  private final Lane lane;
  private final Site site;
  private final Holdings holdings;
  private final Policy policy;
  private final Bookkeeper books;
  private final List<Attempt> attempts = new ArrayList<>();
  private final List<Runnable> duesTaken = new ArrayList<>();
  private final BitSet mayHaveTwin = new BitSet();
  private final BitSet swapping;
  private final List<Change> planned = new ArrayList<>();
  private @Nullable Set<String> retiredIds;

  /** The keys that get a replaced change first, and their latest afterwards. */
  private final BitSet unfinished = new BitSet();

  /** Takes the keys that may take each other's items, since they all move in this batch. */
  Batch(Lane lane, Site site, BitSet swapping) {
    this.swapping = swapping;
    this.lane = lane;
    this.site = site;
    holdings = lane.holdings;
    policy = lane.route.policy();
    books = new Bookkeeper(lane, site);
  }

  /**
   * Decides what each key's latest change needs, and notes the writes as attempted.
   *
   * @param released keys that may be deleted for having left the target's filter
   * @return the writes that are for the target to make
   */
  List<Attempt> plan(Collection<Change> changes, BitSet released) {
    List<Change> deletes = new ArrayList<>();
    for (Change change : changes) {
      if (lane.parked.clear(change.slot()).equals(Optional.of(Problem.Kind.AMBIGUOUS))) {
        mayHaveTwin.set(change.slot());
      }
      if (!lane.turns.admit(change)) {
        continue;
      } else if (change.deleted()
          && site.postponesDeletes().getAsBoolean()
          && holdings.content(change.slot()) != Holdings.NEVER_SENT) {
        lane.turns.defer(change.slot());
        continue;
      } else if (lane.turns.resendSalt(change.slot()) != 0) {
        lane.doubt(change.slot());
        if (Dues.isSuspicion(lane.turns.resendSalt(change.slot()))) {
          mayHaveTwin.set(change.slot());
        }
      }
      Change next = lane.unmerged.next(change);
      if (next.seq() == change.seq()) {
        lane.turns.take(change.slot()).ifPresent(duesTaken::add);
      } else {
        lane.parked.parkAs(change);
        unfinished.set(change.slot());
      }
      planned.add(next);
      if (planUnlessDelete(next, released)) {
        deletes.add(next);
      }
    }
    deletes.removeIf(change -> !holdings.mayHold(change.slot()));
    if (!deletes.isEmpty()) {
      Map<Long, Heir> heirs = Heir.byItem(lane, site.family().lanes());
      deletes.forEach(change -> delete(change, heirs));
    }
    return attempts.stream().filter(attempt -> !attempt.passage().isWritten()).toList();
  }

  /** Plans any change but a delete, and returns whether it is one. */
  private boolean planUnlessDelete(Change change, BitSet released) {
    if (change.deleted()) {
      return true;
    }
    Shaper.Shaped shaped = lane.shape(change);
    if (shaped.verdict() == Mapped.Verdict.KEEP) {
      upsert(change, shaped);
    } else if (shaped.verdict() != Mapped.Verdict.FILTERED) {
      shaped.flaw().ifPresent(flaw -> lane.parked.park(change, Problem.Kind.REFUSED, flaw, 0));
    } else if (released.get(change.slot()) || policy.leaves()) {
      return true;
    } else if (holdings.mayHold(change.slot())) {
      lane.parked.hold(change);
    }
    return false;
  }

  private void upsert(Change change, Shaper.Shaped shaped) {
    int slot = change.slot();
    if (policy.items().isPresent()
        && lane.links.decision(change.key()).equals(Optional.of(Order.SKIP))) {
      site.tally().note(lane.route.name(), Tally.SKIPPED, change.key());
      return;
    }
    if (lane.requests.isOutdated(change, shaped)) {
      lane.doubt(slot);
    }
    Optional<Family.Parent> parent = site.family().parentOf(lane, change);
    if (holdings.content(slot) == shaped.content()
        && lane.changedFiles.fieldsOf(slot).isEmpty()
        && parent.filter(now -> !moves(slot, now)).isPresent()) {
      return;
    } else if (parent.isEmpty()) {
      lane.parked.park(
          change,
          Problem.Kind.WAITING,
          new Flaw(
              policy.parent().orElseThrow().field(),
              lane.parentKey(change).orElse(""),
              "waits for its parent to reach the target"),
          0);
      return;
    }
    Write.Kind kind = holdings.mayHold(slot) ? Write.Kind.UPDATE : Write.Kind.CREATE;
    if (stopped(change, shaped.passage().toResolve(kind))) {
      return;
    }
    Map<String, @Nullable Object> record = shaped.passage().record(shaped.record());
    List<Object> match = lane.shaper().matchOf(record);
    // Only a record from before --rekey can lack the key, and it is about to be deleted.
    if (!match.isEmpty()) {
      claim(change, match)
          .ifPresent(
              item ->
                  attempt(
                      change,
                      shaped.passage(),
                      new Write(
                          lane.route.feed().declaredName(), kind, change.key(), record, List.of()),
                      match,
                      item,
                      shaped.content(),
                      parent.get()));
    }
  }

  /** The target's own fields may leave the parent out, so a move need not change any of them. */
  private boolean moves(int slot, Family.Parent parent) {
    return policy.parent().isPresent() && lane.links.parent(slot) != parent.link();
  }

  /** Returns the item that match values stand for, or parks the change if it cannot have that. */
  private OptionalLong claim(Change change, List<Object> match) {
    long item;
    try {
      item = lane.shaper().requireItem(match);
    } catch (BadValueException e) {
      lane.parked.park(change, Problem.Kind.REFUSED, flawIn(match, e.getMessage()), 0);
      return OptionalLong.empty();
    }
    if (lane.storedKeys.isFirstRespelled(match, item)) {
      site.claims().reload();
    }
    Optional<Claims.Owner> rival = rival(item, change.slot());
    if (rival.isEmpty()) {
      return OptionalLong.of(item);
    }
    lane.parked.park(
        change,
        Problem.Kind.CONFLICT,
        flawIn(
            match,
            "that item belongs to "
                + site.owners().name(rival.get())
                + "; give one of them another value, or add a field to 'match'"),
        item);
    return OptionalLong.empty();
  }

  private Optional<Claims.Owner> rival(long item, int slot) {
    return site.claims()
        .rival(item, lane.subscription, slot)
        .filter(
            owner -> owner.subscription() != lane.subscription.id || !swapping.get(owner.slot()));
  }

  private Flaw flawIn(List<Object> match, String reason) {
    return new Flaw(
        String.join(", ", lane.shaper().shape().match()),
        match.stream().map(Values::text).collect(Collectors.joining(", ")),
        reason);
  }

  /** Returns whether a step has stopped a change, and parks it if that was by aborting. */
  private boolean stopped(Change change, Passage passage) {
    passage.flaw().ifPresent(flaw -> lane.parked.park(change, Problem.Kind.REFUSED, flaw, 0));
    return passage.isStopped();
  }

  private void delete(Change change, Map<Long, Heir> heirs) {
    int slot = change.slot();
    Shaper.Shaped shaped = lane.shape(change);
    if (stopped(change, shaped.passage().toResolve(Write.Kind.DELETE))) {
      return;
    }
    Map<String, @Nullable Object> record =
        shaped.passage().record(new LinkedHashMap<>(shaped.record()));
    Shaper shaper = lane.shaper();
    List<List<Object>> ids = books.before(slot).ids();
    // The item goes by what was delivered, which the last known record may no longer say.
    List<Object> match =
        ids.stream()
            .filter(values -> shaper.itemOf(values) == holdings.item(slot))
            .findFirst()
            .orElseGet(() -> shaper.matchOf(record));
    long item = shaper.itemOf(match);
    Heir heir = ids.size() <= 1 ? heirs.remove(item) : null;
    if (match.isEmpty() || site.claims().rival(item, lane.subscription, slot).isPresent()) {
      books.drop(slot, Holdings.DELETED, false);
    } else if (heir != null) {
      books.bequeath(slot, heir, item, match);
    } else if (policy.leaves() || undoesAdoption(change)) {
      books.drop(slot, Holdings.DELETED, true);
      if (!lane.route.staging().writesBack()) {
        site.tally().note(lane.route.name(), Tally.LEFT, change.key());
      }
      site.tally().advance();
    } else if (policy.setOnDelete().isEmpty() && site.family().childrenOf(lane, slot) > 0) {
      lane.parked.park(
          change,
          Problem.Kind.WAITING,
          Flaw.ofRecord(
              "is not deleted while %s of its children are at the target"
                  .formatted(site.family().childrenOf(lane, slot))),
          0);
    } else {
      for (int i = 0; i < match.size(); i++) {
        record.put(shaper.shape().match().get(i), match.get(i));
      }
      record.putAll(policy.setOnDelete());
      Family.Parent parent = site.family().parentOf(lane, change).orElse(Family.Parent.NONE);
      attempt(
          change,
          shaped.passage(),
          new Write(
              lane.route.feed().declaredName(), Write.Kind.DELETE, change.key(), record, List.of()),
          match,
          item,
          Holdings.DELETED,
          parent);
    }
  }

  /** Returns whether a remote item was a deleted key's, so that 'on-delete' had set its state. */
  private boolean wasRetired(String id) {
    if (retiredIds == null) {
      retiredIds =
          lane.links.ids().entrySet().stream()
              .filter(link -> holdings.content(link.getKey()) == Holdings.DELETED)
              .map(Map.Entry::getValue)
              .collect(Collectors.toSet());
    }
    return retiredIds.contains(id);
  }

  /** An item that was there before its record stays when that record's creation is undone. */
  private boolean undoesAdoption(Change change) {
    if (!change.deleted()
        || !change.place().equals(Change.Place.UNDO)
        || !lane.links.isAdopted(change.slot())
        || lane.links.id(change.slot()).filter(this::wasRetired).isPresent()) {
      return false;
    }
    // After a delete that still stands, the item's earlier state is what 'on-delete' sets.
    int standingDeletes = 0;
    for (Optional<Change> earlier = lane.journal.find(change.previous());
        earlier.isPresent();
        earlier = lane.journal.find(earlier.get().previous())) {
      boolean undo = earlier.get().place().equals(Change.Place.UNDO);
      standingDeletes +=
          earlier.get().deleted() && !undo
              ? 1
              : earlier.get().kind() == Change.Kind.CREATED && undo ? -1 : 0;
    }
    return policy.setOnDelete().isEmpty() || standingDeletes <= 0;
  }

  private void attempt(
      Change change,
      Passage passage,
      Write plain,
      List<Object> match,
      long item,
      long content,
      Family.Parent parent) {
    if (stopped(change, passage.toWrite())) {
      return;
    }
    int slot = change.slot();
    Attempt.Before before = books.before(slot);
    Write write =
        before.ids().isEmpty()
            ? plain
            : plain.formerly(
                before.ids().stream()
                    .filter(
                        values ->
                            lane.shaper().itemOf(values) != item
                                && rival(lane.shaper().itemOf(values), slot).isEmpty())
                    .toList());
    Attempt attempt =
        new Attempt(
            change,
            passage,
            write,
            match,
            item,
            content,
            parent.link(),
            before,
            lane.isRemote() ? order(change, write, match, parent) : null);
    attempts.add(attempt);
    books.attempt(attempt);
  }

  private Order order(Change change, Write write, List<Object> match, Family.Parent parent) {
    int slot = change.slot();
    Optional<String> id = lane.links.id(slot);
    boolean deletes = write.kind() == Write.Kind.DELETE;
    Order.Known known =
        new Order.Known(
            id,
            deletes ? Optional.empty() : lane.links.decision(change.key()),
            id.isEmpty() && holdings.content(slot) == Holdings.MAYBE_CREATED,
            id.isPresent() && mayHaveTwin.get(slot),
            moves(slot, parent),
            !deletes
                && lane.subscription.tracked
                && (!write.formerMatches().isEmpty()
                    || !Holdings.isConfirmed(holdings.content(slot))));
    Map<String, @Nullable Object> forced = new LinkedHashMap<>();
    if (deletes) {
      forced.putAll(policy.setOnDelete());
    } else if (id.isPresent()
        && (!holdings.mayHold(slot) || holdings.content(slot) == Holdings.MAYBE_CREATED)) {
      // The record is back, so what its delete set is undone.
      policy.setOnDelete().keySet().forEach(name -> forced.put(name, write.record().get(name)));
    }
    Set<String> outdated = lane.changedFiles.fieldsOf(slot);
    outdated.forEach(name -> forced.put(name, write.record().get(name)));
    boolean forgets = deletes || lane.route.staging().writesBack();
    Map<String, @Nullable Object> before =
        forgets
            ? Map.of()
            : outdated.isEmpty()
                ? lane.versionWith(holdings.content(slot), change)
                : write.record();
    boolean inDoubt = !forgets && id.isPresent() && holdings.content(slot) == Holdings.UNSURE;
    return new Order(
        books.ownerOf(slot),
        write,
        match,
        parent.id(),
        known,
        new FieldChoice(
            lane.shaper().shape(),
            before,
            forced,
            deletes && !forced.isEmpty(),
            inDoubt ? lane.versionsBefore(change) : List.of(before)));
  }

  /** Takes the target's replies, and returns how many writes it confirmed. */
  int answer(List<Reply> replies) {
    long sent = attempts.stream().filter(attempt -> !attempt.passage().isWritten()).count();
    if (replies.size() != sent) {
      throw SyncException.failed(
          "The target gave %s answers to %s writes, which is a fault in its connector."
              .formatted(replies.size(), sent));
    }
    duesTaken.forEach(Runnable::run);
    int confirmed = 0;
    Iterator<Reply> answers = replies.iterator();
    for (Attempt attempt : attempts) {
      confirmed +=
          books.answer(
                  attempt, attempt.passage().isWritten() ? Reply.Done.WITHOUT_ID : answers.next())
              ? 1
              : 0;
    }
    planned.forEach(this::settle);
    if (!swapping.isEmpty()) {
      books.endSwap(attempts);
    }
    return confirmed;
  }

  /** A change that is a problem is over too, just as if the next had replaced it a moment later. */
  private void settle(Change change) {
    int slot = change.slot();
    if (lane.parked.is(slot, Problem.Kind.FAILED)) {
      return;
    }
    lane.unmerged.settle(change);
    if (unfinished.get(slot)) {
      // Until its next turn, it may still inherit the item that it waits for.
      if (!lane.parked.is(slot, Problem.Kind.CONFLICT)) {
        lane.parked.clear(slot);
      }
      lane.turns.defer(slot);
      site.tally().advance();
    }
  }
}
