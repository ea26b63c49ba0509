package org.trueup.sfcc;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.trueup.api.ExportTarget;
import org.trueup.api.Settings;
import org.trueup.api.Shape;
import org.trueup.support.DryComposition;
import org.trueup.support.ImportLog;

/** Imports each delta as a site archive. */
final class ArchiveTarget implements ExportTarget {
  private final SfccFormat format;
  private final String path;
  private final Instance instance;
  private final Duration timeout;
  private final ImportLog log;

  ArchiveTarget(Settings settings) {
    format = SfccSettings.format(settings);
    path = format.archivePath();
    instance = new Instance(settings);
    timeout = settings.get(SfccSettings.DEADLINE);
    log = ImportLog.of(settings);
  }

  @Override
  public String destination() {
    return path + " at " + instance.address();
  }

  @Override
  public void check(List<Shape> shapes) {
    format.check(shapes);
    instance.check();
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
    return new ArchiveImport(format, instance, timeout, log);
  }
}
