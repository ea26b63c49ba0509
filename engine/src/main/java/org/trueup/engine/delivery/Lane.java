package org.trueup.engine.delivery;

import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.trueup.api.EventTarget;
import org.trueup.api.ItemTarget;
import org.trueup.api.SyncException;
import org.trueup.engine.identity.Proof;
import org.trueup.engine.identity.Reply;
import org.trueup.engine.ledger.Change;
import org.trueup.engine.ledger.Echoes;
import org.trueup.engine.ledger.FeedState;
import org.trueup.engine.ledger.Holdings;
import org.trueup.engine.ledger.ItemLinks;
import org.trueup.engine.ledger.Journal;
import org.trueup.engine.ledger.Problem;
import org.trueup.engine.ledger.RecordCodec;
import org.trueup.engine.ledger.StageResults;
import org.trueup.engine.ledger.Subscription;
import org.trueup.engine.mapping.Keys;
import org.trueup.engine.mapping.Mapped;
import org.trueup.engine.mapping.Surroundings;
import org.trueup.engine.run.DeleteGuard;
import org.trueup.engine.run.Run;

/** One route as the ledger has it, loaded for an attempt at delivery and dropped if that fails. */
final class Lane {
  /**
   * How far back the version that a target holds is looked for, before all fields count as changed.
   */
  private static final int MOST_VERSIONS_BACK = 50;

  private static final int MOST_SKIPS_KEPT = 20;

  final Route route;
  final Subscription subscription;
  final Holdings holdings;
  final ItemLinks links;
  final Proof proof;
  final ParkingLot parked;
  final Journal journal;
  final Turns turns;
  final StageResults results;
  final Echoes echoes;
  final ChangedFiles changedFiles;
  final WithheldKeys withheld;
  final UnmergedChanges unmerged;
  final SentRequests requests;
  final StoredKeys storedKeys;
  FeedState feed;

  private final Run run;
  private final BitSet heldBefore;

  private long loggedPosition;
  private RecordCodec codec;
  private @Nullable Shaper shaper;

  Lane(Run run, Route route) {
    this.run = run;
    this.route = route;
    feed = run.ledger().feed(route.feed().name());
    codec = feed.codec();
    journal = run.ledger().journal(feed);
    subscription = run.ledger().subscription(route.destination(), feed);
    if (subscription.id < 0) {
      throw SyncException.configuration(
          "The target '%s' has a new address. To learn what to do: trueup run"
              .formatted(route.name()));
    }
    holdings = run.ledger().holdings(subscription);
    parked = new ParkingLot(run.ledger(), route, subscription, run.number());
    links = run.ledger().links(subscription);
    loggedPosition = subscription.position;
    turns = new Turns(run.ledger(), this);
    results = run.ledger().results(subscription);
    echoes = run.ledger().echoes(subscription);
    changedFiles = new ChangedFiles(this, holdings.size());
    withheld = new WithheldKeys(run, this);
    unmerged = new UnmergedChanges(run.ledger(), this);
    requests = new SentRequests(run.ledger(), this);
    storedKeys = new StoredKeys(run, this);
    proof = new Proof(subscription.proof);
    heldBefore = parked.slots(Problem.Kind.HELD);
  }

  /** Catches up with what capture has committed. */
  void refresh() {
    FeedState now = run.ledger().feed(route.feed().name());
    if (!now.fields.equals(feed.fields) || now.openEnded != feed.openEnded) {
      shaper = null;
    }
    if (!now.fieldNames().equals(feed.fieldNames())) {
      codec = now.codec();
    }
    feed = now;
    withheld.refresh();
    turns.refresh();
    run.requireInForce("target " + route.name());
  }

  /** Returns false until a read has told what the feed's records look like. */
  boolean hasShape() {
    return !feed.fields.isEmpty();
  }

  Shaper shaper() {
    if (shaper == null) {
      shaper =
          new Shaper(
              route,
              feed.fields,
              feed.openEnded,
              Surroundings.ofTarget(run.clock().instant(), run.rehearsal()),
              storedKeys::apply);
    }
    return shaper;
  }

  /**
   * Returns whether the target's items have ids, which the ledger keeps. A rehearsal's have none.
   */
  boolean isRemote() {
    return route.target() instanceof ItemTarget;
  }

  Optional<String> parentKey(Change change) {
    return route
        .policy()
        .parent()
        .flatMap(
            parent ->
                Keys.of(
                    Collections.singletonList(codec.decode(change.body()).get(parent.field()))));
  }

