package org.trueup.optimizely;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.trueup.api.Format;
import org.trueup.api.Read;
import org.trueup.api.ReadRequest;
import org.trueup.api.Settings;
import org.trueup.api.Shape;
import org.trueup.api.Snapshot;
import org.trueup.api.SyncException;
import org.trueup.support.xml.XmlCount;

/** Catalog.xml as a file format, which can only be written. */
record CatalogFormat(CatalogOptions options, Optional<String> definition)
    implements Format, Format.Composer {
  private static final List<List<String>> RECORD_PATHS =
      List.of(List.of("Catalog", "Nodes", "Node"), List.of("Catalog", "Entries", "Entry"));

  static CatalogFormat of(Settings settings) {
    return new CatalogFormat(
        CatalogOptions.of(settings),
        Optional.of(
            settings.signature(
                CatalogSettings.CATALOG,
                CatalogSettings.LANGUAGES,
                CatalogSettings.CURRENCY,
                CatalogSettings.WEIGHT,
                CatalogSettings.CLASSES,
                CatalogSettings.TYPES,
                CatalogSettings.DEFINE)));
  }

  @Override
  public Read read(InputStream in, String origin, ReadRequest request) {
    throw SyncException.configuration(
        "The format 'optimizely' can only be written. Read " + origin + " with the format 'xml'.");
  }

  @Override
  public Optional<Composer> composer() {
    return Optional.of(this);
  }

  @Override
  public Optional<String> entryName(String zip) {
    return Optional.of(CatalogWriter.FILE);
  }

  @Override
  public void check(List<Shape> shapes) {
    Layout.of(options, shapes);
  }

  @Override
  public void compose(Snapshot snapshot, OutputStream out) throws IOException {
    CatalogWriter.write(new Plan(options, snapshot), out);
  }

  @Override
  public OptionalLong count(InputStream in, List<Shape> shapes) throws IOException {
    return OptionalLong.of(XmlCount.of(in, RECORD_PATHS::contains));
  }
}
