package org.trueup.engine.capture;

import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.trueup.engine.ledger.Change;
import org.trueup.engine.ledger.FeedIndex;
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

  /**
   * Stores a change, to be made for as long as its key's record has a fingerprint, or with 0, for
   * as long as it has no record.
   */
  void keep(Stage.Update update, long fingerprint) {
    recorder.withCommit(
        update.body().size(),
        () ->
            store.put(
                update.key(),
                Map.of(
                    "record",
                    recorder.decode(update.body()),
                    "replaces",
                    fingerprint,
                    "read",
                    recorder.state.reads)));
  }

  /**
   * Drops what later rows have superseded, makes the rest if approved, and returns if any is left.
   */
  boolean settle(BitSet superseded, Predicate<String> shown, boolean approved) {
    recorder.commit();
    store.forEach(
        (key, entry) -> {
          int slot = recorder.index.slotOf(key);
          boolean live = recorder.index.isLive(slot);
          boolean stands =
              live
                  ? !superseded.get(slot)
                      && Objects.equals(entry.get("replaces"), recorder.index.fingerprint(slot))
                  : Objects.equals(entry.get("replaces"), 0L)
                      && (Objects.equals(entry.get("read"), recorder.state.reads)
                          || !shown.test(key));
          if (stands && approved && entry.get("record") instanceof Map<?, ?> fields) {
            Map<String, @Nullable Object> record = new LinkedHashMap<>();
            fields.forEach((name, value) -> record.put(name.toString(), value));
            recorder.put(
                slot == FeedIndex.NONE ? recorder.index.add(key) : slot,
                key,
                recorder.encode(record),
                0,
                live ? recorder.stored(slot).place() : Change.Place.NONE);
          }
          if (!stands || approved) {
            recorder.withCommit(key.length(), () -> store.remove(key));
          }
        });
    recorder.commit();
    return store.count() > 0;
  }
}
