package org.trueup.engine.delivery;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.trueup.api.BadValueException;
import org.trueup.api.ExportTarget;
import org.trueup.api.Field;
import org.trueup.api.Flaw;
import org.trueup.api.ItemTarget;
import org.trueup.api.Names;
import org.trueup.api.Shape;
import org.trueup.api.Suggestion;
import org.trueup.api.SyncException;
import org.trueup.api.ValuePath;
import org.trueup.engine.ledger.Change;
import org.trueup.engine.ledger.Hashes;
import org.trueup.engine.ledger.Holdings;
import org.trueup.engine.mapping.Keys;
import org.trueup.engine.mapping.Mapped;
import org.trueup.engine.mapping.Mapper;
import org.trueup.engine.mapping.Surroundings;

/** Gives a feed's records the shape of one target. */
final class Shaper {
  /** A record for a target, and the {@link Holdings} content that stands for it once confirmed. */
  record Shaped(
      Mapped.Verdict verdict,
      Map<String, @Nullable Object> record,
      Optional<Flaw> flaw,
      long content,
      Passage passage) {}

  private final Mapper mapper;
  private final Shape shape;
  private final Optional<ItemTarget> items;
  private final UnaryOperator<List<Object>> storedForm;
  private final boolean untouched;
  private final boolean rehearsal;
  private final List<ValuePath> replyPaths;

  /** Whether it writes back when a record was processed, which is new for each version. */
  private final boolean versioned;

  /** The fields whose new values are no reason for a write. */
  private final Set<String> uncounted = new HashSet<>();

  /** Changes with the way that fields are written, so that every item is then written anew. */
  private final long policies;

  Shaper(Route route, List<Field> fields, boolean openEnded, Surroundings around) {
    this(route, fields, openEnded, around, UnaryOperator.identity());
  }

  /** Takes what puts match values into the form that the target stores. */
  Shaper(
      Route route,
      List<Field> fields,
      boolean openEnded,
      Surroundings around,
      UnaryOperator<List<Object>> storedForm) {
    this.storedForm = storedForm;
    mapper = route.bind(fields, openEnded, around);
    shape =
        new Shape(
            route.feed().declaredName(),
            withAll(
                mapper.openEnded() ? withAll(fields, mapper.fields()) : mapper.fields(),
                route.policy().fieldsSetOnDelete()),
            route.mapping().key(),
            mapper.openEnded());
    items = route.policy().items();
    route
        .policy()
        .parent()
        .filter(
            parent ->
                !openEnded
                    && fields.stream().noneMatch(field -> field.name().equals(parent.field()))
                    && parent.required())
        .ifPresent(
            parent -> {
              throw SyncException.configuration(
                  "The target '%s' takes parents from the field '%s', which the feed '%s' does not have. %s"
                      .formatted(
                          route.name(),
                          parent.field(),
                          route.feed().declaredName(),
                          Suggestion.among(
                              parent.field(), fields.stream().map(Field::name).toList())));
            });
    untouched = route.mapping().changesNothing() && route.matchesByKey();
    rehearsal = around.rehearsal();
    replyPaths =
        mapper.sourceNames().stream()
            .map(ValuePath::parse)
            .filter(path -> route.staging().writesBack() && path.names().contains(Staging.REPLY))
            .toList();
    versioned = route.staging().writesBack() && !mapper.timelyFields().isEmpty();
    uncounted.addAll(mapper.timelyFields());
    List<Field> special =
        route.target() instanceof ExportTarget
            ? List.of()
            : mapper.fields().stream()
                .filter(
                    field ->
                        field.written() == Field.Written.ON_CREATE
                            || field.written() == Field.Written.UNLESS_NULL)
                .toList();
    special.stream()
        .filter(field -> field.written() == Field.Written.ON_CREATE)
        .forEach(field -> uncounted.add(field.name()));
    policies =
        special.stream().mapToLong(field -> Hashes.text(field.name() + field.written())).sum();
  }

