package org.trueup.file.folder;

import static java.util.Objects.requireNonNull;

import com.dynatrace.hash4j.hashing.Hashing;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.trueup.api.Field;
import org.trueup.api.Read;
import org.trueup.api.ReadRequest;
import org.trueup.api.Row;
import org.trueup.api.SourceFile;
import org.trueup.api.SyncException;
import org.trueup.file.place.Location;

/** Files one after the other. Only one is open at a time. */
public final class FolderRead implements Read {
  private final List<Location> files;
  private final Function<Location, Read> opener;
  private final FolderColumns columns;
  private final Optional<String> series;

  /** The files that have been read to their end, by the origin of their rows. */
  private final Map<String, SourceFile> finished = new HashMap<>();

  private String origin = "";
  private boolean surveyed;
  private boolean regionalNumbers;
  private boolean endedCleanly = true;
  private int opened;
  private @Nullable Read current;
  private Function<Row, Row> fit = Function.identity();

  /** Takes a name for the {@code series} if each file replaces those before it. */
  public FolderRead(
      List<Location> files,
      Function<Location, Read> opener,
      ReadRequest request,
      Optional<String> series) {
    this.series = series;
    this.files = files;
    this.opener = opener;
    this.columns = new FolderColumns(request);
  }

  @Override
  public Optional<String> stamp() {
    StringBuilder stamps = new StringBuilder();
    for (Location file : files) {
      try (Read read = opener.apply(file)) {
        if (read.stamp().isEmpty()) {
          return Optional.empty();
        }
        stamps.append(file.name()).append('\0').append(read.stamp().get());
      }
    }
    return Optional.of(files.size() + " files " + Hashing.komihash5_0().hashCharsToLong(stamps));
  }

  @Override
  public boolean hasNext() {
    survey();
    while (current == null || !current.hasNext()) {
      if (current != null && !origin.isEmpty()) {
        endedCleanly = current.endedCleanly();
        SourceFile file = current.file(origin);
        finished.put(
            origin,
            new SourceFile(series.orElse(file.name()), file.modified(), file.endedCleanly()));
        origin = "";
      }
      close();
      if (opened == files.size()) {
        return false;
      }
      openNext();
    }
    return true;
  }

  @Override
  public Row next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    Row row = requireNonNull(current).next();
    origin = row.origin();
    return fit.apply(row);
  }

  @Override
  public List<Field> columns() {
    survey();
    return columns.all();
  }

  @Override
  public boolean regionalNumbers() {
    survey();
    return regionalNumbers;
  }

  @Override
  public Coverage coverage() {
    return Coverage.UNPROVEN;
  }

  @Override
  public boolean ordered() {
    return true;
  }

  @Override
  public boolean endedCleanly() {
    return endedCleanly;
  }

  @Override
  public boolean hasSeveralFiles() {
    return files.size() > 1;
  }

  @Override
  public SourceFile file(String origin) {
    return finished.getOrDefault(origin, Read.super.file(origin));
  }

  @Override
  public OptionalDouble progress() {
    double done = current == null ? opened : opened - 1 + current.progress().orElse(0);
    return OptionalDouble.of(files.isEmpty() ? 1 : done / files.size());
  }

  @Override
  public void close() {
    if (current != null) {
      current.close();
      current = null;
    }
  }

  private Read openNext() {
    Location file = files.get(opened++);
    Read read = opener.apply(file);
    current = read;
    if (files.size() > 1 && read.hasNext()) {
      fit = columns.fit(file.name(), read.columns());
    }
    return read;
  }

  /** Reads every header first, so that a file that does not fit stops the read before any row. */
  private void survey() {
    if (surveyed) {
      return;
    }
    surveyed = true;
    if (files.size() == 1) {
      note(openNext());
      return;
    }
    Map<String, List<Field>> filled = new LinkedHashMap<>();
    for (Location file : files) {
      try (Read read = opener.apply(file)) {
        if (read.hasNext()) {
          note(read);
          filled.put(file.name(), read.columns());
        }
      }
    }
    filled.forEach(
        (file, own) -> {
          if (own.isEmpty() && !columns.all().isEmpty()) {
            throw SyncException.failed(
                file
                    + " has no header row, unlike other files in its folder. Read one kind of file, with a path such as in/*.csv.");
          }
          columns.requireMapped(file, own);
        });
  }

  private void note(Read read) {
    columns.add(read.columns());
    regionalNumbers |= read.regionalNumbers();
  }
}
