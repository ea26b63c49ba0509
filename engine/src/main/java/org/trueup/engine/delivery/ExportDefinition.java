package org.trueup.engine.delivery;

import java.util.Map;
import org.trueup.api.ExportTarget;
import org.trueup.engine.ledger.Hashes;
import org.trueup.engine.ledger.KeyValues;
import org.trueup.engine.ledger.Ledger;

/**
 * What shapes a lane's records after its mapping has, such as a format's options. The records' own
 * fingerprints show no change to that.
 */
final class ExportDefinition {
  private static final String HASH = "hash";

  private final KeyValues store;
  private final String name;
  private final Map<String, ?> stored;
  private final Map<String, Long> current;

  ExportDefinition(Ledger ledger, Lane lane, ExportTarget target) {
    store = ledger.keyValues("export definitions");
    name = Long.toString(lane.subscription.id);
    stored = store.get(name);
    current = Map.of(HASH, Hashes.text(textOf(lane.route, target)));
  }

  private static String textOf(Route route, ExportTarget target) {
    if (target.whole()) {
      // A draft shows whether anything else has changed the file.
      return target.definition().orElse("");
    }
    return target.definition().orElse(target.composes() ? Long.toString(route.definition()) : "")
        + route.feed().section().catalog().writersSignature();
  }

  boolean isKnown() {
    return !stored.isEmpty();
  }

  boolean hasChanged() {
    return isKnown() && !stored.equals(current);
  }

  /** Stores it, within the transaction that stores what follows from a change. */
  void save() {
    if (!stored.equals(current)) {
      store.put(name, current);
    }
  }
}
