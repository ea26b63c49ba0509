package org.trueup.engine.service;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.trueup.api.Event;
import org.trueup.api.EventTarget;
import org.trueup.api.Field;
import org.trueup.api.Outcome;
import org.trueup.api.Shape;
import org.trueup.api.SyncException;
import org.trueup.api.ValueType;
import org.trueup.engine.delivery.Route;
import org.trueup.engine.operations.Json;
import org.trueup.engine.operations.Status;
import org.trueup.engine.run.Run;
import org.trueup.engine.triggers.AlertRules;
import org.trueup.engine.triggers.Cooldown;

/** Sends an event when an episode of trouble begins, and one when it ends. */
final class AlertWorker extends Worker {
  private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(1);
  private static final List<String> FIELDS = List.of("alert", "subject", "message");
  private static final Shape SHAPE =
      new Shape(
          "alerts",
          FIELDS.stream().map(name -> new Field(name, ValueType.TEXT)).toList(),
          List.of("alert", "subject"));

  private final AlertRules rules;
  private final List<String> subjects;

  /** Events that are yet to be confirmed, in order. Each keeps its id until then. */
  private final List<Event> unsent = new ArrayList<>();

  private Instant started;
  private Cooldown rest = Cooldown.NONE;

  AlertWorker(Shift shift, AlertRules rules) {
    super(shift, "alerts", "");
    this.rules = rules;
    started = shift.now().truncatedTo(ChronoUnit.MILLIS);
    subjects =
        Stream.concat(
                shift.project.feeds().byName().keySet().stream(),
                shift.project.routes().stream().map(Route::name))
            .distinct()
            .toList();
  }

  @Override
  boolean step() {
    Instant now = shift.now();
    if (rest.isOver(now) && !isFinishing()) {
      rest = new Cooldown(now, BETWEEN_LOOKS);
      started = started.isAfter(now) ? now.truncatedTo(ChronoUnit.MILLIS) : started;
      shift.vitals.save();
      lookForFailure(shift.project.name(), now);
      subjects.stream()
          .filter(subject -> !shift.isOutdated("feed " + subject))
          .filter(subject -> !shift.isOutdated("target " + subject))
          .forEach(subject -> look(subject, now));
    }
    if (unsent.isEmpty()) {
      return false;
    }
    Event event = unsent.get(0);
    // Another server may have had a turn since, and sent it.
    if (isRaised(event.key()) == (event.kind() == Event.Kind.CREATED)) {
      unsent.remove(0);
      return true;
    }
    send(event);
    unsent.remove(0);
    ended(Optional.empty());
    shift
        .ledger
        .marks()
        .set(mark(event.key()), event.kind() == Event.Kind.CREATED ? event.version() : 0);
    return true;
  }

  private void look(String subject, Instant now) {
    long held = Status.heldCount(shift.project, shift.ledger, subject);
    if (held > 0) {
      set("held", subject, true, "Deletes wait for approval: " + held + ".");
    } else {
      set("held", subject, false, "No deletes are held.");
    }
    if (shift.ledger.marks().isPaused(subject)) {
      return;
    }
    lookForFailure(subject, now);
    Duration silence = rules.silence().get(subject);
    Optional<Instant> heard =
        shift.vitals.lastHeard(subject).filter(time -> !time.isBefore(started));
    if (silence != null && heard.orElse(started).plus(silence).isBefore(now)) {
      set(
          "silence",
          subject,
          true,
          "Nothing has been heard since "
              + heard.orElse(started).truncatedTo(ChronoUnit.SECONDS)
              + ".");
    } else if (heard.isPresent()) {
      set("silence", subject, false, "It has been heard again.");
    }
  }

  private void lookForFailure(String subject, Instant now) {
    shift
        .vitals
        .failure(subject)
        .filter(failure -> !failure.since().plus(rules.failure()).isAfter(now))
        .ifPresent(
            failure ->
                set("failure", subject, true, shift.project.secrets().mask(failure.reason())));
    if (stands("failure/" + subject) && shift.vitals.works(subject, started, now)) {
      set("failure", subject, false, "It works again.");
    }
  }

  private void set(String alert, String subject, boolean troubled, String message) {
    String key = alert + "/" + subject;
    if (troubled == stands(key)) {
      return;
    }
    Instant now = shift.now();

    unsent.add(
        new Event(
            UUID.randomUUID().toString(),
            SHAPE.feed(),
            troubled ? Event.Kind.CREATED : Event.Kind.DELETED,
            key,
            now.toEpochMilli(),
            now,
            troubled ? FIELDS : List.of(),
            new LinkedHashMap<>(
                Json.object("alert", alert, "subject", subject, "message", message))));
  }

  private boolean isRaised(String key) {
    return shift.ledger.marks().get(mark(key)) != 0;
  }

  /** Returns whether an alert stands once the unsent events have gone. */
  private boolean stands(String key) {
    return unsent.stream()
        .filter(event -> event.key().equals(key))
        .reduce((earlier, later) -> later)
        .map(event -> event.kind() == Event.Kind.CREATED)
        .orElseGet(() -> isRaised(key));
  }

  private void send(Event event) {
    try (EventTarget.Publisher publisher = rules.to().open(SHAPE)) {
      Outcome outcome = Run.resultOf(publisher.send(List.of(event))).get(0);
      if (outcome instanceof Outcome.Refused) {
        // Sending it again would only keep later alerts waiting.
        shift.listener.failed(
            "alerts",
            SyncException.failed(
                rules.to().destination() + " refused the alert " + event.key() + "."));
      } else if (!(outcome instanceof Outcome.Confirmed)) {
        throw SyncException.retryAfter(
            rules.to().destination() + " has not confirmed the alert " + event.key() + ".",
            outcome instanceof Outcome.Retry retry ? retry.delay() : Duration.ZERO);
      }
    }
  }

  private static String mark(String key) {
    return "alert " + key;
  }
}
