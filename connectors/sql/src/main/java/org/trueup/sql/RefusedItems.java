package org.trueup.sql;

import java.sql.SQLException;
import java.util.Map;
import org.trueup.api.Flaw;

/** Ends a transaction in which Trueup itself has found that some items break a rule. */
final class RefusedItems extends SQLException {
  private static final long serialVersionUID = 1;

  final transient Map<Item, Flaw> flaws;

  private RefusedItems(Map<Item, Flaw> flaws) {
    super(flaws.values().iterator().next().reason(), Trouble.CONFLICT_STATE);
    this.flaws = flaws;
  }

  static void throwIfAny(Map<Item, Flaw> flaws) throws RefusedItems {
    if (!flaws.isEmpty()) {
      throw new RefusedItems(flaws);
    }
  }
}
