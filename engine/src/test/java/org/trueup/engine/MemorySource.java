package org.trueup.engine;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.trueup.api.Field;
import org.trueup.api.Read;
import org.trueup.api.ReadRequest;
import org.trueup.api.Row;
import org.trueup.api.Source;
import org.trueup.api.SyncException;
import org.trueup.api.ValueType;
import org.trueup.api.Values;
import org.trueup.engine.ledger.Hashes;

/** A source whose rows, coverage and faults a test sets. */
final class MemorySource implements Source {
  final List<Map<String, Object>> rows = new ArrayList<>();
  List<Field> columns = List.of();
  boolean ordered = true;
  boolean endsCleanly = true;
  Read.Coverage coverage = Read.Coverage.COMPLETE;

  /** With a cursor, a read gives only the rows that were appended since the last. */
  boolean hasCursor;

  boolean byKey;
  Supplier<List<Map<String, Object>>> live = () -> rows;
  boolean gone;
  IntFunction<String> originOf = line -> "memory";
  boolean severalFiles;
  String name = "memory";

  Optional<String> stamp = Optional.empty();
  IntConsumer beforeRow = line -> {};
  Optional<String> family = Optional.empty();
  int rowsMapped;

  /** Replaces the rows. Each text is one, with its cells between semicolons. */
  MemorySource csv(String header, String... lines) {
    List<String> names = List.of(header.split(";", -1));
    columns = names.stream().map(name -> new Field(name, ValueType.TEXT)).toList();
    rows.clear();
    return append(lines);
  }

  MemorySource append(String... lines) {
    for (String line : lines) {
      String[] cells = line.split(";", -1);
      Map<String, Object> row = new LinkedHashMap<>();
      for (int i = 0; i < cells.length; i++) {
        row.put(columns.get(i).name(), cells[i]);
      }
      rows.add(row);
    }
    return this;
  }

  /** Replaces the rows with the products numbered {@code from} up to {@code to}. */
  MemorySource products(int from, int to) {
    return csv(
        "sku;name",
        IntStream.range(from, to).mapToObj(n -> "P" + n + ";Name " + n).toArray(String[]::new));
  }

  /** Replaces the rows with those of a folder's files, whose rows stand between spaces. */
  MemorySource files(String header, String... files) {
    csv(header);
    List<String> origins = new ArrayList<>();
    for (int file = 0; file < files.length; file++) {
      append(files[file].split(" "));
      origins.addAll(Collections.nCopies(rows.size() - origins.size(), file + ".csv"));
    }
    originOf = line -> origins.get(line - 2);
    severalFiles = files.length > 1;
    coverage = Read.Coverage.UNPROVEN;
    return this;
  }

  @Override
  public Optional<String> family() {
    return family;
  }

  @Override
  public String describe() {
    return name;
  }

  @Override
  public List<Field> probe(ReadRequest request) {
    return columns;
  }

  @Override
  public Read read(ReadRequest request) {
    if (gone) {
      throw SyncException.failed("gone");
    }
    boolean named = byKey && !request.keys().isEmpty();
    List<Map<String, Object>> rows =
        named
            ? live.get().stream()
                .filter(row -> request.keys().contains((String) row.get("sku")))
                .toList()
            : live.get();
    return new Read() {
      int at = request.cursor().map(Integer::parseInt).orElse(0);

      @Override
      public boolean hasNext() {
        beforeRow.accept(at);
        return at < rows.size();
      }

      @Override
      public Row next() {
        return new Line(new LinkedHashMap<>(rows.get(at++)), at + 1);
      }

      @Override
      public Coverage coverage() {
        return named
            ? Coverage.NAMED_KEYS
            : request.cursor().isPresent() ? Coverage.SINCE_CURSOR : coverage;
      }

      @Override
      public List<Field> columns() {
        return columns;
      }

      @Override
      public boolean ordered() {
        return ordered;
      }

      @Override
      public boolean regionalNumbers() {
        return true;
      }

      @Override
      public boolean endedCleanly() {
        return endsCleanly;
      }

      @Override
      public boolean hasSeveralFiles() {
        return severalFiles;
      }

      @Override
      public Optional<String> stamp() {
        return stamp;
      }

      @Override
      public Optional<String> cursor() {
        return hasCursor ? Optional.of("" + at) : Optional.empty();
      }

      @Override
      public void close() {}
    };
  }

  private final class Line implements Row {
    private final Map<String, Object> fields;
    private final long line;

    Line(Map<String, Object> fields, long line) {
      this.fields = fields;
      this.line = line;
    }

    @Override
    public Map<String, Object> fields() {
      rowsMapped++;
      return fields;
    }

    @Override
    public String origin() {
      return originOf.apply((int) line);
    }

    @Override
    public long line() {
      return line;
    }

    @Override
    public long digest() {
      return Hashes.text(Values.json(fields));
    }
  }
}
