package org.trueup.engine.config;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.trueup.api.Component;
import org.trueup.api.Setting;
import org.trueup.api.Settings;
import org.trueup.api.SyncException;

/** A checked block of the configuration, which also knows what was written in it and where. */
public final class Section implements Settings {
  private final SettingsParser parser;
  private final Node.Block node;
  private final Map<String, Object> values = new HashMap<>();
  private final Map<String, String> signatures = new TreeMap<>();

  Section(SettingsParser parser, Node.Block node) {
    this.parser = parser;
    this.node = node;
  }

  /** Returns the engine's view of settings that it parsed itself. */
  public static Section of(Settings settings) {
    return (Section) settings;
  }

  void put(String key, Object value, String signature) {
    values.put(key, value);
    if (!signature.isEmpty()) {
      signatures.put(key, signature);
    }
  }

  @Override
  public String signature(Setting<?>... settings) {
    Map<String, String> chosen = new TreeMap<>(signatures);
    chosen.keySet().retainAll(Arrays.stream(settings).map(Setting::name).toList());
    return chosen.toString();
  }

  public Catalog catalog() {
    return parser.catalog();
  }

  String wholeSignature() {
    return signatures.toString();
  }

  /** Returns the name under which the configuration built a component. */
  public Optional<String> nameOf(Object component) {
    return parser.nameOf(component);
  }

  /** Returns the keys that the user wrote. */
  public Set<String> written() {
    return Collections.unmodifiableSet(values.keySet());
  }

  @Override
  @SuppressWarnings("unchecked") // The parser built the value from this same declaration.
  public <T> Optional<T> find(Setting<T> setting) {
    return Optional.ofNullable((T) values.getOrDefault(setting.name(), setting.fallback()));
  }

  @Override
  public boolean has(String key) {
    return values.containsKey(key);
  }

  @Override
  public <T> T component(Class<T> role, String name) {
    Component<?> component = parser.component(role, name, node.place());
    Section options =
        values.get(name) instanceof Section given
            ? given
            : parser.settingsOf(component, new Node.Empty(node.place()));
    return role.cast(parser.make(component, options));
  }

  @Override
  public List<String> installed(Class<?> role) {
    return List.copyOf(parser.catalog().of(role).keySet());
  }

  @Override
  public Path folder() {
    return parser.folder();
  }

  @Override
  public byte[] content(Setting<String> path) {
    Path file = folder().resolve(get(path));
    try {
      byte[] content = Files.readAllBytes(file);
      signatures.put(
          path.name(),
          HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(content)));
      return content;
    } catch (IOException | NoSuchAlgorithmException e) {
      throw error(
          path,
          "Cannot read "
              + file
              + (e instanceof NoSuchFileException ? ": there is no such file." : ": " + e));
    }
  }

  @Override
  public void conceal(String secret) {
    parser.secrets().add(secret);
  }

  @Override
  public ClassLoader plugins() {
    return parser.catalog().loader();
  }

  @Override
  public SyncException error(Setting<?> setting, String message) {
    return node.entries().getOrDefault(setting.name(), node).place().error(message);
  }

  /** Returns a configuration error at the start of this block. */
  public SyncException error(String message) {
    return node.place().error(message);
  }
}
