package org.trueup.engine.ledger;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The highest numbers that a ledger has given out, as far as they can still be read.
 *
 * @param versions the highest version that each feed's events may have shown
 */
public record UsedNumbers(long run, Map<String, Long> versions) {
  static UsedNumbers of(Ledger ledger, Database db) {
    long[] run = {0};
    db.damageIn(() -> run[0] = ledger.marks().get(RunLog.LAST));
    db.damageIn(() -> run[0] = Math.max(run[0], ledger.runs().lastLogged()));
    Map<String, Long> versions = new HashMap<>();
    db.damageIn(
        () -> {
          for (String name : ledger.feedNames()) {
            FeedState feed = ledger.feed(name);
            // No key has more versions than its feed has changes.
            versions.put(name, feed.versionBase + feed.head);
            db.damageIn(
                () -> versions.put(name, feed.versionBase + highestVersion(ledger.index(feed))));
          }
        });
    return new UsedNumbers(run[0], versions);
  }

  private static long highestVersion(FeedIndex index) {
    return IntStream.range(0, index.size()).map(index::version).max().orElse(0);
  }

  /** Returns the highest version of any feed. */
  public long version() {
    return versions.values().stream().mapToLong(Long::longValue).max().orElse(0);
  }
}
