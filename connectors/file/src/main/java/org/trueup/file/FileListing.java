package org.trueup.file;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.trueup.api.Field;
import org.trueup.api.Format;
import org.trueup.api.Read;
import org.trueup.api.ReadBack;
import org.trueup.api.ReadRequest;
import org.trueup.api.Shape;
import org.trueup.api.Values;
import org.trueup.file.csv.CsvFormat;
import org.trueup.file.json.JsonFormat;
import org.trueup.file.jsonl.JsonLinesFormat;

/** Reads a whole CSV or JSON file back. */
record FileListing(FileTarget target, Shape shape) implements ReadBack.Listing {
  /** A composed document may nest, leave out or regroup its records. */
  static boolean reads(Format format) {
    return format.composer().isEmpty()
        && (format instanceof CsvFormat
            || format instanceof JsonFormat
            || format instanceof JsonLinesFormat);
  }

  @Override
  public Map<String, @Nullable Object> expected(Map<String, @Nullable Object> record) {
    Map<String, @Nullable Object> values = new HashMap<>();
    for (Field field : shape.fields()) {
      Object value = record.get(field.name());
      values.put(field.name(), target.format() instanceof CsvFormat csv ? csv.cell(value) : value);
    }
    return values;
  }

  @Override
  public void forEach(Consumer<Map<String, @Nullable Object>> visitor) {
    if (target.missing()) {
      return;
    } else if (target.format() instanceof CsvFormat csv) {
      forEachRow(csv, visitor);
      return;
    }
    try (Read read = target.read()) {
      read.forEachRemaining(row -> visitor.accept(row.fields()));
    }
  }

  /** The reader is told the header as it was written, or it would guess it from the rows. */
  private void forEachRow(CsvFormat csv, Consumer<Map<String, @Nullable Object>> visitor) {
    Map<String, String> columns = new LinkedHashMap<>();
    shape.fields().forEach(field -> columns.put(field.name(), Values.trim(csv.cell(field.name()))));
    ReadRequest request = ReadRequest.everything(columns.values().toArray(String[]::new));
    try (Read read = new FileSource(target.file(), target.unpacker(), false, false).read(request)) {
      while (read.hasNext()) {
        Map<String, @Nullable Object> cells = read.next().fields();
        Map<String, @Nullable Object> values = new HashMap<>();
        columns.forEach((field, column) -> values.put(field, cells.getOrDefault(column, "")));
        visitor.accept(values);
      }
    }
  }
}
