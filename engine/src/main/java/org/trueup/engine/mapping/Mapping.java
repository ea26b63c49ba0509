package org.trueup.engine.mapping;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.trueup.api.Field;
import org.trueup.api.Setting;
import org.trueup.api.Settings;
import org.trueup.api.Suggestion;
import org.trueup.api.ValuePath;
import org.trueup.api.ValueType;
import org.trueup.api.Values;
import org.trueup.engine.config.Section;
import org.trueup.engine.steps.Steps;

/**
 * The fields, key, filters and steps of a feed or target, before the source's columns are known.
 */
public final class Mapping {
  public static final Setting<Map<String, Settings>> FIELDS =
      Setting.mapOf(
          FieldKeys.field(
              "fields",
              "The fields to make, by name. Left out: every field of the source, as it is."));
  public static final Setting<String> WHERE =
      Setting.text(
          "where",
          "An expression that a record must satisfy. Mapped fields go by name, raw ones as `source.x`.");
  public static final Setting<String> DELETED_WHEN =
      Setting.text(
          "deleted-when",
          "An expression that is true for a record that the source marks as deleted.");
  public static final Setting<Boolean> PATCH =
      Setting.bool("patch", "Fields that a source record leaves out keep their values.")
          .orElse(false);

  final String feed;

  /** The source name that holds a group's rows, or empty text. */
  final String rows;

  final Section section;
  final List<FieldRule> rules;
  final List<String> key;
  final Optional<Expression> where;
  final Optional<Expression> deletedWhen;
  private final Steps steps;
  private final Setting<List<String>> keySetting;

  /** Takes the key from {@code keySetting}, or else from {@code defaultKey}. */
  public Mapping(
      String feed,
      String rows,
      Section section,
      List<String> ownSteps,
      Setting<List<String>> keySetting,
      Function<Mapping, List<String>> defaultKey) {
    this.feed = feed;
    this.rows = rows;
    this.section = section;
    this.keySetting = keySetting;
    rules = FieldRule.all(section, FIELDS);
    steps = new Steps(section, ownSteps);
    where = section.find(WHERE).map(text -> new Expression(section, WHERE));
    deletedWhen = section.find(DELETED_WHEN).map(text -> new Expression(section, DELETED_WHEN));
    key = section.find(keySetting).orElseGet(() -> defaultKey.apply(this));
    if ((key.isEmpty() && section.has(keySetting.name())) || Set.copyOf(key).size() < key.size()) {
      throw section.error(
          keySetting, "'" + keySetting.name() + "' needs one or more different fields.");
    } else if (!takesAll() && isReplaced()) {
      throw section.error(
          FIELDS,
          "'fields' would have no effect, since a step replaces the mapping. Remove one of them.");
    }
    key.forEach(this::requireKeyField);
  }

  private void requireKeyField(String part) {
    if (!takesAll() && rule(part).isEmpty()) {
      throw section.error(
          keySetting,
          "'%s' names '%s', which is not among 'fields'. %s"
              .formatted(
                  keySetting.name(),
                  part,
                  Suggestion.among(part, rules.stream().map(rule -> rule.name).toList())));
    }
    rule(part)
        .filter(
            rule ->
                rule.to.isPresent() || rule.has(FieldKeys.CLOCK) || rule.has(FieldKeys.ON_ERROR))
        .ifPresent(
            rule -> {
              throw rule.error(
                  "it identifies the record, so it can have no 'to', 'clock' or 'on-error'; add a second field for that");
            });
  }

  public List<String> key() {
    return key;
  }

  public Steps steps() {
    return steps;
  }

  public boolean patch() {
    return section.get(PATCH);
  }

  /** Returns whether every field of the source is taken as it is. */
  public boolean takesAll() {
    return rules.isEmpty();
  }

  /** Returns whether every record passes through as it is. */
  public boolean changesNothing() {
    return takesAll() && where.isEmpty() && !steps.any();
  }

  boolean isReplaced() {
    return steps.replaces(Steps.MAP) || steps.replaces(Steps.SHAPE);
  }

  /** Returns the field that has a source's value as it is, or else one that is made from it. */
  public Optional<String> fieldFrom(String source) {
    return takesAll()
        ? Optional.of(source)
        : rules.stream()
            .filter(rule -> rule.to.isEmpty() && rule.source().equals(Optional.of(source)))
            .min(Comparator.comparing(rule -> !rule.onlyCopies()))
            .map(rule -> rule.name);
  }

  /** Returns a path into the record as a path into the source, if its field is a plain copy. */
  public Optional<String> pathInSource(String path) {
    if (takesAll()) {
      return Optional.of(path);
    }
    String field = String.join("", ValuePath.parse(path).names());
    return rule(field)
        .filter(rule -> rule.to.isEmpty() && rule.onlyCopies() && path.startsWith(field))
        .flatMap(FieldRule::source)
        .map(source -> source + path.substring(field.length()));
  }

  /** Returns the source's names for the key's fields, if the key has their values as they are. */
  public Optional<List<String>> keySources() {
    List<String> sources =
        takesAll()
            ? key
            : key.stream()
                .flatMap(
                    part ->
                        rule(part)
                            .filter(FieldRule::onlyCopies)
                            .flatMap(FieldRule::source)
                            .stream())
                .toList();
    return Optional.of(sources).filter(all -> all.size() == key.size() && !steps.any());
  }

  /** Returns the fields that are not compared with a target, given those of the mapping's input. */
  public Set<String> unverified(Set<String> sources) {
    return takesAll()
        ? sources
        : rules.stream()
            .filter(rule -> rule.isUnverified(sources))
            .flatMap(rule -> rule.targets().stream())
            .collect(Collectors.toSet());
  }

  /** Returns text that changes whenever a record's key could. */
  public String keySignature() {
    return key.stream()
        .map(
            part ->
                rule(part)
                    .map(FieldRule::keySignature)
                    .orElse(Values.looseName(part) + "{}" + ValueType.ANY))
        .toList()
        .toString();
  }

  /** Returns text that changes whenever a mapped record could. */
  public String signature() {
    return section.signature(FIELDS, WHERE, DELETED_WHEN, PATCH, Steps.SETTING, keySetting);
  }

  /**
   * Fits the mapping to a source, or throws a configuration error that names what does not fit.
   *
   * @param place the source, for messages
   * @param columns none if each record brings its own names
   * @param earlierColumns those of the last completed read under this mapping
   */
  public Mapper bind(
      String place, List<Field> columns, List<String> earlierColumns, Surroundings around) {
    return new Mapper(new Fitting(this, place, columns, earlierColumns, around));
  }

  /** Fits the mapping to a source of which nothing is known. */
  public Mapper bind(Surroundings around) {
    return bind("", List.of(), List.of(), around);
  }

  Optional<FieldRule> rule(String name) {
    return rules.stream().filter(rule -> rule.name.equals(name)).findFirst();
  }
}
