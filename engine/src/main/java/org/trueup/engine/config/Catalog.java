package org.trueup.engine.config;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.trueup.api.Component;
import org.trueup.api.Format;
import org.trueup.api.Plugin;
import org.trueup.api.SyncException;
import org.trueup.api.Target;

/** The components that are installed: Trueup's own, and those of the jars in plugin folders. */
public final class Catalog {
  private final Map<Class<?>, Map<String, Component<?>>> byRole = new HashMap<>();
  private final ClassLoader loader;
  private final String signature;
  private boolean jarsWrite;

  public Catalog(List<Plugin> given, List<Path> folders) {
    List<URL> jars = new ArrayList<>();
    List<String> contents = new ArrayList<>();
    try {
      for (Path jar : jarsIn(folders)) {
        jars.add(jar.toUri().toURL());
        contents.add(JarContent.signature(jar));
      }
      ClassLoader own = Catalog.class.getClassLoader();
      loader = jars.isEmpty() ? own : new URLClassLoader(jars.toArray(URL[]::new), own);
      given.forEach(this::install);
      ServiceLoader.load(Plugin.class, loader).forEach(this::install);
    } catch (IOException | ServiceConfigurationError | LinkageError e) {
      throw SyncException.configuration(
          "Cannot load a plugin from " + folders + ": " + e + ". Rebuild or remove its jar.");
    }
    signature = String.join("", contents.stream().sorted().toList());
  }

  private static List<Path> jarsIn(List<Path> folders) throws IOException {
    List<Path> jars = new ArrayList<>();
    for (Path folder : folders) {
      if (Files.isDirectory(folder)) {
        try (Stream<Path> files = Files.list(folder)) {
          files.filter(file -> file.toString().endsWith(".jar")).sorted().forEach(jars::add);
        }
      }
    }
    return jars;
  }

  private void install(Plugin plugin) {
    for (Component<?> component : plugin.components()) {
      jarsWrite |=
          loader != Catalog.class.getClassLoader()
              && plugin.getClass().getClassLoader() == loader
              && (component.role() == Target.class || component.role() == Format.class);
      if (byRole
              .computeIfAbsent(component.role(), role -> new TreeMap<>())
              .put(component.name(), component)
          != null) {
        throw SyncException.configuration(
            "Two plugins add the %s '%s'; the second is %s. Remove one of them."
                .formatted(
                    roleName(component.role()), component.name(), plugin.getClass().getName()));
      }
    }
  }

  /** Returns the components of a role by name, in alphabetical order. */
  public Map<String, Component<?>> of(Class<?> role) {
    return byRole.getOrDefault(role, Map.of());
  }

  /**
   * Returns text that changes when a plugin jar's content does, since it may then map differently.
   */
  public String signature() {
    return signature;
  }

  /**
   * As {@link #signature}, but empty unless a jar adds a target or a format, as a driver does not.
   */
  public String writersSignature() {
    return jarsWrite ? signature : "";
  }

  ClassLoader loader() {
    return loader;
  }

  static String roleName(Class<?> role) {
    return role.getSimpleName().toLowerCase(Locale.ROOT);
  }
}
