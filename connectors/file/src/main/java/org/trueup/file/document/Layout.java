package org.trueup.file.document;

import static org.trueup.file.document.DocumentSettings.AT;
import static org.trueup.file.document.DocumentSettings.BEFORE;
import static org.trueup.file.document.DocumentSettings.BY;
import static org.trueup.file.document.DocumentSettings.FEED;
import static org.trueup.file.document.DocumentSettings.HEADER;
import static org.trueup.file.document.DocumentSettings.NEST;
import static org.trueup.file.document.DocumentSettings.OMIT;
import static org.trueup.file.document.DocumentSettings.REFERS;
import static org.trueup.file.document.DocumentSettings.SECTIONS;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.trueup.api.Field;
import org.trueup.api.Setting;
import org.trueup.api.Settings;
import org.trueup.api.Shape;
import org.trueup.api.SyncException;
import org.trueup.api.ValuePath;
import org.trueup.api.Values;

/** Where each feed's records stand in a document. */
final class Layout {
  /** Records of {@code feed} that stand inside those of {@code outer}. */
  record Nest(String feed, String outer, String by, List<String> at, Optional<String> before) {
    /** Returns the key of the record that this one belongs in, or empty text. */
    String outerKey(Map<String, @Nullable Object> record) {
      Object key = ValuePath.textOf(record.get(by));
      return key == null ? "" : Values.key(key);
    }
  }

  record Reference(ValuePath path, String feed) {}

  /** What holds for a feed's records wherever they stand. */
  static final class Rules {
    final List<Nest> nests = new ArrayList<>();
    final List<Reference> references = new ArrayList<>();
    final Set<String> omitted = new HashSet<>();
    List<String> order = List.of();
    List<String> match = List.of();
  }

  final Map<String, List<String>> sections = new LinkedHashMap<>();
  final Map<String, Nest> nested = new LinkedHashMap<>();
  private final Map<String, Rules> rules = new HashMap<>();
  private final Map<String, Shape> shapes = new LinkedHashMap<>();
  private final Settings settings;
  private final Syntax syntax;

  Layout(Settings settings, Syntax syntax, List<Shape> given) {
    this.settings = settings;
    this.syntax = syntax;
    given.forEach(shape -> shapes.put(shape.feed(), shape));
    List<Settings> written = settings.find(SECTIONS).orElse(List.of());
    boolean alone = (written.isEmpty() ? given.size() : written.size()) == 1;
    for (Settings section : written) {
      String feed = section.get(FEED);
      List<String> at = section.find(AT).map(syntax::path).orElse(syntax.usualPath(feed, alone));
      if (sections.put(feed, at) != null) {
        throw twice(section);
      }
      read(section);
    }
    for (Shape shape : given) {
      if (written.isEmpty()) {
        sections.put(shape.feed(), syntax.usualPath(shape.feed(), alone));
      } else if (!sections.containsKey(shape.feed()) && !nested.containsKey(shape.feed())) {
        throw settings.error(
            SECTIONS, "The feed '" + shape.feed() + "' has no place. Give it a section or a nest.");
      }
      of(shape.feed()).order = shape.fields().stream().map(Field::name).toList();
      of(shape.feed()).match = shape.match();
    }
  }

  Rules of(String feed) {
    return rules.computeIfAbsent(feed, unused -> new Rules());
  }

  /** Returns whether the snapshot has this feed. */
  boolean has(String feed) {
    return shapes.containsKey(feed);
  }

  /** Returns whether records stand at a path of a written document. */
  boolean hasRecordsAt(List<String> path) {
    return sections.entrySet().stream()
        .anyMatch(section -> leadsToRecords(path, section.getValue(), section.getKey()));
  }

  private boolean leadsToRecords(List<String> path, List<String> at, String feed) {
    if (path.size() < at.size()
        || IntStream.range(0, at.size())
            .anyMatch(i -> !path.get(i).equals(syntax.asFound(at.get(i))))) {
      return false;
    }
    List<String> rest = path.subList(at.size(), path.size());
    return rest.isEmpty()
        || of(feed).nests.stream().anyMatch(nest -> leadsToRecords(rest, nest.at(), nest.feed()));
  }

  boolean hasReferences() {
    return rules.values().stream().anyMatch(each -> !each.references.isEmpty());
  }

