package org.trueup.engine.reference;

import static java.util.Objects.requireNonNull;
import static org.trueup.engine.operations.Json.object;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.trueup.api.Component;
import org.trueup.api.Setting;
import org.trueup.api.Transform;
import org.trueup.engine.config.Catalog;
import org.trueup.engine.config.Grammar;

/** Builds one schema that accepts what the settings parser does. */
final class JsonSchema {
  private static final List<String> SINGLE = List.of("string", "number", "boolean");

  private final Catalog catalog;
  private final Map<String, Object> definitions = new TreeMap<>();

  // By the identity of their keys: a group may hold itself, so it cannot be compared or hashed.
  private final IdentityHashMap<List<Setting<?>>, String> groups = new IdentityHashMap<>();
  private final IdentityHashMap<List<Setting<?>>, String> shorthands = new IdentityHashMap<>();

  JsonSchema(Catalog catalog) {
    this.catalog = catalog;
  }

  Map<String, Object> of(List<Setting<?>> keys) {
    Map<String, Object> schema =
        object("$schema", "https://json-schema.org/draft/2020-12/schema", "title", "Trueup");
    schema.putAll(block(keys, Grammar.INCLUDE));
    schema.put("type", "object");
    schema.put("$defs", definitions);
    return schema;
  }

  private Map<String, Object> value(Setting<?> setting) {
    return switch (setting.kind()) {
      case TEXT -> object("type", SINGLE);
      case VALUE, OPTIONS -> object();
      case INTEGER ->
          spelled(
              "integer",
              object("type", "integer", "minimum", 0, "maximum", 999_999_999),
              "\\d{1,9}");
      case BOOLEAN ->
          spelled(
              "boolean",
              object("type", "boolean"),
              "[Tt][Rr][Uu][Ee]|[Ff][Aa][Ll][Ss][Ee]|[Yy][Ee][Ss]|[Nn][Oo]|[Oo][Nn]|[Oo][Ff][Ff]");
      case DURATION -> spelled("duration", object("const", 0), "0|" + Grammar.DURATION);
      case CHOICE -> anyOf(choices(setting.choices()), variable());
      case LIST -> {
        Map<String, Object> element = value(setting.children().get(0));
        yield anyOf(object("type", "array", "items", element), except(element, List.of("array")));
      }
      case MAP ->
          object("type", "object", "additionalProperties", value(setting.children().get(0)));
      case GROUP -> group(setting);
      case COMPONENT -> {
        Class<?> role = requireNonNull(setting.role());
        yield defined("any-" + Grammar.roleName(role), () -> component(role));
      }
    };
  }

  /** The parser sees only text, so the choice "301" or "true" may stand without its quotes. */
  private static Map<String, Object> choices(List<String> words) {
    List<Object> allowed = new ArrayList<>(words);
    for (String word : words) {
      if (word.matches("\\d{1,9}")) {
        allowed.add(Long.valueOf(word));
      } else if (word.matches("true|false")) {
        allowed.add(Boolean.valueOf(word));
      }
    }
    return object("enum", allowed);
  }

  private Map<String, Object> spelled(String name, Map<String, Object> plain, String asText) {
    return defined(
        name,
        () -> anyOf(plain, object("type", "string", "pattern", "^(" + asText + ")$"), variable()));
  }

  private Map<String, Object> variable() {
    return defined(
        "variable",
        () -> object("type", "string", "pattern", "(^|[^$])\\$\\{[A-Za-z_]\\w*(:-[^}]*)?\\}"));
  }

  private Map<String, Object> group(Setting<?> group) {
    boolean shorthand = group.is(Setting.Trait.SHORTHAND);
    List<Setting<?>> keys = group.children();
    if (keys.isEmpty()) {
      return block(keys, "");
    }
    String name =
        (shorthand ? shorthands : groups).computeIfAbsent(keys, unused -> freeName(group.name()));
    return defined(name, () -> shorthand ? orLone(block(keys, ""), keys) : block(keys, ""));
  }

  private String freeName(String wanted) {
    String stem = "keys-of-" + wanted.replaceAll("[^\\w-]", "-");
    String name = stem;
    for (int i = 2; definitions.containsKey(name); i++) {
      name = stem + "-" + i;
    }
    return name;
  }

