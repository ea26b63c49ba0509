package org.trueup.engine.ledger;

import static java.nio.file.attribute.PosixFilePermissions.asFileAttribute;
import static java.nio.file.attribute.PosixFilePermissions.fromString;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermission;
import java.util.HashSet;
import java.util.Set;

/** Keeps files and folders for their owner alone, where the file system has POSIX modes. */
final class PrivateFiles {
  private static final Set<PosixFilePermission> FILE = fromString("rw-------");
  private static final Set<PosixFilePermission> FOLDER = fromString("rwx------");

  private PrivateFiles() {}

  /** Makes a folder and its parents. Those that exist keep their modes. */
  static Path createFolder(Path folder) throws IOException {
    return Files.isDirectory(folder)
        ? folder
        : Files.createDirectories(folder, attributes(folder, FOLDER));
  }

  /** Returns the attributes with which to make a file, so that it is never open to others. */
  static FileAttribute<?>[] attributes(Path file) {
    return attributes(file, FILE);
  }

  private static FileAttribute<?>[] attributes(Path path, Set<PosixFilePermission> mode) {
    return hasModes(path)
        ? new FileAttribute<?>[] {asFileAttribute(mode)}
        : new FileAttribute<?>[0];
  }

  /** Takes all rights from group and others, and returns whether they had any. */
  static boolean restrict(Path path) {
    if (!hasModes(path)) {
      return false;
    }
    try {
      Set<PosixFilePermission> mode = new HashSet<>(Files.getPosixFilePermissions(path));
      if (!mode.retainAll(FOLDER)) {
        return false;
      }
      Files.setPosixFilePermissions(path, mode);
      return true;
    } catch (IOException notThereOrNotOurs) {
      // A mounted FAT or SMB volume refuses too, and must still hold a ledger.
      return false;
    }
  }

  private static boolean hasModes(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix");
  }
}
