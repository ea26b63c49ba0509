package org.trueup.engine.ledger;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.lang.ref.SoftReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.trueup.api.SyncException;

/** An open ledger. Several threads and processes may use one at once. */
public final class Ledger implements AutoCloseable {
  /** Changes when the whole ledger is replaced. */
  private static final String EDITION = "edition";

  private final Database db;
  private final LedgerPlace place;
  private final Locks locks;
  private final UnaryOperator<String> mask;
  private final Optional<Path> scratch;
  private final AtomicLong keptEdition = new AtomicLong();
  private final Map<Long, SoftReference<FeedIndex>> keptIndexes = new ConcurrentHashMap<>();

  private Ledger(LedgerPlace place, UnaryOperator<String> mask, Optional<Path> scratch) {
    this.place = place;
    this.mask = mask;
    this.scratch = scratch;
    db = new Database(place);
    locks = place.locks(db);
    try {
      Lease opening = lease("format", () -> {});
      try (opening) {
        Migrations.apply(db, place, Migrations.STEPS);
      }
    } catch (RuntimeException e) {
      locks.close();
      db.close();
      throw e;
    }
  }

  /** Opens or makes a ledger, which stores every reason through {@code mask}. */
  public static Ledger open(LedgerPlace place, UnaryOperator<String> mask) {
    return new Ledger(place, mask, Optional.empty());
  }

  /** Opens a ledger if there is one, and otherwise an empty stand-in that leaves nothing behind. */
  public static Ledger inspect(LedgerPlace place, UnaryOperator<String> mask) {
    return place.exists() ? open(place, mask) : blank();
  }

  /** Opens an empty ledger that is removed when it is closed. */
  public static Ledger blank() {
    return scratch(copy -> {}, UnaryOperator.identity());
  }

  /** Opens a private copy of a ledger, which is removed when it is closed. */
  public static Ledger copyOf(LedgerPlace place, UnaryOperator<String> mask) {
    return scratch(
        copy -> {
          if (place.exists()) {
            try (Ledger original = open(place, mask)) {
              original.copyTo(copy);
            }
          }
        },
        mask);
  }

  private static Ledger scratch(Consumer<Path> fill, UnaryOperator<String> mask) {
    Path copy;
    try {
      copy = Files.createTempDirectory("trueup").resolve("ledger.db");
    } catch (IOException e) {
      throw SyncException.failed(
          "Cannot make a temporary folder: " + e + ". Set java.io.tmpdir in JAVA_OPTS.", e);
    }
    try {
      fill.accept(copy);
      Ledger ledger = new Ledger(LedgerPlace.file(copy), mask, Optional.of(copy));
      ledger.db.execute("PRAGMA synchronous = OFF");
      ledger.db.execute("PRAGMA journal_mode = WAL");
      return ledger;
    } catch (RuntimeException e) {
      removeFolderOf(copy);
      throw e;
    }
  }

  /** Runs work that commits as a whole or not at all. */
  public void transaction(Runnable work) {
    db.transaction(work);
  }

  /** Waits for the sole right to write the named thing. */
  public Lease lease(String name, Runnable beforeWaiting) {
    return Lease.take(locks, name, beforeWaiting);
  }

  /** Takes that right unless somebody has it. */
  public Optional<Lease> tryLease(String name) {
    return locks.tryLock(name).map(Lease::new);
  }

  /**
   * Throws if this process may have lost its leases, as after it was frozen. Call it before a
   * remote write.
   */
  public void requireLeases() {
    locks.requireHeld();
  }

  /**
   * Stores something that needs no lease, once the ledger is back. Where no lease can be lost it
   * does nothing.
   */
  public void whenReachable(Runnable amends) {
    locks.afterLoss(() -> transaction(amends));
  }

  /** Fills a new SQLite file with the ledger as it is at one moment. */
  public void copyTo(Path file) {
    place.copy(db, file);
  }

  public void replaceWith(Ledger other) {
    transaction(
        () -> {
          db.replaceWith(other.db);
          marks().set(EDITION, ThreadLocalRandom.current().nextLong());
        });
  }

  public boolean holdsChanges() {
    return db.number("SELECT 1 FROM journal LIMIT 1") > 0;
  }

  /** Returns the number of a new run, and forgets the runs that started before {@code cutoff}. */
  public long startRun(Instant now, Instant cutoff) {
    long[] run = {0};
    transaction(
        () -> {
          run[0] = db.number("SELECT max(id) FROM runs") + 1;
          db.update(
              "DELETE FROM runs WHERE id < coalesce((SELECT id FROM runs WHERE started >= ? ORDER BY id LIMIT 1), ?)",
              cutoff.toEpochMilli(),
              run[0]);
          db.update("INSERT INTO runs (id, started) VALUES (?, ?)", run[0], now.toEpochMilli());
        });
    return run[0];
  }

  /** Returns a feed's state, which is blank and has id 0 if the ledger does not know the feed. */
  public FeedState feed(String name) {
    return db.first(
            "SELECT id, state FROM feeds WHERE name = ?",
            row -> new FeedState(row.getLong(1), new StoredState(row.getBytes(2))),
            name)
        .orElseGet(FeedState::blank);
  }

  public String feedName(Subscription subscription) {
    return db.first(
            "SELECT name FROM feeds WHERE id = ?", row -> row.getString(1), subscription.feed)
        .orElseThrow();
  }

  public void addFeed(String name) {
    db.update(
        "INSERT INTO feeds SELECT coalesce(max(id), 0) + 1, ?, ? FROM feeds WHERE true ON CONFLICT (name) DO NOTHING",
        name,
        new StoredState().bytes());
  }

