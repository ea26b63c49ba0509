package org.trueup.engine.operations;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.trueup.engine.config.Catalog;
import org.trueup.engine.config.Secrets;
import org.trueup.engine.config.Section;
import org.trueup.engine.config.SettingsParser;

/**
 * Where a configuration comes from, so that it can be loaded again.
 *
 * @param folder where relative paths start
 */
public record ConfigurationSource(
    String name,
    Path folder,
    Map<String, String> environment,
    Supplier<Catalog> catalog,
    Function<SettingsParser, Section> read) {

  /** Reads the configuration and its plugins as they are now. */
  public Project load() {
    Secrets secrets = new Secrets();
    return secrets.masked(() -> load(secrets));
  }

  /** As {@link #load()}, but its failures are not masked. */
  public Project load(Secrets secrets) {
    Catalog installed = catalog.get();
    SettingsParser parser = new SettingsParser(installed, folder, environment, secrets);
    return Project.of(this, read.apply(parser), installed, secrets, parser::written);
  }

  /** Returns its file, unless it was given as text or has been removed. */
  Optional<Path> file() {
    return Optional.of(folder.resolve(name)).filter(Files::isRegularFile);
  }
}
