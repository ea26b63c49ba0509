package org.trueup.api;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * A file format, independent of where the file lies. Its component's name is the extension that
 * selects it.
 */
public interface Format {
  /** Where an export's assets go unless something says otherwise. */
  String ASSET_FOLDER = "assets";

  /**
   * Starts a read that closes the stream when it is closed.
   *
   * @param origin the file's name, for rows and messages
   */
  Read read(InputStream in, String origin, ReadRequest request) throws IOException;

  /** Starts a file, or throws a configuration error if this format can only be read. */
  default Encoder write(OutputStream out, List<Shape> shapes, boolean whole) throws IOException {
    throw SyncException.configuration(
        "This format can be read but not written. Write CSV or JSON Lines.");
  }

  /**
   * Returns the writer of a format whose parts refer to each other, which replaces {@link #write}.
   */
  default Optional<Composer> composer() {
    return Optional.empty();
  }

  /**
   * Returns text that changes with the options that shape each written record. If it is empty, all
   * of the format's options do.
   */
  default Optional<String> definition() {
    return Optional.empty();
  }

  /** Writes whole documents, such as a shop's catalog. */
  interface Composer {
    /** Throws a configuration error unless records of these shapes fit. */
    void check(List<Shape> shapes);

    /** Writes and flushes one valid document, or throws. It never closes the stream. */
    void compose(Snapshot snapshot, OutputStream out) throws IOException;

    /** Returns how many records a whole document has before any damage, if it can tell. */
    default OptionalLong count(InputStream in, List<Shape> shapes) throws IOException {
      return OptionalLong.empty();
    }

    /**
     * Returns the name that the document must have in the zip of this name, if its reader insists
     * on one.
     */
    default Optional<String> entryName(String zip) {
      return Optional.empty();
    }

    /**
     * Returns the folder in the zip of this name that gets assets, given the one that was chosen,
     * if any.
     */
    default String assetFolder(String zip, Optional<String> chosen) {
      return chosen.orElse(ASSET_FOLDER);
    }

    /**
     * Returns the most bytes in a zip that its reader takes. Assets that do not fit follow in
     * further zips.
     */
    default long largestZip() {
      return Long.MAX_VALUE;
    }

    /** Returns the failure of a document or asset that does not fit in such a zip even alone. */
    default SyncException tooLarge(String what) {
      return SyncException.failed(what + " is too large for one zip.");
    }

    /** Whether it writes a zip itself, so that a {@code .zip} path must not pack it again. */
    default boolean packsItself() {
      return false;
    }
  }

  /** Writes records to a stream, which it never closes. */
  interface Encoder {
    /** Adds a record, or leaves it out and returns why. */
    Optional<Flaw> add(Write write) throws IOException;

    /** Ends the document and flushes it. */
    void finish() throws IOException;
  }
}
