package org.trueup.engine.delivery;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.trueup.api.ExportTarget;
import org.trueup.api.ExportTarget.Fingerprint;
import org.trueup.api.Field;
import org.trueup.api.Snapshot;
import org.trueup.engine.ledger.FeedIndex;
import org.trueup.engine.ledger.Hashes;
import org.trueup.engine.ledger.Holdings;
import org.trueup.engine.ledger.Problem;
import org.trueup.engine.run.Run;

/**
 * Writes one export from completed reads, and counts nothing as delivered until it is published.
 */
final class ExportDelivery {
  private enum Outcome {
    PUBLISHED,
    /** The destination has all that it needs already. */
    NEEDLESS,
    HELD
  }

  private final Run run;
  private final List<Lane> lanes;
  private final ExportTarget target;
  private final Tally tally;
  private final Strays strays;
  private final Map<Lane, FeedIndex> indexes = new HashMap<>();
  private final List<ExportDefinition> definitions = new ArrayList<>();

  /** Whether a whole export was due before this delivery began, as for a repair. */
  private boolean asked;

  /** Whether a whole export goes out even if it has the bytes of the one in place. */
  private boolean forced;

  ExportDelivery(Run run, List<Lane> lanes, ExportTarget target, Tally tally, Strays strays) {
    this.strays = strays;
    this.run = run;
    this.lanes = lanes;
    this.target = target;
    this.tally = tally;
  }

  void deliver() {
    if (lanes.stream()
        .anyMatch(
            lane ->
                lane.feed.midRead
                    || lane.feed.lastRead.isEmpty()
                    || lane.turns
                        .gate()
                        .filter(gate -> !gate.admitsAll(lane.feed.head))
                        .isPresent())) {
      return;
    }
    List<Lane> shaped = lanes.stream().filter(Lane::hasShape).toList();
    if (shaped.isEmpty() && target.whole() && target.holdsRecords()) {
      lanes
          .get(0)
          .parked
          .parkWhole(
              Problem.Kind.DRIFT,
              target.destination()
                  + " has records, but its source has none, and no columns either. Mend the source, or remove the file.");
      lanes.get(0).save();
      return;
    }
    Optional<ExportFile> file =
        target.whole() && !shaped.isEmpty()
            ? Optional.of(new ExportFile(run, shaped))
            : Optional.empty();
    shaped.forEach(this::prepare);
    file.ifPresent(standing -> follow(standing, shaped));
    Map<Lane, ExportPart> parts = new LinkedHashMap<>();
    if (shaped.stream()
        .anyMatch(
            lane ->
                lane.subscription.stale
                    || lane.subscription.position < lane.feed.head
                    || !lane.parked.all().isEmpty())) {
      for (Lane lane : shaped) {
        FeedIndex index = indexOf(lane);
        if (run.ledger().feed(lane.route.feed().name()).head != lane.feed.head) {
          // Another run is reading the feed, and will export it when it has finished.
          return;
        }
        parts.put(lane, new ExportPart(lane, index, target.whole()));
      }
    }
    Outcome outcome =
        parts.values().stream().anyMatch(part -> part.hasChanges(run.retrying()))
            ? export(parts, file)
            : Outcome.NEEDLESS;
    if (outcome == Outcome.HELD) {
      return;
    }
    parts.forEach(
        (lane, part) -> {
          long confirmed = part.confirm();
          tally.add(lane, outcome == Outcome.PUBLISHED ? confirmed : 0);
        });
    run.ledger()
        .transaction(
            () -> {
              definitions.forEach(ExportDefinition::save);
              file.ifPresent(ExportFile::complete);
              for (Lane lane : lanes) {
                lane.parked.clearWhole();
                lane.complete();
              }
            });
  }

  /** Has a lane look again at whatever its journal would not bring. */
  private void prepare(Lane lane) {
    asked |= lane.subscription.stale;
    forced |= asked || lane.subscription.definition == 0;
    ExportDefinition definition = new ExportDefinition(run.ledger(), lane, target);
    definitions.add(definition);
    if (definition.hasChanged()) {
      forced = true;
      if (!target.whole()) {
        doubtRecords(lane);
      }
      lane.startOver();
    }
    lane.followDefinition();
    for (int slot : lane.turns.slots()) {
      if (!ExportPart.leavesOut(lane, slot, target.whole())) {
        forced |= lane.turns.resendSalt(slot) != 0;
        lane.doubt(slot);
        lane.turns.take(slot).ifPresent(Runnable::run);
        lane.startOver();
      }
    }
    if (run.purpose() != Run.Purpose.FOLLOW) {
      resendOutdated(lane);
    }
    // A file also shows the fields themselves, as in its header.
    long layout =
        Hashes.text(
            lanes.size() + " " + lane.shaper().shape().fields().stream().map(Field::name).toList());
    if (layout != lane.subscription.layout) {
      lane.subscription.layout = layout;
      forced = lane.subscription.stale = true;
    }
  }

  private void follow(ExportFile file, List<Lane> shaped) {
    if (file.hasOtherFeeds() || (run.purpose() != Run.Purpose.FOLLOW && file.needsRefill())) {
      forced = true;
      for (Lane lane : shaped) {
        doubtRecords(lane);
        lane.startOver();
      }
    }
  }

  /** Has every confirmed record sent again, and no old delete. */
  private static void doubtRecords(Lane lane) {
    IntStream.range(0, lane.holdings.size()).filter(lane.holdings::mayHold).forEach(lane::doubt);
  }

