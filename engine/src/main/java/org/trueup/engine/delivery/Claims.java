package org.trueup.engine.delivery;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.trueup.engine.ledger.Holdings;
import org.trueup.engine.ledger.Subscription;

/**
 * Which feed and key own each item of a destination. While one feed matches by its key no two
 * records can meet, so nothing is kept.
 */
final class Claims {
  /** The subscription and slot that own an item. */
  record Owner(long subscription, int slot) {}

  private final Map<Subscription, Holdings> loaded = new LinkedHashMap<>();
  private LongMap owners = new LongMap();
  private boolean active;

  Claims(boolean active) {
    this.active = active;
  }

  void load(Subscription subscription, Holdings holdings) {
    loaded.put(subscription, holdings);
    claimAll(subscription, holdings);
  }

  /** Starts anew from the holdings as they are now, and keeps track from here on. */
  void reload() {
    active = true;
    owners = new LongMap();
    loaded.forEach(this::claimAll);
  }

  private void claimAll(Subscription subscription, Holdings holdings) {
    for (int slot = 0; active && slot < holdings.size(); slot++) {
      claim(holdings.item(slot), subscription, slot);
    }
  }

  /** Returns whoever else owns an item. */
  Optional<Owner> rival(long item, Subscription subscription, int slot) {
    long owner = active ? owners.get(item) : 0;
    return owner == 0 || owner == packed(subscription, slot)
        ? Optional.empty()
        : Optional.of(new Owner(owner >>> 32, (int) owner));
  }

  /** Takes an item unless it is owned already. */
  void claim(long item, Subscription subscription, int slot) {
    if (active && item != 0) {
      owners.putIfAbsent(item, packed(subscription, slot));
    }
  }

  void release(long item, Subscription subscription, int slot) {
    if (active && owners.get(item) == packed(subscription, slot)) {
      owners.remove(item);
    }
  }

  private static long packed(Subscription subscription, int slot) {
    return subscription.id << 32 | slot;
  }
}
