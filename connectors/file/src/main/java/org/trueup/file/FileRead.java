package org.trueup.file;

import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;
import org.trueup.api.Place;
import org.trueup.api.Read;
import org.trueup.api.SourceFile;
import org.trueup.file.place.Location;
import org.trueup.support.FileErrors;

/** One open file. Its format starts only when it is needed, so an untouched file costs nothing. */
final class FileRead extends ForwardingRead {
  interface Start {
    Read read(InputStream in) throws IOException;
  }

  private final Location file;
  private final Place.Input input;
  private final Start start;
  private @Nullable Read rows;

  FileRead(Location file, Place.Input input, Start start) {
    this.file = file;
    this.input = input;
    this.start = start;
  }

  @Override
  Read rows() {
    if (rows == null) {
      try {
        rows = start.read(input);
      } catch (IOException e) {
        throw FileErrors.cannotRead(file.name(), e);
      }
    }
    return rows;
  }

  @Override
  public Optional<String> stamp() {
    return input.stamp();
  }

  @Override
  public SourceFile file(String origin) {
    return new SourceFile(file.name(), input.modified(), endedCleanly());
  }

  @Override
  public OptionalDouble progress() {
    return OptionalDouble.of(rows().progress().orElse(input.progress()));
  }

  @Override
  public void close() {
    try (input) {
      if (rows != null) {
        rows.close();
      }
    } catch (IOException e) {
      throw FileErrors.cannotRead(file.name(), e);
    }
  }
}
