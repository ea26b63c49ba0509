package org.trueup.engine.operations;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.trueup.api.SyncException;
import org.trueup.engine.capture.Feed;
import org.trueup.engine.capture.Feeds;
import org.trueup.engine.config.Section;
import org.trueup.engine.delivery.Route;
import org.trueup.engine.ledger.Ledger;

/**
 * Tells whether a loaded configuration's feeds and targets are in force, which those of the last
 * load are. Several threads may use it.
 *
 * <p>A load takes its place in the order once, when it first meets the ledger. So it cannot
 * displace a later one however often it runs, and it does displace one that a restore brings back.
 */
public final class InForce {
  private static final String PROCESS = UUID.randomUUID().toString();
  private static final AtomicLong LAST_TIME = new AtomicLong();

  private record Verdict(long revision, List<Load> loads, Set<String> outdated) {}

  private final ConfigurationSource source;
  private final Definitions definitions;
  private final List<Feed> feeds;
  private final String file;
  private final long time =
      LAST_TIME.updateAndGet(last -> Math.max(last + 1, System.currentTimeMillis()));
  private final AtomicReference<@Nullable Load> placed = new AtomicReference<>();
  private volatile Verdict verdict = new Verdict(-1, List.of(), Set.of());

  InForce(ConfigurationSource source, Section root, Feeds feeds, List<Route> routes) {
    this.source = source;
    this.feeds = List.copyOf(feeds.byName().values());
    definitions = Definitions.of(root, feeds, routes);
    file = source.file().map(Path::toString).orElse("");
  }

  /** Returns each {@code feed NAME} and {@code target NAME} that this process must leave alone. */
  public Set<String> outdated(Ledger ledger) {
    return verdict(ledger).outdated();
  }

  /** Says why there is no work on some feeds and targets, and how to mend that. */
  public SyncException refusal(Collection<String> subjects) {
    return SyncException.failed(
        ("The %s that this process has loaded is out of date, so it has stopped work on: %s. A later"
                + " configuration has changed or removed that. To load the current files, run the"
                + " command again, send a server SIGHUP, or restart the process.")
            .formatted(source.name(), String.join(", ", subjects)));
  }

  /** Returns a number that names a later load of this configuration, if it has other settings. */
  public Optional<Long> replacement(Ledger ledger) {
    return successor(verdict(ledger).loads())
        .filter(later -> later.settings() != definitions.settings())
        .map(Load::time);
  }

  /** Returns whether the ledger has gone back to before this load, as by a restore. */
  public boolean isForgotten(Ledger ledger) {
    return isMissingFrom(verdict(ledger).loads());
  }

  /** Returns whether the last load of this configuration had these very definitions. */
  public boolean matchesLastLoad(Ledger ledger) {
    List<Load> loads = Load.all(ledger);
    Optional<Load> last =
        loads.stream()
            .filter(this::isSameConfiguration)
            .max(Load.OLDEST_FIRST)
            .filter(load -> load.hashes().equals(definitions.hashes()));
    // It only follows that load, so it must displace no other.
    last.ifPresent(load -> placed.compareAndSet(null, at(load.order() - 1)));
    return last.isPresent();
  }

  /** Returns whether another load has the same settings, apart from secrets. */
  public boolean isSameAs(InForce other) {
    return definitions.settings() == other.definitions.settings();
  }

  /** Returns the part of a selection that a run would find in force. It changes nothing. */
  Selection partOf(Selection selection, Ledger ledger) {
    List<Load> loads = Load.all(ledger);
    Set<String> outdated =
        isMissingFrom(loads) ? outdated(withOwn(loads), Set.of()) : outdated(ledger);
    return new Selection(
        selection.feeds().stream()
            .filter(feed -> !outdated.contains(Definitions.subject(feed)))
            .toList(),
        selection.routes().stream()
            .filter(route -> !outdated.contains(Definitions.subject(route)))
            .toList());
  }

  /**
   * Puts the configuration in force, unless it has been loaded again since. It joins the caller's
   * transaction.
   *
   * @param registration is done only if this load speaks for its configuration
   */
  void establish(Ledger ledger, Runnable registration) {
    List<Load> loads = Load.all(ledger);
    if (isMissingFrom(loads)) {
      registration.run();
      Load.save(ledger, withOwn(loads));
    } else if (renamed(ledger).isEmpty()
        && successor(loads).stream()
            .allMatch(later -> later.hashes().equals(definitions.hashes()))) {
      registration.run();
    }
  }

