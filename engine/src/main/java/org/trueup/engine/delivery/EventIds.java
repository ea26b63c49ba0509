package org.trueup.engine.delivery;

import java.security.SecureRandom;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.trueup.api.Event;
import org.trueup.engine.ledger.Change;
import org.trueup.engine.ledger.Hashes;
import org.trueup.engine.ledger.Problem;
import org.trueup.engine.ledger.Subscription;

/**
 * Gives a subscriber's events their ids. An id follows from the event's content, so a repeat has a
 * known id, and no id stands for two contents.
 */
final class EventIds {
  private final Lane lane;
  private final Subscription subscription;
  private final long shape;

  EventIds(Lane lane) {
    this.lane = lane;
    subscription = lane.subscription;
    shape =
        Hashes.text(
            lane.route.feed().name()
                + lane.route.mapping().signature()
                + lane.route.staging().earlier().map(Route::name)
                + messageFormat());
  }

  /**
   * Notes a changed way of making events. Those that were under way may have arrived in their old
   * form, so their keys are told again. All later ids are new, or a subscriber could take an
   * earlier version and drop the one after it as a repeat.
   */
  void followDefinition() {
    if (subscription.plainIdsUntil < 0) {
      subscription.plainIdsUntil = lane.feed.head;
    }
    if (isReshaped()) {
      subscription.idSalt = new SecureRandom().nextLong() | 1;
      subscription.plainIdsUntil = 0;
      subscription.inFlight.forEach(slot -> lane.doubt(slot.intValue()));
      lane.parked.slots(Problem.Kind.FAILED).stream().forEach(lane::doubt);
      subscription.stale = true;
      subscription.republishing |= subscription.messageFormat != messageFormat();
    }
    subscription.eventShape = shape;
    subscription.messageFormat = messageFormat();
  }

  private boolean isReshaped() {
    return subscription.eventShape != 0 && subscription.eventShape != shape;
  }

  private long messageFormat() {
    return Hashes.text(lane.route.policy().messageFormat());
  }

  /** Takes a salt that makes the id a new one, unless it is 0. */
  String of(
      Change change,
      long salt,
      Event.Kind kind,
      List<String> changed,
      Map<String, @Nullable Object> record) {
    long plain = salt ^ lane.feed.versionBase;
    if (!isReshaped()
        && (subscription.plainIdsUntil < 0 || change.seq() <= subscription.plainIdsUntil)) {
      return change.id(plain);
    }
    long values =
        lane.shaper().isUnshaped() && lane.turns.gate().isEmpty()
            ? change.body().fingerprint()
            : Hashes.value(record);
    long content = Hashes.pair(Hashes.pair(values, changed.hashCode()), Hashes.text(kind.name()));
    return change.id(plain ^ Hashes.pair(Hashes.pair(content, shape), subscription.idSalt));
  }
}
