package org.trueup.engine.capture;

import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.trueup.api.SourceFile;
import org.trueup.engine.ledger.FeedState;
import org.trueup.engine.ledger.KeyValues;
import org.trueup.engine.run.Run;

/** What each of a feed's files was like at its last accepted read. */
final class FileHistory {
  /** A file that has gone is remembered for a while, since another may come under its name. */
  private static final int MOST_GONE = 1_000;

  private static final Pattern DIGITS = Pattern.compile("\\d+");

  /**
   * A file as it was.
   *
   * @param scattered whether the rows of some group stood apart
   * @param modified in milliseconds since 1970, or 0
   */
  record Accepted(boolean endedCleanly, long rows, boolean scattered, long modified) {
    private Map<String, Object> stored() {
      return Map.of(
          "endedCleanly", endedCleanly, "rows", rows, "scattered", scattered, "modified", modified);
    }

    private static Optional<Accepted> of(Map<String, @Nullable Object> stored) {
      if (stored.get("rows") instanceof Long rows
          && stored.get("modified") instanceof Long modified) {
        return Optional.of(
            new Accepted(
                Boolean.TRUE.equals(stored.get("endedCleanly")),
                rows,
                Boolean.TRUE.equals(stored.get("scattered")),
                modified));
      }
      return Optional.empty();
    }
  }

  private final Run run;
  private final KeyValues store;
  private final Map<String, Optional<Accepted>> known = new HashMap<>();
  private final Map<String, Optional<Accepted>> followed = new HashMap<>();
  private final Map<String, Accepted> edits = new HashMap<>();

  FileHistory(Run run, FeedState state) {
    this.run = run;
    store = run.ledger().keyValues("files " + state.id);
  }

  Optional<Accepted> of(SourceFile file) {
    return known.computeIfAbsent(file.name(), name -> Accepted.of(store.get(name)));
  }

  /**
   * Returns the file that one in a folder replaces, or under a new name the one that it follows.
   * That is the latest, and preferably of the same series, since senders may differ in their
   * habits.
   */
  Optional<Accepted> predecessorOf(SourceFile file) {
    return of(file).or(() -> followed.computeIfAbsent(file.name(), this::latestBefore));
  }

  private Optional<Accepted> latestBefore(String name) {
    Map<String, Accepted> files = new HashMap<>();
    store.forEach((other, stored) -> Accepted.of(stored).ifPresent(was -> files.put(other, was)));
    // A first read has nothing to go by.
    if (!files.isEmpty()) {
      files.putAll(edits);
    }
    String series = seriesOf(name);
    return files.entrySet().stream()
        .max(
            Comparator.comparing(
                    (Map.Entry<String, Accepted> other) -> seriesOf(other.getKey()).equals(series))
                .thenComparingLong(other -> other.getValue().modified())
                .thenComparing(Map.Entry::getKey))
        .map(Map.Entry::getValue);
  }

  private static String seriesOf(String name) {
    return DIGITS.matcher(name).replaceAll("");
  }

  void accept(SourceFile file, String origin, long rows, boolean scattered) {
    long modified = file.modified().map(Instant::toEpochMilli).orElse(0L);
    Accepted now = new Accepted(file.endedCleanly(), rows, scattered, modified);
    Optional<Accepted> before = of(file);
    if (modified != 0 && before.isPresent() && modified < before.get().modified()) {
      run.progress()
          .notice(
              "%s dates from %s, and so is older than the file that it replaces, from %s. If that is a mistake, put the newer one back."
                  .formatted(
                      origin,
                      Instant.ofEpochMilli(modified),
                      Instant.ofEpochMilli(before.get().modified())));
    }
    if (!before.equals(Optional.of(now))) {
      edits.put(file.name(), now);
    }
  }

  /** Stores the edits, within the caller's transaction. */
  void save() {
    if (!edits.isEmpty() && store.count() > known.size() + MOST_GONE) {
      store.forEach(
          (name, unused) -> {
            if (!known.containsKey(name)) {
              store.remove(name);
            }
          });
    }
    edits.forEach((name, file) -> store.put(name, file.stored()));
  }
}