  private Verdict verdict(Ledger ledger) {
    long revision = Load.revision(ledger);
    Verdict known = verdict;
    if (known.revision() != revision) {
      List<Load> loads = Load.all(ledger);
      known = new Verdict(revision, loads, outdated(loads, renamed(ledger)));
      verdict = known;
    }
    return known;
  }

  private Set<String> outdated(List<Load> loads, Set<String> renamed) {
    Optional<Load> successor = successor(loads);
    Predicate<String> differs =
        key ->
            renamed.contains(key)
                || Stream.concat(
                        successor.stream(),
                        loads.stream()
                            .filter(load -> load.hashes().containsKey(key))
                            .max(Load.OLDEST_FIRST)
                            .stream())
                    .anyMatch(load -> differs(load, key));
    Set<String> outdated = new LinkedHashSet<>(definitions.needs().keySet());
    outdated.removeIf(
        subject -> requireNonNull(definitions.needs().get(subject)).stream().noneMatch(differs));
    return Collections.unmodifiableSet(outdated);
  }

  private boolean differs(Load other, String key) {
    return !Objects.equals(other.hashes().get(key), definitions.hashes().get(key));
  }

  /** Returns the feeds that the ledger no longer knows by their names. */
  private Set<String> renamed(Ledger ledger) {
    Set<String> known = Set.copyOf(ledger.feedNames());
    return feeds.stream()
        .filter(feed -> !known.contains(feed.name()))
        .map(Definitions::subject)
        .collect(Collectors.toSet());
  }

  private boolean isMissingFrom(List<Load> loads) {
    Load own = own(loads);
    return loads.stream().noneMatch(load -> Load.OLDEST_FIRST.compare(load, own) == 0)
        && successor(loads).isEmpty();
  }

  private List<Load> withOwn(List<Load> loads) {
    return Stream.concat(
            loads.stream().filter(load -> !isSameConfiguration(load)), Stream.of(own(loads)))
        .toList();
  }

  private Optional<Load> successor(List<Load> loads) {
    Load own = own(loads);
    return loads.stream()
        .filter(load -> isSameConfiguration(load) && load.isAfter(own))
        .max(Load.OLDEST_FIRST);
  }

  /** Each node may keep its copy in another folder, and unrelated files may have one name. */
  private boolean isSameConfiguration(Load other) {
    return other.configuration().equals(source.name())
        && ((!file.isEmpty() && other.file().equals(file))
            || definitions.sharesFeedWith(other.hashes()));
  }

  private Load own(List<Load> loads) {
    if (placed.get() == null) {
      placed.compareAndSet(null, at(orderAmong(loads)));
    }
    return requireNonNull(placed.get());
  }

  /**
   * Files that still say the same might as well have been loaded just now. If they have changed, a
   * load that disagrees with this one is taken to be the later.
   */
  private long orderAmong(List<Load> loads) {
    List<Load> rivals = loads.stream().filter(this::disagreesWith).toList();
    boolean edited =
        rivals.stream().anyMatch(load -> !load.process().equals(PROCESS)) && isEdited();
    return rivals.stream()
        .filter(load -> load.process().equals(PROCESS) ? load.time() > time : edited)
        .mapToLong(load -> load.order() - 1)
        .min()
        // The time keeps the numbers rising when a restore has set the ledger's own back.
        .orElseGet(
            () -> loads.stream().mapToLong(load -> load.order() + 1).reduce(time, Math::max));
  }

  private boolean disagreesWith(Load other) {
    return isSameConfiguration(other)
        ? !other.hashes().equals(definitions.hashes())
        : definitions.hashes().keySet().stream()
            .anyMatch(key -> other.hashes().containsKey(key) && differs(other, key));
  }

  private boolean isEdited() {
    try {
      return source.file().isPresent()
          && !source.load().inForce().definitions.hashes().equals(definitions.hashes());
    } catch (SyncException wrongByNow) {
      return true;
    }
  }

  private Load at(long order) {
    return new Load(
        source.name(), file, order, PROCESS, time, definitions.hashes(), definitions.settings());
  }
}
