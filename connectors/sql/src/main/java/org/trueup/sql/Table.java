package org.trueup.sql;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A table as the database describes it.
 *
 * @param rowId columns that find one row quickly; may be empty
 * @param primaryKey the column names of the primary key that it has or awaits; may be empty
 * @param uniqueKeys the column names of unique indexes, where the dialect has a use for them
 */
record Table(
    TableName name,
    List<Column> columns,
    List<Column> rowId,
    List<String> primaryKey,
    List<List<String>> uniqueKeys,
    Set<Trait> traits) {
  enum Trait {
    MADE_BY_TRUEUP,
    /** Its first load has not ended, so it has no primary key yet. */
    AWAITS_KEY,
    /** Rules or row security stand between a statement and the table. */
    GUARDED,
    /** It declares that a clash replaces or skips a row. */
    HIDES_CLASHES
  }

  boolean is(Trait trait) {
    return traits.contains(trait);
  }

  static Set<Trait> traits(Map<Trait, Boolean> holds) {
    return holds.keySet().stream()
        .filter(trait -> holds.getOrDefault(trait, false))
        .collect(Collectors.toSet());
  }

  /** Returns the columns that some names stand for, or empty if one is missing. */
  Optional<List<Column>> find(List<String> wanted) {
    List<String> names = Column.names(columns);
    int[] positions = wanted.stream().mapToInt(one -> Columns.find(one, names)).toArray();
    return IntStream.of(positions).anyMatch(at -> at < 0)
        ? Optional.empty()
        : Optional.of(IntStream.of(positions).mapToObj(columns::get).toList());
  }
}
