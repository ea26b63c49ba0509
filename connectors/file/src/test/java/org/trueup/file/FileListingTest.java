package org.trueup.file;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.trueup.api.ExportTarget;
import org.trueup.api.Field;
import org.trueup.api.ReadBack;
import org.trueup.api.Shape;
import org.trueup.api.ValueType;
import org.trueup.api.Write;

class FileListingTest extends InFolder {
  private static final List<String> AWKWARD =
      List.of("=1+1", " padded ", "a;b;c;d", "a|b\tc", "two\r\nlines\r", "\"quoted\"", "#1", "'x");

  private void assertReadsBack(String file, String... names) {
    Shape shape =
        new Shape(
            "products",
            Stream.of(names).map(name -> new Field(name, ValueType.TEXT)).toList(),
            List.of(names[0]));
    List<Map<String, @Nullable Object>> records = new ArrayList<>();
    ExportTarget target = target(folder, file);
    try (ExportTarget.Export export = target.begin(List.of(shape))) {
      for (String value : AWKWARD) {
        Map<String, @Nullable Object> record = new LinkedHashMap<>();
        Stream.of(names).forEach(name -> record.put(name, value));
        records.add(record);
        assertThat(export.add(Write.of("products", Write.Kind.CREATE, value, record))).isEmpty();
      }
      export.publish();
    }
    try (ReadBack.Listing listing = (ReadBack.Listing) target.readBack(shape)) {
      List<Map<String, @Nullable Object>> found = new ArrayList<>();
      listing.forEach(found::add);
      assertThat(found).isEqualTo(records.stream().map(listing::expected).toList());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"out.csv", "out.tsv", "out.csv.gz", "out.json", "out.jsonl"})
  void awkwardNamesAndValuesComeBackAsExpected(String file) {
    assertReadsBack(file, "@id", "=total", "name ", "a;b");
    assertReadsBack(file, "sku");
  }

  @Test
  void aComposedDocumentIsNotReadBack() {
    Map<String, Object> json = Map.of("sections", Map.of("feed", "products", "at", "data.items"));
    assertThat(target(folder, Map.of("path", "out.json", "json", json)).readsBack()).isFalse();
  }
}
