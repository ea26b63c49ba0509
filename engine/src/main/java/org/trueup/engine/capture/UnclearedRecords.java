package org.trueup.engine.capture;

import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.trueup.engine.ledger.KeyValues;
import org.trueup.engine.ledger.Ledger;
import org.trueup.engine.ledger.Stage;

/**
 * The records that approving a lost column will give, for a source that may not offer their rows
 * again.
 */
final class UnclearedRecords {
  private final Recorder recorder;
  private final KeyValues store;

  UnclearedRecords(Ledger ledger, Recorder recorder) {
    this.recorder = recorder;
    store = ledger.keyValues("uncleared " + recorder.state.id);
  }

  /** Stores a change, to be made for as long as its key's record has a fingerprint. */
  void keep(Stage.Update update, long fingerprint) {
    recorder.withCommit(
        update.body().size(),
        () ->
            store.put(
                update.key(),
                Map.of("record", recorder.decode(update.body()), "replaces", fingerprint)));
  }

  /**
   * Drops what later rows have superseded, makes the rest if approved, and returns if any is left.
   */
  boolean settle(BitSet superseded, boolean approved) {
    recorder.commit();
    store.forEach(
        (key, entry) -> {
          int slot = recorder.index.slotOf(key);
          boolean stands =
              recorder.index.isLive(slot)
                  && !superseded.get(slot)
                  && Objects.equals(entry.get("replaces"), recorder.index.fingerprint(slot));
          if (stands && approved && entry.get("record") instanceof Map<?, ?> fields) {
            Map<String, @Nullable Object> record = new LinkedHashMap<>();
            fields.forEach((name, value) -> record.put(name.toString(), value));
            recorder.put(slot, key, recorder.encode(record), 0, recorder.stored(slot).place());
          }
          if (!stands || approved) {
            recorder.withCommit(key.length(), () -> store.remove(key));
          }
        });
    recorder.commit();
    return store.count() > 0;
  }
}
