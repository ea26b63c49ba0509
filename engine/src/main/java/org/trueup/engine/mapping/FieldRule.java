package org.trueup.engine.mapping;

import static org.trueup.engine.mapping.FieldKeys.CLOCK;
import static org.trueup.engine.mapping.FieldKeys.DECIMAL_MARK;
import static org.trueup.engine.mapping.FieldKeys.DEFAULT;
import static org.trueup.engine.mapping.FieldKeys.EACH;
import static org.trueup.engine.mapping.FieldKeys.EXPR;
import static org.trueup.engine.mapping.FieldKeys.FIELDS;
import static org.trueup.engine.mapping.FieldKeys.FORMAT;
import static org.trueup.engine.mapping.FieldKeys.FROM;
import static org.trueup.engine.mapping.FieldKeys.LOCALIZED;
import static org.trueup.engine.mapping.FieldKeys.PATTERN;
import static org.trueup.engine.mapping.FieldKeys.PRE;
import static org.trueup.engine.mapping.FieldKeys.READ;
import static org.trueup.engine.mapping.FieldKeys.REQUIRED;
import static org.trueup.engine.mapping.FieldKeys.TEMPLATE;
import static org.trueup.engine.mapping.FieldKeys.TO;
import static org.trueup.engine.mapping.FieldKeys.TRANSFORM;
import static org.trueup.engine.mapping.FieldKeys.TYPE;
import static org.trueup.engine.mapping.FieldKeys.VALUE;
import static org.trueup.engine.mapping.FieldKeys.VERIFY;
import static org.trueup.engine.mapping.FieldKeys.WHEN;
import static org.trueup.engine.mapping.FieldKeys.WRITE;
import static org.trueup.engine.mapping.FieldKeys.ZONE;

import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.trueup.api.BadValueException;
import org.trueup.api.Names;
import org.trueup.api.Setting;
import org.trueup.api.Settings;
import org.trueup.api.SyncException;
import org.trueup.api.ValueType;
import org.trueup.api.Values;
import org.trueup.engine.config.Section;

/** How the configuration says to make one field. */
final class FieldRule {
  private static final Dates PLAIN_DATES = new Dates("", ZoneOffset.UTC);
  private static final Set<String> LEAVE_VALUE_ALONE =
      Set.of(FROM.name(), REQUIRED.name(), PATTERN.name(), VERIFY.name());

  final String name;
  final Section section;
  final List<Access> from;
  final Optional<Access> to;
  final List<FieldRule> languages;
  final List<FieldRule> fields;
  final Optional<FieldRule> each;
  final Optional<Expression> expression;
  final Optional<Expression> when;
  final ValueType type;
  final @Nullable Pattern pattern;
  final Dates dates;

  /** Takes the path that the field reads unless it says otherwise. */
  FieldRule(String name, Section section, String defaultPath) {
    this.name = name;
    this.section = section;
    requireOneOrigin();
    from =
        section
            .find(FROM)
            .map(all -> all.stream().map(one -> Access.of(one, defaultPath)).toList())
            .orElseGet(() -> List.of(Access.of(defaultPath)));
    to = section.find(TO).map(settings -> Access.of(settings, name));
    languages = all(section, LOCALIZED);
    fields = all(section, FIELDS);
    each = section.find(EACH).map(element -> new FieldRule(name + "[]", Section.of(element), "."));
    expression = section.find(EXPR).map(text -> new Expression(section, EXPR));
    when = section.find(WHEN).map(text -> new Expression(section, WHEN));
    type =
        section
            .find(TYPE)
            .map(word -> ValueType.valueOf(word.toUpperCase(Locale.ROOT)))
            .orElse(ValueType.ANY);
    onlyWith(FORMAT, ValueType.DATE, ValueType.TIMESTAMP);
    if (!has(CLOCK)) {
      onlyWith(ZONE, ValueType.DATE, ValueType.TIMESTAMP);
    }
    onlyWith(DECIMAL_MARK, ValueType.DECIMAL, ValueType.INTEGER);
    ZoneId zone = checked(ZONE, () -> has(ZONE) ? ZoneId.of(section.get(ZONE)) : ZoneOffset.UTC);
    dates =
        has(FORMAT) || has(ZONE)
            ? checked(FORMAT, () -> new Dates(section.get(FORMAT), zone))
            : PLAIN_DATES;
    pattern = checked(PATTERN, () -> section.find(PATTERN).map(Pattern::compile)).orElse(null);
  }

