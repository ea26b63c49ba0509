package org.trueup.places.web;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URLConnection;
import java.nio.ByteBuffer;
import java.nio.file.FileAlreadyExistsException;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.trueup.api.Place;
import org.trueup.api.SyncException;
import org.trueup.support.http.Call;
import org.trueup.support.http.Reply;
import org.trueup.support.places.HiddenNames;

/**
 * A store whose objects are read in ranges and written in parts, and appear only when committed.
 */
public abstract class ObjectStore implements Place.Connection {
  /** A response of this size stays in memory. */
  private static final int RANGE = 2 << 20;

  private static final int PART = 8 << 20;

  /** The upload of an object that is larger than one part. */
  public interface Parts {
    void add(byte[] part) throws IOException;

    void commit(Map<String, String> headers) throws IOException;

    void abort() throws IOException;
  }

  /** Some names in a folder, each with its prefix, and the token for the rest, or empty text. */
  public record Page(List<String> paths, String next) {}

  protected final Exchange exchange;
  private final int mostParts;

  protected ObjectStore(Exchange exchange, int mostParts) {
    this.exchange = exchange;
    this.mostParts = mostParts;
  }

  protected abstract Call signed(
      String method,
      String path,
      Map<String, String> query,
      Map<String, String> headers,
      byte[] body);

  protected abstract Page page(String folder, String token) throws IOException;

  protected abstract void put(String path, Map<String, String> headers, byte[] content)
      throws IOException;

  protected abstract Parts parts(String path) throws IOException;

  protected final Call signed(String method, String path, Map<String, String> query) {
    return signed(method, path, query, Map.of(), new byte[0]);
  }

  /** Returns a query with its names in order. */
  protected static String spelled(Map<String, String> query) {
    return new TreeMap<>(query)
        .entrySet().stream()
            .map(
                pair -> pair.getKey() + "=" + Exchange.escaped(pair.getValue()).replace("/", "%2F"))
            .collect(Collectors.joining("&"));
  }

  protected static String contentType(String path) {
    return Objects.requireNonNullElse(
        URLConnection.getFileNameMap().getContentTypeFor(path), "application/octet-stream");
  }

  @Override
  public final boolean exists(String path) throws IOException {
    return exchange.finds(signed("HEAD", path, Map.of()));
  }

  @Override
  public final void delete(String path) throws IOException {
    exchange.finds(signed("DELETE", path, Map.of()));
  }

  /** Only a listing tells a missing bucket from a missing object. */
  @Override
  public final void checkWritable(String path) throws IOException {
    page(HiddenNames.folderOf(path), "");
  }

  @Override
  public final List<String> list(String folder) throws IOException {
    List<String> names = new ArrayList<>();
    Set<String> tokens = new HashSet<>();
    String token = "";
    do {
      if (!tokens.add(token)) {
        throw new IOException("the server's listing goes in a circle");
      }
      Page page = page(folder, token);
      page.paths().stream()
          .map(HiddenNames::nameOf)
          .filter(name -> !name.isEmpty())
          .forEach(names::add);
      token = page.next();
    } while (!token.isEmpty());
    return names;
  }

  @Override
  public final Place.Input read(String path) throws IOException {
    return new Ranges(path, version(path));
  }

  @Override
  public final Optional<Place.Version> findVersion(String path) throws IOException {
    return Optional.of(version(path));
  }

  private Place.Version version(String path) throws IOException {
    try (Reply head = exchange.send(signed("HEAD", path, Map.of()))) {
      if (head.isGzipped() && !path.toLowerCase(Locale.ROOT).endsWith(".gz")) {
        throw new IOException("it is stored with Content-Encoding: gzip. End its name with .gz");
      }
      return new Place.Version(
          head.headers()
              .firstValueAsLong("Content-Length")
              .orElseThrow(() -> head.unusable("no length.")),
          head.headers().firstValue("ETag").orElseThrow(() -> head.unusable("no ETag.")),
          head.headers().firstValue("Last-Modified").flatMap(ObjectStore::timeOf));
    }
  }

  private static Optional<Instant> timeOf(String header) {
    try {
      return Optional.of(DateTimeFormatter.RFC_1123_DATE_TIME.parse(header, Instant::from));
    } catch (DateTimeParseException e) {
      return Optional.empty();
    }
  }

  @Override
  public final Place.Draft replace(String path) {
    return new Upload(path, Map.of());
  }

  @Override
  public final Place.Draft create(String path, String series) {
    return new Upload(path, Map.of("If-None-Match", "*"));
  }

  private final class Ranges extends Place.Input {
    private final String path;
    private final long size;
    private final Place.Version version;
    private ByteBuffer range = ByteBuffer.allocate(0);
    private long fetched;

    Ranges(String path, Place.Version version) {
      this.path = path;
      this.size = version.size();
      this.version = version;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      if (!range.hasRemaining()) {
        if (fetched == size) {
          return -1;
        }
        long end = Math.min(size, fetched + RANGE);
        try (Reply reply =
            exchange.send(
                signed(
                    "GET",
                    path,
                    Map.of(),
                    Map.of(
                        "Range", "bytes=" + fetched + "-" + (end - 1), "If-Match", version.tag()),
                    new byte[0]))) {
          if (reply.size() != end - fetched) {
            throw reply.unusable("other bytes than were asked for.");
          }
          range = ByteBuffer.wrap(reply.open().readAllBytes());
        }
        fetched = end;
      }
      int count = Math.min(length, range.remaining());
      range.get(bytes, offset, count);
      return count;
    }

    @Override
    public Optional<String> stamp() {
      return Optional.of(size + " " + version.tag());
    }

    @Override
    public Optional<Instant> modified() {
      return version.modified();
    }

    @Override
    public double progress() {
      return size == 0 ? 1 : (double) (fetched - range.remaining()) / size;
    }
  }

  private final class Upload extends OutputStream implements Place.Draft {
    private final String path;
    private final Map<String, String> conditions;
    private final ByteArrayOutputStream part = new ByteArrayOutputStream();
    private @Nullable Parts parts;
    private int sent;

    Upload(String path, Map<String, String> conditions) {
      this.path = path;
      this.conditions = conditions;
    }

    @Override
    public OutputStream out() {
      return this;
    }

    @Override
    public void write(int value) throws IOException {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      for (int done = 0; done < length; ) {
        if (part.size() == PART) {
          if (++sent == mostParts) {
            throw SyncException.failed(
                "%s is larger than the %s MB that this store takes in one file. Compress it, or export fewer records."
                    .formatted(path, (long) mostParts * (PART >> 20)));
          }
          parts = parts == null ? parts(path) : parts;
          parts.add(part.toByteArray());
          part.reset();
        }
        int count = Math.min(length - done, PART - part.size());
        part.write(bytes, offset + done, count);
        done += count;
      }
    }

    @Override
    public void publish() throws IOException {
      // Not every compatible store honours the condition.
      if (!conditions.isEmpty() && exists(path)) {
        throw new FileAlreadyExistsException(path);
      }
      if (parts == null) {
        put(path, conditions, part.toByteArray());
      } else {
        parts.add(part.toByteArray());
        parts.commit(conditions);
        parts = null;
      }
    }

    @Override
    public void close() throws IOException {
      if (parts != null) {
        parts.abort();
      }
    }
  }
}
