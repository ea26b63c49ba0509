package org.trueup.sfcc;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.trueup.api.Format;
import org.trueup.api.Read;
import org.trueup.api.ReadRequest;
import org.trueup.api.Setting;
import org.trueup.api.Settings;
import org.trueup.api.Shape;
import org.trueup.api.Snapshot;
import org.trueup.api.SyncException;
import org.trueup.support.xml.XmlCount;
import org.trueup.support.xml.XmlFault;
import org.trueup.support.xml.XmlTrial;
import org.trueup.support.xml.Xsd;

/** Fits a target's feeds to one kind of import file. */
record SfccFormat(Impex kind, Settings settings, Optional<Xsd> schema)
    implements Format, Format.Composer {
  @Override
  public Read read(InputStream in, String origin, ReadRequest request) {
    throw SyncException.configuration(
        "The format 'sfcc' can only be written. Read "
            + origin
            + " with 'xml: { records: /catalog/product }'.");
  }

  @Override
  public Optional<Composer> composer() {
    return Optional.of(this);
  }

  @Override
  public Optional<String> definition() {
    return Optional.of(
        settings.signature(
            SfccSettings.CATALOG,
            SfccSettings.PRICEBOOK,
            SfccSettings.INVENTORY,
            SfccSettings.AXES,
            SfccSettings.VIEW_TYPES,
            SfccSettings.IMAGE_BASE,
            SfccSettings.CURRENCY,
            SfccSettings.DEFAULT_IN_STOCK));
  }

  @Override
  public OptionalLong count(InputStream in, List<Shape> shapes) throws IOException {
    return OptionalLong.of(XmlCount.of(in, kind.recordPaths()::contains));
  }

  @Override
  public Optional<String> entryName(String zip) {
    return Optional.of(entryIn(zip));
  }

  /** Returns the file's name in a site archive, whose one top folder is named like the zip. */
  String entryIn(String zip) {
    return zip.substring(0, zip.lastIndexOf('.')) + "/" + archivePath();
  }

  /**
   * The shop looks for an image under its catalog's static files, from the images' base path on.
   */
  @Override
  public String assetFolder(String zip, Optional<String> chosen) {
    if (!(kind instanceof Catalog catalog)) {
      throw settings.error(
          SfccSettings.CATALOG, "Only a catalog's site archive can hold assets. Remove 'assets'.");
    }
    String base =
        chosen
            .or(
                () ->
                    catalog.imageBase().filter(path -> !path.matches("(?s).*(://|\\.\\.|\\\\).*")))
            .orElseThrow(
                () ->
                    settings.error(
                        SfccSettings.IMAGE_BASE,
                        "The shop would not find the assets. Give 'image-base' a path such as /images, or set the assets' 'folder' to the base path that the catalog already has."));
    return (entryIn(zip).replaceFirst("[^/]+$", "static/default/") + base)
        .replaceAll("/+", "/")
        .replaceFirst("/$", "");
  }

  @Override
  public long largestZip() {
    return (long) settings.get(SfccSettings.MAX_ARCHIVE) << 20;
  }

  @Override
  public SyncException tooLarge(String what) {
    return SyncException.failed(
        "%s alone is larger than the %s MB that 'max-archive-mb' allows a site archive. Make it smaller, or import with the target 'sfcc', which spreads records over several archives."
            .formatted(what, settings.get(SfccSettings.MAX_ARCHIVE)));
  }

  String archivePath() {
    if (kind.id().matches("(?s)\\.\\.?|.*[/\\\\].*")) {
      throw SyncException.configuration(
          "The id '%s' cannot name a file in a site archive. Choose one without slashes that is more than dots."
              .formatted(kind.id()));
    }
    return kind.archivePath();
  }

  @Override
  public void check(List<Shape> shapes) {
    check(shapes.stream().map(Shape::feed).toList(), shapes);
  }

  private void check(List<String> feeds, List<Shape> shapes) {
    settings
        .find(SfccSettings.CATEGORIES)
        .ifPresent(feed -> require(SfccSettings.CATEGORIES, feed, feeds));
    productFeeds(shapes).forEach(feed -> require(SfccSettings.PRODUCTS, feed, feeds));
    List<String> products = productFeeds(shapes);
    for (Shape shape : shapes) {
      if (products.contains(shape.feed())) {
        kind.check(shape);
      } else if (!holdsCategories(shape.feed())) {
        throw settings.error(
            SfccSettings.PRODUCTS,
            "The target's feed '%s' has no place in the file. Name it under 'products' or 'categories'."
                .formatted(shape.feed()));
      }
    }
    new XmlTrial(schema)
        .flawOf(
            xml -> {
              kind.open(xml);
              xml.line();
            })
        .ifPresent(
            flaw -> {
              throw settings.error(
                  SfccSettings.SCHEMA, "The file's header is wrong: " + flaw.reason());
            });
  }

  @Override
  public void compose(Snapshot snapshot, OutputStream stream) {
    composeIn(snapshot, () -> stream);
  }

  /**
   * Only a schema that objects to the whole is asked about each record, which costs as much again.
   */
  void composeIn(Snapshot snapshot, Volumes volumes) {
    check(snapshot.feeds(), snapshot.shapes());
    try {
      write(
          snapshot,
          Output.of(kind, snapshot, schema.filter(xsd -> !passes(snapshot, xsd)), volumes));
    } catch (XmlFault fault) {
      throw SyncException.failed(
          "The file is not published, because as a whole " + fault.flaw().reason());
    }
  }

  /** A snapshot gives the same bytes each time, so what passes here needs no second check. */
  private boolean passes(Snapshot snapshot, Xsd xsd) {
    try {
      write(snapshot, Output.rehearsal(kind, xsd));
      return true;
    } catch (XmlFault fault) {
      return false;
    }
  }

  private void write(Snapshot snapshot, Output out) {
    kind.write(snapshot, new Products(snapshot, productFeeds(snapshot.shapes())), out);
    out.finish();
  }

  private void require(Setting<?> setting, String feed, List<String> feeds) {
    if (!feeds.contains(feed)) {
      throw settings.error(
          setting,
          "The target does not take the feed '%s'. Add it to the target's 'feeds'."
              .formatted(feed));
    }
  }

  private List<String> productFeeds(List<Shape> shapes) {
    return settings
        .find(SfccSettings.PRODUCTS)
        .orElseGet(
            () -> shapes.stream().map(Shape::feed).filter(feed -> !holdsCategories(feed)).toList());
  }

  private boolean holdsCategories(String feed) {
    return settings.find(SfccSettings.CATEGORIES).equals(Optional.of(feed));
  }
}
