package org.trueup.engine.delivery;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.trueup.api.Field;
import org.trueup.api.Flaw;
import org.trueup.api.Shape;
import org.trueup.engine.identity.Reply;
import org.trueup.engine.ledger.Change;
import org.trueup.engine.ledger.Holdings;
import org.trueup.engine.ledger.Problem;
import org.trueup.engine.ledger.Subscription;

/** Keeps a lane's holdings, claims and links in step with what is attempted and answered. */
final class Bookkeeper {
  private final Lane lane;
  private final Site site;
  private final Holdings holdings;
  private final Subscription subscription;
  private final boolean hasParents;

  Bookkeeper(Lane lane, Site site) {
    this.lane = lane;
    this.site = site;
    holdings = lane.holdings;
    subscription = lane.subscription;
    hasParents = lane.route.policy().parent().isPresent();
  }

  Attempt.Before before(int slot) {
    if (holdings.content(slot) == Holdings.NEVER_SENT) {
      return Attempt.Before.NOTHING;
    }
    boolean held = holdings.mayHold(slot);
    return new Attempt.Before(
        holdings.content(slot),
        holdings.item(slot),
        subscription.tracked && held ? holdings.ids(slot) : List.of(),
        hasParents && held ? lane.links.parent(slot) : 0);
  }

  /** Notes, before a write, that it may have been applied whatever happens next. */
  void attempt(Attempt attempt) {
    int slot = attempt.change().slot();
    site.claims().claim(attempt.item(), subscription, slot);
    lane.attempt(slot, attempt.item());
    if (subscription.tracked) {
      List<List<Object>> former = attempt.write().formerMatches();
      former.forEach(
          values -> site.claims().claim(lane.shaper().itemOf(values), subscription, slot));
      holdings.setIds(slot, Stream.concat(Stream.of(attempt.match()), former.stream()).toList());
    }
    if (hasParents) {
      lane.links.setParent(slot, attempt.parent());
      site.family().count(attempt.parent(), 1);
    }
    if (lane.route.staging().writesBack()) {
      expectEcho(attempt);
    }
  }

  private void expectEcho(Attempt attempt) {
    Shape shape = lane.shaper().shape();
    Map<String, @Nullable Object> written = new LinkedHashMap<>();
    Set<String> fromClock = new HashSet<>();
    for (Field field : shape.fields()) {
      Object value = attempt.write().record().get(field.name());
      if (field.written() == Field.Written.WITH_CHANGE) {
        fromClock.add(field.name());
      } else if (field.written() == Field.Written.ALWAYS
          || (field.written() == Field.Written.UNLESS_NULL && value != null)) {
        written.put(field.name(), value);
      }
    }
    shape.match().forEach(written::remove);
    lane.echoes.writing(attempt.change().key(), written, fromClock);
  }

  /** Takes a reply, and returns whether it confirmed the change. */
  boolean answer(Attempt attempt, Reply reply) {
    Change change = attempt.change();
    attempt.passage().answered(reply);
    if (reply instanceof Reply.Done done && attempt.passage().flaw().isEmpty()) {
      confirm(attempt, attempt.content(), done.id());
      lane.confirmed(change, attempt.content() == Holdings.DELETED, done);
      noteOrigin(attempt, done);
      if (attempt.content() != Holdings.DELETED && lane.isRemote()) {
        lane.requests.note(change, lane.shape(change).record());
      }
      return true;
    } else if (reply instanceof Reply.Done done) {
      // Unsure, the write and the steps after it are done again.
      confirm(attempt, Holdings.UNSURE, done.id());
      lane.parked.park(change, Problem.Kind.REFUSED, attempt.passage().flaw().orElseThrow(), 0);
    } else if (reply instanceof Reply.Twin twin) {
      confirm(attempt, Holdings.UNSURE, Optional.of(twin.id()));
      lane.parked.park(change, Problem.Kind.AMBIGUOUS, twin.why(), 0);
    } else if (reply instanceof Reply.InDoubt doubt) {
      site.family().count(attempt.before().parent(), -1);
      lane.parked.park(change, Problem.Kind.FAILED, Flaw.ofRecord(doubt.reason()), 0);
    } else {
      undo(attempt);
      notApplied(change, reply);
    }
    return false;
  }

  /**
   * A create that was repeated cannot tell its own row from an older one, so that counts as
   * adopted.
   */
  private void noteOrigin(Attempt attempt, Reply.Done done) {
    long before = attempt.before().content();
    if (attempt.content() == Holdings.DELETED && lane.route.policy().setOnDelete().isEmpty()) {
      lane.links.setAdopted(attempt.change().slot(), false);
    } else if (before == Holdings.DELETED
        && !lane.isRemote()
        && (lane.route.policy().leaves() || !lane.route.policy().setOnDelete().isEmpty())) {
      // The record has taken its own row back.
      return;
    } else if (done.adopted() || (!lane.isRemote() && before == Holdings.MAYBE_CREATED)) {
      lane.links.setAdopted(attempt.change().slot(), true);
    }
  }

