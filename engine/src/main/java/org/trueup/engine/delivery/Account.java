package org.trueup.engine.delivery;

import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.trueup.api.EventTarget;
import org.trueup.api.ItemTarget;
import org.trueup.api.KeyedTarget;
import org.trueup.engine.ledger.Answers;
import org.trueup.engine.ledger.Change;
import org.trueup.engine.ledger.FeedState;
import org.trueup.engine.ledger.Holdings;
import org.trueup.engine.ledger.Ledger;
import org.trueup.engine.ledger.Problem;
import org.trueup.engine.ledger.RecordCodec;
import org.trueup.engine.ledger.Subscription;
import org.trueup.engine.ledger.Trace;
import org.trueup.engine.mapping.Mapped;
import org.trueup.engine.mapping.Surroundings;

/** What one target has made of one key, from the ledger alone. */
public final class Account {
  /**
   * One thing that happened to a change at a target.
   *
   * @param what such as {@code confirmed}, {@code filtered}, {@code unchanged}, {@code pending} or
   *     a kind of problem
   */
  public record Answer(String target, String what, Optional<Instant> time, String detail) {}

  /**
   * Where a key stands at a target.
   *
   * @param matched how its item was found, or empty text if it has none
   */
  public record Standing(String target, Answer latest, String matched, Optional<String> id) {}

  private final Route route;
  private final Trace trace;
  private final Subscription subscription;
  private final Answers answers;
  private final Shaper shaper;
  private final RecordCodec codec;
  private final boolean paused;
  private final boolean parked;
  private final List<Change> history;
  private final FeedState feed;
  private final Map<String, @Nullable Object> reply = new LinkedHashMap<>();

  /** Takes a key's changes, the latest first. */
  public Account(Ledger ledger, Route route, List<Change> history) {
    this.route = route;
    this.history = history;
    feed = ledger.feed(route.feed().name());
    trace = ledger.trace();
    subscription = ledger.subscription(route.destination(), feed);
    answers = ledger.answers(subscription);
    shaper =
        new Shaper(route, feed.fields, feed.openEnded, Surroundings.ofTarget(Instant.EPOCH, true));
    codec = feed.codec();
    paused = ledger.marks().isPaused(route.name());
    String key = history.get(0).key();
    parked =
        ledger.problems(subscription, route.feed().name(), route.name()).about(key).stream()
            .anyMatch(problem -> problem.kind() != Problem.Kind.DRIFT);
    route
        .staging()
        .before()
        .forEach(
            stage ->
                ledger
                    .results(ledger.subscription(stage.destination(), feed))
                    .reply(key)
                    .forEach(reply::putIfAbsent));
  }

  /** Returns what happened to one of the changes, in order. */
  public List<Answer> of(int age) {
    Change change = history.get(age);
    if (age > 0 && change.seq() <= subscription.joinedAt) {
      return List.of();
    }
    List<Answer> all = new ArrayList<>();
    answers
        .of(change.seq())
        .forEach(
            setback ->
                all.add(
                    new Answer(
                        route.name(),
                        setback.kind(),
                        Optional.of(setback.time()),
                        setback.reason())));
    if (all.isEmpty()
        || (age == 0
            && !parked
            && !all.get(all.size() - 1).what().matches("confirmed|dismissed"))) {
      all.add(usual(age, change));
    }
    return all;
  }

