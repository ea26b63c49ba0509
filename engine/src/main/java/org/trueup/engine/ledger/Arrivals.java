package org.trueup.engine.ledger;

import java.util.HashMap;
import java.util.Map;
import org.trueup.api.Arrival;

/**
 * For each key, the latest message that set each part of its row. A part is a path of names, and
 * the empty path is the whole row. A deleted key keeps its entry. Edits wait for {@link #save}.
 */
public final class Arrivals {
  private final Database db;
  private final long feed;
  private final Map<String, Map<String, Arrival>> edits = new HashMap<>();

  Arrivals(Database db, long feed) {
    this.db = db;
    this.feed = feed;
  }

  /** Returns a key's entry, whose changes the next {@link #save} stores. */
  public Map<String, Arrival> edit(String key) {
    return edits.computeIfAbsent(
        key,
        unused ->
            Table.ARRIVALS
                .find(db, feed, key)
                .map(row -> unpack(row.bytes("latest")))
                .orElseGet(HashMap::new));
  }

  /** Stores the edits, within the caller's transaction. */
  public void save() {
    edits.forEach((key, latest) -> Table.ARRIVALS.put(db, feed, key, pack(latest)));
    edits.clear();
  }

  private static byte[] pack(Map<String, Arrival> latest) {
    Packer out = new Packer().number(latest.size());
    latest.forEach(
        (path, arrival) ->
            out.text(path)
                .number(arrival.millis())
                .number(arrival.partition())
                .number(arrival.number()));
    return out.take();
  }

  private static Map<String, Arrival> unpack(byte[] bytes) {
    Unpacker in = new Unpacker(bytes);
    Map<String, Arrival> latest = new HashMap<>();
    for (long left = in.number(); left > 0; left--) {
      latest.put(in.text(), new Arrival(in.number(), in.number(), in.number()));
    }
    return latest;
  }
}
