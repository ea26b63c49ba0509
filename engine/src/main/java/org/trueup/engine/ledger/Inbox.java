package org.trueup.engine.ledger;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.trueup.api.Hint;

/** The webhooks that a feed has acknowledged. One stays until its last look at the source. */
public final class Inbox {
  /**
   * Webhooks that were stored together.
   *
   * @param unread how many they are, or 0 once the source has been asked about them
   */
  public record Entry(long id, Instant received, long unread, Hint hint) {}

  private final Database db;
  private final long feed;

  Inbox(Database db, long feed) {
    this.db = db;
    this.feed = feed;
  }

  public void add(Hint hint, int hooks, Instant now) {
    byte[] packed =
        Packer.pack(
            List.of(
                hint.items().stream().map(Hint.Item::key).toList(),
                hint.trees(),
                hint.everything(),
                hint.republish()));
    db.transaction(
        () -> {
          long id = db.number("SELECT max(id) FROM inbox WHERE feed = ?", feed) + 1;
          Table.INBOX.insert(db, feed, id, now.toEpochMilli(), 0, hooks, packed);
        });
  }

  /** Returns the entries that are due, the unread first, until they name enough keys. */
  public List<Entry> due(Instant now, int enoughKeys) {
    List<Entry> entries = new ArrayList<>();
    Set<Hint.Item> named = new HashSet<>();
    Table.INBOX.scan(
        db,
        "WHERE feed = ? AND due <= ? ORDER BY due LIMIT " + enoughKeys,
        row -> {
          Hint hint = unpack(row.bytes("hint"));
          entries.add(
              new Entry(row.number("id"), row.time("received"), row.number("unread"), hint));
          named.addAll(hint.items());
          return named.size() < enoughKeys;
        },
        feed,
        now.toEpochMilli());
    return entries;
  }

  @SuppressWarnings("unchecked") // It is read as it was packed.
  private static Hint unpack(byte[] bytes) {
    List<Object> parts = Unpacker.unpack(bytes);
    return new Hint(
        ((List<String>) parts.get(0)).stream().map(key -> new Hint.Item(key, "")).toList(),
        (List<String>) parts.get(1),
        (Boolean) parts.get(2),
        (Boolean) parts.get(3));
  }

  public void lookAgain(Entry entry, Instant when) {
    Table.INBOX.edit(
        db, row -> row.with("due", when.toEpochMilli()).with("unread", 0), feed, entry.id());
  }

  /** Has the entries that were received while the clock was ahead wait from now. */
  public void restartFutureWaits(Instant now) {
    Table.INBOX.editAll(
        db,
        row -> row.with("received", now.toEpochMilli()).with("due", 0),
        "WHERE feed = ? AND received > ?",
        feed,
        now.toEpochMilli());
  }

  public void remove(Entry entry) {
    db.update("DELETE FROM inbox WHERE feed = ? AND id = ?", feed, entry.id());
  }

  /** Returns how many webhooks the source has yet to be asked about. */
  public long unread() {
    return db.number("SELECT sum(unread) FROM inbox WHERE feed = ? AND due = 0", feed);
  }
}
