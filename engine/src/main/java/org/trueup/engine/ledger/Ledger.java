package org.trueup.engine.ledger;

import java.lang.ref.SoftReference;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** An open ledger. Several threads and processes may use one at once. */
public final class Ledger implements AutoCloseable {
  /** Changes when the whole ledger is replaced. */
  private static final String EDITION = "edition";

  private final Database db;
  private final LedgerPlace place;
  private final Locks locks;
  private final UnaryOperator<String> mask;
  private final Optional<TemporaryCopy> scratch;
  private final AtomicBoolean sampled = new AtomicBoolean();
  private final AtomicLong keptEdition = new AtomicLong();
  private final Map<Long, SoftReference<FeedIndex>> keptIndexes = new ConcurrentHashMap<>();

  private Ledger(
      LedgerPlace place,
      LedgerPlace origin,
      UnaryOperator<String> mask,
      Optional<TemporaryCopy> scratch) {
    this.place = place;
    this.mask = mask;
    this.scratch = scratch;
    db = new Database(place, origin);
    locks = place.locks(db);
  }

  /** Does the first work on a ledger, while no other process makes or migrates it. */
  private Ledger opening(Consumer<Ledger> work) {
    try {
      Lease lease = lease("format", () -> {});
      try (lease) {
        place.startMaking();
        place.makePrivate();
        work.accept(this);
      }
      return this;
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  /** Returns a ledger as it is, without a look at its format. */
  static Ledger at(LedgerPlace place, UnaryOperator<String> mask) {
    return new Ledger(place, place, mask, Optional.empty());
  }

  private void migrate() {
    place.requireNotEmptied(db);
    Migrations.apply(db, place);
    place.endMaking();
    checker().requireEveryOwner();
  }

  /** Opens, makes or migrates a ledger, which stores every reason through {@code mask}. */
  public static Ledger open(LedgerPlace place, UnaryOperator<String> mask) {
    return at(place, mask).opening(Ledger::migrate);
  }

  /** Opens a ledger that may be damaged, to replace it. */
  public static Ledger openDamaged(LedgerPlace place, UnaryOperator<String> mask) {
    return at(place, mask).opening(ledger -> ledger.db.damageIn(ledger::migrate));
  }

  /**
   * Opens a ledger for reading. It neither makes nor migrates one, but gives an empty stand-in or a
   * copy, which leaves nothing behind.
   */
  public static Ledger inspect(LedgerPlace place, UnaryOperator<String> mask) {
    return formatOf(place) == Migrations.CURRENT ? open(place, mask) : copyOf(place, mask);
  }

  /** Returns the format of the ledger in a place, or 0 if there is none. */
  static int formatOf(LedgerPlace place) {
    if (!place.isShared() && !place.exists()) {
      return 0;
    }
    try (Database db = new Database(place)) {
      place.requireNotEmptied(db);
      return Migrations.version(db, place);
    }
  }

  /** Opens an empty ledger that is removed when it is closed. */
  public static Ledger blank() {
    TemporaryCopy copy = new TemporaryCopy();
    return scratch(copy, copy.place(), UnaryOperator.identity(), () -> {});
  }

  /** Opens a private copy of a ledger, which is removed when it is closed. */
  public static Ledger copyOf(LedgerPlace place, UnaryOperator<String> mask) {
    TemporaryCopy copy = new TemporaryCopy();
    return scratch(
        copy,
        place,
        mask,
        () -> {
          if (formatOf(place) > 0) {
            Backups.copy(place, copy.file());
          }
        });
  }

  private static Ledger scratch(
      TemporaryCopy copy, LedgerPlace origin, UnaryOperator<String> mask, Runnable fill) {
    return new Ledger(copy.place(), origin, mask, Optional.of(copy))
        .opening(
            ledger -> {
              fill.run();
              ledger.db.execute("PRAGMA synchronous = OFF");
              ledger.migrate();
              ledger.db.execute("PRAGMA journal_mode = WAL");
            });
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
   * Throws if this process has met damage, or may have lost its leases, as after it was frozen.
   * Call it before a remote write.
   */
  public void requireLeases() {
    db.requireSound();
    locks.requireHeld();
  }

  /**
   * Stores something that needs no lease, once the ledger is back. Where no lease can be lost it
   * does nothing.
   */
  public void whenReachable(Runnable amends) {
    locks.afterLoss(() -> transaction(amends));
  }

  /** Reads all of the ledger, and returns what is damaged. */
  public List<String> check() {
    return checker().findings();
  }

  LedgerCheck checker() {
    return new LedgerCheck(this, db, place);
  }

  public UsedNumbers usedNumbers() {
    return UsedNumbers.of(this, db);
  }

  /** Takes another ledger's rows in place of its own. Run numbers go on from the higher. */
  public void replaceWith(Ledger other) {
    transaction(
        () -> {
          long lastRun = runs().last();
          db.replaceWith(other.db, Migrations.CURRENT);
          runs().continueAfter(lastRun);
          startEdition();
        });
  }

  /** As {@link #replaceWith}, for a damaged ledger, which can then only be closed. */
  public void rebuildFrom(Ledger other) {
    other.startEdition();
    place.rebuild(db, other.db);
  }

  private void startEdition() {
    marks().set(EDITION, ThreadLocalRandom.current().nextLong());
  }

  public boolean holdsChanges() {
    return db.number("SELECT 1 FROM journal LIMIT 1") > 0;
  }

  /** Returns the number of a new run, and forgets the runs that started before {@code cutoff}. */
  public long startRun(Instant now, Instant cutoff) {
    if (!sampled.getAndSet(true)) {
      checker().requireSoundSample();
    }
    long[] run = {0};
    transaction(() -> run[0] = runs().start(now, cutoff));
    return run[0];
  }

  /** Returns a feed's state, which is blank and has id 0 if the ledger does not know the feed. */
  public FeedState feed(String name) {
    return Table.FEEDS
        .first(db, "WHERE name = ?", name)
        .map(Ledger::feedOf)
        .orElseGet(FeedState::blank);
  }

  static FeedState feedOf(StoredRow row) {
    return new FeedState(row.number("id"), new StoredState(row.bytes("content")));
  }

  public String feedName(Subscription subscription) {
    return Table.FEEDS.find(db, subscription.feed).orElseThrow().text("name");
  }

  public void addFeed(String name) {
    transaction(
        () -> {
          if (feed(name).id == 0) {
            StoredState state = new StoredState().put("versionBase", marks().versionBase(name));
            Table.FEEDS.insert(db, nextId(Table.FEEDS, LedgerCheck.FEEDS), name, state.bytes());
          }
        });
  }

  private long nextId(Table table, String mark) {
    long id = db.number("SELECT max(id) FROM " + table) + 1;
    marks().add(mark, 1);
    return id;
  }

  /** Returns the name of every feed that it knows, of any configuration. */
  public List<String> feedNames() {
    return Table.FEEDS.list(db, "ORDER BY id", row -> row.text("name"));
  }

  public void renameFeed(FeedState feed, String name) {
    Table.FEEDS.edit(db, row -> row.with("name", name), feed.id);
  }

  public void save(FeedState feed) {
    Table.FEEDS.edit(db, row -> row.with("content", feed.bytes()), feed.id);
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
    return Table.SUBSCRIPTIONS.list(
        db,
        "WHERE destination = ? ORDER BY id",
        row ->
            new Subscription(
                row.number("id"), row.number("feed"), new StoredState(row.bytes("content"))),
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
    transaction(
        () -> {
          if (subscription(destination, feed).id < 0) {
            Table.SUBSCRIPTIONS.insert(
                db,
                nextId(Table.SUBSCRIPTIONS, LedgerCheck.SUBSCRIPTIONS),
                destination,
                feed.id,
                new StoredState().put("joinedAt", feed.head).bytes());
          }
        });
  }

  /** Returns every destination that has a subscription. */
  public List<String> destinations() {
    return Table.SUBSCRIPTIONS.list(db, "ORDER BY id", row -> row.text("destination")).stream()
        .distinct()
        .toList();
  }

  /** Files a subscription under a destination that has none to its feed. */
  public void moveSubscription(Subscription subscription, String destination) {
    Table.SUBSCRIPTIONS.edit(db, row -> row.with("destination", destination), subscription.id);
  }

  public void save(Subscription subscription) {
    Table.SUBSCRIPTIONS.edit(db, row -> row.with("content", subscription.bytes()), subscription.id);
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
    scratch.ifPresent(TemporaryCopy::remove);
  }
}