  private FeedIndex indexOf(Lane lane) {
    return indexes.computeIfAbsent(lane, unused -> run.ledger().index(lane.feed));
  }

  private void resendOutdated(Lane lane) {
    List<String> keys =
        target.outdated(lane.route.feed().name(), () -> delivered(lane, indexOf(lane)));
    if (!keys.isEmpty()) {
      keys.forEach(key -> lane.doubt(indexOf(lane).slotOf(key)));
      lane.startOver();
    }
  }

  /** Returns the records that the destination has confirmed, and that are no problem. */
  private Stream<Snapshot.Entry> delivered(Lane lane, FeedIndex index) {
    return IntStream.range(0, Math.min(index.size(), lane.holdings.size()))
        .filter(
            slot ->
                index.isLive(slot)
                    && index.seq(slot) <= lane.subscription.position
                    && Holdings.isConfirmed(lane.holdings.content(slot))
                    && !lane.parked.has(slot))
        .mapToObj(slot -> lane.journal.get(index.seq(slot)))
        .map(change -> new Snapshot.Entry(change.key(), lane.shape(change).record()));
  }

  private Outcome export(Map<Lane, ExportPart> parts, Optional<ExportFile> file) {
    try (ExportTarget.Export export =
        target.begin(parts.keySet().stream().map(lane -> lane.shaper().shape()).toList())) {
      ExportSnapshot snapshot =
          new ExportSnapshot(
              lanes.stream().map(lane -> lane.route.feed().name()).toList(),
              parts.values(),
              target.whole());
      Optional<String> suspicion = Optional.empty();
      if (target.composes()) {
        export.compose(snapshot);
        suspicion = snapshot.suspicion();
        snapshot.account();
      } else {
        parts.values().forEach(part -> part.writeTo(export));
      }
      long records = parts.values().stream().mapToLong(ExportPart::records).sum();
      if (file.isPresent()) {
        Optional<Fingerprint> draft = export.fingerprint();
        Optional<Outcome> instead = judge(file.get(), draft, parts.values(), suspicion);
        if (instead.isPresent()) {
          return instead.get();
        }
        file.get().attempt(draft, records, asked);
      } else if (records == 0) {
        return Outcome.NEEDLESS;
      }
      saveAttempt(parts, file);
      export.publish();
      file.ifPresent(standing -> standing.confirm(export.fingerprint()));
      snapshot.accountAnswers();
      return Outcome.PUBLISHED;
    }
  }

  /** Returns what becomes of a whole export that is not to be published. */
  private Optional<Outcome> judge(
      ExportFile file,
      Optional<Fingerprint> draft,
      Collection<ExportPart> parts,
      Optional<String> suspicion) {
    long unconfirmed =
        run.options().republish() && run.options().scope().isEverything()
            ? 0
            : parts.stream().mapToLong(ExportPart::unconfirmed).sum();
    if (unconfirmed > 0) {
      if (draft.filter(file::isSameAs).isPresent()) {
        return Optional.of(Outcome.NEEDLESS);
      }
      file.log.hold = Optional.empty();
      return Optional.of(
          hold(
              file,
              Problem.Kind.DRIFT,
              "the ledger was restored, and no read has confirmed %s of its records since. Have the source give them again, or write them as the backup has them: trueup run --republish"
                  .formatted(unconfirmed)));
    } else if (!forced && parts.stream().noneMatch(ExportPart::sendsAny) && isNoNews(file, draft)) {
      return Optional.of(Outcome.NEEDLESS);
    }
    return new ShrinkGuard(run, file, parts)
        .objection(suspicion)
        .map(why -> hold(file, Problem.Kind.HELD, why));
  }

  /**
   * Without a draft's fingerprint, a definition that is new to the ledger is taken as the old one.
   */
  private boolean isNoNews(ExportFile file, Optional<Fingerprint> draft) {
    return draft
        .map(file::isSameAs)
        .orElseGet(() -> definitions.stream().noneMatch(ExportDefinition::isKnown));
  }

  private void saveAttempt(Map<Lane, ExportPart> parts, Optional<ExportFile> file) {
    parts.values().forEach(ExportPart::attempt);
    run.ledger()
        .transaction(
            () -> {
              definitions.forEach(ExportDefinition::save);
              file.ifPresent(standing -> standing.log.save());
              lanes.forEach(Lane::saveAttempts);
            });
    if (target.whole()) {
      // Any one key has the whole file written again.
      parts.forEach(
          (lane, part) ->
              strays.only(lane, BitSet.valueOf(new long[] {lane.feed.head > 0 ? 1 : 0})));
    }
  }

  /**
   * Stores the hold through new lanes, since nothing that the draft noted in these has happened.
   */
  private Outcome hold(ExportFile file, Problem.Kind kind, String why) {
    List<Lane> fresh = lanes.stream().map(lane -> new Lane(run, lane.route)).toList();
    for (Lane lane : fresh) {
      lane.subscription.configuration = run.configuration();
      lane.followDefinition();
      lane.subscription.stale = true;
      lane.parked.clearWhole();
    }
    fresh.get(0).parked.parkWhole(kind, target.destination() + " is not replaced, because " + why);
    run.ledger()
        .transaction(
            () -> {
              file.log.save();
              fresh.forEach(Lane::save);
            });
    return Outcome.HELD;
  }
}
