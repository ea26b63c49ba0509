package org.trueup.api;

import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One configuration key, declared once. Parsing, error messages, the JSON Schema and the reference
 * pages all come from this declaration.
 *
 * @param children the keys of a group, or the one element of a list or map
 * @param choices the words that a choice allows
 * @param role the kind of component that this key names
 * @param <T> what {@link Settings#get} returns for it
 */
public record Setting<T>(
    String name,
    Kind kind,
    String doc,
    List<Setting<?>> children,
    List<String> choices,
    @Nullable Class<?> role,
    @Nullable T fallback,
    Set<Trait> traits) {

  /** The form that a value takes. */
  public enum Kind {
    TEXT,
    INTEGER,
    BOOLEAN,
    DURATION,
    CHOICE,
    VALUE,
    LIST,
    MAP,
    GROUP,
    COMPONENT,
    OPTIONS
  }

  /** What else is true of a key. */
  public enum Trait {
    REQUIRED,
    SECRET,
    TUNING,
    SHORTHAND
  }

  public static Setting<String> text(String name, String doc) {
    return of(name, Kind.TEXT, doc, List.of());
  }

  /** A whole number, zero or more. */
  public static Setting<Integer> integer(String name, String doc) {
    return of(name, Kind.INTEGER, doc, List.of());
  }

  public static Setting<Boolean> bool(String name, String doc) {
    return of(name, Kind.BOOLEAN, doc, List.of());
  }

  /**
   * A length of time, written as {@code 500ms}, {@code 30s}, {@code 15m}, {@code 2h} or {@code 7d}.
   */
  public static Setting<Duration> duration(String name, String doc) {
    return of(name, Kind.DURATION, doc, List.of());
  }

  public static Setting<String> choice(String name, String doc, String... choices) {
    return new Setting<>(name, Kind.CHOICE, doc, List.of(), List.of(choices), null, null, Set.of());
  }

  /** Any YAML, as the values of {@link ValueType}. Numbers with a leading zero stay text. */
  public static Setting<Object> value(String name, String doc) {
    return of(name, Kind.VALUE, doc, List.of());
  }

  /** A list, named and documented by its element. One element may stand without brackets. */
  public static <E> Setting<List<E>> listOf(Setting<E> element) {
    return of(element.name, Kind.LIST, element.doc, List.of(element));
  }

  /** Elements under names that the user chooses, in their written order. */
  public static <E> Setting<Map<String, E>> mapOf(Setting<E> element) {
    return of(element.name, Kind.MAP, element.doc, List.of(element));
  }

  /** Nested keys. The list is not copied, so a group can be added to itself. */
  public static Setting<Settings> group(String name, String doc, List<Setting<?>> children) {
    return of(name, Kind.GROUP, doc, children);
  }

  /** One component, written as {@code name} or {@code name: settings}. */
  public static <C> Setting<C> component(String name, String doc, Class<C> role) {
    return new Setting<>(name, Kind.COMPONENT, doc, List.of(), List.of(), role, null, Set.of());
  }

  /**
   * An optional key for each installed component of a role, holding that component's settings. Read
   * it with {@link Settings#component}.
   */
  public static Setting<Void> optionsOf(Class<?> role, String doc) {
    return new Setting<>("", Kind.OPTIONS, doc, List.of(), List.of(), role, null, Set.of());
  }

  public Setting<T> orElse(T value) {
    return new Setting<>(name, kind, doc, children, choices, role, value, traits);
  }

  public Setting<T> required() {
    return with(Trait.REQUIRED);
  }

  /** The value is masked in every message, and changing it does not count as a changed source. */
  public Setting<T> secret() {
    return with(Trait.SECRET);
  }

  /** The value has no bearing on the data, so changing it causes no full read and no write. */
  public Setting<T> tuning() {
    return with(Trait.TUNING);
  }

  /**
   * On a group: a lone value in its place stands for its first key. On a boolean key: a lone
   * boolean in place of its group stands for this key instead.
   */
  public Setting<T> shorthand() {
    return with(Trait.SHORTHAND);
  }

  public boolean is(Trait trait) {
    return traits.contains(trait);
  }

  private Setting<T> with(Trait trait) {
    Set<Trait> more = EnumSet.of(trait);
    more.addAll(traits);
    return new Setting<>(name, kind, doc, children, choices, role, fallback, more);
  }

  private static <T> Setting<T> of(String name, Kind kind, String doc, List<Setting<?>> children) {
    return new Setting<>(name, kind, doc, children, List.of(), null, null, Set.of());
  }
}
