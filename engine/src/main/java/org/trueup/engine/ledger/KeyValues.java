package org.trueup.engine.ledger;

import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Small objects by name, which belong to one owner. Edits join the caller's transaction. */
public final class KeyValues {
  private static final int PAGE = 500;

  private final Database db;
  private final String owner;

  KeyValues(Database db, String owner) {
    this.db = db;
    this.owner = owner;
  }

  /** Returns an object, which is empty if there is none. */
  public Map<String, @Nullable Object> get(String name) {
    return db.first(
            "SELECT content FROM key_values WHERE owner = ? AND name = ?",
            row -> Unpacker.<Map<String, @Nullable Object>>unpack(row.getBytes(1)),
            owner,
            name)
        .orElse(Map.of());
  }

  public void put(String name, Map<String, ? extends @Nullable Object> content) {
    db.update(
        "INSERT INTO key_values VALUES (?, ?, ?) ON CONFLICT (owner, name) DO UPDATE SET content = excluded.content",
        owner,
        name,
        Packer.pack(content));
  }

  public void remove(String name) {
    db.update("DELETE FROM key_values WHERE owner = ? AND name = ?", owner, name);
  }

  public void clear() {
    db.update("DELETE FROM key_values WHERE owner = ?", owner);
  }

  public long count() {
    return db.number("SELECT count(*) FROM key_values WHERE owner = ?", owner);
  }

  /** Visits every object, a page at a time, so that the visitor may edit. */
  public void forEach(BiConsumer<String, Map<String, @Nullable Object>> visitor) {
    String after = "";
    while (true) {
      List<Map.Entry<String, byte[]>> page =
          db.list(
              "SELECT name, content FROM key_values WHERE owner = ? AND name > ? ORDER BY name LIMIT "
                  + PAGE,
              row -> Map.entry(row.getString(1), row.getBytes(2)),
              owner,
              after);
      page.forEach(entry -> visitor.accept(entry.getKey(), Unpacker.unpack(entry.getValue())));
      if (page.size() < PAGE) {
        return;
      }
      after = page.get(PAGE - 1).getKey();
    }
  }
}
