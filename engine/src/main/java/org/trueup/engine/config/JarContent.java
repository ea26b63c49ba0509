package org.trueup.engine.config;

import com.dynatrace.hash4j.hashing.Hashing;
import java.io.IOException;
import java.nio.file.Path;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** Tells jars apart by the files in them, whatever their names and dates. */
final class JarContent {
  private JarContent() {}

  /** Reads only the jar's directory, which has a checksum for each file. */
  static String signature(Path jar) throws IOException {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      return Long.toHexString(
          zip.stream()
              .filter(entry -> !entry.isDirectory())
              .mapToLong(
                  entry ->
                      Hashing.komihash5_0()
                          .hashStream()
                          .putString(entry.getName())
                          .putLong(entry.getSize())
                          .putLong(entry.getCrc())
                          .getAsLong())
              .sum());
    } catch (ZipException damaged) {
      // Java loads no class from it.
      return "";
    }
  }
}
