package org.trueup.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.Writer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.trueup.api.KeyedTarget;
import org.trueup.api.Outcome;
import org.trueup.api.ReadBack;
import org.trueup.api.Shape;
import org.trueup.api.Values;
import org.trueup.api.Write;

/** A keyed target that keeps its rows by match, and fails as a test tells it to. */
final class MemoryTable implements KeyedTarget {
  final Map<String, Map<String, Object>> rows = new ConcurrentSkipListMap<>();

  /** A number for each row, as a surrogate key would be. */
  final Map<String, Integer> ids = new HashMap<>();

  final List<Write> writes = Collections.synchronizedList(new ArrayList<>());
  int batchSize = 1000;
  boolean dropped;
  Shape lastShape;
  Runnable beforeBatch = () -> {};
  Runnable afterBatch = () -> {};
  Runnable beforeRead = () -> {};

  /** How many rows each read back has asked for, or -1 for all. */
  final List<Integer> reads = Collections.synchronizedList(new ArrayList<>());

  Function<Write, Outcome> answer = write -> Outcome.CONFIRMED;

  private final String name;
  private int lastId;

  MemoryTable(String name) {
    this.name = name;
  }

  @Override
  public String destination() {
    return name;
  }

  @Override
  public void check(List<Shape> shapes) {}

  @Override
  public boolean missing() {
    return dropped;
  }

  @Override
  public Writer open(Shape shape) {
    dropped = false;
    lastShape = shape;
    return new Writer() {
      @Override
      public List<Outcome> write(List<Write> batch) {
        beforeBatch.run();
        assertThat(batch).extracting(write -> match(shape, write)).doesNotHaveDuplicates();
        List<Outcome> outcomes = batch.stream().map(write -> apply(shape, write)).toList();
        afterBatch.run();
        return outcomes;
      }

      @Override
      public int batchSize() {
        return batchSize;
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public boolean readsBack() {
    return true;
  }

  @Override
  public ReadBack readBack(Shape shape) {
    beforeRead.run();
    return new ReadBack.Listing() {
      @Override
      public Map<String, Object> expected(Map<String, Object> record) {
        return record;
      }

      @Override
      public void forEach(Consumer<Map<String, Object>> visitor) {
        reads.add(-1);
        rows.values().forEach(visitor);
      }

      @Override
      public void forEachOf(
          List<Map<String, Object>> records,
          List<Map<String, Object>> deleted,
          Consumer<Map<String, Object>> visitor) {
        reads.add(records.size() + deleted.size());
        Stream.concat(records.stream(), deleted.stream())
            .map(record -> rows.get(spell(shape.match().stream().map(record::get).toList())))
            .filter(Objects::nonNull)
            .forEach(visitor);
      }

      @Override
      public boolean isEmpty() {
        return rows.isEmpty();
      }
    };
  }

  private synchronized Outcome apply(Shape shape, Write write) {
    Outcome outcome = answer.apply(write);
    if (outcome instanceof Outcome.Refused || outcome instanceof Outcome.Retry) {
      return outcome;
    }
    writes.add(write);
    String match = match(shape, write);
    for (List<Object> values : write.formerMatches()) {
      if (rows.remove(spell(values)) != null) {
        ids.putIfAbsent(match, ids.remove(spell(values)));
      }
    }
    if (write.kind() == Write.Kind.DELETE) {
      rows.remove(match);
      ids.remove(match);
    } else {
      rows.put(match, new LinkedHashMap<>(write.record()));
      ids.putIfAbsent(match, ++lastId);
    }
    return outcome;
  }

  private static String match(Shape shape, Write write) {
    return spell(shape.match().stream().map(write.record()::get).toList());
  }

  private static String spell(List<Object> values) {
    return values.stream().map(Values::text).collect(Collectors.joining("/"));
  }

  Object value(String match, String field) {
    assertThat(rows).containsKey(match);
    return rows.get(match).get(field);
  }
}
