package org.trueup.api;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Somewhere that files lie, whatever their format. Its component's name is the URL scheme that
 * selects it. Paths are absolute, with slashes and without escapes.
 */
public interface Place {
  /** Connects to the server that a URL names. */
  Connection connect(URI url) throws IOException;

  /** Returns true if a URL is the address of one file that can only be read, query and all. */
  default boolean readOnly() {
    return false;
  }

  /**
   * What a server tells of a file's content.
   *
   * @param tag its ETag, or its time as the server spells it
   */
  record Version(long size, String tag, Optional<Instant> modified) {}

  /**
   * For one thread, with one input or draft open at a time. What is absent throws {@link
   * NoSuchFileException}.
   */
  interface Connection extends Closeable {
    boolean exists(String path) throws IOException;

    /** Returns the names of the files in a folder, hidden ones too, without its subfolders. */
    List<String> list(String folder) throws IOException;

    Input read(String path) throws IOException;

    /**
     * Returns a file's version, if the place has them. Unlike a {@link Input#stamp}, it may outlast
     * an edit that keeps the size and time.
     */
    default Optional<Version> findVersion(String path) throws IOException {
      return Optional.empty();
    }

    /** Starts a file that replaces any other at its path. Missing folders are made. */
    Draft replace(String path) throws IOException;

    /**
     * Starts a file that never replaces another.
     *
     * @param series a path in the same folder that all files of its kind share, by which the drafts
     *     of an earlier crash are found
     */
    Draft create(String path, String series) throws IOException;

    /** Removes a file, if it is there. */
    void delete(String path) throws IOException;

    /** Throws if it can tell, without changing anything, that no file can be put at a path. */
    default void checkWritable(String path) throws IOException {
      exists(path);
    }

    @Override
    default void close() throws IOException {}
  }

  /** One version of a file. It fails rather than end early. */
  abstract class Input extends InputStream {
    /** Returns a token that any later edit changes, if the place can promise that. */
    public Optional<String> stamp() {
      return Optional.empty();
    }

    /** Returns when the file was last changed, if the place tells. */
    public Optional<Instant> modified() {
      return Optional.empty();
    }

    /** Returns the share that has been read, from 0 to 1. */
    public abstract double progress();

    @Override
    public abstract int read(byte[] bytes, int offset, int length) throws IOException;

    @Override
    public final int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }
  }

  /** A file in the making, which no reader sees until it is published. */
  interface Draft extends Closeable {
    /** Returns the stream for the content, which the caller does not close. */
    OutputStream out();

    void publish() throws IOException;

    /** Discards the file unless it was published. */
    @Override
    void close() throws IOException;
  }
}
