package org.trueup.file.local;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.trueup.api.Place;
import org.trueup.api.SyncException;

/** A file's bytes as they were when it was opened. It fails rather than return any later ones. */
public final class SteadyInput extends Place.Input {
  /** Two edits this close together may get the same time on a coarse file system. */
  private static final Duration CLOCK_TICK = Duration.ofSeconds(2);

  private static final Duration RENAME_TIME = Duration.ofMillis(50);
  private static final int OPEN_ATTEMPTS = 10;

  private final LocalFile file;
  private final FileChannel channel;
  private final Map<String, Object> opened;
  private final Instant openedAt;
  private final long size;
  private long position;

  private SteadyInput(
      LocalFile file, FileChannel channel, Map<String, Object> opened, Instant openedAt) {
    this.file = file;
    this.channel = channel;
    this.opened = opened;
    this.openedAt = openedAt;
    this.size = (Long) Objects.requireNonNull(opened.get("size"));
  }

  static SteadyInput open(LocalFile file) throws IOException {
    // Java has no attributes of an open file, so those of its name must hold before and after.
    for (int attempt = 0; attempt < OPEN_ATTEMPTS; attempt++) {
      Instant now = Instant.now();
      Map<String, Object> before = attributes(file.path());
      if (!Objects.equals(before.get("isRegularFile"), true)) {
        throw LocalFile.notAFile();
      }
      SteadyInput input = new SteadyInput(file, FileChannel.open(file.path()), before, now);
      try {
        if (before.equals(attributes(file.path()))) {
          return input;
        }
      } catch (IOException e) {
        input.close();
        throw e;
      }
      input.close();
    }
    throw changed(file);
  }

  @Override
  public Optional<String> stamp() {
    if (opened.get("ctime") instanceof FileTime changed
        && changed.toInstant().plus(CLOCK_TICK).isBefore(openedAt)) {
      return Optional.of(
          List.of(size, opened.get("lastModifiedTime"), changed, opened.get("ino")).toString());
    }
    return Optional.empty();
  }

  @Override
  public Optional<Instant> modified() {
    return Optional.ofNullable((FileTime) opened.get("lastModifiedTime")).map(FileTime::toInstant);
  }

  /** Passes over all but the last bytes. */
  public void skipToLast(int count) throws IOException {
    position = Math.max(0, size - count);
    channel.position(position);
  }

  @Override
  public double progress() {
    return position >= size ? 1 : (double) position / size;
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    int count = channel.read(ByteBuffer.wrap(bytes, offset, length));
    // A rename over the file touches its times too, so a second look tells that from an edit.
    if (channel.size() != size || (editedInPlace() && editedInPlaceAfterRenames())) {
      throw changed(file);
    }
    position += Math.max(count, 0);
    return count;
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }

  private boolean editedInPlace() throws IOException {
    try {
      Map<String, Object> now = attributes(file.path());
      return !now.equals(opened) && Objects.equals(now.get("fileKey"), opened.get("fileKey"));
    } catch (NoSuchFileException movedAway) {
      return false;
    }
  }

  private boolean editedInPlaceAfterRenames() throws IOException {
    LockSupport.parkNanos(RENAME_TIME.toNanos());
    return editedInPlace();
  }

  private static Map<String, Object> attributes(Path path) throws IOException {
    boolean unix = path.getFileSystem().supportedFileAttributeViews().contains("unix");
    String basic = "size,lastModifiedTime,fileKey,isRegularFile";
    return Files.readAttributes(path, unix ? "unix:ctime,ino," + basic : basic);
  }

  private static SyncException changed(LocalFile file) {
    return SyncException.failed(
        file.name()
            + " changed while it was being read. Run again once it is complete. To avoid this,"
            + " write it under another name and then rename it.");
  }
}
