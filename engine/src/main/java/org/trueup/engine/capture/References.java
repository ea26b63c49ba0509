package org.trueup.engine.capture;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.trueup.api.Read;
import org.trueup.api.SyncException;
import org.trueup.engine.ledger.Change;
import org.trueup.engine.ledger.FeedIndex;
import org.trueup.engine.ledger.FeedState;
import org.trueup.engine.ledger.Journal;
import org.trueup.engine.ledger.Ledger;
import org.trueup.engine.mapping.Lookups;
import org.trueup.engine.mapping.Mapped;
import org.trueup.engine.mapping.Mapper;
import org.trueup.engine.mapping.Surroundings;
import org.trueup.engine.run.Run;

/**
 * Keeps an undo from taking away a record that another still looks up. The ledger does not know who
 * looks up what, so this maps the rows of the feeds that look.
 */
final class References {
  private record Key(String feed, int slot) {}

  private final Run run;
  private final Feeds feeds;
  private final Map<String, Reversal> reversals;
  private final long undone;

  private final Deque<Key> needed = new ArrayDeque<>();

  /** What each record that is to be undone will need, should it be spared itself. */
  private final Map<Key, List<Key>> needs = new HashMap<>();

  /** The records that the present row looks up, and would no longer find after the undo. */
  private final List<Key> found = new ArrayList<>();

  References(Run run, Feeds feeds, Map<String, Reversal> reversals, long undone) {
    this.run = run;
    this.feeds = feeds;
    this.reversals = reversals;
    this.undone = undone;
  }

  void spareWhatIsNeeded(List<Feed> affected) {
    for (Feed feed : affected) {
      if (feeds.lookedInto(feed).stream().anyMatch(reversals::containsKey)) {
        try {
          scan(feed);
        } catch (SyncException e) {
          spareAllLookedInto(feed, e);
        }
      }
    }
    if (!needed.isEmpty()) {
      affected.forEach(this::tieToUpstream);
    }
    while (!needed.isEmpty()) {
      spare(needed.pop());
    }
  }

  private void spare(Key key) {
    if (requireNonNull(reversals.get(key.feed())).spare(key.slot())) {
      needed.addAll(needs.getOrDefault(key, List.of()));
    }
  }

  private void scan(Feed feed) {
    Ledger ledger = run.ledger();
    FeedState state = ledger.feed(feed.name());
    if (state.head == 0) {
      return;
    }
    Lookups lookups = feeds.in(ledger);
    Surroundings around =
        new Surroundings(
            lookups.finding((other, by, key) -> find(lookups, other, by, key)),
            run.clock().instant(),
            true,
            Optional.empty());
    Rows rows = new Rows(feed, state);
    if (state.keepsRows || feed.source().bringsMessages()) {
      Mapper mapper = ready(feed.bindToKeptRows(state, around), state, true);
      ledger
          .sourceRows(state)
          .forEach((key, row) -> rows.take(mapper.map(mapper.respell(row.fields()))));
      return;
    }
    try (Read read =
        feed.read(
            ledger,
            ledger,
            feed.request(lookups)
                .knowing(state.definition == feed.definition() ? state.lessons : ""))) {
      Mapper mapper =
          ready(feed.bind(read.columns(), state, around), state, read.regionalNumbers());
      read.forEachRemaining(row -> rows.take(mapper.map(row.fields())));
    }
  }

  private static Mapper ready(Mapper mapper, FeedState state, boolean regional) {
    mapper.learnSpellings(state.spellings, regional, state.fieldNames());
    mapper.stopWaiting(true);
    return mapper;
  }

  private List<Map<String, @Nullable Object>> find(
      Lookups lookups, String feed, List<String> by, String key) {
    List<Map<String, @Nullable Object>> records = lookups.find(feed, by, key);
    Reversal reversal = reversals.get(feed);
    if (reversal != null && records.size() == 1) {
      int slot = LedgerLookups.slotOf(records.get(0), lookups.keyOf(feed), reversal.index());
      if (reversal.slots().contains(slot)
          && !Lookups.keyIn(reversal.restored(slot), by).equals(Optional.of(key))) {
        found.add(new Key(feed, slot));
      }
    }
    return records;
  }

  private void spareAllLookedInto(Feed feed, SyncException failure) {
    for (String name : feeds.lookedInto(feed)) {
      Reversal reversal = reversals.get(name);
      List<Key> going =
          reversal == null
              ? List.of()
              : reversal.slots().stream()
                  .filter(slot -> reversal.restored(slot).isEmpty())
                  .map(slot -> new Key(name, slot))
                  .toList();
      if (!going.isEmpty()) {
        needed.addAll(going);
        run.progress()
            .notice(
                "The records that run %s created in '%s' are spared, since '%s' may look them up. Undo it again once this is mended: %s"
                    .formatted(
                        undone, name, feed.name(), run.secrets().mask(failure).getMessage()));
      }
    }
  }

  /** A record that was made from another feed's is spared together with that. */
  private void tieToUpstream(Feed feed) {
    Reversal own = reversals.get(feed.name());
    Optional<String> upstream = feed.upstream().filter(reversals::containsKey);
    if (own != null && upstream.isPresent()) {
      for (int slot : own.slots()) {
        Key derived = new Key(feed.name(), slot);
        Key source = new Key(upstream.get(), FeedRead.slotOf(own.lineOf(slot)));
        needsOf(derived).add(source);
        needsOf(source).add(derived);
      }
    }
  }

  private List<Key> needsOf(Key key) {
    return needs.computeIfAbsent(key, unused -> new ArrayList<>());
  }

  /** Notes what the rows of one feed need. */
  private final class Rows {
    private final String feed;
    private final FeedIndex index;
    private final Journal journal;
    private final Set<Integer> pinned;
    private final Set<Key> reported = new HashSet<>();

    Rows(Feed feed, FeedState state) {
      this.feed = feed.name();
      index = run.ledger().index(state);
      journal = run.ledger().journal(state);
      pinned = run.ledger().pins(state).slots();
    }

    void take(Mapped row) {
      if (found.isEmpty()) {
        return;
      }
      int slot = index.slotOf(row.key());
      Reversal reversal = reversals.get(feed);
      if (reversal != null && reversal.slots().contains(slot)) {
        needsOf(new Key(feed, slot)).addAll(found);
      } else if (pinned.contains(slot)
          ? index.isLive(slot) && !predatesUndoneRun(slot)
          : index.isLive(slot) || row.verdict() == Mapped.Verdict.KEEP) {
        found.stream().filter(reported::add).forEach(needed::add);
      }
      found.clear();
    }

    /** An earlier undo may have put back a record that was made without what the row now needs. */
    private boolean predatesUndoneRun(int slot) {
      Optional<Change> change = journal.find(index.seq(slot));
      while (change.isPresent()
          && (change.get().place().equals(Change.Place.UNDO)
              || change.get().deleted()
              || change.get().body().fingerprint() != index.fingerprint(slot))) {
        change = journal.find(change.get().previous());
      }
      return change.filter(original -> original.commit().run() < undone).isPresent();
    }
  }
}
