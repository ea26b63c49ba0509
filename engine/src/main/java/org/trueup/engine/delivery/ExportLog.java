package org.trueup.engine.delivery;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.trueup.api.ExportTarget.Fingerprint;
import org.trueup.engine.ledger.KeyValues;
import org.trueup.engine.ledger.Ledger;

/** What the ledger knows of the whole export at one destination. Edits wait for {@link #save}. */
final class ExportLog {
  /**
   * One export.
   *
   * @param feeds stands for the feeds that are in it
   * @param adopted whether it was found in place by a ledger that had no entry, and taken on trust
   * @param refilledIn the run in which it replaced a file that somebody else had changed, or 0
   */
  record Entry(
      Optional<Fingerprint> fingerprint,
      long records,
      long feeds,
      boolean adopted,
      long refilledIn) {
    boolean is(Fingerprint other) {
      return fingerprint.filter(own -> own.content().equals(other.content())).isPresent();
    }

    Entry with(Optional<Fingerprint> stamped, long refill) {
      return new Entry(stamped, records, feeds, adopted, refill);
    }

    private Map<String, Object> stored() {
      return Map.of(
          "content", fingerprint.map(Fingerprint::content).orElse(""),
          "stamp", fingerprint.map(Fingerprint::stamp).orElse(""),
          "records", records,
          "feeds", feeds,
          "adopted", adopted,
          "refilledIn", refilledIn);
    }

    private static Entry of(Map<?, ?> stored) {
      return new Entry(
          Optional.of(new Fingerprint(value(stored, "content"), value(stored, "stamp")))
              .filter(fingerprint -> !fingerprint.content().isEmpty()),
          value(stored, "records"),
          value(stored, "feeds"),
          value(stored, "adopted"),
          value(stored, "refilledIn"));
    }
  }

  /** An export that was held, with how many records it would lose. */
  record Hold(long loss, boolean approved) {}

  private static final String NAME = "log";

  Optional<Entry> published;

  /** One that may have been published since, with no answer. */
  Optional<Entry> attempted;

  Optional<Hold> hold;

  private final KeyValues store;
  private Map<String, @Nullable Object> saved;

  ExportLog(Ledger ledger, Route route) {
    store = ledger.keyValues("export " + route.destination());
    saved = store.get(NAME);
    published = part("published").map(Entry::of);
    attempted = part("attempted").map(Entry::of);
    hold = part("hold").map(stored -> new Hold(value(stored, "loss"), value(stored, "approved")));
  }

  /** Returns whether a fingerprint tells of every record, since Trueup took it while it wrote. */
  static boolean isProven(Ledger ledger, Route route) {
    return new ExportLog(ledger, route)
        .published
        .filter(entry -> !entry.adopted())
        .flatMap(Entry::fingerprint)
        .isPresent();
  }

  private Optional<Map<?, ?>> part(String name) {
    return Optional.ofNullable((Map<?, ?>) saved.get(name));
  }

  @SuppressWarnings({
    "unchecked",
    "TypeParameterUnusedInFormals"
  }) // It has the type that it was put with.
  private static <T> T value(Map<?, ?> stored, String name) {
    return (T) requireNonNull(stored.get(name));
  }

  /** Stores the edits, within the caller's transaction. */
  void save() {
    Map<String, @Nullable Object> now = new HashMap<>();
    published.ifPresent(entry -> now.put("published", entry.stored()));
    attempted.ifPresent(entry -> now.put("attempted", entry.stored()));
    hold.ifPresent(
        held -> now.put("hold", Map.of("loss", held.loss(), "approved", held.approved())));
    if (!now.equals(saved)) {
      store.put(NAME, now);
      saved = now;
    }
  }
}
