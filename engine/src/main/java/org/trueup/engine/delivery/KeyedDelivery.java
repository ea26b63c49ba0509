package org.trueup.engine.delivery;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.trueup.api.ItemTarget;
import org.trueup.api.KeyedTarget;
import org.trueup.api.RelationalTarget;
import org.trueup.api.Shape;
import org.trueup.api.SyncException;
import org.trueup.engine.identity.ItemWriter;
import org.trueup.engine.identity.Reply;
import org.trueup.engine.ledger.Change;
import org.trueup.engine.ledger.FeedIndex;
import org.trueup.engine.ledger.Problem;
import org.trueup.engine.run.Handoff;
import org.trueup.engine.run.Run;

/** Sends one lane's changes to a keyed target, in journal order, a batch at a time. */
final class KeyedDelivery implements AutoCloseable {
  private static final int BATCH_BYTES = 2 << 20;

  /**
   * A batch that the target has yet to answer.
   *
   * @param position where the lane stands once it has
   * @param progress how far the run had come when it was planned
   * @param save stores all that is safe to store until then
   */
  private record Flight(
      Batch batch,
      BitSet slots,
      long position,
      long progress,
      Runnable save,
      CompletableFuture<List<Reply>> replies) {}

  private final Deque<Flight> flights = new ArrayDeque<>();

  private final Run run;
  private final Lane lane;
  private final Site site;
  private final Tally tally;
  private final TableReadiness readiness;
  private @Nullable WriterThread writer;
  private @Nullable Shape writerShape;
  private @Nullable FeedIndex fillIndex;
  private final BitSet swapping = new BitSet();

  /** For each change parked in this attempt, how much had been delivered before its batch. */
  private final Map<Integer, Long> triedAt = new HashMap<>();

  KeyedDelivery(Run run, Lane lane, Site site, TableReadiness readiness) {
    this.run = run;
    this.lane = lane;
    this.site = site;
    this.readiness = readiness;
    tally = site.tally();
  }

  /** Sends the journal as it grows, until capture is over. */
  void follow(Handoff handoff) {
    handoff.follow(
        () -> {
          lane.refresh();
          // A key that has waited may inherit the item of one that the journal is about to delete.
          sendDue();
          drain();
          sendDue();
        });
  }

  /** A key that is sent a replaced change is due again for the next. */
  private void sendDue() {
    for (long before = -1; before < tally.progress(); ) {
      before = tally.progress();
      sendInBatches(Arrays.stream(lane.turns.due()).boxed().toList(), new BitSet());
    }
  }

  private void drain() {
    for (long read = lane.subscription.position; read < lane.feed.head; ) {
      List<Change> changes =
          lane.journal.after(read, lane.feed.head, writer().batchSize(), BATCH_BYTES);
      Map<Integer, Change> latest = new LinkedHashMap<>(2 * changes.size());
      read = changes.isEmpty() ? lane.feed.head : changes.get(changes.size() - 1).seq();
      for (Change change : changes) {
        if (change.seq() > lane.subscription.fillUntil
            && change.deleted()
            && read < lane.feed.head
            && !isCurrent(change)) {
          // The record returns in a later batch, and its item may hold values that are not
          // Trueup's.
          latest.remove(change.slot());
          lane.parked.note(change, "superseded", "a later change was sent in its place");
        } else if (change.seq() > lane.subscription.fillUntil || isCurrent(change)) {
          latest.put(change.slot(), change);
        }
      }
      send(latest.values(), new BitSet(), read, lane::save);
    }
    if (!flights.isEmpty()) {
      landAll();
    }
    fillIndex = null;
  }

  private boolean isCurrent(Change change) {
    if (fillIndex == null) {
      fillIndex = run.ledger().index(lane.feed);
    }
    return fillIndex.seq(change.slot()) == change.seq();
  }

