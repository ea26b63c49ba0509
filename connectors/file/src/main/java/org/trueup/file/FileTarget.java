package org.trueup.file;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.trueup.api.ExportTarget;
import org.trueup.api.ExportTarget.Fingerprint;
import org.trueup.api.Format;
import org.trueup.api.Place;
import org.trueup.api.Read;
import org.trueup.api.ReadBack;
import org.trueup.api.ReadRequest;
import org.trueup.api.Shape;
import org.trueup.api.Snapshot;
import org.trueup.api.SyncException;
import org.trueup.file.assets.AssetSettings;
import org.trueup.file.assets.AssetWatch;
import org.trueup.file.place.Location;
import org.trueup.support.FileErrors;

/**
 * One file that is replaced, or a series of delta files beside it.
 *
 * @param marker the name of the file that is written last, in which {file} stands for the export's
 */
record FileTarget(
    Location file,
    Format format,
    boolean whole,
    Packing packing,
    Unpacker unpacker,
    Optional<AssetSettings> assets,
    Optional<String> marker,
    Optional<String> definition)
    implements ExportTarget {
  interface Step<T> {
    T run() throws IOException;
  }

  @Override
  public String destination() {
    return file.name();
  }

  @Override
  public void check(List<Shape> shapes) {
    try {
      if (composes()) {
        format.composer().orElseThrow().check(shapes);
      } else {
        format.write(OutputStream.nullOutputStream(), shapes, whole);
      }
      assets.ifPresent(settings -> settings.check(shapes));
      try (Place.Connection connection = file.connect()) {
        connection.checkWritable(file.path());
      }
    } catch (IOException e) {
      throw FileErrors.cannotWrite(file.name(), e);
    }
  }

  @Override
  public boolean missing() {
    try {
      return whole && !file.visit(connection -> connection.exists(file.path()));
    } catch (IOException e) {
      throw FileErrors.cannotWrite(file.name(), e);
    }
  }

  @Override
  public boolean holdsRecords() {
    if (!whole || missing()) {
      return false;
    }
    try (Read read = read()) {
      return read.hasNext();
    } catch (SyncException unreadable) {
      // What cannot be read may well hold records, and must not be emptied unasked.
      return true;
    }
  }

  @Override
  public Optional<Fingerprint> fingerprint(Optional<Fingerprint> known) {
    return whole ? new PublishedFile(this).fingerprint(known) : Optional.empty();
  }

  @Override
  public OptionalLong count(List<Shape> shapes) {
    return whole ? new PublishedFile(this).count(shapes) : OptionalLong.empty();
  }

  /** Only fetching an asset would show its name in the record, or that the record is refused. */
  @Override
  public Optional<Export> rehearse(List<Shape> shapes) {
    return assets.isPresent() ? Optional.empty() : Optional.of(new DryExport(this, shapes));
  }

  @Override
  public boolean composes() {
    return format.composer().isPresent();
  }

  @Override
  public Export begin(List<Shape> shapes) {
    return FileExport.begin(this, shapes);
  }

  /** Takes one step of an export, and says in plain words if it fails. */
  <T> T writing(Step<T> step) {
    try {
      return step.run();
    } catch (IOException e) {
      throw FileErrors.cannotWrite(destination(), e);
    } catch (UncheckedIOException e) {
      throw FileErrors.cannotWrite(destination(), requireNonNull(e.getCause()));
    }
  }

  long largestZip() {
    return format.composer().map(Format.Composer::largestZip).orElse(Long.MAX_VALUE);
  }

  SyncException tooLarge(String what) {
    return format.composer().orElseThrow().tooLarge(what);
  }

  @Override
  public List<String> outdated(String feed, Supplier<Stream<Snapshot.Entry>> delivered) {
    if (assets.isEmpty()) {
      return List.of();
    }
    try {
      return file.visit(
          connection ->
              new AssetWatch(assets.get(), file, zipped(), connection).outdated(feed, delivered));
    } catch (IOException e) {
      throw FileErrors.cannotWrite(file.name(), e);
    }
  }

  boolean zipped() {
    return packing.kind() == Packing.Kind.ZIP;
  }

  Read read() {
    return new FileSource(file, unpacker, false, false).read(ReadRequest.everything());
  }

  @Override
  public boolean readsBack() {
    return whole && assets.isEmpty() && FileListing.reads(format);
  }

  @Override
  public ReadBack readBack(Shape shape) {
    return new FileListing(this, shape);
  }
}
