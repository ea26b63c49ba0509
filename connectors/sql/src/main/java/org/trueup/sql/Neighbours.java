package org.trueup.sql;

import java.util.List;
import org.trueup.api.RelationalTarget;
import org.trueup.api.Shape;

/** The rows that the configuration's feeds keep in tables, as one writer sees them. */
record Neighbours(String destination, Shape shape, List<RelationalTarget.LiveRows> live) {
  /**
   * Returns whether they are another feed's, and unknown to the engine's own ownership, which goes
   * by destination and match values.
   */
  boolean isRival(RelationalTarget.LiveRows rows) {
    return !rows.own()
        && !rows.feed().equals(shape.feed())
        && !(rows.table().destination().equals(destination) && rows.match().equals(shape.match()));
  }
}
