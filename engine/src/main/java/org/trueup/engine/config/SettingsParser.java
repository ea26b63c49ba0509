package org.trueup.engine.config;

import static java.util.Objects.requireNonNull;

import java.io.InputStream;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.trueup.api.BadValueException;
import org.trueup.api.Component;
import org.trueup.api.Setting;
import org.trueup.api.Suggestion;
import org.trueup.api.Transform;
import org.trueup.api.Values;

/**
 * Checks a configuration against its declared settings, and builds the components that it names.
 */
public final class SettingsParser {
  public static final String CONNECTION = "connection";
  public static final String ACCESSOR = "accessor";
  public static final String ACCESSORS = "accessors";
  public static final String CHAINS = "transforms";

  /** Among a login's fields these prove nothing, and masking "admin" would garble messages. */
  private static final Pattern NAMES_ACCOUNT =
      Pattern.compile(
          "(?i)domain|realm|tenant|database|language|locale|e-?mail|user(_?name)?|remember(_?me)?");

  /** The keys that the parser itself acts on. They belong among a configuration's top keys. */
  public static final List<Setting<?>> OWN_KEYS =
      List.of(
          Setting.listOf(
              Setting.text(
                  YamlReader.INCLUDE,
                  "Other configuration files, relative to this one, whose sections are added to its own.")),
          Setting.mapOf(
              Setting.value(
                  "connections",
                  "Connector settings by name. A source or target takes them over with `connection: NAME`.")));

  private static final int LONGEST_CHAIN = 1000;

  private final Catalog catalog;
  private final Path folder;
  private final Secrets secrets;
  private final YamlReader reader;
  private final IdentityHashMap<Object, String> names = new IdentityHashMap<>();
  private final Set<String> openChains = new HashSet<>();
  private final IdentityHashMap<List<Setting<?>>, Map<String, Setting<?>>> knownKeys =
      new IdentityHashMap<>();
  private Map<String, Node> top = Map.of();

  /** A value, and text that changes when it does. */
  private record Parsed(Object value, String signature) {}

  public SettingsParser(
      Catalog catalog, Path folder, Map<String, String> environment, Secrets secrets) {
    this.catalog = catalog;
    this.folder = folder;
    this.secrets = secrets;
    this.reader = new YamlReader(environment);
  }

  public Section parse(Path file, List<Setting<?>> keys) {
    return parse(reader.read(file), keys);
  }

  public Section parse(InputStream yaml, String name, List<Setting<?>> keys) {
    return parse(reader.read(yaml, name, folder.resolve("trueup.yaml")), keys);
  }

  private Section parse(Node.Block root, List<Setting<?>> keys) {
    top = root.entries();
    return section("the configuration", root, keys, false);
  }

  /** Returns each file as it was written, without its secrets. */
  public Map<String, String> written() {
    return reader.written(secrets);
  }

  Catalog catalog() {
    return catalog;
  }

  Secrets secrets() {
    return secrets;
  }

  Path folder() {
    return folder;
  }

  private Section section(String name, Node node, List<Setting<?>> keys, boolean shorthand) {
    Node.Block written = block(name, node, keys, shorthand);
    Map<String, Setting<?>> known =
        knownKeys.computeIfAbsent(keys, unused -> withOptions(keys, catalog));
    Node.Block block =
        known.containsKey(ACCESSOR) ? withShared(written, ACCESSOR, ACCESSORS, "path") : written;
    Section section = new Section(this, block);
    block
        .entries()
        .forEach(
            (key, value) -> {
              Setting<?> setting = known.get(key);
              if (setting == null) {
                throw value
                    .place()
                    .error(
                        "Unknown key '%s' in %s. %s"
                            .formatted(key, name, Suggestion.among(key, known.keySet())));
              }
              if (!(value instanceof Node.Empty) || setting.kind() == Setting.Kind.GROUP) {
                Parsed parsed = parse(setting, key, value, false);
                section.put(key, parsed.value(), parsed.signature());
              }
            });
    for (Setting<?> setting : keys) {
      if (setting.is(Setting.Trait.REQUIRED) && !section.has(setting.name())) {
        throw block
            .place()
            .error("'%s' is missing from %s. %s".formatted(setting.name(), name, setting.doc()));
      }
    }
    return section;
  }

