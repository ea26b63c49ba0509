package org.trueup.engine.mapping;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.trueup.api.Field;
import org.trueup.api.Transform;
import org.trueup.api.ValuePath;
import org.trueup.api.ValueType;
import org.trueup.engine.config.Section;

/** Where a field stands while a mapping is fitted to a source, and what the fitting has found. */
final class Binding {
  /** What all fields of one mapping share. */
  static final class Whole {
    final Surroundings around;
    final Set<String> fieldNames;

    /** Whether an expression may name a source value without {@code source.} before it. */
    final boolean bareSourceNames;

    final Spelling.Reading reading = new Spelling.Reading();
    final Map<String, Spelling> spellings = new HashMap<>();

    /** The names that are read from the source, and those of them that it lacks. */
    final Set<String> wanted = new LinkedHashSet<>();

    final Set<String> missing = new LinkedHashSet<>();

    /** The names that each top field reads. */
    final Map<String, Set<String>> wantedBy = new HashMap<>();

    /** The ways into those names' values that each top field's expressions take. */
    final Map<String, Set<String>> nestedBy = new HashMap<>();

    final Map<String, Long> skipped = new TreeMap<>();

    private final Section section;

    /** Returns a space and the name that the configuration calls a transform by, if it does. */
    String nameOf(Transform transform) {
      return section.nameOf(transform).map(name -> " " + name).orElse("");
    }

    Whole(Section section, Surroundings around, Set<String> fieldNames, boolean bareSourceNames) {
      this.section = section;
      this.around = around;
      this.fieldNames = fieldNames;
      this.bareSourceNames = bareSourceNames;
    }
  }

  final Whole whole;

  /** The field's full name, such as {@code variants[].price}. */
  final String label;

  /** The mapped fields that the top field needs made before it. */
  final Set<String> needs;

  private final String topField;
  private final @Nullable Columns columns;
  private final boolean nested;
  private final boolean optional;

  /** How the columns that the top field reads are written. */
  private final Set<Field.Written> inherited;

  /** Starts at a top field, whose columns may be missing if it is {@code optional}. */
  Binding(Whole whole, Columns columns, String field, boolean optional) {
    this(whole, field, new HashSet<>(), field, columns, false, optional, new HashSet<>());
  }

  private Binding(
      Whole whole,
      String label,
      Set<String> needs,
      String topField,
      @Nullable Columns columns,
      boolean nested,
      boolean optional,
      Set<Field.Written> inherited) {
    this.whole = whole;
    this.label = label;
    this.needs = needs;
    this.topField = topField;
    this.columns = columns;
    this.nested = nested;
    this.optional = optional;
    this.inherited = inherited;
  }

  /** Returns the place of a part of this field that reads from the same record. */
  Binding part(String suffix) {
    return new Binding(
        whole, label + suffix, needs, topField, columns, nested, optional, inherited);
  }

  /** Returns this place, reading from a value whose names are not known beforehand. */
  Binding inside() {
    return new Binding(whole, label, needs, topField, null, true, optional, inherited);
  }

  /**
   * Returns this place, reading from each element of a source's list. A group's rows have columns.
   */
  Binding insideEach(Optional<String> list) {
    boolean rows = columns != null && list.filter(columns::isRows).isPresent();
    return rows
        ? new Binding(whole, label, needs, topField, columns, true, optional, inherited)
        : inside();
  }

  boolean readsRecord() {
    return !nested;
  }

  boolean isTop() {
    return label.equals(topField);
  }

  /** Returns whether a bare name in an expression means a mapped field. */
  boolean isOtherField(String name) {
    return readsRecord() && whole.fieldNames.contains(name) && !name.equals(topField);
  }

  boolean allowsBare(String name) {
    return !readsRecord()
        || name.equals(topField)
        || (whole.bareSourceNames && requireNonNull(columns).find(name).isPresent());
  }

  /** Finds a path among the source's columns, and notes it as missing if it is not there. */
  Columns.Found find(String path) {
    Columns.Found unknown =
        new Columns.Found(ValuePath.parse(path), ValueType.ANY, Field.Written.ALWAYS);
    if (columns == null || path.equals(".")) {
      return unknown;
    }
    whole.wanted.add(path);
    whole.wantedBy.computeIfAbsent(topField, unused -> new HashSet<>()).add(path);
    Optional<Columns.Found> found = columns.find(path);
    if (found.isEmpty() && !optional) {
      whole.missing.add(path);
    }
    found.ifPresent(column -> inherited.add(column.written()));
    return found.orElse(unknown);
  }

  /** Notes that an expression goes on from a name of the source, if it has several steps. */
  void readsInto(List<String> steps) {
    if (columns != null && steps.size() > 1) {
      whole
          .nestedBy
          .computeIfAbsent(topField, unused -> new HashSet<>())
          .add(String.join(".", steps));
    }
  }

  /** Returns how the values that the field has read are written, if they all agree. */
  Field.Written inherited() {
    return inherited.contains(Field.Written.WITH_CHANGE)
        ? Field.Written.WITH_CHANGE
        : inherited.size() == 1 ? inherited.iterator().next() : Field.Written.ALWAYS;
  }

  Spelling spelling() {
    return whole.spellings.computeIfAbsent(label, unused -> new Spelling(whole.reading));
  }

  boolean isTraced() {
    return whole.around.trace().isPresent();
  }

  void trace(String stage, @Nullable Object value) {
    whole.around.trace().ifPresent(trace -> trace.stage(label, stage, value));
  }
}