  /** Returns the name of every feed that it knows, of any configuration. */
  public List<String> feedNames() {
    return db.list("SELECT name FROM feeds ORDER BY id", row -> row.getString(1));
  }

  public void renameFeed(FeedState feed, String name) {
    db.update("UPDATE feeds SET name = ? WHERE id = ?", name, feed.id);
  }

  public void save(FeedState feed) {
    db.update("UPDATE feeds SET state = ? WHERE id = ?", feed.bytes(), feed.id);
  }

  public Journal journal(FeedState feed) {
    return new Journal(db, feed.id);
  }

  public FeedIndex index(FeedState feed) {
    return new FeedIndex(db, feed.id);
  }

  /**
   * Returns a feed's index to the holder of its lease, without loading it if it was {@linkplain
   * #keep kept}.
   */
  public FeedIndex indexToEdit(FeedState feed) {
    long edition = marks().get(EDITION);
    if (keptEdition.getAndSet(edition) != edition) {
      keptIndexes.clear();
    }
    Optional<FeedIndex> kept =
        Optional.ofNullable(keptIndexes.remove(feed.id)).map(SoftReference::get);
    kept.ifPresent(FeedIndex::catchUp);
    return kept.orElseGet(() -> index(feed));
  }

  /**
   * Keeps an index whose edits are committed, since loading it costs far more than a read of a few
   * records.
   */
  public void keep(FeedState feed, FeedIndex index) {
    if (index.isSaved()) {
      keptIndexes.put(feed.id, new SoftReference<>(index));
    }
  }

  public Stage stage(FeedState feed) {
    return new Stage(db, feed.id);
  }

  public RowSpool rowSpool(FeedState feed) {
    return new RowSpool(db, feed.id);
  }

  public Arrivals arrivals(FeedState feed) {
    return new Arrivals(db, feed.id);
  }

  public SourceRows sourceRows(FeedState feed) {
    return new SourceRows(db, feed.id);
  }

  /** Returns a destination's subscriptions, to any feed. */
  public List<Subscription> subscriptions(String destination) {
    return db.list(
        "SELECT id, feed, state FROM subscriptions WHERE destination = ? ORDER BY id",
        row -> new Subscription(row.getLong(1), row.getLong(2), new StoredState(row.getBytes(3))),
        destination);
  }

  /** Returns a subscription, which is blank and has id -1 if the ledger does not know it. */
  public Subscription subscription(String destination, FeedState feed) {
    return subscriptions(destination).stream()
        .filter(subscription -> subscription.feed == feed.id)
        .findFirst()
        .orElseGet(() -> new Subscription(-1, feed.id, new StoredState()));
  }

  public void addSubscription(String destination, FeedState feed) {
    db.update(
        "INSERT INTO subscriptions SELECT coalesce(max(id), 0) + 1, ?, ?, ? FROM subscriptions WHERE true ON CONFLICT (destination, feed) DO NOTHING",
        destination,
        feed.id,
        new StoredState().put("joinedAt", feed.head).bytes());
  }

  /** Returns every destination that has a subscription. */
  public List<String> destinations() {
    return db
        .list("SELECT destination FROM subscriptions ORDER BY id", row -> row.getString(1))
        .stream()
        .distinct()
        .toList();
  }

  /** Files a subscription under a destination that has none to its feed. */
  public void moveSubscription(Subscription subscription, String destination) {
    db.update(
        "UPDATE subscriptions SET destination = ? WHERE id = ?", destination, subscription.id);
  }

  public void save(Subscription subscription) {
    db.update(
        "UPDATE subscriptions SET state = ? WHERE id = ?", subscription.bytes(), subscription.id);
  }

  public Inbox inbox(FeedState feed) {
    return new Inbox(db, feed.id);
  }

  public RunLog runs() {
    return new RunLog(db);
  }

  public Pins pins(FeedState feed) {
    return new Pins(db, feed.id);
  }

  public Answers answers(Subscription subscription) {
    return new Answers(db, subscription.id, mask);
  }

  public Trace trace() {
    return new Trace(db, this);
  }

  public Audit audit() {
    return new Audit(db, mask);
  }

  public KeyValues keyValues(String owner) {
    return new KeyValues(db, owner);
  }

  /** Loads some numbers for each slot. Only the holder of one lease may edit an owner's. */
  public SlotTable slotTable(String owner, int width) {
    return new SlotTable(db, owner, width);
  }

  public Marks marks() {
    return new Marks(db);
  }

  public Dues dues(Subscription subscription) {
    return new Dues(db, subscription.id);
  }

  public StageResults results(Subscription subscription) {
    return new StageResults(db, subscription.id);
  }

  public Echoes echoes(Subscription subscription) {
    return new Echoes(db, subscription.id);
  }

  public ItemLinks links(Subscription subscription) {
    return new ItemLinks(db, subscription.id);
  }

  public ClaimTable claims(String destination) {
    return new ClaimTable(db, destination);
  }

  public Holdings holdings(Subscription subscription) {
    return new Holdings(db, subscription.id);
  }

  public Problems problems(FeedState feed, String feedName) {
    return new Problems(db, feed.id, 0, feedName, "", mask);
  }

  public Problems problems(Subscription subscription, String feedName, String targetName) {
    return new Problems(db, subscription.feed, subscription.id, feedName, targetName, mask);
  }

  @Override
  public void close() {
    locks.close();
    db.close();
    scratch.ifPresent(Ledger::removeFolderOf);
  }

  private static void removeFolderOf(Path copy) {
    try (Stream<Path> files = Files.walk(requireNonNull(copy.getParent()))) {
      for (Path path : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    } catch (IOException e) {
      throw SyncException.failed("Cannot remove the temporary ledger " + copy + ": " + e, e);
    }
  }
}