  private void notApplied(Change change, Reply reply) {
    if (reply instanceof Reply.NotApplied no) {
      lane.parked.park(change, no.kind(), no.why(), 0);
    } else if (reply instanceof Reply.Owned owned) {
      Claims.Owner owner = (Claims.Owner) owned.owner();
      lane.parked.park(
          change,
          Problem.Kind.CONFLICT,
          Flaw.ofRecord(
              "its item %s belongs to %s".formatted(owned.id(), site.owners().name(owner))),
          owner.subscription() == subscription.id ? holdings.item(owner.slot()) : 0);
    } else if (reply instanceof Reply.Gone) {
      // Looking for it again may end in a create, whose intent must be stored first.
      drop(change.slot(), Holdings.NEVER_SENT, false);
      lane.parked.park(change, Problem.Kind.FAILED, Flaw.ofRecord("its item no longer exists"), 0);
      site.tally().advance();
    } else {
      site.tally().note(lane.route.name(), Tally.SKIPPED, change.key());
    }
  }

  private void confirm(Attempt attempt, long content, Optional<String> id) {
    int slot = attempt.change().slot();
    attempt
        .write()
        .formerMatches()
        .forEach(former -> site.claims().release(lane.shaper().itemOf(former), subscription, slot));
    site.family().count(attempt.before().parent(), -1);
    if (lane.isRemote()) {
      lane.links
          .id(slot)
          .filter(old -> id.isPresent() && !old.equals(id.get()))
          .ifPresent(old -> site.remote().release(old, ownerOf(slot)));
      lane.links.setId(slot, id);
      lane.links.decide(attempt.change().key(), Optional.empty());
    }
    if (content == Holdings.DELETED) {
      drop(slot, content, !lane.route.policy().setOnDelete().isEmpty());
    } else {
      settle(
          slot,
          content,
          attempt.item(),
          subscription.tracked ? List.of(attempt.match()) : List.of());
    }
  }

  private void undo(Attempt attempt) {
    int slot = attempt.change().slot();
    Attempt.Before before = attempt.before();
    site.claims().release(attempt.item(), subscription, slot);
    settle(slot, before.content(), before.item(), before.ids());
    if (hasParents) {
      lane.links.setParent(slot, before.parent());
      site.family().count(attempt.parent(), -1);
    }
  }

  /**
   * Gives up a key's item. One that stays at the target {@code keepsId}, should its record return.
   */
  void drop(int slot, long content, boolean keepsId) {
    settle(slot, content, 0, List.of());
    if (hasParents) {
      site.family().count(lane.links.parent(slot), -1);
      lane.links.setParent(slot, 0);
    }
    if (lane.isRemote()) {
      lane.links.id(slot).ifPresent(id -> site.remote().release(id, ownerOf(slot)));
      lane.links.setId(slot, lane.links.id(slot).filter(id -> keepsId));
    }
  }

  /**
   * Passes a deleted key's item to a key that waits for it, so that it keeps its id and other
   * values.
   */
  void bequeath(int slot, Heir heir, long item, List<Object> match) {
    Optional<String> id = lane.isRemote() ? lane.links.id(slot) : Optional.empty();
    drop(slot, Holdings.DELETED, false);
    new Bookkeeper(heir.lane(), site).inherit(heir.slot(), item, match, id);
    if (!heir.lane().equals(lane)) {
      // It must own the item in the ledger before this lane gives it up there.
      heir.lane().saveAttempts();
    }
    site.tally().advance();
  }

  private void inherit(int heir, long item, List<Object> match, Optional<String> id) {
    lane.links.setAdopted(heir, true);
    settle(
        heir,
        id.isEmpty() && lane.isRemote() ? Holdings.MAYBE_CREATED : Holdings.UNSURE,
        item,
        List.of(match));
    if (id.isPresent()) {
      lane.links.setId(heir, id);
      site.remote().claim(id.get(), ownerOf(heir));
    }
  }

  /** A record that could not move has still lost its match value to a partner that could. */
  void endSwap(List<Attempt> attempts) {
    Set<Long> taken =
        attempts.stream()
            .filter(attempt -> holdings.item(attempt.change().slot()) == attempt.item())
            .map(Attempt::item)
            .collect(Collectors.toSet());
    for (Attempt attempt : attempts) {
      int slot = attempt.change().slot();
      if (holdings.item(slot) != attempt.item() && taken.contains(holdings.item(slot))) {
        settle(slot, Holdings.UNSURE, attempt.item(), List.of(attempt.match()));
      }
    }
    site.claims().reload();
  }

  private void settle(int slot, long content, long item, List<List<Object>> ids) {
    site.claims().release(holdings.item(slot), subscription, slot);
    if (item != 0) {
      site.claims().claim(item, subscription, slot);
    }
    holdings.set(slot, content, item);
    if (subscription.tracked) {
      holdings.setIds(slot, ids);
    }
  }

  Claims.Owner ownerOf(int slot) {
    return new Claims.Owner(subscription.id, slot);
  }
}
