package org.trueup.engine.ledger;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.trueup.api.Row;

/**
 * Each key's source row, for feeds whose source cannot be asked for it again. Edits wait for {@link
 * #save}.
 */
public final class SourceRows {

  private final Database db;
  private final long feed;
  private final Map<String, Optional<byte[]>> edits = new LinkedHashMap<>();
  private long unsavedBytes;

  SourceRows(Database db, long feed) {
    this.db = db;
    this.feed = feed;
  }

  /** Returns a key's fields, which are empty if none are stored. */
  public Map<String, @Nullable Object> fields(String key) {
    Optional<byte[]> stored =
        edits.containsKey(key)
            ? edits.get(key)
            : Table.SOURCE_ROWS.find(db, feed, key).map(row -> row.bytes("source_row"));
    return stored.map(bytes -> unpack(bytes).fields()).orElse(Map.of());
  }

  public void put(String key, Row row) {
    Packer out = new Packer().text(row.origin()).number(row.line());
    out.value(row.fields(), 0);
    unsavedBytes += out.size();
    edits.put(key, Optional.of(out.take()));
  }

  public void remove(String key) {
    edits.put(key, Optional.empty());
  }

  public long unsavedBytes() {
    return unsavedBytes;
  }

  /** Visits every stored row, a page at a time, so that the visitor may save edits. */
  public void forEach(BiConsumer<String, Row> visitor) {
    Table.SOURCE_ROWS.forEach(
        db, row -> visitor.accept(row.text("record_key"), unpack(row.bytes("source_row"))), feed);
  }

  /** Stores the edits, within the caller's transaction. */
  public void save() {
    edits.forEach(
        (key, row) -> {
          if (row.isPresent()) {
            Table.SOURCE_ROWS.put(db, feed, key, row.get());
          } else {
            db.update("DELETE FROM source_rows WHERE feed = ? AND record_key = ?", feed, key);
          }
        });
    edits.clear();
    unsavedBytes = 0;
  }

  /** Forgets every row, within the caller's transaction. */
  public void clear() {
    db.update("DELETE FROM source_rows WHERE feed = ?", feed);
  }

  @SuppressWarnings("unchecked") // It was packed from a row's fields.
  private static Row unpack(byte[] bytes) {
    Unpacker in = new Unpacker(bytes);
    return Row.of(
        in.text(), in.number(), (Map<String, @Nullable Object>) requireNonNull(in.value()));
  }
}