  /** Returns keys by name, with one for each component whose options may stand among them. */
  static Map<String, Setting<?>> withOptions(List<Setting<?>> keys, Catalog catalog) {
    Map<String, Setting<?>> known = new LinkedHashMap<>();
    for (Setting<?> setting : keys) {
      if (setting.kind() == Setting.Kind.OPTIONS) {
        catalog
            .of(requireNonNull(setting.role()))
            .forEach(
                (name, component) ->
                    known.putIfAbsent(
                        name,
                        Setting.group(name, component.doc(), component.settings()).shorthand()));
      } else {
        known.put(setting.name(), setting);
      }
    }
    return known;
  }

  private static Node.Block block(
      String name, Node node, List<Setting<?>> keys, boolean shorthand) {
    if (node instanceof Node.Block block) {
      return block;
    } else if (node instanceof Node.Empty) {
      return new Node.Block(node.place(), Map.of());
    } else if (shorthand && !keys.isEmpty()) {
      Setting<?> key =
          node instanceof Node.Scalar word && Scalars.isBoolean(word.text())
              ? Grammar.switchOf(keys).orElse(keys.get(0))
              : keys.get(0);
      return new Node.Block(node.place(), Map.of(key.name(), node));
    }
    throw node.place()
        .error(
            keys.isEmpty()
                ? name + " takes no settings."
                : "%s takes keys such as '%s:', not a lone value or a list."
                    .formatted(name, keys.get(0).name()));
  }

  private Parsed parse(Setting<?> setting, String name, Node node, boolean withinSecret) {
    boolean secret = withinSecret || setting.is(Setting.Trait.SECRET);
    Parsed parsed =
        switch (setting.kind()) {
          case GROUP -> {
            Section group =
                section(
                    "'" + name + "'",
                    node,
                    setting.children(),
                    setting.is(Setting.Trait.SHORTHAND));
            yield new Parsed(group, group.wholeSignature());
          }
          case LIST -> list(setting.children().get(0), node, secret);
          case MAP -> map(setting.children().get(0), node, secret);
          case COMPONENT -> build(requireNonNull(setting.role()), node);
          case VALUE -> {
            Object value = Objects.requireNonNullElse(Scalars.value(node), "");
            yield new Parsed(value, Values.json(value));
          }
          default -> {
            Object value = Scalars.read(setting, node);
            if (secret) {
              secrets.add(value.toString());
            }
            yield new Parsed(value, Values.json(value.toString()));
          }
        };
    return secret || setting.is(Setting.Trait.TUNING) ? new Parsed(parsed.value(), "") : parsed;
  }

  private Parsed list(Setting<?> element, Node node, boolean secret) {
    List<Object> values = new ArrayList<>();
    List<String> signatures = new ArrayList<>();
    for (Node item : node instanceof Node.Sequence list ? list.items() : List.of(node)) {
      Optional<Parsed> chain = chain(element, item);
      Parsed parsed = chain.orElseGet(() -> parse(element, element.name(), item, secret));
      values.addAll(chain.isPresent() ? (List<?>) parsed.value() : List.of(parsed.value()));
      signatures.add(
          chain.isPresent()
              ? parsed.signature().substring(1, parsed.signature().length() - 1)
              : parsed.signature());
    }
    return new Parsed(List.copyOf(values), signatures.toString());
  }

  /** Returns the transforms that the name of a chain stands for, if the node is one. */
  private Optional<Parsed> chain(Setting<?> element, Node node) {
    if (element.role() != Transform.class
        || !(node instanceof Node.Scalar name)
        || !named(CHAINS).containsKey(name.text())) {
      return Optional.empty();
    } else if (!openChains.add(name.text())) {
      throw node.place()
          .error(
              "The chain '%s' contains itself. If it means the transform of that name, rename the chain."
                  .formatted(name.text()));
    }
    Parsed chain = list(element, requireNonNull(named(CHAINS).get(name.text())), false);
    openChains.remove(name.text());
    if (((List<?>) chain.value()).size() > LONGEST_CHAIN) {
      throw node.place()
          .error(
              "The chain '%s' has more than %s transforms.".formatted(name.text(), LONGEST_CHAIN));
    }
    return Optional.of(chain);
  }

