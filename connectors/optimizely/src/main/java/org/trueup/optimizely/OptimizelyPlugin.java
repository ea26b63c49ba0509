package org.trueup.optimizely;

import java.util.List;
import org.trueup.api.Component;
import org.trueup.api.Format;
import org.trueup.api.Plugin;
import org.trueup.api.Target;

/** Offers the catalog format, and the target that imports it. */
public final class OptimizelyPlugin implements Plugin {
  @Override
  public List<Component<?>> components() {
    return List.of(
        new Component<>(
            Format.class,
            "optimizely",
            "Writes the Catalog.xml of Optimizely Commerce.",
            CatalogSettings.FORMAT,
            CatalogFormat::of),
        new Component<>(
            Target.class,
            "optimizely",
            "Imports each run's changes into Optimizely Commerce through the Service API.",
            CatalogSettings.TARGET,
            settings -> new ImportTarget(settings)));
  }
}
