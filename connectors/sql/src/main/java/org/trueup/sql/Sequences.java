package org.trueup.sql;

import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a table's sequences ahead of the ids that are written. No rollback undoes that, so doing it
 * just before the commit leaves no moment at which a crash could keep the rows alone.
 */
final class Sequences {
  private final TableAccess table;
  private final Map<Sequence, Integer> positions = new LinkedHashMap<>();
  private final Set<String> notices = new LinkedHashSet<>();

  Sequences(TableAccess table) throws SQLException {
    this.table = table;
    List<String> written = Column.names(table.layout().columns);
    for (Sequence sequence : table.dialect().sequences(table.session(), table.table())) {
      if (written.contains(sequence.column())) {
        positions.put(sequence, written.indexOf(sequence.column()));
      }
    }
  }

  boolean exist() {
    return !positions.isEmpty();
  }

  void advancePast(List<@Nullable Object[]> rows) throws SQLException {
    for (Map.Entry<Sequence, Integer> sequence : positions.entrySet()) {
      long[] numbers =
          rows.stream().flatMapToLong(row -> whole(row[sequence.getValue()])).toArray();
      if (numbers.length > 0) {
        sequence.getKey().pass(table.session(), numbers).ifPresent(notices::add);
      }
    }
  }

  private static LongStream whole(@Nullable Object value) {
    if (value instanceof BigDecimal number && number.toBigInteger().bitLength() >= Long.SIZE) {
      return LongStream.empty();
    }
    return value instanceof Number number ? LongStream.of(number.longValue()) : LongStream.empty();
  }

  List<String> notices() {
    return List.copyOf(notices);
  }
}
