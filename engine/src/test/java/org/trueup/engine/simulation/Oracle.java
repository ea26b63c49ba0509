package org.trueup.engine.simulation;

import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/**
 * Computes each feed's records from its source, the configuration and what a person has undone. It
 * never looks at the ledger.
 */
final class Oracle {
  /**
   * A feed as its source stood when it was last read.
   *
   * @param rows the source's records by key, before look-ups and undos
   * @param records what the feed should hold, by key
   * @param open the {@linkplain Records#id records} of which the manual promises no one value
   */
  record View(
      Map<String, Map<String, Object>> rows,
      Map<String, Map<String, Object>> records,
      Set<String> open) {}

  private static final View UNREAD = new View(Map.of(), Map.of(), Set.of());

  final Undos undos = new Undos();

  private final Job job;
  private final Map<Feed, SimulatedSource> sources;
  private final Map<Feed, View> views = new EnumMap<>(Feed.class);
  private final Set<Feed> sure = EnumSet.noneOf(Feed.class);

  Oracle(Job job, Map<Feed, SimulatedSource> sources) {
    this.job = job;
    this.sources = sources;
  }

  View view(Feed feed) {
    return views.getOrDefault(feed, UNREAD);
  }

  /** Returns whether the engine has had the whole of a feed's view, and nothing since. */
  boolean isSure(Feed feed) {
    return sure.contains(feed);
  }

  /** Takes the news that the feeds must be read before anything is known of them. */
  void doubt() {
    sure.clear();
    undos.forgetRuns();
  }

  /**
   * Takes the news of a command that may have read some feeds.
   *
   * @param wholly those of which it surely took every row
   */
  void read(long run, Set<Feed> touched, Set<Feed> wholly) {
    Map<Feed, View> before = new EnumMap<>(views);
    boolean wasExact = isExact();
    for (Feed feed : job.feeds()) {
      if (touched.contains(feed)) {
        sure.remove(feed);
        if (wholly.contains(feed) && (!job.looksUp(feed) || isSure(Feed.CATEGORIES))) {
          sure.add(feed);
          sources.get(feed).wasRead();
        }
        Map<String, Map<String, Object>> rows = rows(feed);
        undos.read(feed, rows, isSure(feed), sources.get(feed).hidden, labels(feed));
        views.put(feed, view(feed, rows));
      }
    }
    if (wasExact && isExact()) {
      undos.ran(run, before, views);
    } else {
      undos.forgetRuns();
    }
  }

  /** Takes the news of an undo, which was {@code complete} if it surely reversed all it could. */
  void undo(Undos.Run run, boolean complete) {
    undos.undo(run, views, this::labels, job.looksUp, complete);
    job.feeds().forEach(feed -> views.put(feed, view(feed, view(feed).rows())));
  }

  private boolean isExact() {
    return job.feeds().stream().allMatch(feed -> isSure(feed) && view(feed).open().isEmpty());
  }

  /** Returns something that changes whenever what a feed looks up does. */
  private Object labels(Feed feed) {
    return job.looksUp(feed) ? view(Feed.CATEGORIES).rows() : "";
  }

  Map<String, Map<String, Object>> rows(Feed feed) {
    Map<String, Map<String, Object>> rows = new LinkedHashMap<>();
    for (Map<String, Object> row : sources.get(feed).rows.values()) {
      Map<String, Object> typed =
          row.get("price") instanceof String price && !price.equals(SourceSteps.BAD_PRICE)
              ? Records.with(row, "price", Long.valueOf(price))
              : row;
      if (feed != Feed.PRODUCTS || Job.isBelow(typed, job.priceLimit)) {
        rows.put((String) row.get(job.key(feed)), typed);
      }
    }
    return rows;
  }

  private View view(Feed feed, Map<String, Map<String, Object>> rows) {
    Map<String, Map<String, Object>> records = new LinkedHashMap<>(rows);
    Set<String> open = new HashSet<>(sources.get(feed).hidden);
    if (job.looksUp(feed)) {
      View categories = view(Feed.CATEGORIES);
      rows.forEach(
          (key, row) -> {
            Map<String, Object> category = categories.records().get(row.get("category"));
            records.put(
                key,
                Records.with(row, "label", category == null ? "(waiting)" : category.get("label")));
            if (categories.open().contains(row.get("category"))) {
              open.add(Records.id(row));
            }
          });
    }
    undos.apply(feed, records, open);
    return new View(rows, records, open);
  }
}