  /** A document that lacked one of its feeds would say that those records are gone. */
  void requireFeeds() {
    Stream.concat(
            rules.keySet().stream(),
            rules.values().stream().flatMap(each -> each.references.stream()).map(Reference::feed))
        .filter(feed -> !has(feed))
        .sorted()
        .findFirst()
        .ifPresent(
            feed -> {
              throw settings.error(
                  SECTIONS,
                  "The feed '%s' is not among this target's 'feeds', or has not been read yet."
                      .formatted(feed));
            });
  }

  private void read(Settings place) {
    String feed = place.get(FEED);
    for (String field : place.find(OMIT).orElse(List.of())) {
      of(feed).omitted.add(requireField(place, OMIT, feed, field));
    }
    place
        .find(REFERS)
        .orElse(Map.of())
        .forEach(
            (field, other) -> {
              ValuePath path = ValuePath.parse(field);
              if (!hasField(feed, field)) {
                path.names().forEach(name -> requireField(place, REFERS, feed, name));
              }
              of(feed).references.add(new Reference(path, other));
            });
    for (Settings inner : place.find(NEST).orElse(List.of())) {
      String child = inner.get(FEED);
      Nest nest =
          new Nest(
              child,
              feed,
              requireField(inner, BY, child, inner.get(BY)),
              inner.find(AT).map(syntax::path).filter(at -> !at.isEmpty()).orElse(List.of(child)),
              inner.find(BEFORE).map(field -> requireField(inner, BEFORE, feed, field)));
      if (nested.put(child, nest) != null) {
        throw twice(inner);
      }
      of(feed).nests.add(nest);
      of(child).omitted.add(nest.by());
      read(inner);
    }
  }

  private boolean hasField(String feed, String name) {
    Shape shape = shapes.get(feed);
    return shape == null || shape.fields().stream().anyMatch(field -> field.name().equals(name));
  }

  private String requireField(Settings place, Setting<?> setting, String feed, String name) {
    if (!hasField(feed, name) && !Objects.requireNonNull(shapes.get(feed)).discovered()) {
      throw place.error(setting, "The feed '%s' has no field '%s'.".formatted(feed, name));
    }
    return name;
  }

  private static SyncException twice(Settings place) {
    return place.error(
        FEED,
        "The feed '%s' has a place already. For another, make a feed that reads from it."
            .formatted(place.get(FEED)));
  }

  /** Returns the header with a slot at each section's place, or the one slot that is all of it. */
  Object frame(Map<String, String> placeholders) {
    if (!(settings.find(HEADER).orElse(Map.of()) instanceof Map<?, ?> header)) {
      throw settings.error(HEADER, "'header' takes names with their values, as in { version: 2 }.");
    }
    Object frame = filled(header, placeholders);
    for (var section : sections.entrySet()) {
      frame = withSlot(frame, section.getValue(), section.getKey());
    }
    return Objects.requireNonNull(frame);
  }

  private Object withSlot(@Nullable Object node, List<String> path, String feed) {
    boolean vacant = node == null || node.equals(List.of()) || node.equals(Map.of());
    if (path.isEmpty() && vacant) {
      return new Slot(List.of(feed));
    } else if (path.isEmpty() && node instanceof Slot slot) {
      return new Slot(Stream.concat(slot.feeds().stream(), Stream.of(feed)).toList());
    } else if (path.isEmpty() || !(vacant || node instanceof Map)) {
      throw settings.error(
          SECTIONS,
          "The header or another section is where the feed '%s' would stand. Change its 'at'."
              .formatted(feed));
    }
    Map<String, @Nullable Object> members = Trees.copy(node);
    members.put(
        path.get(0), withSlot(members.get(path.get(0)), path.subList(1, path.size()), feed));
    return members;
  }

  private static @Nullable Object filled(@Nullable Object node, Map<String, String> placeholders) {
    if (node instanceof Map) {
      Map<String, @Nullable Object> members = Trees.copy(node);
      members.replaceAll((name, value) -> filled(value, placeholders));
      return members;
    } else if (node instanceof List<?> list) {
      List<@Nullable Object> elements = new ArrayList<>(list);
      elements.replaceAll(element -> filled(element, placeholders));
      return elements;
    }
    return node instanceof String text ? placeholders.getOrDefault(text, text) : node;
  }
}