  /** Deletes what has left the target's filter, unless that is suspiciously much. */
  void releaseHeld() {
    BitSet released = lane.releasable(lane.parked.slots(Problem.Kind.HELD));
    resend(parked -> released.get(parked.slot()), released);
  }

  /**
   * Tries parked changes again, since whatever was delivered after them may have cleared the way.
   */
  void retryParked(boolean refusedToo) {
    resend(
        parked ->
            switch (parked.kind()) {
              case HELD -> false;
              case CONFLICT -> true;
              case REFUSED, AMBIGUOUS -> refusedToo && mayPassNow(parked);
              default -> mayPassNow(parked);
            },
        new BitSet());
    sendDue();
  }

  /** Moves the records that wait for each other's match values, each ring in one batch. */
  void swap() {
    List<Change> changes = new ArrayList<>();
    for (List<ParkingLot.Parked> ring : Swaps.in(lane, site.claims())) {
      if (changes.size() + ring.size() > writer().batchSize()) {
        swap(changes);
      }
      // A remote system's writer splits a batch by itself.
      if (ring.size() <= writer().batchSize() || lane.isRemote()) {
        ring.forEach(parked -> changes.add(lane.journal.get(parked.seq())));
      }
    }
    swap(changes);
  }

  private void swap(List<Change> changes) {
    if (!changes.isEmpty()) {
      changes.forEach(change -> swapping.set(change.slot()));
      sendAlone(changes, new BitSet());
      swapping.clear();
      changes.clear();
    }
  }

  /** Writes the fields again whose files have changed. */
  void resendChangedFiles() {
    sendInBatches(lane.changedFiles.find(run.ledger()), new BitSet());
  }

  private boolean mayPassNow(ParkingLot.Parked parked) {
    return triedAt.getOrDefault(parked.slot(), -1L) < tally.progress();
  }

  private void resend(Predicate<ParkingLot.Parked> chosen, BitSet released) {
    sendInBatches(
        lane.parked.all().stream().filter(chosen).map(ParkingLot.Parked::seq).toList(), released);
  }

  private void sendInBatches(List<Long> seqs, BitSet released) {
    List<Change> changes = new ArrayList<>();
    long bytes = 0;
    for (long seq : seqs) {
      Change change = lane.journal.get(seq);
      changes.add(change);
      bytes += change.body().size();
      if (changes.size() == writer().batchSize() || bytes >= BATCH_BYTES) {
        sendAlone(changes, released);
        changes.clear();
        bytes = 0;
      }
    }
    if (!changes.isEmpty()) {
      sendAlone(changes, released);
    }
  }

  /** The journal will not bring a parked change again, so it stays parked until it is answered. */
  private void sendAlone(List<Change> changes, BitSet released) {
    send(changes, released, lane.subscription.position, lane::saveAttempts);
    landAll();
  }

  /** Only a remote system's answer shows that a new key has the item of one that is about to go. */
  private void send(
      Collection<Change> changes, BitSet released, long position, Runnable saveAttempts) {
    if (!lane.isRemote() || changes.stream().noneMatch(this::sendsDelete)) {
      start(changes, released, position, saveAttempts);
      return;
    }
    landAll();
    Map<Boolean, List<Change>> byDeleted =
        changes.stream().collect(Collectors.partitioningBy(this::sendsDelete));
    start(
        byDeleted.getOrDefault(false, List.of()),
        released,
        lane.subscription.position,
        saveAttempts);
    landAll();
    start(byDeleted.getOrDefault(true, List.of()), released, position, saveAttempts);
  }

  private boolean sendsDelete(Change latest) {
    return lane.unmerged.next(latest).deleted();
  }