  static List<FieldRule> all(Section section, Setting<Map<String, Settings>> fields) {
    List<FieldRule> rules = new ArrayList<>();
    section
        .find(fields)
        .orElse(Map.of())
        .forEach((name, field) -> rules.add(new FieldRule(name, Section.of(field), name)));
    return rules;
  }

  static boolean isBlank(@Nullable Object value) {
    return value == null
        || value == Names.ABSENT
        || (value instanceof String text && Values.trim(text).isEmpty());
  }

  /** Returns a conversion for a lone value, which has no column to learn a spelling from. */
  static Conversion plainConversion() {
    return new Conversion((char) 0, PLAIN_DATES, Spelling.none());
  }

  Conversion conversion(Spelling spelling) {
    return new Conversion(
        section.find(DECIMAL_MARK).map(mark -> mark.charAt(0)).orElse((char) 0), dates, spelling);
  }

  boolean has(Setting<?> setting) {
    return section.has(setting.name());
  }

  /** Returns whether the value comes by {@link #from}, written or not. */
  boolean readsFrom() {
    return has(FROM)
        || Stream.of(VALUE, EXPR, TEMPLATE, CLOCK, LOCALIZED, FIELDS).noneMatch(this::has);
  }

  /** Returns the one source name that the field is made from, if it is that simple. */
  Optional<String> source() {
    return readsFrom() && from.size() == 1 && !has(PRE)
        ? from.get(0).plainPath()
        : Optional.empty();
  }

  /** Returns whether the field is a source's value as it is. */
  boolean onlyCopies() {
    return source().isPresent() && LEAVE_VALUE_ALONE.containsAll(section.written());
  }

  /** Returns the record's fields that get the value. */
  List<String> targets() {
    return to.map(access -> access.accessor().names()).orElse(List.of(name));
  }

  /** Returns whether it or a part of it says so, or is read from one of some unverified names. */
  boolean isUnverified(Set<String> sources) {
    Set<String> ofParts = readsFrom() ? Set.of() : sources;
    return !section.get(VERIFY)
        || (readsFrom()
            && from.stream()
                .flatMap(access -> access.accessor().names().stream())
                .map(Values::looseName)
                .anyMatch(read -> sources.stream().map(Values::looseName).anyMatch(read::equals)))
        || Stream.of(languages.stream(), fields.stream(), each.stream())
            .flatMap(parts -> parts)
            .anyMatch(part -> part.isUnverified(ofParts));
  }

  /** Returns text that changes whenever a key made of this field could. */
  String keySignature() {
    return source()
            .map(Values::looseName)
            .orElseGet(() -> section.signature(FROM, PRE, VALUE, EXPR, TEMPLATE, FIELDS, LOCALIZED))
        + section.signature(READ, TRANSFORM, WRITE, EACH, FORMAT, ZONE, DECIMAL_MARK, DEFAULT)
        + (type == ValueType.TEXT ? ValueType.ANY : type);
  }

  SyncException error(String reason) {
    return section.error("The field '%s' cannot be made: %s.".formatted(name, reason));
  }

  private void requireOneOrigin() {
    List<String> origins =
        Stream.of(FROM, VALUE, EXPR, TEMPLATE, CLOCK, LOCALIZED)
            .filter(this::has)
            .map(Setting::name)
            .toList();
    if (origins.size() > 1) {
      throw error("it has both '%s' and '%s'; keep one".formatted(origins.get(0), origins.get(1)));
    } else if (has(FIELDS) && (has(EACH) || !(origins.isEmpty() || has(FROM)))) {
      throw error("'fields' goes only with 'from'; for a list of objects, put it under 'each'");
    }
  }

  private void onlyWith(Setting<?> setting, ValueType one, ValueType other) {
    if (has(setting) && type != one && type != other) {
      throw section.error(
          setting,
          "'%s' of the field '%s' needs type: %s or type: %s."
              .formatted(setting.name(), name, one, other));
    }
  }

  <T> T checked(Setting<?> setting, Supplier<T> reader) {
    try {
      return reader.get();
    } catch (IllegalArgumentException | DateTimeException | BadValueException e) {
      throw section.error(
          setting,
          "The field '%s' has a wrong '%s': %s."
              .formatted(
                  name,
                  setting.name(),
                  String.valueOf(e.getMessage()).lines().findFirst().orElse("")));
    }
  }
}