  private Map<String, Object> component(Class<?> role) {
    List<String> bare = new ArrayList<>();
    Map<String, Object> named = new LinkedHashMap<>();
    for (Component<?> component : catalog.of(role).values()) {
      List<Setting<?>> keys = new ArrayList<>(component.settings());
      keys.add(Setting.text(Grammar.CONNECTION, "Takes over the settings of a named connection."));
      Map<String, Object> settings = object("description", component.doc());
      settings.putAll(orLone(block(keys, Grammar.CONNECTION), component.settings()));
      named.put(component.name(), settings);
      if (required(keys).isEmpty()) {
        bare.add(component.name());
      }
    }
    Map<String, Object> one = closed(named, "object");
    one.putAll(object("minProperties", 1, "maxProperties", 1));
    // A configuration names its own chains of transforms.
    Map<String, Object> open = role == Transform.class ? object("type", SINGLE) : variable();
    return bare.isEmpty() ? anyOf(one, open) : anyOf(object("enum", bare), one, open);
  }

  /** Describes keys, of which the required ones may come from where {@code borrowing} points. */
  private Map<String, Object> block(List<Setting<?>> keys, String borrowing) {
    Map<String, Object> properties = new LinkedHashMap<>();
    Grammar.keys(keys, catalog).forEach((name, key) -> properties.put(name, property(key)));
    List<String> required = required(keys);
    if (required.isEmpty()) {
      return closed(properties, List.of("object", "null"));
    }
    Map<String, Object> block = closed(properties, "object");
    block.putAll(
        borrowing.isEmpty()
            ? object("required", required)
            : anyOf(object("required", required), object("required", List.of(borrowing))));
    return block;
  }

  private Map<String, Object> property(Setting<?> key) {
    Map<String, Object> property = object("description", key.doc());
    Defaults.of(key).ifPresent(value -> property.put("default", value));
    Map<String, Object> value = value(key);
    // A key with nothing after it counts as left out, but a group is then an empty one.
    if (key.kind() == Setting.Kind.GROUP) {
      property.putAll(value);
    } else if (key.is(Setting.Trait.REQUIRED)) {
      property.putAll(except(value, List.of("null")));
    } else if (key.kind() == Setting.Kind.TEXT) {
      property.put("type", List.of("string", "number", "boolean", "null"));
    } else {
      property.putAll(anyOf(value, object("type", "null")));
    }
    return property;
  }

  /** Lets a lone value or list stand for the first key, if no other is required. */
  private Map<String, Object> orLone(Map<String, Object> block, List<Setting<?>> keys) {
    if (keys.isEmpty()
        || keys.get(0).kind() == Setting.Kind.OPTIONS
        || !required(keys.subList(1, keys.size())).isEmpty()) {
      return block;
    }
    Map<String, Object> first = except(value(keys.get(0)), List.of("object", "null"));
    return Grammar.switchOf(keys)
        .map(key -> anyOf(block, first, value(key)))
        .orElseGet(() -> anyOf(block, first));
  }

  private static List<String> required(List<Setting<?>> keys) {
    return keys.stream().filter(key -> key.is(Setting.Trait.REQUIRED)).map(Setting::name).toList();
  }

  private Map<String, Object> defined(String name, Supplier<Map<String, Object>> schema) {
    if (definitions.putIfAbsent(name, object()) == null) {
      definitions.put(name, schema.get());
    }
    return object("$ref", "#/$defs/" + name);
  }

  private static Map<String, Object> closed(Map<String, Object> properties, Object type) {
    return object("type", type, "properties", properties, "additionalProperties", false);
  }

  private static Map<String, Object> except(Map<String, Object> schema, List<String> types) {
    Map<String, Object> narrowed = new LinkedHashMap<>(schema);
    if (!SINGLE.equals(schema.get("type"))) {
      narrowed.put("not", object("type", types));
    }
    return narrowed;
  }

  private static Map<String, Object> anyOf(Object... schemas) {
    return object("anyOf", List.of(schemas));
  }
}
