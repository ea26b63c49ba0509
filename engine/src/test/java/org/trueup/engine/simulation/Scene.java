package org.trueup.engine.simulation;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.trueup.api.Component;
import org.trueup.api.Setting;
import org.trueup.api.Source;
import org.trueup.api.Target;
import org.trueup.engine.Trueup;
import org.trueup.engine.run.Progress;

/**
 * All that one story acts on: the systems, the configuration, the ledger's folder and the oracle.
 */
final class Scene {
  private static final Setting<String> NAME = Setting.text("name", "").required();

  final Path folder;
  final SimulatedClock clock = new SimulatedClock();
  final LedgerHome ledger;
  final Network network;
  final Job job = new Job();
  final Map<Feed, SimulatedSource> sources = new EnumMap<>(Feed.class);
  final Oracle oracle = new Oracle(job, sources);
  final Addresses addresses = new Addresses(job);
  final Operator operator = new Operator(this);
  final Backups backups = new Backups(this);
  final Server server = new Server(this);

  /** What the last command has printed along the way. */
  final List<String> notices = new CopyOnWriteArrayList<>();

  /** What happened, for a person to read. */
  final List<String> log = new ArrayList<>();

  /** Whether nothing has happened, since all was in step, that a guard should notice. */
  boolean healthy = true;

  /** Whether anything has ever been paused, which a restore or an old name may bring back. */
  boolean hasPaused;

  /** The records that have swapped values of a unique column. */
  final Set<String> swapped = new HashSet<>();

  /** The edits of sources since all was in step. Each takes at most one record from a target. */
  int edits;

  private final Map<Store, Expectation> expectations = new LinkedHashMap<>();
  private int lastNumber;

  Scene(Path folder, LedgerHome ledger) {
    this.folder = folder;
    this.ledger = ledger;
    network = new Network(ledger);
    for (Feed feed : Feed.values()) {
      sources.put(feed, new SimulatedSource(feed, network));
    }
  }

  /** Returns a number that the story has not had before. */
  int number() {
    return ++lastNumber;
  }

  /** Reads the configuration, as each new process does. */
  Trueup open() {
    List<Component<?>> components =
        List.of(
            new Component<>(
                Source.class,
                "rows",
                "",
                List.of(NAME),
                settings -> sources.get(Feed.valueOf(settings.get(NAME).toUpperCase(Locale.ROOT)))),
            new Component<>(
                Target.class,
                "system",
                "",
                List.of(NAME),
                settings -> addresses.target(settings.get(NAME))));
    String head = "ledger: { url: '%s', history: %s }\n".formatted(ledger.url(), job.history);
    return Trueup.builder()
        .plugin(() -> components)
        .environment(Map.of())
        .clock(clock)
        .progress(
            new Progress() {
              @Override
              public void notice(String message) {
                notices.add(message);
              }
            })
        .openText(head + job.yaml(), folder);
  }

  Expectation expectation(Store store) {
    return expectations.computeIfAbsent(store, unused -> new Expectation(store, job, oracle));
  }

  List<Expectation> expectations() {
    return addresses.stores().stream().map(this::expectation).toList();
  }

  void ifPresent(Role role, Consumer<TargetSettings> action) {
    Optional.ofNullable(job.targets.get(role)).ifPresent(action);
  }
}
