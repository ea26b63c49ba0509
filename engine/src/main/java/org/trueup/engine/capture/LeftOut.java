package org.trueup.engine.capture;

import org.jspecify.annotations.Nullable;

/**
 * The keys without a slot that a read showed and the feed left out, as far as they supersede
 * something in the ledger. A filter may leave out millions of others.
 */
final class LeftOut {
  /** Forgetting a kept row only has it mapped once more. */
  private static final int MOST_KEPT_ROWS = 20_000;

  private final Recorder recorder;
  private final boolean hadProblems;
  private final KeyTable shown = new KeyTable();
  private @Nullable KeyTable troubled;

  LeftOut(Recorder recorder) {
    this.recorder = recorder;
    hadProblems = recorder.problems.total() > 0;
  }

  void add(String key) {
    if ((recorder.state.keepsRows && shown.size() < MOST_KEPT_ROWS)
        || (hadProblems && troubled().numberOf(key) != KeyTable.NONE)) {
      shown.add(key);
    }
  }

  boolean contains(String key) {
    return shown.numberOf(key) != KeyTable.NONE;
  }

  private KeyTable troubled() {
    if (troubled == null) {
      KeyTable keys = new KeyTable();
      recorder.problems.forEach(entry -> keys.add(entry.problem().key()));
      troubled = keys;
    }
    return troubled;
  }
}