  private static List<Field> withAll(List<Field> fields, List<Field> more) {
    Map<String, Field> byName = new LinkedHashMap<>();
    Stream.concat(fields.stream(), more.stream())
        .forEach(field -> byName.putIfAbsent(field.name(), field));
    return List.copyOf(byName.values());
  }

  Shape shape() {
    return shape;
  }

  /** Returns whether the target gets every record just as the feed has it. */
  boolean isUnshaped() {
    return untouched && policies == 0;
  }

  long policies() {
    return policies;
  }

  Shaped apply(Change change, Map<String, @Nullable Object> record) {
    if (untouched) {
      long content =
          policies == 0 ? Holdings.confirmed(change.body().fingerprint()) : content(record);
      return new Shaped(Mapped.Verdict.KEEP, record, Optional.empty(), content, Passage.NONE);
    }
    Mapped mapped = mapper.map(record);
    Optional<Flaw> unanswered =
        mapped.verdict() == Mapped.Verdict.KEEP
            ? unanswered(record, mapped.record())
            : Optional.empty();
    if (unanswered.isPresent()) {
      return new Shaped(
          Mapped.Verdict.REJECTED, mapped.record(), unanswered, Holdings.UNSURE, Passage.NONE);
    }
    Passage passage = rehearsal ? Passage.NONE : new Passage(mapped.steps().orElse(null));
    return new Shaped(
        mapped.verdict(),
        mapped.record(),
        mapped.flaw(),
        versioned
            ? Holdings.confirmed(Hashes.pair(content(mapped.record()), change.version()))
            : content(mapped.record()),
        passage);
  }

  /** Writing nothing back for a value that a reply lacks would erase the source's own. */
  private Optional<Flaw> unanswered(
      Map<String, @Nullable Object> record, Map<String, @Nullable Object> shaped) {
    return replyPaths.stream()
        .filter(path -> path.read(record) == Names.ABSENT)
        .filter(
            path ->
                shape.fields().stream()
                    .anyMatch(
                        field ->
                            field.written() == Field.Written.ALWAYS
                                && !shaped.containsKey(field.name())))
        .findFirst()
        .map(
            path ->
                new Flaw(
                    path.toString(),
                    "",
                    "the earlier stage did not reply with this, and writing back would erase a field; have it reply, or give the field a 'default' or on-null: keep"));
  }

  private long content(Map<String, @Nullable Object> record) {
    return Holdings.confirmed(Hashes.value(counted(record)) + policies);
  }

  /** Returns a record without the fields whose new values are no reason for a write. */
  Map<String, @Nullable Object> counted(Map<String, @Nullable Object> record) {
    Map<String, @Nullable Object> counted =
        uncounted.isEmpty() ? record : new LinkedHashMap<>(record);
    uncounted.forEach(counted::remove);
    return counted;
  }

  /** Returns a record's match values, or none if one is missing. */
  List<Object> matchOf(Map<String, @Nullable Object> record) {
    if (shape.match().size() == 1) {
      Object value = record.get(shape.match().get(0));
      return value == null ? List.of() : List.of(value);
    }
    List<Object> values = new ArrayList<>(shape.match().size());
    for (String field : shape.match()) {
      Object value = record.get(field);
      if (value == null) {
        return List.of();
      }
      values.add(value);
    }
    return values;
  }

  /** Returns the hash by which an item is owned. It is 0 only for no values. */
  long itemOf(List<Object> match) {
    try {
      return requireItem(match);
    } catch (BadValueException noneNow) {
      // It was delivered under other settings, and still needs a hash of its own.
      return plainItem(match);
    }
  }

  /** Returns that hash, or throws {@link BadValueException} if no item can have these values. */
  long requireItem(List<Object> match) {
    return items.isEmpty() || match.isEmpty()
        ? plainItem(match.isEmpty() ? match : storedForm.apply(match))
        : Hashes.text(items.get().identity(match)) | 1;
  }

  /** Returns the hash of match values just as they are spelled. */
  static long plainItem(List<Object> match) {
    long item = 0;
    for (Object value : match) {
      item = Hashes.pair(item, Hashes.text(Keys.part(value))) | 1;
    }
    return item;
  }
}
