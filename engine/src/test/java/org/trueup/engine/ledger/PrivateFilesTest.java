package org.trueup.engine.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(OS.WINDOWS)
class PrivateFilesTest {
  @TempDir Path folder;

  private List<Path> contents() throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.skip(1).toList();
    }
  }

  private static String mode(Path path) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
  }

  @Test
  void allThatIsMadeIsPrivate() throws IOException {
    LedgerPlace place = LedgerPlace.file(folder.resolve("state/ledger.db"));
    try (Ledger ledger = Ledger.open(place, text -> text)) {
      ledger.addFeed("products");
      Backups.write(place, folder.resolve("backups/monday.db"));
      assertThat(contents())
          .contains(folder.resolve("state/ledger.db-wal"))
          .allSatisfy(path -> assertThat(mode(path)).endsWith("------"));
    }
  }

  @Test
  void olderFilesBecomePrivateAndTheirFolderKeepsItsMode() throws IOException {
    LedgerPlace place = LedgerPlace.file(folder.resolve("ledger.db"));
    try (Ledger older = Ledger.open(place, text -> text)) {
      older.addFeed("products");
      for (Path path : Stream.concat(Stream.of(folder), contents().stream()).toList()) {
        Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwxr-xr-x"));
      }
      Ledger.open(place, text -> text).close();
      assertThat(contents())
          .hasSize(5)
          .allSatisfy(path -> assertThat(mode(path)).endsWith("------"));
      assertThat(mode(folder)).isEqualTo("rwxr-xr-x");
    }
  }

  @Test
  void aFileSystemWithoutModesIsNoObstacle() throws IOException {
    try (FileSystem zip =
        FileSystems.newFileSystem(folder.resolve("plain.zip"), Map.of("create", "true"))) {
      Path file = PrivateFiles.createFolder(zip.getPath("state")).resolve("ledger.db");
      Files.createFile(file, PrivateFiles.attributes(file));
      assertThat(PrivateFiles.restrict(file)).isFalse();
      assertThat(Files.exists(file)).isTrue();
    }
  }
}