  Shaper.Shaped shape(Change change) {
    Map<String, @Nullable Object> record = codec.decode(change.body());
    Optional<Gate> gate = turns.gate();
    if (gate.isPresent() && route.takesReplies()) {
      record = new LinkedHashMap<>(record);
      record.put(Staging.REPLY, gate.get().reply(change.key()));
    }
    Shaper.Shaped shaped = shaper().apply(change, record);
    return gate.isEmpty() || change.deleted() || gate.get().reaches(change.slot())
        ? shaped
        : new Shaper.Shaped(
            Mapped.Verdict.FILTERED,
            shaped.record(),
            Optional.empty(),
            shaped.content(),
            Passage.NONE);
  }

  /**
   * Keeps what a later stage or a later read must know of a change that the target has confirmed.
   */
  void confirmed(Change change, boolean deleted, Reply.Done done) {
    parked.confirmed(change);
    Staging staging = route.staging();
    if (staging.completion().isPresent()) {
      results.await(change, deleted, run.clock().instant().plus(staging.completion().get()));
    } else if (staging.followed() && !deleted) {
      results.answered(change, done.values());
    }
    if (staging.writesBack()) {
      echoes.confirmed(change.key(), run.clock().instant());
    }
  }

  /**
   * Returns the version before a change that has some content, in the target's shape, or nothing.
   */
  Map<String, @Nullable Object> versionWith(long content, Change change) {
    Optional<Change> version =
        Holdings.isConfirmed(content) ? journal.find(change.previous()) : Optional.empty();
    for (int back = 0; version.isPresent() && back < MOST_VERSIONS_BACK; back++) {
      Shaper.Shaped shaped = shape(version.get());
      if (shaped.content() == content) {
        return shaped.record();
      }
      version = journal.find(version.get().previous());
    }
    return Map.of();
  }

  /** Returns the versions before a change that the target may have been sent, the latest first. */
  List<Map<String, @Nullable Object>> versionsBefore(Change change) {
    List<Map<String, @Nullable Object>> versions = new ArrayList<>();
    Change version = change;
    for (int back = 0; version.seq() > subscription.joinedAt && back < MOST_VERSIONS_BACK; back++) {
      Optional<Change> previous = journal.find(version.previous());
      if (previous.isEmpty()) {
        break;
      }
      version = previous.get();
      Shaper.Shaped shaped = shape(version);
      if (shaped.verdict() == Mapped.Verdict.KEEP) {
        versions.add(shaped.record());
      }
    }
    return versions;
  }

  /**
   * Returns whether a key's record must not be sent for now, not even to refill or repair: a
   * restored ledger has yet to see it in the source, or its delete is held.
   */
  boolean isWithheld(int slot) {
    return withheld.includes(slot);
  }

  /** Returns whether the target has confirmed just what a change would send it. */
  boolean hasNothingToSend(Change change) {
    Shaper.Shaped shaped = shape(change);
    return (change.deleted() || shaped.verdict() == Mapped.Verdict.FILTERED)
        ? !holdings.mayHold(change.slot())
        : holdings.content(change.slot()) == shaped.content();
  }

  /** Returns whether a change is among what was there at this subscriber's start. */
  boolean isFirstLoad(Change change) {
    return change.seq() <= subscription.joinedAt || feed.isFirstLoad(change);
  }

  EventTarget.Publisher openPublisher() {
    return ((EventTarget) route.target()).open(shaper().shape());
  }

  /** Starts over if the target is new or was changed, so that every record is looked at again. */
  void followDefinition() {
    if (subscription.definition != route.definition()) {
      subscription.definition = route.definition();
      proof.doubt();
      startOver();
    }
  }

  /** Starts over if the feed has changed when its fields are written. */
  void followPolicies() {
    if (subscription.layout != shaper().policies()) {
      subscription.layout = shaper().policies();
      startOver();
    }
  }

  void startOver() {
    noteSkippedHistory();
    subscription.position = 0;
    subscription.fillUntil = feed.head;
    subscription.stale = true;
  }

  /** Remembers for {@code explain} which replaced changes were never looked at. */
  private void noteSkippedHistory() {
    long passed = Math.max(subscription.position, subscription.fillUntil);
    if (passed < feed.head) {
      List<Long> skipped = new ArrayList<>(subscription.skipped);
      skipped.addAll(List.of(passed, feed.head));
      if (skipped.size() > 2 * MOST_SKIPS_KEPT) {
        // The two oldest become one, which errs on the side of claiming less.
        skipped.subList(1, 3).clear();
      }
      subscription.skipped = skipped;
    }
  }

