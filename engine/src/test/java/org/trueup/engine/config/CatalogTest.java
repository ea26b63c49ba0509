package org.trueup.engine.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CatalogTest {
  @TempDir Path folder;

  private Catalog with(String jar, String content, long time) throws IOException {
    Path plugins = Files.createTempDirectory(folder, "plugins");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(plugins.resolve(jar)))) {
      ZipEntry entry = new ZipEntry("version.txt");
      entry.setTime(time);
      zip.putNextEntry(entry);
      zip.write(content.getBytes(UTF_8));
    }
    return new Catalog(List.of(), List.of(plugins));
  }

  @Test
  void aJarsContentCountsAndItsNameAndDatesDoNot() throws IOException {
    assertThat(with("a.jar", "1", 0).signature())
        .isEqualTo(with("b.jar", "1", 1_700_000_000_000L).signature())
        .isNotEqualTo(with("a.jar", "2", 0).signature());
  }

  @Test
  void aJarThatAddsNoTargetOrFormatShapesNoExport() throws IOException {
    assertThat(with("driver.jar", "1", 0).writersSignature()).isEmpty();
  }
}
