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
  private final Set<String> filterNames = new HashSet<>();
  private final Set<String> markerNames;

  /** The paths that others read in the record. */
  private final Map<String, ValuePath> inRecord = new LinkedHashMap<>();

  private Map<String, @Nullable Object> source = Map.of();

  Presence(Fitting fitting) {
    this.fitting = fitting;
    Map<String, Set<String>> reads = new HashMap<>();
    IntStream.concat(Arrays.stream(fitting.keyOrder), Arrays.stream(fitting.otherOrder))
        .mapToObj(at -> fitting.makers[at])
        .filter(maker -> !takesAll())
        .forEach(
            maker -> {
              String field = maker.field().name();
              Set<String> names = namesOf(field, maker.needs(), reads);
              reads.put(field, names);
              long roots = names.stream().filter(fitting.whole.wanted::contains).count();
              names.stream()
                  .filter(this::watch)
                  .forEach(
                      name ->
                          feeds(name, maker, roots == 1 && fitting.whole.wanted.contains(name)));
            });
    markerNames = namesOfFilter(Fitting.DELETED_WHEN, reads);
    filterNames.addAll(markerNames);
    filterNames.addAll(namesOfFilter(Fitting.WHERE, reads));
    filterNames.forEach(this::watch);
  }

  private Set<String> namesOf(String field, Set<String> needs, Map<String, Set<String>> reads) {
    Set<String> names = new HashSet<>(fitting.whole.wantedBy.getOrDefault(field, Set.of()));
    names.addAll(fitting.whole.nestedBy.getOrDefault(field, Set.of()));
    needs.forEach(other -> names.addAll(reads.getOrDefault(other, Set.of())));
    return names;
  }

  private Set<String> namesOfFilter(String filter, Map<String, Set<String>> reads) {
    return namesOf(filter, fitting.filterNeeds.getOrDefault(filter, Set.of()), reads);
  }

  /** Starts looking for a name in each row, and returns whether a row can lack it. */
  private boolean watch(String name) {
    Optional<Columns.Found> found =
        fitting.columns.find(name).filter(unused -> fitting.columns.column(name).isEmpty());
    found.ifPresent(column -> paths.put(name, column.path()));
    return found.isPresent();
  }

  private void feeds(String name, FieldMaker maker, boolean alone) {
    for (String field :
        maker.target().orElseGet(() -> ValuePath.name(maker.field().name())).names()) {
      fields.computeIfAbsent(name, unused -> new HashSet<>()).add(field);
      if (alone && maker.target().isEmpty() && !fitting.timely.contains(field)) {
        soleFields.computeIfAbsent(name, unused -> new HashSet<>()).add(field);
      }
    }
  }

  /** Also looks for a path that others read in the record, if it leads into a field's value. */
  public void watchInRecord(String name) {
    Columns own = new Columns(fitting.openEnded ? List.of() : fitting.fields);
    own.find(name)
        .map(Columns.Found::path)
        .filter(path -> !path.isName() && !path.names().isEmpty())
        .ifPresent(
            path -> {
              inRecord.put(name, path);
              Set<String> whole = fields.computeIfAbsent(name, unused -> new HashSet<>());
              whole.addAll(path.names());
              if (takesAll()) {
                whole.add(name);
              }
            });
  }

  /** Returns the path of a name that is looked for in the record. */
  public Optional<ValuePath> pathInRecord(String name) {
    return Optional.ofNullable(inRecord.get(name));
  }

  /** Returns the names on which {@code where} or {@code deleted-when} depends. */
  public Set<String> filterNames() {
    return filterNames;
  }

  /** Returns whether {@code deleted-when} depends on a name. */
  public boolean marksDeletes(String name) {
    return markerNames.contains(name);
  }

  void mapping(Map<String, @Nullable Object> row) {
    source = row;
  }

  /** Returns whether each name of the source is a field as it is. */
  public boolean takesAll() {
    return fitting.mapping.takesAll();
  }

  /** Returns the names and paths that are read, and that a row may lack. */
  public Set<String> optionalNames() {
    Set<String> names = new HashSet<>(paths.keySet());
    names.addAll(inRecord.keySet());
    return names;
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
    }
    if (!paths.isEmpty() || !inRecord.isEmpty()) {
      paths.forEach((name, path) -> visit(name, path.isPresentIn(source), last, visitor));
      inRecord.forEach(
          (name, path) -> {
            if (!paths.containsKey(name)) {
              visit(name, path.isPresentIn(last.record()), last, visitor);
            }
          });
    }
  }

  private void visit(String name, boolean present, Mapped last, Consumer<String> visitor) {
    if (present && !(fitting.openEnded && last.record().containsKey(name))) {
      visitor.accept(name);
    }
  }

  /** Returns the record's fields that depend on a name. */
  public Set<String> fieldsOf(String name) {
    return fields.getOrDefault(name, takesAll() ? Set.of(name) : Set.of());
  }

  /** Returns the record's fields that depend on a name and on nothing else of the row. */
  public Set<String> soleFieldsOf(String name) {
    return takesAll() ? Set.of(name) : soleFields.getOrDefault(name, Set.of());
  }
}
