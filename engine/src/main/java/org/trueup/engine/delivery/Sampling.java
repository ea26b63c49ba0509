package org.trueup.engine.delivery;

import java.time.Duration;
import java.util.BitSet;
import org.trueup.api.ExportTarget;
import org.trueup.engine.ledger.Holdings;
import org.trueup.engine.ledger.Marks;
import org.trueup.engine.run.Run;

/** Whose turn it is among a lane's records to be read back, and what is due only once a day. */
final class Sampling {
  private static final int ROWS = 1_000;

  /** Each may cost a request. */
  private static final int REMOTE_ITEMS = 20;

  /** A file can only be read whole, which past this size is too slow for every run. */
  private static final int SMALL_FILE = 5_000;

  /** Most feeds have few deleted keys, and a search of all slots would be wasted on them. */
  private static final int SEARCHED_FOR_DELETED = 50_000;

  private static final long DAY = Duration.ofDays(1).toMillis();

  private final Run run;
  private final Lane lane;
  private final Marks marks;

  Sampling(Run run, Lane lane) {
    this.run = run;
    this.lane = lane;
    marks = run.ledger().marks();
  }

  /** Returns whether a sample is due, and if so counts it as taken. */
  boolean takeSample() {
    boolean costly =
        lane.isRemote()
            || (lane.route.target() instanceof ExportTarget && lane.holdings.size() > SMALL_FILE);
    if (!costly) {
      return true;
    }
    // The first day starts with the first delivery, which has only just been confirmed.
    boolean started = marks.get(markOf("sampled")) != 0;
    return takeDaily("sampled") && started;
  }

  /** Returns whether a full comparison is allowed, and if so counts it as made. */
  boolean takeFullComparison() {
    return takeDaily("compared");
  }

  private boolean takeDaily(String what) {
    long now = run.clock().millis();
    long last = marks.get(markOf(what));
    boolean due = last == 0 || last > now || now - last >= DAY;
    if (due) {
      marks.set(markOf(what), now);
    }
    return due;
  }

  /**
   * Returns the next keys. Deleted ones take turns of their own, so that years of them do not slow
   * the round of the live ones.
   */
  BitSet next() {
    int most = lane.isRemote() ? REMOTE_ITEMS : ROWS;
    BitSet slots = new BitSet();
    int live = rotate(false, most, slots);
    if (!lane.route.policy().leaves()) {
      rotate(true, Math.max(most - live, most / 10), slots);
    }
    return slots;
  }

  /** Adds up to some deleted or live keys from where the last sample ended, and counts them. */
  private int rotate(boolean deleted, int most, BitSet slots) {
    String mark = markOf(deleted ? "next deleted sample" : "next sample");
    int size = lane.holdings.size();
    int start = (int) marks.get(mark);
    int reach = deleted ? Math.min(size, SEARCHED_FOR_DELETED) : size;
    int taken = 0;
    int passed = 0;
    for (; passed < reach && taken < most; passed++) {
      int slot = (start + passed) % size;
      long content = lane.holdings.content(slot);
      if (deleted ? content == Holdings.DELETED : Holdings.mayBeThere(content)) {
        slots.set(slot);
        taken++;
      }
    }
    if (passed < size) {
      marks.set(mark, (start + passed) % size);
    }
    return taken;
  }

  private String markOf(String what) {
    return what + " " + lane.subscription.id;
  }
}
