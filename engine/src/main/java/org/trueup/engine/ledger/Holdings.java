package org.trueup.engine.ledger;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** What a destination holds of each key of a feed, as far as the ledger knows. */
public final class Holdings {
  // A slot's content is one of these, or the fingerprint of the record that was confirmed.
  public static final long NEVER_SENT = 0;
  public static final long DELETED = 1;

  /** A create was attempted and never confirmed. */
  public static final long MAYBE_CREATED = 2;

  /** The item may be there, with any content. */
  public static final long UNSURE = 3;

  private static final int CONTENT = 0;
  private static final int ITEM = 1;

  private final Database db;
  private final long subscription;
  private final SlotTable table;
  private final Map<Integer, List<List<Object>>> editedIds = new HashMap<>();

  Holdings(Database db, long subscription) {
    this.db = db;
    this.subscription = subscription;
    table = new SlotTable(db, "subscription " + subscription, 2);
  }

  /** Returns the content that stands for a confirmed record. */
  public static long confirmed(long fingerprint) {
    return fingerprint >= 0 && fingerprint <= UNSURE ? ~fingerprint : fingerprint;
  }

  /** Returns the content that has a record or its delete sent again. */
  public static long doubted(long content) {
    return content == NEVER_SENT || content == MAYBE_CREATED ? content : UNSURE;
  }

  public static boolean isConfirmed(long content) {
    return content < 0 || content > UNSURE;
  }

  public int size() {
    return table.size();
  }

  public long content(int slot) {
    return table.get(slot, CONTENT);
  }

  /** Returns whether the item is, or may be, at the destination. */
  public boolean mayHold(int slot) {
    return mayBeThere(content(slot));
  }

  public static boolean mayBeThere(long content) {
    return content != NEVER_SENT && content != DELETED;
  }

  public long count() {
    return IntStream.range(0, size()).filter(this::mayHold).count();
  }

  /** Returns the hash of the match values that this key owns, or 0. */
  public long item(int slot) {
    return table.get(slot, ITEM);
  }

  public void set(int slot, long content, long item) {
    table.set(slot, CONTENT, content);
    table.set(slot, ITEM, item);
  }

  /** Returns the match values under which a tracked item may stand, the likeliest first. */
  public List<List<Object>> ids(int slot) {
    List<List<Object>> edited = editedIds.get(slot);
    if (edited != null) {
      return edited;
    }
    return Table.ITEMS
        .find(db, subscription, slot)
        .map(row -> Unpacker.<List<List<Object>>>unpack(row.bytes("ids")))
        .orElse(List.of());
  }

  public void setIds(int slot, List<List<Object>> ids) {
    editedIds.put(slot, ids);
  }

  /** Stores the edits, within the caller's transaction. */
  public void save() {
    table.save();
    editedIds.forEach(
        (slot, ids) -> {
          if (ids.isEmpty()) {
            db.update("DELETE FROM items WHERE subscription = ? AND slot = ?", subscription, slot);
          } else {
            Table.ITEMS.put(db, subscription, slot, Packer.pack(ids));
          }
        });
    editedIds.clear();
  }

  /** Shortens the stored log if it has grown, within the caller's transaction. */
  public void compact() {
    table.saveCompactly();
  }
}
