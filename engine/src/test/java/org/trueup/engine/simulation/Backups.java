package org.trueup.engine.simulation;

import java.nio.file.Path;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Backs the ledger up and restores it, and knows what a restored ledger cannot. */
final class Backups {
  /**
   * What the story was like at the backup.
   *
   * @param items the match of each item that the ledger surely knew
   * @param records the records that the ledger surely knew, for each feed
   */
  private record Backup(
      Path file,
      Map<Item, String> items,
      Map<Feed, Set<String>> records,
      List<Undos.Pin> pins,
      String key,
      Map<Role, Addresses.Place> places) {}

  private final Scene scene;
  private Backup backup;
  private boolean unconfirmed;

  Backups(Scene scene) {
    this.scene = scene;
  }

  void backUp() {
    if (!scene.operator.hasBeenInStep()) {
      return;
    }
    Path file = scene.folder.resolve("backup-" + scene.number() + ".db");
    scene.operator.inspect("backup", trueup -> trueup.backUpLedger(file));
    scene.expectations().forEach(Expectation::backedUp);
    Map<Item, String> items = new HashMap<>();
    allItems()
        .filter(item -> !item.stray && !item.isRetired())
        .forEach(item -> items.put(item, item.match));
    Map<Feed, Set<String>> records = new EnumMap<>(Feed.class);
    for (Feed feed : Feed.values()) {
      Oracle.View view = scene.oracle.view(feed);
      records.put(
          feed,
          scene.oracle.isSure(feed) && view.open().isEmpty() ? view.records().keySet() : Set.of());
    }
    backup =
        new Backup(
            file,
            items,
            records,
            List.copyOf(scene.oracle.undos.pins),
            scene.job.key,
            scene.addresses.snapshot());
  }

  void restore() {
    if (backup == null
        || !scene.addresses.canRestore(backup.places())
        || (!backup.pins().isEmpty() && !backup.key().equals(scene.job.key))) {
      return;
    }
    // "Stop any server before restore."
    scene.server.stop();
    scene.operator.inspect("restore", trueup -> trueup.restoreLedger(backup.file()));
    // "An item that was created since the backup is taken over if its record still exists, and
    // otherwise stays behind."
    allItems()
        .filter(item -> !item.match.equals(backup.items().get(item)))
        .forEach(item -> item.stray = item.adopted = true);
    scene.sources.forEach(
        (feed, source) ->
            source.needsReading(id -> !source.hasKeyAmong(id, backup.records().get(feed))));
    scene.oracle.doubt();
    scene.oracle.undos.pins.clear();
    backup.pins().forEach(pin -> scene.oracle.undos.pins.add(pin.doubted()));
    scene.addresses.restore(backup.places());
    scene.expectations().forEach(Expectation::restored);
    unconfirmed = true;
  }

  /** "After a restore, only --republish sends a record that no read has confirmed since." */
  void beforeRepublish() {
    if (unconfirmed) {
      scene.sources.values().forEach(source -> source.needsReading(id -> true));
      scene.expectations().forEach(Expectation::forgetItems);
    }
  }

  /** A run can be in step although no read has confirmed the records whose files have gone. */
  void wasInStep() {
    unconfirmed &= scene.sources.values().stream().anyMatch(SimulatedSource::hasArchive);
  }

  boolean hasUnconfirmed() {
    return unconfirmed;
  }

  private Stream<Item> allItems() {
    return scene.addresses.stores().stream()
        .filter(Store::keepsStrays)
        .flatMap(store -> store.items.stream());
  }
}