  /** Starts a batch while the one before is still being written, unless they share a key. */
  private void start(
      Collection<Change> changes, BitSet released, long position, Runnable saveAttempts) {
    if (lane.storedKeys.learn()) {
      site.claims().reload();
    }
    BitSet slots = new BitSet();
    changes.forEach(change -> slots.set(change.slot()));
    if (site.shared().isPresent() && !flights.isEmpty()) {
      // This batch may have to be planned again, from the ledger.
      landAll();
    }
    while (flights.size() > 1
        || flights.stream().anyMatch(flight -> flight.slots().intersects(slots))) {
      land();
    }
    long progress = tally.progress();
    Batch batch = new Batch(lane, site, swapping);
    List<Attempt> writes = batch.plan(changes, released);
    if (!writes.isEmpty()) {
      run.ledger()
          .transaction(
              () -> {
                site.shared().ifPresent(shared -> shared.take(lane, writes));
                saveAttempts.run();
              });
      BitSet inTheAir = (BitSet) slots.clone();
      flights.forEach(flight -> inTheAir.or(flight.slots()));
      site.strays().only(lane, inTheAir);
    }
    flights.add(
        new Flight(batch, slots, position, progress, saveAttempts, writer().submit(writes)));
  }

  private void landAll() {
    while (!flights.isEmpty()) {
      land();
    }
    lane.save();
    site.strays().only(lane, new BitSet());
  }

  /** Takes the answers to the oldest batch. */
  private void land() {
    List<String> delays = takeAnswers();
    Optional<SyncException> failure =
        requireNonNull(writer)
            .failure()
            .or(
                () ->
                    delays.stream()
                        .findFirst()
                        .map(reason -> SyncException.unavailable(reason, null)));
    if (failure.isPresent()) {
      while (!flights.isEmpty()) {
        takeAnswers();
      }
      lane.save();
      throw failure.get();
    }
  }

  /** Returns why the writes were put off, if every one of them was. */
  private List<String> takeAnswers() {
    Flight flight = flights.remove();
    List<Reply> replies;
    try {
      replies = Run.resultOf(flight.replies());
    } catch (RuntimeException e) {
      flight.save().run();
      throw e;
    }
    int confirmed = flight.batch().answer(replies);
    flight.slots().stream()
        .filter(lane.parked::has)
        .forEach(slot -> triedAt.put(slot, flight.progress()));
    lane.subscription.position = flight.position();
    tally.add(lane, confirmed);
    // A remote system has its own judgement of when to stop, since a few failures are usual there.
    boolean allPutOff =
        confirmed == 0
            && !lane.isRemote()
            && replies.stream().allMatch(reply -> reply.delayedBy().isPresent());
    return allPutOff
        ? replies.stream().flatMap(reply -> reply.delayedBy().stream()).toList()
        : List.of();
  }

  /** Ends the writer's work for now, so that another feed's finds nothing unfinished. */
  void rest() {
    finishWriter();
    close();
  }

  void finish() {
    finishWriter();
    lane.completeUnlessFailed();
  }

  private void finishWriter() {
    if (writer != null || !readiness.isReady(lane)) {
      writer().finish().forEach(run.progress()::notice);
      readiness.finished(lane);
    }
  }

  private Courier open(Shape shape) {
    Policy policy = lane.route.policy();
    if (lane.route.target() instanceof ItemTarget items) {
      return new ItemCourier(
          items,
          site.remote(),
          new ItemWriter.Terms(
              shape,
              items.abilities(),
              policy.creates(),
              policy.reportsMissing(),
              policy.settle(),
              lane.proof,
              (what, key) -> tally.note(lane.route.name(), what, key)));
    }
    return new TableCourier(
        lane.route.target() instanceof RelationalTarget table
            ? table.open(shape, site.tables().seenBy(lane.route))
            : ((KeyedTarget) lane.route.target()).open(shape),
        policy);
  }

  private WriterThread writer() {
    Shape shape = lane.shaper().shape();
    if (writer == null || !shape.equals(writerShape)) {
      close();
      readiness.requireReached();
      writer = new WriterThread(open(shape), lane.route.name(), run.ledger()::requireLeases);
      writerShape = shape;
    }
    return writer;
  }

  @Override
  public void close() {
    WriterThread open = writer;
    writer = null;
    if (open != null) {
      open.close();
    }
  }
}
