package org.trueup.engine.mapping;

import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.trueup.api.Field;
import org.trueup.api.Names;
import org.trueup.api.ValuePath;

/**
 * Tells which of the source's names the last mapped row had, and which fields are made of each. It
 * leaves out the columns that a mapping names, since a table that lacks one is not read at all.
 */
public final class Presence {
  private final Fitting fitting;
  private final Map<String, ValuePath> paths = new LinkedHashMap<>();
  private final Map<String, Set<String>> fields = new HashMap<>();
  private final Map<String, Set<String>> soleFields = new HashMap<>();
  private Map<String, @Nullable Object> source = Map.of();

  Presence(Fitting fitting) {
    this.fitting = fitting;
    if (takesAll()) {
      return;
    }
    Map<String, Set<String>> reads = new HashMap<>();
    IntStream.concat(Arrays.stream(fitting.keyOrder), Arrays.stream(fitting.otherOrder))
        .forEach(
            at -> {
              FieldMaker maker = fitting.makers[at];
              Set<String> names =
                  new HashSet<>(
                      fitting.whole.wantedBy.getOrDefault(maker.field().name(), Set.of()));
              maker.needs().forEach(other -> names.addAll(reads.getOrDefault(other, Set.of())));
              reads.put(maker.field().name(), names);
              names.forEach(name -> watch(name, maker, names.size() == 1));
            });
  }

  private void watch(String name, FieldMaker maker, boolean alone) {
    Optional<Columns.Found> found = fitting.columns.find(name);
    if (found.isEmpty() || fitting.columns.column(name).isPresent()) {
      return;
    }
    paths.put(name, found.get().path());
    for (String field :
        maker.target().orElseGet(() -> ValuePath.name(maker.field().name())).names()) {
      fields.computeIfAbsent(name, unused -> new HashSet<>()).add(field);
      if (alone && maker.target().isEmpty() && !fitting.timely.contains(field)) {
        soleFields.computeIfAbsent(name, unused -> new HashSet<>()).add(field);
      }
    }
  }

  void mapping(Map<String, @Nullable Object> row) {
    source = row;
  }

  /** Returns whether each name of the source is a field as it is. */
  public boolean takesAll() {
    return fitting.mapping.takesAll();
  }

  /** Returns the names and paths that the mapping reads, and that a row may lack. */
  public Set<String> optionalNames() {
    return paths.keySet();
  }

  /** Returns the columns that become fields as they are, and that every row therefore has. */
  public List<String> columns() {
    return takesAll() && !fitting.openEnded
        ? fitting.fields.stream().map(Field::name).toList()
        : List.of();
  }

  /** Visits the last row's names, apart from {@link #columns}. */
  public void forEachName(Mapped last, Consumer<String> visitor) {
    if (fitting.openEnded) {
      last.record().keySet().forEach(visitor);
    } else if (!paths.isEmpty()) {
      paths.forEach(
          (name, path) -> {
            if (path.read(source) != Names.ABSENT) {
              visitor.accept(name);
            }
          });
    }
  }

  /** Returns the record's fields that depend on a name. */
  public Set<String> fieldsOf(String name) {
    return takesAll() ? Set.of(name) : fields.getOrDefault(name, Set.of());
  }

  /** Returns the record's fields that depend on a name and on nothing else of the row. */
  public Set<String> soleFieldsOf(String name) {
    return takesAll() ? Set.of(name) : soleFields.getOrDefault(name, Set.of());
  }
}
