package org.trueup.file;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.trueup.api.Field;
import org.trueup.api.Place;
import org.trueup.api.Read;
import org.trueup.api.ReadRequest;
import org.trueup.api.Source;
import org.trueup.file.folder.FolderRead;
import org.trueup.file.folder.Listing;
import org.trueup.file.place.Location;
import org.trueup.support.FileErrors;

/**
 * One file or a folder of them, each read in its format.
 *
 * @param several whether the path is known to name a folder, or has a wildcard
 * @param newest whether only the last of several files is read
 */
record FileSource(Location place, Unpacker unpacker, boolean several, boolean newest)
    implements Source {
  @Override
  public String describe() {
    return place.name();
  }

  @Override
  public List<Field> probe(ReadRequest request) {
    try (Read read = read(request)) {
      return read.columns();
    }
  }

  @Override
  public Read read(ReadRequest request) {
    return read(request, false);
  }

  @Override
  public Read readWhenQuiet(ReadRequest request) {
    return read(request, true);
  }

  private Read read(ReadRequest request, boolean whenQuiet) {
    return ConnectedRead.open(
        place,
        connection ->
            read(connection, file -> open(file, connection, request, whenQuiet), request));
  }

  private Read read(
      Place.Connection connection, Function<Location, Read> opener, ReadRequest request) {
    if (!several && !FileSettings.isLocalFolder(place)) {
      return opener.apply(place);
    }
    List<Location> files = Listing.of(place, connection);
    return new FolderRead(
        newest && !files.isEmpty() ? files.subList(files.size() - 1, files.size()) : files,
        opener,
        request,
        newest ? Optional.of(place.name()) : Optional.empty());
  }

  private Read open(
      Location file, Place.Connection connection, ReadRequest request, boolean whenQuiet) {
    Place.Input input;
    try {
      input =
          whenQuiet
              ? QuietFile.open(file, connection, () -> unpacker.isLines(file.name()))
              : connection.read(file.path());
    } catch (IOException e) {
      throw FileErrors.cannotRead(file.name(), e);
    }
    return new FileRead(file, input, in -> unpacker.read(in, file.name(), request));
  }
}
