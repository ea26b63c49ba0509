package org.trueup.optimizely;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.trueup.api.ExportTarget;
import org.trueup.api.Flaw;
import org.trueup.api.Settings;
import org.trueup.api.Shape;
import org.trueup.api.Snapshot;
import org.trueup.api.Write;
import org.trueup.support.DryComposition;
import org.trueup.support.ImportLog;
import org.trueup.support.http.HttpSettings;

/** Sends each delta to the Service API, and counts it as delivered once its task has succeeded. */
final class ImportTarget implements ExportTarget {
  private final CatalogFormat format;
  private final CatalogOptions options;
  private final ServiceApi api;
  private final int chunkBytes;
  private final ImportLog log;

  ImportTarget(Settings settings) {
    format = CatalogFormat.of(settings);
    options = format.options();
    api = new ServiceApi(settings);
    log = ImportLog.of(settings);
    if (HttpSettings.positive(settings, CatalogSettings.CHUNK) > 256) {
      throw settings.error(CatalogSettings.CHUNK, "'chunk-mb' must be at most 256.");
    }
    chunkBytes = settings.get(CatalogSettings.CHUNK) << 20;
  }

  @Override
  public String destination() {
    return "the catalog '" + options.name() + "' at " + api.site();
  }

  @Override
  public void check(List<Shape> shapes) {
    Layout.of(options, shapes);
    api.check();
  }

  @Override
  public boolean whole() {
    return false;
  }

  @Override
  public boolean holdsRecords() {
    return false;
  }

  @Override
  public boolean composes() {
    return true;
  }

  @Override
  public Optional<String> definition() {
    return format.definition();
  }

  @Override
  public Optional<Export> rehearse(List<Shape> shapes) {
    return Optional.of(new DryComposition(format));
  }

  @Override
  public Export begin(List<Shape> shapes) {
    return new Import();
  }

  private final class Import implements Export {
    private final Upload upload = new Upload(api, chunkBytes);
    private Set<Plan.StaleLink> staleLinks = Set.of();
    private @Nullable Snapshot sent;

    @Override
    public Optional<Flaw> add(Write write) {
      throw new IllegalStateException("A catalog is composed.");
    }

    @Override
    public void compose(Snapshot snapshot) {
      Plan plan = new Plan(options, snapshot);
      staleLinks = plan.staleLinks;
      sent = snapshot;
      try {
        CatalogWriter.zip(plan, upload);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public void publish() {
      // An association can only be removed whole, so the import must follow to restore its rest.
      unlink(true);
      UUID task = upload.startImport();
      List<String> warnings = api.await(task);
      unlink(false);
      log.judge(warnings, Objects.requireNonNull(sent), what -> api.failure(task, what));
    }

    private void unlink(boolean associations) {
      staleLinks.stream()
          .filter(stale -> (stale.link().to() == Link.To.ASSOCIATE) == associations)
          .forEach(stale -> api.unlink(stale.entry(), stale.link()));
    }

    @Override
    public void close() {
      // The site's own scheduled job removes the chunks of an abandoned upload.
    }
  }
}
