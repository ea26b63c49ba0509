package org.trueup.sql;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/** A sequence in a column's default. AUTO_INCREMENT needs no help. */
record MariaDbSequence(String column, String name) implements Sequence {
  private static final Pattern NEXT_VALUE = Pattern.compile("nextval\\((`[^`]+`(\\.`[^`]+`)?)\\)");
  private static final int DENIED = 1142;

  static List<Sequence> of(Session session, TableName table) throws SQLException {
    List<Sequence> sequences = new ArrayList<>();
    session.list(
        "SELECT column_name, column_default FROM information_schema.columns"
            + MariaDb.OF_TABLE
            + " AND column_default IS NOT NULL",
        row -> {
          Matcher call = NEXT_VALUE.matcher(row.getString(2));
          return call.matches()
              && sequences.add(new MariaDbSequence(row.getString(1), call.group(1)));
        },
        table.schema(),
        table.name());
    return sequences;
  }

  // SETVAL ignores a number that the sequence has passed, in whichever direction it counts.
  @Override
  public Optional<String> pass(Session session, long[] numbers) throws SQLException {
    LongSummaryStatistics range = LongStream.of(numbers).summaryStatistics();
    try {
      session.execute(
          "DO SETVAL(%1$s, %2$s), SETVAL(%1$s, %3$s)"
              .formatted(name, range.getMin(), range.getMax()));
      return Optional.empty();
    } catch (SQLException e) {
      if (e.getErrorCode() != DENIED) {
        throw e;
      }
      return Optional.of(Sequence.forbidden(name, "INSERT ON " + name + " TO that user"));
    }
  }
}
