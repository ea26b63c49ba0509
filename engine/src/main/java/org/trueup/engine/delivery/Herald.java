package org.trueup.engine.delivery;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.trueup.api.Event;
import org.trueup.api.Flaw;
import org.trueup.api.Write;
import org.trueup.engine.ledger.Change;
import org.trueup.engine.ledger.Differences;
import org.trueup.engine.ledger.Holdings;
import org.trueup.engine.ledger.Problem;
import org.trueup.engine.mapping.Mapped;

/** Makes the event for a change, from what the subscriber was told before. */
final class Herald {
  /** What to do about a record that has left the target's filter. */
  enum Leaving {
    HOLD,
    DELETE,
    /** It has come back since its delete was held. */
    IGNORE
  }

  final EventIds ids;

  private final Lane lane;

  Herald(Lane lane) {
    this.lane = lane;
    ids = new EventIds(lane);
  }

  /**
   * Decides what a change means.
   *
   * @param told what the holdings say of its key
   * @param salt makes the id a new one, unless it is 0
   */
  Announcement announce(Change change, long told, long salt, Leaving leaving) {
    Shaper.Shaped shaped = lane.shape(change);
    // A create that may have been sent comes again before any delete, unless history is passed
    // over, as it is by a fill and by a later stage.
    boolean skipsHistory = salt != 0 || lane.route.staging().isGated();
    boolean known = Holdings.mayBeThere(told) && (told != Holdings.MAYBE_CREATED || skipsHistory);
    boolean left = shaped.verdict() == Mapped.Verdict.FILTERED && !change.deleted();
    if (change.deleted() || left) {
      if (!known || (left && leaving == Leaving.IGNORE)) {
        return Announcement.quiet(change, told);
      } else if (left && leaving == Leaving.HOLD) {
        return Announcement.stopped(change, told, Problem.Kind.HELD, ParkingLot.HELD);
      }
      return event(change, told, salt, Event.Kind.DELETED, shaped);
    } else if (shaped.verdict() != Mapped.Verdict.KEEP) {
      return stoppedBy(shaped.flaw(), change, told);
    } else if (shaped.content() == told) {
      return Announcement.quiet(change, told);
    }
    boolean exists = known && told != Holdings.MAYBE_CREATED;
    return event(change, told, salt, exists ? Event.Kind.UPDATED : Event.Kind.CREATED, shaped);
  }

  /** Returns what the holdings would say if a subscriber had been told of a change. */
  long contentAfter(Change change) {
    if (change.deleted()) {
      return Holdings.DELETED;
    }
    Shaper.Shaped shaped = lane.shape(change);
    return switch (shaped.verdict()) {
      case KEEP -> shaped.content();
      case FILTERED -> Holdings.NEVER_SENT;
      default -> Holdings.UNSURE;
    };
  }

  private static Announcement stoppedBy(Optional<Flaw> flaw, Change change, long told) {
    return flaw.map(why -> Announcement.stopped(change, told, Problem.Kind.REFUSED, why))
        .orElseGet(() -> Announcement.quiet(change, told));
  }

  private Announcement event(
      Change change, long told, long salt, Event.Kind kind, Shaper.Shaped shaped) {
    Passage passage =
        shaped
            .passage()
            .toResolve(
                switch (kind) {
                  case CREATED -> Write.Kind.CREATE;
                  case UPDATED -> Write.Kind.UPDATE;
                  case DELETED -> Write.Kind.DELETE;
                });
    if (passage.isStopped() || passage.toWrite().isStopped()) {
      return stoppedBy(passage.flaw(), change, told);
    }
    Map<String, @Nullable Object> record = passage.record(shaped.record());
    if (shaped.verdict() != Mapped.Verdict.KEEP) {
      // A subscription's filter must see the values under which it had the record.
      Map<String, @Nullable Object> last = lane.versionWith(told, change);
      record = last.isEmpty() ? record : last;
    }
    List<String> changed =
        switch (kind) {
          case CREATED -> namesOf(record);
          case UPDATED -> Differences.names(lane.versionWith(told, change), shaped.record());
          case DELETED -> List.of();
        };
    Event event =
        new Event(
            ids.of(change, salt, kind, changed, record),
            lane.route.feed().name(),
            kind,
            change.key(),
            lane.feed.versionBase + change.version(),
            change.commit().time(),
            changed,
            record);
    return new Announcement(
        change,
        kind == Event.Kind.DELETED ? Holdings.DELETED : shaped.content(),
        Optional.of(event).filter(unused -> !passage.isWritten()),
        passage,
        Optional.empty());
  }

  /** Asking for the key set would make an entry for each field of each record. */
  private static List<String> namesOf(Map<String, @Nullable Object> record) {
    List<String> names = new ArrayList<>();
    record.forEach((name, value) -> names.add(name));
    return names;
  }
}
