package org.trueup.engine.delivery;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.trueup.api.Flaw;
import org.trueup.api.Shape;
import org.trueup.api.Snapshot;
import org.trueup.api.Values;
import org.trueup.engine.ledger.Change;
import org.trueup.engine.ledger.FeedIndex;
import org.trueup.engine.ledger.Holdings;

/** The parts of one export, as a document's composer sees them. */
final class ExportSnapshot implements Snapshot {
  private final Map<String, ExportPart> parts = new LinkedHashMap<>();
  private final Map<String, Map<Integer, Flaw>> refusals = new HashMap<>();
  private final List<String> feeds;
  private final boolean whole;

  ExportSnapshot(List<String> feeds, Collection<ExportPart> all, boolean whole) {
    this.feeds = feeds;
    this.whole = whole;
    all.forEach(part -> parts.put(part.lane.route.feed().name(), part));
  }

  @Override
  public boolean whole() {
    return whole;
  }

  @Override
  public List<Shape> shapes() {
    return parts.values().stream().map(part -> part.lane.shaper().shape()).toList();
  }

  @Override
  public List<String> feeds() {
    return feeds;
  }

  private Stream<ExportPart> part(String feed) {
    return Stream.ofNullable(parts.get(feed));
  }

  @Override
  public Stream<Entry> records(String feed) {
    ExportPart part = parts.get(feed);
    return part == null
        ? Stream.of()
        : IntStream.range(0, part.index.size())
            .mapToObj(part::standing)
            .filter(Optional::isPresent)
            .map(Optional::orElseThrow);
  }

  @Override
  public Optional<Entry> find(String feed, String key) {
    ExportPart part = parts.get(feed);
    return part == null ? Optional.empty() : part.standing(part.index.slotOf(Values.key(key)));
  }

  @Override
  public Stream<Change> changes(String feed) {
    ExportPart part = parts.get(feed);
    return part == null ? Stream.of() : part.due().stream().mapToObj(part::change);
  }

  @Override
  public Instant time() {
    return parts.values().stream()
        .flatMap(part -> part.lane.journal.find(part.lane.feed.head).stream())
        .map(change -> change.commit().time())
        .max(Comparator.naturalOrder())
        .orElse(Instant.EPOCH);
  }

  @Override
  public void refuse(String feed, String key, Flaw why) {
    part(feed)
        .mapToInt(part -> part.index.slotOf(Values.key(key)))
        .filter(slot -> slot != FeedIndex.NONE)
        .forEach(
            slot ->
                refusals.computeIfAbsent(feed, unused -> new HashMap<>()).putIfAbsent(slot, why));
  }

  /** Returns why a whole document must not replace the last, if it leaves out too much of that. */
  Optional<String> suspicion() {
    for (Map.Entry<String, Map<Integer, Flaw>> feed :
        whole ? refusals.entrySet() : Set.<Map.Entry<String, Map<Integer, Flaw>>>of()) {
      ExportPart part = requireNonNull(parts.get(feed.getKey()));
      List<Integer> lost =
          feed.getValue().keySet().stream()
              .filter(slot -> Holdings.isConfirmed(part.lane.holdings.content(slot)))
              .sorted()
              .toList();
      long had = part.lane.holdings.count();
      if (lost.size() * 2L > had
          || part.lane.route.feed().deleteGuard().tooMany(lost.size(), had).isPresent()) {
        Flaw why = requireNonNull(feed.getValue().get(lost.get(0)));
        return Optional.of(
            "%s of the %s records of '%s' would be left out, such as %s (%s)"
                .formatted(
                    lost.size(),
                    had,
                    feed.getKey(),
                    part.change(lost.get(0)).key(),
                    (why.column().isEmpty() ? "" : why.column() + ": ") + why.reason()));
      }
    }
    return Optional.empty();
  }

  /** Notes, once the document is composed, that all but the refused records are in it. */
  void account() {
    parts.forEach((feed, part) -> part.account(refusals.getOrDefault(feed, Map.of())));
    refusals.clear();
  }

  /** Notes, once the document is published, the records that the destination turned down. */
  void accountAnswers() {
    parts.forEach((feed, part) -> part.refuse(refusals.getOrDefault(feed, Map.of())));
  }
}
