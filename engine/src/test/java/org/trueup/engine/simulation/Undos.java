package org.trueup.engine.simulation;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** What {@code undo} should do to the feeds, worked out from their views before and after runs. */
final class Undos {
  /** One record before and after a run. Null stands for none. */
  record Change(Feed feed, String key, Map<String, Object> before, Map<String, Object> after) {}

  record Run(long number, List<Change> changes) {}

  /**
   * An undone record, which "stays so until its source record changes".
   *
   * @param row what the source had at the time, or null
   * @param record what the undo gave back, or null
   * @param sure false once the engine may or may not have seen a change
   */
  record Pin(
      Feed feed,
      String key,
      Map<String, Object> row,
      Object lookedUp,
      Map<String, Object> record,
      boolean sure) {
    Pin doubted() {
      return new Pin(feed, key, row, lookedUp, record, false);
    }
  }

  final List<Pin> pins = new ArrayList<>();
  private final List<Run> runs = new ArrayList<>();

  /** Returns a run that can be undone, counted back from the last that changed something. */
  Optional<Run> run(int back) {
    return back < runs.size() ? Optional.of(runs.get(runs.size() - 1 - back)) : Optional.empty();
  }

  void forgetRuns() {
    runs.clear();
  }

  void ran(long number, Map<Feed, Oracle.View> before, Map<Feed, Oracle.View> after) {
    List<Change> changes = new ArrayList<>();
    before.forEach(
        (feed, view) -> {
          Map<String, Map<String, Object>> now = after.get(feed).records();
          Stream.concat(view.records().keySet().stream(), now.keySet().stream())
              .distinct()
              .map(key -> new Change(feed, key, view.records().get(key), now.get(key)))
              .filter(change -> !Objects.equals(change.before(), change.after()))
              .forEach(changes::add);
        });
    if (!changes.isEmpty()) {
      runs.add(new Run(number, changes));
    }
  }

  void undo(
      Run run,
      Map<Feed, Oracle.View> views,
      Function<Feed, Object> lookedUp,
      boolean looksUp,
      boolean complete) {
    List<Change> changes = new ArrayList<>(run.changes());
    // "A record that has changed again since is spared."
    for (Run later : runs.subList(runs.indexOf(run) + 1, runs.size())) {
      later
          .changes()
          .forEach(
              again ->
                  changes.removeIf(
                      change -> change.feed() == again.feed() && change.key().equals(again.key())));
    }
    // It "spares a record that another still looks up".
    Map<String, Map<String, Object>> products = new HashMap<>(views.get(Feed.PRODUCTS).records());
    changes.stream()
        .filter(change -> change.feed() == Feed.PRODUCTS)
        .forEach(change -> products.compute(change.key(), (key, now) -> change.before()));
    changes.removeIf(
        change ->
            looksUp
                && change.before() == null
                && products.values().stream()
                    .anyMatch(product -> change.key().equals(product.get("category"))));
    for (Change change : changes) {
      Optional<Pin> old = find(change.feed(), change.key());
      old.ifPresent(pins::remove);
      pins.add(
          new Pin(
              change.feed(),
              change.key(),
              views.get(change.feed()).rows().get(change.key()),
              lookedUp.apply(change.feed()),
              change.before(),
              complete && old.map(Pin::sure).orElse(true)));
    }
    boolean newest = runs.indexOf(run) == runs.size() - 1;
    runs.remove(run);
    if (!complete || !newest || changes.size() < run.changes().size()) {
      forgetRuns();
    }
  }

  private Optional<Pin> find(Feed feed, String key) {
    return pins.stream().filter(pin -> pin.feed() == feed && pin.key().equals(key)).findFirst();
  }

  /** Ends the pins whose source records have surely been seen to change. */
  void read(
      Feed feed,
      Map<String, Map<String, Object>> rows,
      boolean wholly,
      Set<String> hidden,
      Object lookedUp) {
    for (Pin pin : List.copyOf(pins)) {
      boolean changed = pin.feed() == feed && !Objects.equals(pin.row(), rows.get(pin.key()));
      if (changed && wholly && !hidden.contains(Records.lowerCase(pin.key()))) {
        pins.remove(pin);
      } else if (changed || (pin.feed() == feed && !pin.lookedUp().equals(lookedUp))) {
        pins.set(pins.indexOf(pin), pin.doubted());
      }
    }
  }

  void apply(Feed feed, Map<String, Map<String, Object>> records, Set<String> open) {
    for (Pin pin : pins) {
      if (pin.feed() == feed && pin.sure()) {
        records.compute(pin.key(), (key, record) -> pin.record());
      } else if (pin.feed() == feed) {
        Stream.of(pin.row(), pin.record(), records.get(pin.key()))
            .filter(Objects::nonNull)
            .forEach(record -> open.add(Records.id(record)));
      }
    }
  }
}
