package org.trueup.engine.ledger;

import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a subscription has written back to its feed's source, so that a read can tell it from an
 * edit.
 */
public final class Echoes {
  /** A source that lags may still show a value from some writes ago. */
  private static final int VALUES_KEPT = 3;

  /**
   * What one item was given.
   *
   * @param values each field's last values, the latest first; none for one that comes from the
   *     clock
   * @param confirmed when the latest were confirmed, in milliseconds; 0 while a write is due or
   *     under way
   * @param undone how many writes in a row the source has not kept
   */
  public record Echo(Map<String, List<@Nullable Object>> values, long confirmed, long undone) {}

  private final Database db;
  private final long subscription;
  private final List<Runnable> edits = new ArrayList<>();

  Echoes(Database db, long subscription) {
    this.db = db;
    this.subscription = subscription;
  }

  public Optional<Echo> of(String key) {
    return Table.ECHOES
        .find(db, subscription, key)
        .map(
            row ->
                new Echo(
                    Unpacker.unpack(row.bytes("written")),
                    row.number("confirmed"),
                    row.number("undone")));
  }

  /** Notes values before they are written. */
  public void writing(String key, Map<String, @Nullable Object> values, Set<String> fromClock) {
    edits.add(
        () -> {
          Optional<Echo> before = of(key);
          Map<String, List<@Nullable Object>> all =
              new LinkedHashMap<>(before.map(Echo::values).orElse(Map.of()));
          values.forEach(
              (name, value) ->
                  all.put(
                      name,
                      Stream.<@Nullable Object>concat(
                              Stream.of(value), all.getOrDefault(name, List.of()).stream())
                          .distinct()
                          .limit(VALUES_KEPT)
                          .toList()));
          fromClock.forEach(name -> all.put(name, List.of()));
          Table.ECHOES.put(
              db, subscription, key, Packer.pack(all), 0, before.map(Echo::undone).orElse(0L));
        });
  }

  public void confirmed(String key, Instant now) {
    edits.add(
        () ->
            Table.ECHOES.edit(
                db, row -> row.with("confirmed", now.toEpochMilli()), subscription, key));
  }

  /** Notes at once that the source has lost a write, which is then due again. */
  public void undone(String key, long inARow) {
    Table.ECHOES.edit(
        db, row -> row.with("confirmed", 0).with("undone", inARow), subscription, key);
  }

  public void kept(String key) {
    Table.ECHOES.edit(db, row -> row.with("undone", 0), subscription, key);
  }

  /** Stores the writes, within the caller's transaction. */
  public void save() {
    edits.forEach(Runnable::run);
    edits.clear();
  }
}
