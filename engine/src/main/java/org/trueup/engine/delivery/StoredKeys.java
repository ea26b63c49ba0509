package org.trueup.engine.delivery;

import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.trueup.api.RelationalTarget;
import org.trueup.api.SyncException;
import org.trueup.engine.ledger.FeedIndex;
import org.trueup.engine.ledger.Subscription;
import org.trueup.engine.run.Run;

/**
 * Compares a table's keys in the form that the table stores. While every key is spelled that way
 * already, no two can meet, and nobody needs to track who owns which row.
 */
final class StoredKeys {
  private static final String AS_SPELLED = "as spelled";
  private static final String NORMALIZED = "normalized";
  private static final String RESPELLED = "respelled";

  private final Run run;
  private final Lane lane;
  private Optional<UnaryOperator<List<Object>>> form = Optional.empty();
  private boolean asked;

  StoredKeys(Run run, Lane lane) {
    this.run = run;
    this.lane = lane;
  }

  List<Object> apply(List<Object> match) {
    return form.isEmpty() ? match : form.get().apply(match);
  }

  /** Returns whether two of the lane's keys may stand for one row. */
  static boolean mayCollide(Subscription subscription) {
    return subscription.keyForm.equals(RESPELLED);
  }

  /** Returns whether the holdings have their items in the table's form. */
  boolean isKnown() {
    return !lane.subscription.keyForm.isEmpty();
  }

  /** Takes a key that is about to be used, and returns whether it is the first in another form. */
  boolean isFirstRespelled(List<Object> match, long item) {
    boolean first =
        form.isPresent() && !mayCollide(lane.subscription) && item != Shaper.plainItem(match);
    if (first) {
      lane.subscription.keyForm = RESPELLED;
    }
    return first;
  }

  /** Asks the table once, and returns whether that has changed the items in the holdings. */
  boolean learn() {
    Optional<RelationalTarget> table = lane.route.policy().table();
    if (asked || table.isEmpty()) {
      return false;
    }
    asked = true;
    try {
      form = table.get().storedKeys(lane.shaper().shape());
    } catch (SyncException e) {
      if (run.rehearsal()) {
        return false;
      }
      throw e;
    }
    String before = lane.subscription.keyForm;
    if (form.isEmpty()) {
      lane.subscription.keyForm = AS_SPELLED;
      return before.equals(RESPELLED) && rehash();
    } else if (before.isEmpty() || before.equals(AS_SPELLED)) {
      lane.subscription.keyForm = NORMALIZED;
      return rehash();
    }
    return false;
  }

  private boolean rehash() {
    if (lane.holdings.size() == 0) {
      return false;
    }
    FeedIndex index = run.ledger().index(lane.feed);
    Claims taken = new Claims(true);
    boolean changed = false;
    for (int slot = 0; slot < lane.holdings.size(); slot++) {
      List<Object> match =
          lane.holdings.mayHold(slot)
              ? lane.deliveredMatch(lane.journal.get(index.seq(slot)))
              : List.of();
      if (match.isEmpty()) {
        continue;
      }
      long item = lane.shaper().itemOf(match);
      isFirstRespelled(match, item);
      if (taken.rival(item, lane.subscription, slot).isPresent()) {
        // It finds that out as a conflict, and inherits the row if the other key goes.
        lane.forget(slot);
        lane.turns.defer(slot);
        changed = true;
      } else if (item != lane.holdings.item(slot)) {
        lane.holdings.set(slot, lane.holdings.content(slot), item);
        changed = true;
      }
      taken.claim(item, lane.subscription, slot);
    }
    return changed;
  }
}