  private Map<String, Node> named(String section) {
    return top.get(section) instanceof Node.Block all ? all.entries() : Map.of();
  }

  private Parsed map(Setting<?> element, Node node, boolean secret) {
    if (!(node instanceof Node.Block block)) {
      throw node.place()
          .error(
              "'%s' takes names with their settings, as in 'name: ...'.".formatted(element.name()));
    }
    Map<String, Object> values = new LinkedHashMap<>();
    Map<String, String> signatures = new LinkedHashMap<>();
    block
        .entries()
        .forEach(
            (name, item) -> {
              Parsed parsed =
                  parse(element, name, item, secret && !NAMES_ACCOUNT.matcher(name).matches());
              values.put(name, parsed.value());
              signatures.put(name, parsed.signature());
            });
    return new Parsed(Collections.unmodifiableMap(values), signatures.toString());
  }

  private Parsed build(Class<?> role, Node node) {
    Map.Entry<String, Node> named;
    if (node instanceof Node.Scalar scalar) {
      named = Map.entry(scalar.text(), new Node.Empty(node.place()));
    } else if (node instanceof Node.Block block && block.entries().size() == 1) {
      named = block.entries().entrySet().iterator().next();
    } else {
      throw node.place()
          .error(
              "Name exactly one %s here, with its settings beneath its name. Choose from: %s."
                  .formatted(Catalog.roleName(role), String.join(", ", catalog.of(role).keySet())));
    }
    Component<?> component = component(role, named.getKey(), named.getValue().place());
    Section settings = settingsOf(component, named.getValue());
    Object made = make(component, settings);
    return new Parsed(made, component.name() + settings.wholeSignature());
  }

  Object make(Component<?> component, Section settings) {
    try {
      Object made = component.factory().apply(settings);
      names.put(made, component.name());
      return made;
    } catch (IllegalArgumentException | BadValueException | DateTimeException e) {
      throw settings.error(
          "'%s' cannot use these settings: %s".formatted(component.name(), e.getMessage()));
    }
  }

  Optional<String> nameOf(Object component) {
    return Optional.ofNullable(names.get(component));
  }

  Component<?> component(Class<?> role, String name, Node.Place place) {
    Component<?> component = catalog.of(role).get(name);
    if (component == null) {
      throw place.error(
          "There is no %s '%s'. %s"
              .formatted(
                  Catalog.roleName(role),
                  name,
                  Suggestion.among(
                      name,
                      Stream.concat(
                              catalog.of(role).keySet().stream(),
                              named(role == Transform.class ? CHAINS : "").keySet().stream())
                          .toList())));
    }
    return component;
  }

  Section settingsOf(Component<?> component, Node node) {
    Node whole =
        node instanceof Node.Block own
            ? withShared(own, CONNECTION, "connections", component.name())
            : node;
    return section("'" + component.name() + "'", whole, component.settings(), true);
  }

  /**
   * Adds the named settings that a block refers to beneath those that stand in place.
   *
   * @param wrapper the key that the named settings may stand under, or that a lone value stands for
   */
  private Node.Block withShared(Node.Block own, String reference, String section, String wrapper) {
    if (!(own.entries().get(reference) instanceof Node.Scalar name)) {
      return own;
    }
    Node shared = named(section).get(name.text());
    if (shared == null) {
      throw name.place()
          .error(
              "There is no %s '%s'. %s"
                  .formatted(
                      reference,
                      name.text(),
                      Suggestion.among(name.text(), named(section).keySet())));
    }
    Map<String, Node> entries =
        new LinkedHashMap<>(
            !(shared instanceof Node.Block block)
                ? Map.of(wrapper, shared)
                : block.entries().get(wrapper) instanceof Node.Block wrapped
                    ? wrapped.entries()
                    : block.entries());
    if (entries.containsKey(reference)) {
      throw shared.place().error("A named %1$s cannot refer to another %1$s.".formatted(reference));
    }
    entries.putAll(own.entries());
    entries.remove(reference);
    return new Node.Block(own.place(), entries);
  }
}
