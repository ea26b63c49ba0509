package org.trueup.engine.mapping;

import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.trueup.api.Accessor;
import org.trueup.api.Field;
import org.trueup.api.Names;
import org.trueup.api.ValuePath;
import org.trueup.api.ValueType;
import org.trueup.api.Values;

/**
 * A mapping fitted to the columns of one read: its makers, their order, and the resulting fields.
 */
final class Fitting {
  // What the filters go by among the fields. No expression can name these.
  static final String WHERE = "(where)";
  static final String DELETED_WHEN = "(deleted-when)";

  final Mapping mapping;
  final Columns columns;
  final Binding.Whole whole;
  final FieldMaker[] makers;
  final Names names;
  final int[] keyParts;

  /** The makers that the key needs, and then the rest, each after those that it refers to. */
  final int[] keyOrder;

  final int[] otherOrder;
  final Optional<BoundExpression> where;
  final Optional<BoundExpression> deletedWhen;

  /** The mapped fields that each filter reads. */
  final Map<String, Set<String>> filterNeeds = new HashMap<>();

  final boolean openEnded;

  /** Whether some value goes elsewhere than under its field's name. */
  final boolean relocates;

  final List<Field> fields;

  /** The record's fields that come from the clock, and so never count as a change. */
  final Set<String> timely = new HashSet<>();

  Fitting(
      Mapping mapping,
      String place,
      List<Field> sourceColumns,
      List<String> earlierColumns,
      Surroundings around) {
    this.mapping = mapping;
    List<Field> usable =
        mapping.isReplaced() || mapping.steps().reshapesSource() ? List.of() : sourceColumns;
    columns = new Columns(usable, mapping.rows);
    openEnded =
        mapping.takesAll()
            && usable.isEmpty()
            && !(mapping.isReplaced() && mapping.steps().delivers());
    Map<String, Optional<Field>> copied =
        mapping.takesAll() ? copied(usable, earlierColumns) : Map.of();
    Set<String> fieldNames = new LinkedHashSet<>(copied.keySet());
    mapping.rules.forEach(rule -> fieldNames.add(rule.name));
    Set<String> visible = new LinkedHashSet<>(fieldNames);
    mapping.steps().addedFields().forEach(field -> visible.add(field.name()));
    whole =
        new Binding.Whole(
            mapping.section, around, visible, mapping.takesAll() || mapping.steps().delivers());

    Set<String> earlier =
        earlierColumns.stream().map(Values::looseName).collect(Collectors.toSet());
    makers =
        Stream.concat(
                copied.entrySet().stream().map(copy -> copier(copy.getKey(), copy.getValue())),
                mapping.rules.stream().map(rule -> maker(rule, earlier)))
            .toArray(FieldMaker[]::new);
    names = new Names(List.copyOf(fieldNames));
    where = mapping.where.map(filter -> bind(filter, WHERE));
    deletedWhen = mapping.deletedWhen.map(filter -> bind(filter, DELETED_WHEN));
    requireColumns(place);

    keyParts = mapping.key.stream().mapToInt(names::indexOf).toArray();
    Set<Integer> order = new LinkedHashSet<>();
    Arrays.stream(keyParts).forEach(at -> order(at, order, new HashSet<>()));
    keyOrder = order.stream().mapToInt(Integer::intValue).toArray();
    IntStream.range(0, makers.length).forEach(at -> order(at, order, new HashSet<>()));
    otherOrder = order.stream().skip(keyOrder.length).mapToInt(Integer::intValue).toArray();
    relocates = Arrays.stream(makers).anyMatch(maker -> maker.target().isPresent());
    fields = resultingFields(order);
  }

  /** Names the columns as the key or an earlier read spelled them. A key may lack its column. */
  private Map<String, Optional<Field>> copied(
      List<Field> sourceColumns, List<String> earlierColumns) {
    Map<String, String> nameOf = new HashMap<>();
    Set<String> present = sourceColumns.stream().map(Field::name).collect(Collectors.toSet());
    Stream.concat(earlierColumns.stream(), mapping.key.stream())
        .filter(name -> !present.contains(name))
        .forEach(name -> columns.column(name).ifPresent(column -> nameOf.put(column.name(), name)));
    Map<String, Optional<Field>> copied = new LinkedHashMap<>();
    for (Field column : sourceColumns) {
      copied.put(
          mapping.key.contains(column.name())
              ? column.name()
              : nameOf.getOrDefault(column.name(), column.name()),
          Optional.of(column));
    }
    mapping.key.forEach(part -> copied.putIfAbsent(part, Optional.empty()));
    return copied;
  }

