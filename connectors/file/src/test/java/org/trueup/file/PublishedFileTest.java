package org.trueup.file;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.trueup.api.ExportTarget;
import org.trueup.api.ExportTarget.Fingerprint;
import org.trueup.api.Shape;
import org.trueup.testkit.Samples;

class PublishedFileTest extends InFolder {
  private static final List<Shape> SHAPES = List.of(Samples.PRODUCTS);

  private static String contentOf(ExportTarget target, Optional<Fingerprint> known) {
    return target.fingerprint(known).orElseThrow().content();
  }

  @ParameterizedTest
  @ValueSource(strings = {"p.csv", "p.json", "p.jsonl.gz", "p.csv.zip"})
  void anEditShowsEvenWithTheSameSizeAndDateAndANewDateDoesNot(String name) throws IOException {
    ExportTarget target = target(folder, name);
    publish(target, Samples.products(20));
    assertThat(target.count(SHAPES)).hasValue(20);
    Optional<Fingerprint> own = target.fingerprint(Optional.empty());
    Path file = folder.resolve(name);
    Files.setLastModifiedTime(file, FileTime.fromMillis(0));
    assertThat(contentOf(target, own)).isEqualTo(own.orElseThrow().content());

    byte[] bytes = Files.readAllBytes(file);
    bytes[bytes.length / 2]++;
    Files.setLastModifiedTime(Files.write(file, bytes), FileTime.fromMillis(0));
    assertThat(contentOf(target, own)).isNotEqualTo(own.orElseThrow().content());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"p.csv", "p.json", "p.jsonl.gz", "p.csv.zip", "p.xml", "p.xml.gz", "p.xml.zip"})
  void aFileOfNoBytesHasNoRecords(String name) throws IOException {
    Files.createFile(folder.resolve(name));
    assertThat(target(folder, name).count(SHAPES)).hasValue(0);
  }

  @Test
  void aCutFileHasTheRecordsBeforeTheCut() throws IOException {
    ExportTarget target = target(folder, "p.json");
    publish(target, Samples.products(1_000));
    byte[] bytes = Files.readAllBytes(folder.resolve("p.json"));
    Files.write(folder.resolve("p.json"), Arrays.copyOf(bytes, bytes.length / 2));
    assertThat(target.count(SHAPES).orElseThrow()).isBetween(450L, 550L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"xml", "json"})
  void nestedRecordsCountAndOtherObjectsDoNot(String format) throws IOException {
    String feed = Samples.PRODUCTS.feed();
    Files.writeString(
        folder.resolve("p." + format),
        format.equals("xml")
            ? "<r><info/><items><size/><parts><parts/></parts></items><items>&amp;</items></r>"
            : "{\"info\":[{}],\"items\":[{\"size\":{},\"parts\":[{\"parts\":[{}]}]},{}]}");
    Map<String, Object> section =
        Map.of(
            "feed",
            feed,
            "at",
            "items",
            "nest",
            List.of(Map.of("feed", feed, "by", "name", "at", "parts")));
    ExportTarget target =
        target(folder, Map.of("path", "p." + format, format, Map.of("sections", List.of(section))));
    assertThat(target.count(SHAPES)).hasValue(4);
  }
}
