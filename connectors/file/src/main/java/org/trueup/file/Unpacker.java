package org.trueup.file;

import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Collectors;
import org.apache.commons.io.input.ProxyInputStream;
import org.trueup.api.Format;
import org.trueup.api.Read;
import org.trueup.api.ReadRequest;
import org.trueup.api.SyncException;
import org.trueup.file.csv.CsvFormat;
import org.trueup.file.folder.Listing;
import org.trueup.file.jsonl.JsonLinesFormat;
import org.trueup.file.packed.Gzip;
import org.trueup.file.packed.UnpackLimit;
import org.trueup.file.packed.Zip;
import org.trueup.file.text.RecordPaths;

/**
 * Unpacks a file if it is compressed, and reads what is inside in its format.
 *
 * @param entry the file to take from a zip archive, or empty if it must hold only one
 */
record Unpacker(FormatChoice formats, Optional<String> entry, UnpackLimit limit) {
  /** How legacy and encrypted Office files start. */
  private static final byte[] COMPOUND_FILE = HexFormat.of().parseHex("D0CF11E0A1B11AE1");

  static boolean isZip(String name) {
    return name.toLowerCase(Locale.ROOT).endsWith(".zip");
  }

  static boolean isGz(String name) {
    return name.toLowerCase(Locale.ROOT).endsWith(".gz");
  }

  static String withoutGz(String name) {
    return isGz(name) ? name.substring(0, name.lastIndexOf('.')) : name;
  }

  /** Returns whether a file is plain text with a record on each line. */
  boolean isLines(String name) {
    if (isZip(name) || isGz(name)) {
      return false;
    }
    Format format = formats.of(name);
    return format instanceof CsvFormat || format instanceof JsonLinesFormat;
  }

  Read read(InputStream in, String origin, ReadRequest request) throws IOException {
    if (!isZip(origin)) {
      return plain(
          isGz(origin) ? Gzip.open(in, origin, limit) : in, withoutGz(origin), origin, request);
    }
    Zip zip = Zip.open(in, origin, limit);
    try {
      String name = choose(zip.names(), origin);
      InputStream content =
          new ProxyInputStream(zip.read(name)) {
            @Override
            public void close() throws IOException {
              zip.close();
            }
          };
      Read rows = plain(content, origin + "/" + name, origin, request);
      return new ForwardingRead() {
        @Override
        Read rows() {
          return rows;
        }

        @Override
        public OptionalDouble progress() {
          return rows.progress().isPresent() ? rows.progress() : OptionalDouble.of(zip.progress());
        }
      };
    } catch (IOException | RuntimeException e) {
      zip.close();
      throw e;
    }
  }

  private Read plain(InputStream in, String name, String origin, ReadRequest request)
      throws IOException {
    PushbackInputStream content = new PushbackInputStream(in, COMPOUND_FILE.length);
    byte[] start = content.readNBytes(COMPOUND_FILE.length);
    if (Arrays.equals(start, COMPOUND_FILE)) {
      throw SyncException.failed(FormatChoice.legacyWorkbook(name));
    }
    content.unread(start);
    return formats.of(name).read(content, origin, request);
  }

  private String choose(List<String> names, String origin) {
    List<String> files =
        names.stream()
            .filter(name -> !name.startsWith("__MACOSX/") && !Listing.isIgnored(lastPart(name)))
            .toList();
    List<String> chosen =
        entry
            .filter(names::contains)
            .map(List::of)
            .orElseGet(
                () ->
                    files.stream()
                        .filter(name -> entry.map(lastPart(name)::equalsIgnoreCase).orElse(true))
                        .toList());
    if (chosen.size() == 1) {
      return chosen.get(0);
    } else if (files.isEmpty()) {
      throw SyncException.failed(origin + " holds no file.");
    }
    throw SyncException.failed(
        "%s holds %s. Set 'entry' to one of: %s."
            .formatted(
                origin,
                chosen.isEmpty() ? "no '" + entry.orElse("") + "'" : "several files",
                files.stream().limit(RecordPaths.MOST_LISTED).collect(Collectors.joining(", "))));
  }

  private static String lastPart(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }
}