  private FieldMaker copier(String name, Optional<Field> column) {
    Binding binding = new Binding(whole, columns, name, false);
    return new FieldMaker(
        binding, column.map(Columns.Found::of).orElseGet(() -> binding.find(name)));
  }

  private FieldMaker maker(FieldRule rule, Set<String> earlier) {
    // A default must not paper over a column that used to be there.
    boolean constant =
        rule.has(FieldKeys.DEFAULT)
            && !rule.has(FieldKeys.FROM)
            && rule.readsFrom()
            && !earlier.contains(Values.looseName(rule.name));
    return new FieldMaker(rule, new Binding(whole, columns, rule.name, constant));
  }

  private BoundExpression bind(Expression filter, String label) {
    Binding binding = new Binding(whole, columns, label, false);
    filterNeeds.put(label, binding.needs);
    return new BoundExpression(filter, binding);
  }

  private void requireColumns(String place) {
    List<String> missing = List.copyOf(whole.missing);
    if (!missing.isEmpty()) {
      throw mapping.section.error(
          Mapping.FIELDS,
          "%s has no column '%s'%s. %s"
              .formatted(
                  place,
                  missing.get(0),
                  missing.size() == 1
                      ? ""
                      : ", nor "
                          + missing.stream()
                              .skip(1)
                              .limit(10)
                              .map(name -> "'" + name + "'")
                              .collect(Collectors.joining(", ")),
                  columns.suggestion(missing.get(0))));
    }
  }

  private void order(int at, Set<Integer> order, Set<Integer> waiting) {
    if (at < 0 || order.contains(at)) {
      return;
    } else if (!waiting.add(at)) {
      throw mapping
          .rule(names.at(at))
          .orElseThrow()
          .error(
              "its expression leads back to itself; write source."
                  + names.at(at)
                  + " for the raw value");
    }
    makers[at].needs().forEach(name -> order(names.indexOf(name), order, waiting));
    order.add(at);
  }

  private List<Field> resultingFields(Set<Integer> order) {
    Set<String> timelyMakers = new HashSet<>();
    for (int at : order) {
      FieldMaker maker = makers[at];
      if (maker.readsClock()
          || maker.field().written() == Field.Written.WITH_CHANGE
          || !Collections.disjoint(maker.needs(), timelyMakers)) {
        timelyMakers.add(names.at(at));
      }
    }
    Map<String, Field> resulting = new LinkedHashMap<>();
    for (FieldMaker maker : makers) {
      boolean isTimely = timelyMakers.contains(maker.field().name());
      for (Field field : placed(maker, isTimely)) {
        Field earlier = resulting.put(field.name(), field);
        if (earlier != null
            && (!earlier.equals(field)
                || !(field.type().isNested() || field.type() == ValueType.ANY))) {
          throw mapping.section.error(
              Mapping.FIELDS,
              "Two fields write to '%s', and do not agree on what it is or when it is written. Give one another 'to'."
                  .formatted(field.name()));
        } else if (isTimely) {
          timely.add(field.name());
        }
      }
    }
    mapping.steps().addedFields().forEach(field -> resulting.put(field.name(), field));
    return List.copyOf(resulting.values());
  }

  private static List<Field> placed(FieldMaker maker, boolean timely) {
    Field own = maker.field();
    Field.Written written =
        timely && own.written() != Field.Written.ON_CREATE
            ? Field.Written.WITH_CHANGE
            : own.written();
    Accessor target = maker.target().orElseGet(() -> ValuePath.name(own.name()));
    ValueType type =
        !(target instanceof ValuePath path)
            ? ValueType.ANY
            : path.isName()
                ? own.type()
                : path.toString().startsWith("[", String.join("", path.names()).length())
                    ? ValueType.LIST
                    : ValueType.OBJECT;
    return target.names().stream().map(name -> new Field(name.intern(), type, written)).toList();
  }
}