  /** Starts a subscriber over with the current records, under new event ids. */
  void startEventsOver() {
    if (subscription.republishing) {
      doubtAll();
    }
    startOver();
    subscription.salt = new SecureRandom().nextLong() | 1;
    subscription.stale = subscription.republishing = subscription.silent = false;
  }

  /** Has every record compared again. A subscriber first gets the changes that it is owed. */
  void lookAtEveryRecord() {
    if (route.target() instanceof EventTarget) {
      subscription.stale = true;
    } else {
      startOver();
    }
  }

  /** Has everything sent again. A subscriber first gets the changes that it has yet to hear of. */
  void republish() {
    subscription.resendOnceRead.clear();
    if (route.target() instanceof EventTarget) {
      subscription.stale = subscription.republishing = true;
    } else {
      doubtAll();
      startOver();
    }
  }

  /** Doubts all that the target has confirmed. */
  void doubtAll() {
    for (int slot = 0; slot < holdings.size(); slot++) {
      doubt(slot);
    }
  }

  void doubt(int slot) {
    if (holdings.content(slot) != Holdings.doubted(holdings.content(slot))) {
      holdings.set(slot, Holdings.UNSURE, holdings.item(slot));
    }
  }

  /** Notes that the destination is gone, and all that it held with it. */
  void forgetAll() {
    for (int slot = 0; slot < holdings.size(); slot++) {
      if (holdings.mayHold(slot)) {
        forget(slot);
      }
    }
    startOver();
  }

  void forget(int slot) {
    holdings.set(slot, Holdings.NEVER_SENT, 0);
    if (isRemote()) {
      links.setId(slot, Optional.empty());
    }
    if (subscription.tracked) {
      holdings.setIds(slot, List.of());
    }
  }

  /** Notes, before a write, that it may have been applied whatever happens next. */
  void attempt(int slot, long item) {
    boolean creating = !holdings.mayHold(slot) || holdings.content(slot) == Holdings.MAYBE_CREATED;
    holdings.set(
        slot,
        creating ? Holdings.MAYBE_CREATED : Holdings.UNSURE,
        holdings.item(slot) == 0 ? item : holdings.item(slot));
  }

  /** Returns which of the records that left the target's filter may be deleted now. */
  BitSet releasable(BitSet leaving) {
    Optional<BitSet> approved = run.options().approval().of(route.feed().name(), route.name());
    if (approved.isPresent()) {
      BitSet released = (BitSet) leaving.clone();
      released.and(approved.get());
      return released;
    }
    if (leaving.isEmpty()
        || route.feed().deleteGuard().tooMany(leaving.cardinality(), holdings.count()).isEmpty()) {
      return leaving;
    }
    return run.options().allowDeletes() ? DeleteGuard.released(leaving, heldBefore) : new BitSet();
  }

  /**
   * Stores what is about to be written. Parked changes stay parked until the target has answered.
   */
  void saveAttempts() {
    subscription.proof = proof.stored();
    run.ledger()
        .transaction(
            () -> {
              holdings.save();
              links.save();
              unmerged.save();
              requests.save();
              results.save();
              echoes.save();
              run.ledger().save(subscription);
            });
  }

  void save() {
    run.ledger()
        .transaction(
            () -> {
              parked.save(run.clock().instant());
              if (subscription.position > loggedPosition) {
                loggedPosition = subscription.position;
                run.ledger().answers(subscription).passed(loggedPosition, run.clock().instant());
              }
              turns.save();
              saveAttempts();
            });
  }

  /** Ends an attempt, or throws if the target has put some changes off. */
  void completeUnlessFailed() {
    if (!parked.slots(Problem.Kind.FAILED).isEmpty()) {
      throw SyncException.unavailable(parked.lastDelay(), null);
    }
    parked.clearWhole();
    complete();
  }

  /** Ends an attempt that went well. */
  void complete() {
    subscription.notBefore = Optional.empty();
    run.ledger()
        .transaction(
            () -> {
              holdings.compact();
              save();
            });
  }

  /** Returns the match values under which a key's item was last written. */
  List<Object> deliveredMatch(Change latest) {
    List<List<Object>> ids = subscription.tracked ? holdings.ids(latest.slot()) : List.of();
    return ids.stream()
        .filter(values -> shaper().itemOf(values) == holdings.item(latest.slot()))
        .findFirst()
        .or(() -> ids.stream().findFirst())
        .orElseGet(() -> shaper().matchOf(shape(latest).record()));
  }
}
