package org.trueup.engine.capture;

import java.util.function.Consumer;
import java.util.function.Predicate;
import org.trueup.engine.ledger.Body;
import org.trueup.engine.ledger.Change;
import org.trueup.engine.ledger.FeedIndex;
import org.trueup.engine.ledger.Longs;
import org.trueup.engine.ledger.Stage;

/** The changes that wait for the end of a read, of which only each key's last can stand. */
final class Candidates {
  private final Stage stage;
  private final FeedIndex index;

  // The number of each key's standing change, from 1.
  private final Longs bySlot = new Longs(1);
  private final KeyTable newKeys = new KeyTable();
  private final Longs byNewKey = new Longs(1);

  private long added;
  private long drained;

  Candidates(Stage stage, FeedIndex index) {
    this.stage = stage;
    this.index = index;
  }

  /** Sets a change aside. A new key gets no slot yet, since its record may never come to be. */
  void add(int slot, String key, Body body, long digest, Change.Place place) {
    added++;
    if (slot == FeedIndex.NONE) {
      byNewKey.set(newKeys.add(key), 0, added);
    } else {
      bySlot.set(slot, 0, added);
    }
    stage.add(new Stage.Update(slot + 1, key, body, digest, place));
  }

  /** Drops the change that a key has waiting, if it has one. */
  void withdraw(int slot, String key) {
    if (slot != FeedIndex.NONE) {
      bySlot.set(slot, 0, 0);
    } else if (newKeys.numberOf(key) != KeyTable.NONE) {
      byNewKey.set(newKeys.numberOf(key), 0, 0);
    }
  }

  /**
   * Hands over the changes that stand, each with a slot, and returns how many others there were. A
   * change that {@code withheld} takes has the slot that its key has now, if any.
   */
  long drain(Predicate<Stage.Update> withheld, Consumer<Stage.Update> consumer) {
    long[] dropped = {0};
    stage.drain(
        update -> {
          int slot = update.slot() - 1;
          String key = update.key();
          long standing =
              slot == FeedIndex.NONE ? byNewKey.get(newKeys.numberOf(key), 0) : bySlot.get(slot, 0);
          if (++drained == standing
              && !withheld.test(
                  new Stage.Update(slot, key, update.body(), update.digest(), update.place()))) {
            consumer.accept(
                new Stage.Update(
                    slot == FeedIndex.NONE ? index.add(key) : slot,
                    key,
                    update.body(),
                    update.digest(),
                    update.place()));
          } else {
            dropped[0]++;
          }
        });
    return dropped[0];
  }
}
