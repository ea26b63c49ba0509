package org.trueup.engine.ledger;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.trueup.api.SyncException;

/** Locks as files in a folder. */
record FileLocks(Path folder) implements Locks {
  /** A file lock belongs to the whole process, and closing any channel of the file would end it. */
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  @Override
  public Optional<Runnable> tryLock(String name) {
    try {
      Path file =
          PrivateFiles.createFolder(folder)
              .toRealPath()
              .resolve(Long.toHexString(Hashes.text(name)));
      if (!HELD.add(file)) {
        return Optional.empty();
      }
      Optional<FileChannel> locked = Optional.empty();
      try {
        locked = lock(file);
      } finally {
        if (locked.isEmpty()) {
          HELD.remove(file);
        }
      }
      return locked.map(channel -> () -> release(file, channel));
    } catch (IOException e) {
      throw SyncException.failed(
          "Cannot lock the ledger in %s: %s. Check that this user may write there, and that the disk is not full."
              .formatted(folder, e),
          e);
    }
  }

  private static Optional<FileChannel> lock(Path file) throws IOException {
    FileChannel channel =
        FileChannel.open(
            file,
            Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE),
            PrivateFiles.attributes(file));
    boolean locked = false;
    try {
      locked = channel.tryLock() != null;
      return locked ? Optional.of(channel) : Optional.empty();
    } finally {
      if (!locked) {
        channel.close();
      }
    }
  }

  private static void release(Path file, FileChannel channel) {
    try {
      channel.close();
    } catch (IOException e) {
      throw SyncException.failed("Cannot unlock the ledger: " + e, e);
    } finally {
      HELD.remove(file);
    }
  }
}
