package org.trueup.engine.ledger;

import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Small objects by name, which belong to one owner. Edits join the caller's transaction. */
public final class KeyValues {

  private final Database db;
  private final String owner;

  KeyValues(Database db, String owner) {
    this.db = db;
    this.owner = owner;
  }

  /** Returns an object, which is empty if there is none. */
  public Map<String, @Nullable Object> get(String name) {
    return Table.KEY_VALUES.find(db, owner, name).map(KeyValues::content).orElse(Map.of());
  }

  public void put(String name, Map<String, ? extends @Nullable Object> content) {
    Table.KEY_VALUES.put(db, owner, name, Packer.pack(content));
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
    Table.KEY_VALUES.forEach(db, row -> visitor.accept(row.text("name"), content(row)), owner);
  }

  private static Map<String, @Nullable Object> content(StoredRow row) {
    return Unpacker.unpack(row.bytes("content"));
  }
}
