package org.trueup.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.trueup.api.ExportTarget;
import org.trueup.api.ExportTarget.Fingerprint;
import org.trueup.api.Flaw;
import org.trueup.api.Place;
import org.trueup.api.Shape;
import org.trueup.api.Snapshot;
import org.trueup.api.SyncException;
import org.trueup.api.Write;
import org.trueup.file.assets.Assets;
import org.trueup.file.place.DeltaNames;
import org.trueup.file.place.Location;
import org.trueup.support.FileErrors;

/** Encodes records into a draft, publishes that, and lets the assets and the marker follow. */
final class FileExport implements ExportTarget.Export {
  private final FileTarget target;
  private final Place.Connection connection;
  private final Location file;
  private final Optional<Assets> assets;
  private final Place.Draft draft;
  private final FileContent content;
  private boolean published;

  private FileExport(FileTarget target, Place.Connection connection, List<Shape> shapes)
      throws IOException {
    this.target = target;
    this.connection = connection;
    Location series = target.file();
    file =
        target.whole()
            ? series
            : series.sibling(new DeltaNames(series).next(connection, Instant.now()));
    assets =
        target.assets().isEmpty()
            ? Optional.empty()
            : Optional.of(
                new Assets(
                    target.assets().get(), series, target.zipped(), target.whole(), connection));
    draft =
        target.whole()
            ? connection.replace(file.path())
            : connection.create(file.path(), series.path());
    try {
      content = new FileContent(target, draft.out(), file.fileName(), shapes);
    } catch (IOException | RuntimeException e) {
      draft.close();
      throw e;
    }
  }

  static FileExport begin(FileTarget target, List<Shape> shapes) {
    return target.writing(
        () -> {
          Place.Connection connection = target.file().connect();
          try {
            return new FileExport(target, connection, shapes);
          } catch (IOException | RuntimeException e) {
            connection.close();
            throw e;
          }
        });
  }

  @Override
  public Optional<Flaw> add(Write write) {
    return assets.isPresent() ? assets.get().add(write, content::add) : content.add(write);
  }

  @Override
  public void compose(Snapshot snapshot) {
    content.compose(assets.map(named -> named.in(snapshot)).orElse(snapshot));
  }

  @Override
  public Optional<Fingerprint> fingerprint() {
    return target.writing(
        () -> {
          content.end(zips());
          return Optional.of(new Fingerprint(content.digest.text(), stamp().orElse("")));
        });
  }

  /** Spares the next run the download of a large file. */
  private Optional<String> stamp() {
    if (!published || content.digest.size() < PublishedFile.LARGE) {
      return Optional.empty();
    }
    try {
      return connection
          .findVersion(file.path())
          .filter(version -> version.size() == content.digest.size())
          .flatMap(PublishedFile::stampOf);
    } catch (IOException | SyncException e) {
      // A consumer may have taken it already.
      return Optional.empty();
    }
  }

  @Override
  public void publish() {
    target.writing(
        () -> {
          content.end(zips());
          Optional<Location> marker =
              target.marker().map(name -> file.sibling(name.replace("{file}", file.fileName())));
          if (marker.isPresent() || assets.isPresent() || !target.whole()) {
            prepare(marker);
          }
          draft.publish();
          published = true;
          if (zips().isPresent()) {
            zips().get().publishRest(connection);
          }
          if (assets.isPresent()) {
            assets.get().follow(connection);
          }
          if (marker.isPresent()) {
            marker.get().put(connection, (file.fileName() + "\n").getBytes(UTF_8));
          }
          return draft;
        });
  }

  /**
   * Does what must precede the file's appearance, while the draft still occupies the first
   * connection.
   */
  private void prepare(Optional<Location> marker) throws IOException {
    try (Place.Connection second = file.connect()) {
      if (marker.isPresent()) {
        second.delete(marker.get().path());
      }
      if (!target.whole()) {
        new DeltaNames(target.file()).claim(second, file.fileName());
      }
      if (assets.isPresent()) {
        assets.get().claimNames(second);
      }
      if (target.whole() && target.largestZip() < Long.MAX_VALUE && zips().isPresent()) {
        zips().get().removeEarlier(second);
      }
    }
  }

  private Optional<AssetZips> zips() {
    return assets
        .filter(unused -> target.zipped())
        .map(files -> new AssetZips(target, file, files));
  }

  @Override
  public void close() {
    try (connection) {
      draft.close();
    } catch (IOException e) {
      throw FileErrors.cannotWrite(target.destination(), e);
    }
  }
}
