package org.trueup.engine.capture;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.trueup.api.BadValueException;
import org.trueup.api.Field;
import org.trueup.api.Plugin;
import org.trueup.api.Suggestion;
import org.trueup.engine.config.Catalog;
import org.trueup.engine.config.Section;
import org.trueup.engine.ledger.Ledger;
import org.trueup.engine.mapping.Lookups;
import org.trueup.engine.mapping.Mapper;
import org.trueup.engine.mapping.Presence;
import org.trueup.engine.mapping.Surroundings;

/** A configuration's feeds, ordered so that each comes after those that it reads or looks into. */
public final class Feeds {
  /** The components that only the engine can provide to feeds. */
  public static final Plugin PLUGIN = () -> List.of(FeedRead.COMPONENT, TopicPart.COMPONENT);

  private final Map<String, Feed> byName = new LinkedHashMap<>();
  private final Map<String, Set<String>> lookedInto = new HashMap<>();
  private final Map<String, List<Field>> declaredFields = new HashMap<>();
  private final List<Feed> ordered = new ArrayList<>();

  public Feeds(Section root, Catalog catalog) {
    root.get(Feed.FEEDS)
        .forEach((name, section) -> add(Feed.of(name, Section.of(section), catalog)));
    Map<String, Presence> readers = new HashMap<>();
    for (Feed feed : byName.values()) {
      Set<String> others = new LinkedHashSet<>();
      Mapper unbound =
          feed.mapping()
              .bind(
                  Surroundings.idle(
                      other -> {
                        others.add(other);
                        return named(other).mapping().key();
                      }));
      lookedInto.put(feed.name(), others);
      readers.put(feed.name(), unbound.presence());
      declaredFields.put(feed.name(), feed.mapping().takesAll() ? List.of() : unbound.fields());
    }
    byName.values().forEach(this::requireRealSource);
    byName.values().forEach(feed -> place(feed, new HashSet<>()));
    readers.forEach(
        (name, reader) -> named(name).upstream().ifPresent(from -> addReader(named(from), reader)));
  }

  /** Notes what a target or a derived feed reads in a feed's records, so that it is guarded. */
  public void addReader(Feed feed, Presence reader) {
    reader
        .optionalNames()
        .forEach(path -> addPath(feed, path, reader.filterNames().contains(path)));
  }

  private void addPath(Feed feed, String path, boolean filters) {
    feed.subscribers().paths.add(path);
    if (filters) {
      feed.subscribers().filterPaths.add(path);
    }
    feed.upstream()
        .map(this::named)
        .ifPresent(
            from ->
                feed.mapping().pathInSource(path).ifPresent(own -> addPath(from, own, filters)));
  }

  private void add(Feed declared) {
    if (declared.partition().isPresent()
        && (declared.webhook().isPresent() || declared.hints().isPresent())) {
      throw declared
          .section()
          .error(
              "Kafka Connect brings all that the feed '%s' gets. Remove its 'webhook' and 'messages'."
                  .formatted(declared.name()));
    }
    for (Feed feed :
        declared
            .partition()
            .map(first -> first.all().map(part -> declared.of(part, declared.name())).toList())
            .orElse(List.of(declared))) {
      if (byName.putIfAbsent(feed.name(), feed) != null) {
        throw feed.section()
            .error(
                "'%s' names both a feed and a partition of another. Rename one."
                    .formatted(feed.name()));
      }
    }
  }

  /** Returns the feed that the configuration gives a name, or each of its partitions. */
  public List<Feed> declaredAs(String name) {
    return byName.values().stream().filter(feed -> feed.declaredName().equals(name)).toList();
  }

  private Feed named(String name) {
    Feed feed = byName.get(name);
    if (feed == null && !declaredAs(name).isEmpty()) {
      throw new BadValueException(
          "the feed '%s' is spread over partitions, so nothing can look into it".formatted(name));
    } else if (feed == null) {
      throw new BadValueException(
          "there is no feed '%s'. %s"
              .formatted(name, Suggestion.among(name, byName.keySet()).replaceFirst("\\.$", "")));
    }
    return feed;
  }

  private void requireRealSource(Feed feed) {
    Set<String> passed = new HashSet<>();
    for (Optional<String> next = feed.upstream();
        next.isPresent();
        next = named(next.get()).upstream()) {
      if (!byName.containsKey(next.get())) {
        throw feed.section()
            .error(
                "There is no feed '%s' to read from. %s"
                    .formatted(next.get(), Suggestion.among(next.get(), byName.keySet())));
      } else if (!passed.add(next.get())) {
        throw feed.section()
            .error(
                "The feed '%s' reads from feeds that lead in a circle. One of them needs a real source."
                    .formatted(feed.name()));
      }
    }
  }

  /** Look-ups may lead in a circle, which further reads then settle. Sources never do. */
  private void place(Feed feed, Set<String> visiting) {
    if (ordered.contains(feed)) {
      return;
    }
    feed.upstream().ifPresent(name -> place(named(name), visiting));
    if (visiting.add(feed.name())) {
      lookedInto(feed).forEach(name -> place(named(name), visiting));
    }
    if (!ordered.contains(feed)) {
      ordered.add(feed);
    }
  }

  public Map<String, Feed> byName() {
    return byName;
  }

  public Set<String> lookedInto(Feed feed) {
    return lookedInto.getOrDefault(feed.name(), Set.of());
  }

  /** Returns the feeds whose changes can change this one. */
  Stream<String> inputsOf(Feed feed) {
    return Stream.concat(feed.upstream().stream(), lookedInto(feed).stream());
  }

  /** Returns the feeds that a change in some others can change, in the order to read them. */
  public List<Feed> dependantsOf(List<Feed> changed) {
    return withDependants(
        feed ->
            inputsOf(feed)
                .filter(input -> !input.equals(feed.name()))
                .map(this::named)
                .anyMatch(changed::contains));
  }

  /** Returns the chosen feeds and all that depend on them, in the order to read them. */
  public List<Feed> withDependants(Predicate<Feed> chosen) {
    Set<String> names =
        ordered.stream()
            .filter(chosen)
            .map(Feed::name)
            .collect(Collectors.toCollection(HashSet::new));
    for (int before = -1; before < names.size(); ) {
      before = names.size();
      ordered.stream()
          .filter(feed -> inputsOf(feed).anyMatch(names::contains))
          .forEach(feed -> names.add(feed.name()));
    }
    return ordered.stream().filter(feed -> names.contains(feed.name())).toList();
  }

  /**
   * Returns look-ups that know keys and fields, but no records.
   *
   * @param known a feed's fields if its source has shown them, and otherwise none
   */
  public Lookups declared(Function<Feed, List<Field>> known) {
    return new Lookups() {
      @Override
      public List<String> keyOf(String feed) {
        return named(feed).mapping().key();
      }

      @Override
      public List<Field> fieldsOf(String feed) {
        List<Field> fields = known.apply(named(feed));
        return fields.isEmpty() ? declaredFields.getOrDefault(feed, List.of()) : fields;
      }
    };
  }

  /** Returns look-ups into a ledger. */
  public Lookups in(Ledger ledger) {
    return new LedgerLookups(ledger, declared(feed -> feed.storedFields(ledger.feed(feed.name()))));
  }
}
