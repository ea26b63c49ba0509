package org.trueup.file;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipInputStream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.ProxyInputStream;
import org.trueup.api.ExportTarget.Fingerprint;
import org.trueup.api.Format;
import org.trueup.api.Place;
import org.trueup.api.Read;
import org.trueup.api.ReadRequest;
import org.trueup.api.Shape;
import org.trueup.api.SyncException;
import org.trueup.file.place.Location;
import org.trueup.support.FileErrors;

/** Looks at the file that stands at a whole export's path, whoever wrote it. */
record PublishedFile(FileTarget target) {
  /** A smaller file is read each time, since an edit may keep a server's size and time. */
  static final long LARGE = 16 << 20;

  private static final int BUFFER_SIZE = 256 << 10;

  private interface Look<T> {
    T at(Place.Connection connection, Location file) throws IOException;
  }

  Optional<Fingerprint> fingerprint(Optional<Fingerprint> known) {
    return look(
        (connection, file) -> {
          Optional<String> version =
              connection.findVersion(file.path()).flatMap(PublishedFile::stampOf);
          if (isKnown(version, known)) {
            return known.orElseThrow();
          }
          try (Place.Input in = connection.read(file.path())) {
            Optional<String> stamp = version.or(in::stamp);
            if (isKnown(stamp, known)) {
              return known.orElseThrow();
            }
            ContentDigest digest = new ContentDigest(OutputStream.nullOutputStream());
            IOUtils.copy(in, digest, BUFFER_SIZE);
            return new Fingerprint(digest.text(), stamp.orElse(""));
          }
        });
  }

  static Optional<String> stampOf(Place.Version version) {
    return version.size() < LARGE
        ? Optional.empty()
        : Optional.of(version.size() + " " + version.tag());
  }

  private static boolean isKnown(Optional<String> stamp, Optional<Fingerprint> known) {
    return stamp.isPresent() && stamp.equals(known.map(Fingerprint::stamp));
  }

  OptionalLong count(List<Shape> shapes) {
    Optional<Format.Composer> composer = target.format().composer();
    return look((connection, file) -> {
          try (Watched in = new Watched(connection.read(file.path()))) {
            OptionalLong count =
                composer.isPresent() ? countParts(in, composer.get(), shapes) : countRows(in);
            in.requireUnbroken();
            return count;
          }
        })
        .orElse(OptionalLong.of(0));
  }

  private OptionalLong countRows(InputStream in) {
    long records = 0;
    try (Read read = target.unpacker().read(in, target.file().name(), ReadRequest.everything())) {
      while (read.hasNext()) {
        records += read.next().flaw().isEmpty() ? 1 : 0;
      }
    } catch (IOException | SyncException damage) {
      // A plugin's format that cannot read at all fails in the same way as an empty file.
      return records == 0 && !FileListing.reads(target.format())
          ? OptionalLong.empty()
          : OptionalLong.of(records);
    }
    return OptionalLong.of(records);
  }

  private OptionalLong countParts(InputStream in, Format.Composer composer, List<Shape> shapes)
      throws IOException {
    try (InputStream content = unpacked(in)) {
      return composer.count(content, shapes);
    } catch (ZipException | EOFException damage) {
      return OptionalLong.of(0);
    }
  }

  private InputStream unpacked(InputStream in) throws IOException {
    return switch (target.packing().kind()) {
      case NONE -> in;
      case GZIP -> new GZIPInputStream(in, BUFFER_SIZE);
      case ZIP -> {
        // An export's data precedes its assets.
        ZipInputStream zip = new ZipInputStream(in);
        ZipEntry entry = zip.getNextEntry();
        while (entry != null && entry.isDirectory()) {
          entry = zip.getNextEntry();
        }
        yield zip;
      }
    };
  }

  private <T> Optional<T> look(Look<T> look) {
    Location file = target.file();
    try {
      return file.visit(connection -> Optional.of(look.at(connection, file)));
    } catch (NoSuchFileException absent) {
      return Optional.empty();
    } catch (IOException e) {
      throw FileErrors.cannotRead(file.name(), e);
    }
  }

  /** Tells a download that broke from a file that is damaged, which a format reports alike. */
  private static final class Watched extends ProxyInputStream {
    private Optional<Exception> failure = Optional.empty();

    Watched(InputStream in) {
      super(in);
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      try {
        return super.read(bytes, offset, length);
      } catch (IOException | SyncException e) {
        failure = Optional.of(e);
        throw e;
      }
    }

    void requireUnbroken() throws IOException {
      if (failure.isPresent()) {
        throw new IOException(failure.get().getMessage(), failure.get());
      }
    }
  }
}
