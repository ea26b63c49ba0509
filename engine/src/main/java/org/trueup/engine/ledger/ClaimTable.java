package org.trueup.engine.ledger;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * Which subscription last took each item of a destination. It needs PostgreSQL, as partitions do.
 */
public final class ClaimTable {
  private final Database db;
  private final long place;

  ClaimTable(Database db, String destination) {
    this.db = db;
    place = Hashes.text(destination);
  }

  /** Returns the subscription that last took each item, if any did. */
  public Map<Long, Long> takers(long[] items) {
    Map<Long, Long> takers = new HashMap<>();
    Table.CLAIMS.scan(
        db,
        "WHERE place = ? AND item = ANY (?)",
        row -> takers.put(row.number("item"), row.number("subscription")) == null,
        place,
        items);
    return takers;
  }

  public void take(long[] items, Subscription subscription) {
    db.update(
        "INSERT INTO claims SELECT ?, unnest(?), ?, unnest(?) ON CONFLICT (place, item) DO UPDATE SET subscription = excluded.subscription, checksum = excluded.checksum",
        place,
        items,
        subscription.id,
        Arrays.stream(items)
            .map(item -> Table.CLAIMS.checksum(place, item, subscription.id))
            .toArray());
  }
}