  private Answer usual(int age, Change change) {
    int slot = change.slot();
    boolean behind =
        change.seq() > Math.max(subscription.position, age == 0 ? 0 : subscription.fillUntil);
    if (route.staging().worklist().isPresent()) {
      return answer(
          "listed", "a worklist gets it on each sweep for as long as it meets the 'where'");
    } else if (behind || (age == 0 && parked)) {
      return answer(
          "pending",
          paused
              ? "the target is paused"
              : parked ? "an earlier change of this record is a problem" : "it has yet to be sent");
    } else if (age == 0 && trace.isDue(subscription, slot)) {
      return answer(
          "waiting",
          route
              .staging()
              .earlier()
              .map(stage -> "for the stage '" + stage.name() + "'")
              .orElse(
                  feed.unconfirmed.get(slot)
                      ? "for a read to confirm it, since the ledger was restored"
                      : "to be sent again"));
    } else if (age == 0 && trace.isAwaited(subscription, slot)) {
      return answer("waiting", "it was sent, and its consumer has yet to report");
    } else if (subscription.silent
        && (change.seq() <= subscription.joinedAt || feed.isFirstLoad(change))) {
      return answer("silent", "the first load sends nothing");
    }
    Optional<Long> content = contentOf(change);
    long held = age == 0 ? trace.content(subscription, slot) : 0;
    if (age == 0 && !agrees(content, held)) {
      return answer(
          "pending", "the target has yet to be sent what the present configuration makes of it");
    } else if (age > 0 && mayHaveBeenMerged(change, history.get(age - 1))) {
      return answer("superseded", "a later change may have been sent in its place");
    }
    Optional<Change> earlier =
        age + 1 < history.size()
            ? Optional.of(history.get(age + 1))
                .filter(
                    one ->
                        one.seq() > subscription.joinedAt || change.seq() > subscription.joinedAt)
            : Optional.empty();
    boolean wasThere =
        earlier.isEmpty()
            ? change.kind() != Change.Kind.CREATED
            : contentOf(earlier.get()).isPresent();
    if (age == 0 && change.deleted() && wasThere && held == Holdings.NEVER_SENT) {
      return answer("skipped", "the target never had it");
    } else if (age == 0 && content.isEmpty() && held == Holdings.NEVER_SENT) {
      return answer("filtered", "it does not meet the target's 'where'");
    } else if (content.isEmpty() && (!wasThere || route.policy().leaves())) {
      return wasThere
          ? answer("left", "its item stays, as 'on-delete' says")
          : answer("filtered", "it does not meet the target's 'where'");
    } else if (age == 0 && content.isPresent() && !Holdings.mayBeThere(held)) {
      return answer("skipped", "it has no item and gets none, or an earlier stage leaves it out");
    } else if (content.isPresent() && content.equals(earlier.flatMap(this::contentOf))) {
      return answer("unchanged", "the target uses none of these fields");
    } else if (content.isPresent()
        && wasThere
        && earlier.filter(one -> makeOneRequest(one, change)).isPresent()) {
      return answer("unchanged", "the target's update names none of these fields");
    } else if (change.deleted()
        && change.place().equals(Change.Place.UNDO)
        && trace.isAdopted(subscription, slot)) {
      return answer("left", "an undo never deletes an item that was there before");
    }
    return new Answer(
        route.name(),
        "confirmed",
        // A later stage passes a change before its turn has come.
        answers.passedAt(change.seq()).filter(time -> !route.staging().isGated()),
        content.isEmpty() && !change.deleted()
            ? "deleted, since it has left the target's 'where'"
            : "");
  }

  /** Returns whether the holdings bear out that the target needs nothing more for a record. */
  private boolean agrees(Optional<Long> content, long held) {
    if (!Holdings.mayBeThere(held)) {
      return content.isEmpty() || !Backlog.isReshaped(route, subscription);
    }
    return content.equals(Optional.of(held)) && !subscription.republishing;
  }

  private boolean mayHaveBeenMerged(Change change, Change next) {
    for (int at = 0; at < subscription.skipped.size(); at += 2) {
      if (change.seq() > subscription.skipped.get(at)
          && next.seq() <= subscription.skipped.get(at + 1)) {
        return true;
      }
    }
    return route.staging().isGated()
        || (!(route.target() instanceof EventTarget)
            && answers.reachedWith(change.seq()) >= next.seq());
  }

  private boolean makeOneRequest(Change one, Change other) {
    Optional<Object> request = requestFor(one);
    return request.filter(Map.class::isInstance).isPresent() && request.equals(requestFor(other));
  }

  private Optional<Object> requestFor(Change change) {
    Map<String, @Nullable Object> record =
        shaper.apply(change, codec.decode(change.body())).record();
    return route
        .policy()
        .items()
        .filter(unused -> !route.takesReplies())
        .flatMap(
            target -> target.describeUpdate(SentRequests.updateOf(change.key(), record, shaper)));
  }

  private Answer answer(String what, String detail) {
    return new Answer(route.name(), what, Optional.empty(), detail);
  }

  private Optional<Long> contentOf(Change change) {
    Map<String, @Nullable Object> record = new LinkedHashMap<>(codec.decode(change.body()));
    if (route.takesReplies()) {
      record.put(Staging.REPLY, reply);
    }
    Shaper.Shaped shaped = shaper.apply(change, record);
    return Optional.of(shaped.content())
        .filter(content -> !change.deleted() && shaped.verdict() != Mapped.Verdict.FILTERED);
  }

  public Standing standing() {
    int slot = history.get(0).slot();
    List<Answer> latest = of(0);
    boolean hasItems =
        route.target() instanceof ItemTarget || route.target() instanceof KeyedTarget;
    String matched =
        !hasItems || !Holdings.mayBeThere(trace.content(subscription, slot))
            ? ""
            : (trace.isAdopted(subscription, slot)
                    ? "adopted: an existing item matched on "
                    : "created: no item matched on ")
                + String.join(", ", shaper.shape().match());
    return new Standing(
        route.name(), latest.get(latest.size() - 1), matched, trace.remoteId(subscription, slot));
  }
}
