package org.trueup.engine.operations;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.trueup.api.SyncException;
import org.trueup.engine.delivery.Route;
import org.trueup.engine.ledger.Backups;
import org.trueup.engine.ledger.FeedIndex;
import org.trueup.engine.ledger.FeedState;
import org.trueup.engine.ledger.Holdings;
import org.trueup.engine.ledger.ItemLinks;
import org.trueup.engine.ledger.Journal;
import org.trueup.engine.ledger.Lease;
import org.trueup.engine.ledger.Ledger;
import org.trueup.engine.ledger.LedgerCheck;
import org.trueup.engine.ledger.LedgerPlace;
import org.trueup.engine.ledger.Subscription;
import org.trueup.engine.ledger.UsedNumbers;
import org.trueup.engine.run.Run;
import org.trueup.engine.run.RunOptions;

/** The {@code ledger} commands. */
public final class LedgerCare {
  /** One record's item at one target. The id is empty where the target has none of its own. */
  public record Item(String feed, String key, String target, String id) {}

  /** Run numbers that follow the clock count tenths of a second from here. */
  private static final Instant RUN_EPOCH = Instant.parse("2025-01-01T00:00:00Z");

  private final Runs runs;
  private final Project project;

  public LedgerCare(Runs runs) {
    this.runs = runs;
    project = runs.project();
  }

  /** Writes the ledger, as it is at one moment, to a new file that appears whole or not at all. */
  public void backup(Path file) {
    if (Files.exists(file)) {
      throw SyncException.configuration(file + " exists already. Name a new file.");
    }
    requireLedger(project.ledger());
    Backups.write(project.ledger(), file);
  }

  /** Reads all of the ledger, or of a backup. */
  public LedgerCheckReport check(Optional<Path> backup) {
    LedgerPlace place = backup.map(LedgerPlace::file).orElse(project.ledger());
    requireLedger(place);
    return new LedgerCheckReport(
        place.toString(),
        LedgerCheck.of(place),
        backup.isPresent() ? "Use another backup." : place.remedy());
  }

  /**
   * Replaces the ledger with a backup. Targets may be ahead of that, so all is read and sent again.
   */
  public void restore(Path file) {
    LedgerPlace place = LedgerPlace.file(file);
    requireLedger(place);
    try (Ledger backup = copyOf(place)) {
      if (project.feeds().byName().keySet().stream().allMatch(feed -> backup.feed(feed).id == 0)) {
        throw SyncException.configuration(
            file + " knows none of this configuration's feeds. Name a backup of its own ledger.");
      }
      List<String> damage = LedgerCheck.of(place);
      if (!damage.isEmpty()) {
        throw SyncException.configuration(
            "The backup %s is damaged: %s. Name another. The ledger was not changed."
                .formatted(file, String.join("; ", damage)));
      }
      try (Ledger ledger = Ledger.openDamaged(project.ledger(), project.secrets()::mask)) {
        alone(ledger, () -> replace(ledger, backup));
      }
    }
  }

  private void replace(Ledger ledger, Ledger backup) {
    boolean sound = ledger.check().isEmpty();
    UsedNumbers used = ledger.usedNumbers();
    long version = Math.max(used.version(), backup.usedNumbers().version());
    backup.runs().continueAfter(used.run());
    if (!sound || !ledger.runs().continues(backup.runs())) {
      // Nothing says how many runs there have been since the backup, but the clock outruns them.
      backup
          .runs()
          .continueAfter(Duration.between(RUN_EPOCH, runs.clock().instant()).toMillis() / 100);
    }
    backup.marks().setMoved(false);
    RestoredLedger.prepare(runs.start(backup, RunOptions.DEFAULT, Run.Purpose.SYNC), project);
    for (String name : backup.feedNames()) {
      FeedState feed = backup.feed(name);
      feed.versionBase = Math.max(feed.versionBase, version);
      backup.save(feed);
    }
    used.versions()
        .forEach(
            (name, highest) -> {
              if (backup.feed(name).id == 0) {
                backup.marks().setVersionBase(name, highest);
              }
            });
    if (sound) {
      ledger.replaceWith(backup);
    } else {
      ledger.rebuildFrom(backup);
    }
  }

  /** Carries a SQLite ledger into the configured one, and retires it. */
  public void move(Path file) {
    LedgerPlace place = LedgerPlace.file(file);
    requireLedger(place);
    if (place.toString().equals(project.ledger().toString())) {
      throw SyncException.configuration(
          "The ledger is at " + file + " already. Set 'ledger.url' to its new place first.");
    }
    try (Ledger old = Ledger.open(place, project.secrets()::mask);
        Ledger ledger = project.openLedger()) {
      alone(
          old,
          () ->
              alone(
                  ledger,
                  () -> {
                    if (ledger.holdsChanges()) {
                      throw SyncException.configuration(
                          project.ledger()
                              + " is in use already, and would be overwritten. Name an empty place.");
                    }
                    LedgerCheck.requireNone(old.check(), place);
                    old.marks().setMoved(true);
                    try {
                      ledger.transaction(
                          () -> {
                            ledger.replaceWith(old);
                            ledger.marks().setMoved(false);
                          });
                    } catch (RuntimeException e) {
                      old.marks().setMoved(false);
                      throw e;
                    }
                  }));
    }
  }

  /** Visits every item that a target holds. */
  public void export(Consumer<Item> visitor) {
    try (Ledger ledger = project.inspectLedger()) {
      for (Route route : project.routes()) {
        FeedState feed = ledger.feed(route.feed().name());
        Subscription subscription = ledger.subscription(route.destination(), feed);
        Holdings holdings = ledger.holdings(subscription);
        ItemLinks links = ledger.links(subscription);
        FeedIndex index = ledger.index(feed);
        Journal journal = ledger.journal(feed);
        IntStream.range(0, index.size())
            .filter(
                slot -> holdings.mayHold(slot) && holdings.content(slot) != Holdings.MAYBE_CREATED)
            .mapToLong(index::seq)
            .sorted()
            .mapToObj(journal::get)
            .forEach(
                change ->
                    visitor.accept(
                        new Item(
                            route.feed().name(),
                            change.key(),
                            route.name(),
                            links.id(change.slot()).orElse(""))));
      }
    }
  }

  /**
   * The usual advice about a ledger that cannot be opened is wrong for a file that was merely
   * named.
   */
  private Ledger copyOf(LedgerPlace backup) {
    try {
      return Ledger.copyOf(backup, project.secrets()::mask);
    } catch (SyncException e) {
      throw SyncException.configuration(
          backup
              + " cannot be read as a backup, and may be damaged. Name a whole file from 'ledger backup' of this version of Trueup or an earlier one, with room for a copy in the temporary folder. The ledger was not changed.");
    }
  }

  private static void requireLedger(LedgerPlace place) {
    if (!place.exists()) {
      throw SyncException.configuration("There is no ledger at " + place + ".");
    }
  }

  /** Does some work while nothing else reads a feed or writes to a target. */
  private void alone(Ledger ledger, Runnable work) {
    // Destinations first, since a delivery may wait for a feed while it holds its own lease.
    List<String> names =
        Stream.concat(
                project.routes().stream().map(Route::lease).distinct().sorted(),
                project.feeds().byName().keySet().stream().map(feed -> "feed " + feed))
            .toList();
    Lease all =
        Lease.all(
            names,
            name ->
                ledger.lease(
                    name,
                    () ->
                        runs.progress().notice("Waiting for a run to finish with " + name + ".")));
    try (all) {
      work.run();
    }
  }
}
