package org.trueup.api;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** One block of the configuration, already checked against its {@link Setting}s. */
public interface Settings {
  /** Returns what the user wrote, or else the setting's default. */
  <T> Optional<T> find(Setting<T> setting);

  /** Returns the value of a setting that is required or has a default. */
  default <T> T get(Setting<T> setting) {
    return find(setting).orElseThrow(() -> error(setting, "'" + setting.name() + "' is missing."));
  }

  /** Returns whether the user wrote this key. */
  boolean has(String key);

  /** Returns text that changes when one of these settings does. Secrets are no part of it. */
  default String signature(Setting<?>... settings) {
    return "";
  }

  /** Builds a component with the options under its name ({@link Setting#optionsOf}), if any. */
  <T> T component(Class<T> role, String name);

  /** Returns the names of the installed components of a role. */
  List<String> installed(Class<?> role);

  /** Returns the absolute folder at which relative paths start. */
  Path folder();

  /**
   * Returns the content of the file that a setting names. A change to it counts as one to the
   * setting.
   */
  byte[] content(Setting<String> path);

  /** Masks a secret that was not in the configuration, such as a token, in every later message. */
  void conceal(String secret);

  /** Returns the loader that also sees the jars in {@code plugins/}, such as JDBC drivers. */
  ClassLoader plugins();

  /** Returns a configuration error at this setting's file and line. Say how to mend it. */
  SyncException error(Setting<?> setting, String message);
}
