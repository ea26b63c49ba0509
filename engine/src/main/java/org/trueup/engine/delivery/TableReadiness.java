package org.trueup.engine.delivery;

import java.util.List;
import java.util.Optional;
import org.trueup.api.Field;
import org.trueup.api.RelationalTarget;
import org.trueup.api.Shape;
import org.trueup.api.SyncException;
import org.trueup.api.Target;
import org.trueup.engine.ledger.Hashes;
import org.trueup.engine.ledger.Marks;

/**
 * Knows whether a table needs a writer though there is nothing to send: to be made, to get a
 * column, or to get its primary key after a first load.
 */
final class TableReadiness {
  private final Marks marks;
  private Optional<SyncException> unreachable = Optional.empty();

  TableReadiness(Marks marks) {
    this.marks = marks;
  }

  /** Returns whether the target is known to be missing. If it is away, only a write fails. */
  boolean findsMissing(Target target, List<Lane> lanes, boolean hasRows) {
    unreachable = Optional.empty();
    boolean missing;
    try {
      missing = !hasRows && target.missing();
    } catch (SyncException e) {
      if (!(target instanceof RelationalTarget) || e.kind() == SyncException.Kind.CONFIGURATION) {
        throw e;
      }
      unreachable = Optional.of(e);
      return false;
    }
    if (missing) {
      lanes.forEach(this::doubt);
    }
    return missing;
  }

  /** Returns why this attempt could not look for the table. */
  Optional<SyncException> unreachable() {
    return unreachable;
  }

  /** A table that could not be looked for may be gone, and then needs more than what is due. */
  void requireReached() {
    if (unreachable.isPresent()) {
      throw unreachable.get();
    }
  }

  /** Returns whether a writer has finished with the table in the lane's present shape. */
  boolean isReady(Lane lane) {
    return lane.route.target() instanceof RelationalTarget
        && marks.get(markOf(lane)) == shapeOf(lane);
  }

  void finished(Lane lane) {
    if (lane.route.target() instanceof RelationalTarget && !isReady(lane)) {
      marks.set(markOf(lane), shapeOf(lane));
    }
  }

  /** Has the next attempt open a writer, and returns whether it would not have otherwise. */
  boolean doubt(Lane lane) {
    boolean wasReady = marks.get(markOf(lane)) != 0;
    if (wasReady) {
      marks.set(markOf(lane), 0);
    }
    return wasReady;
  }

  private static long shapeOf(Lane lane) {
    Shape shape = lane.shaper().shape();
    long hash = Hashes.pair(lane.route.definition(), Hashes.text(shape.match().toString()));
    for (Field field : shape.fields()) {
      hash =
          Hashes.pair(hash, Hashes.text(field.name() + " " + field.type() + " " + field.written()));
    }
    return hash | 1;
  }

  private static String markOf(Lane lane) {
    return "table ready " + lane.subscription.id;
  }
}
