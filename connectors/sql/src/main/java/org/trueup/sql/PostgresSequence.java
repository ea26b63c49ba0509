package org.trueup.sql;

import java.math.BigInteger;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.LongStream;

/** The sequence of a serial or identity column, and what this user may do with it. */
record PostgresSequence(
    String column,
    long id,
    String name,
    long step,
    long least,
    long most,
    long cache,
    boolean mayRead,
    boolean mayDraw,
    boolean maySet)
    implements Sequence {
  /** Setting it could undo what others draw at that moment, so a short way is gone by drawing. */
  private static final long FEW = 1_000;

  private static final long MOST_DRAWS = 10_000_000;
  private static final String OF_TABLE =
      """
      SELECT attname, seqrelid::oid, seqrelid::regclass::text, seqincrement, seqmin, seqmax, seqcache,
        has_sequence_privilege(seqrelid, 'SELECT, USAGE'),
        has_sequence_privilege(seqrelid, 'USAGE, UPDATE'), has_sequence_privilege(seqrelid, 'UPDATE')
      FROM (SELECT refobjid, refobjsubid, objid FROM pg_depend
            WHERE refclassid = 'pg_class'::regclass AND refobjid = to_regclass(?)
              AND classid = 'pg_class'::regclass AND deptype = 'i'
            UNION SELECT adrelid, adnum, refobjid FROM pg_attrdef d JOIN pg_depend ON objid = d.oid
            WHERE adrelid = to_regclass(?) AND classid = 'pg_attrdef'::regclass
              AND pg_get_expr(adbin, adrelid) LIKE 'nextval(%::regclass)') u(tab, col, seq)
        JOIN pg_sequence ON seqrelid = seq JOIN pg_attribute ON attrelid = tab AND attnum = col
      """;

  static List<Sequence> of(Session session, String quotedTable) throws SQLException {
    return session.list(
        OF_TABLE,
        row ->
            new PostgresSequence(
                row.getString(1),
                row.getLong(2),
                row.getString(3),
                row.getLong(4),
                row.getLong(5),
                row.getLong(6),
                row.getLong(7),
                row.getBoolean(8),
                row.getBoolean(9),
                row.getBoolean(10)),
        quotedTable,
        quotedTable);
  }

  @Override
  public Optional<String> pass(Session session, long[] numbers) throws SQLException {
    LongStream reachable =
        LongStream.of(numbers).filter(number -> number >= least && number <= most);
    OptionalLong furthest = step > 0 ? reachable.max() : reachable.min();
    if (furthest.isEmpty()) {
      return Optional.empty();
    }
    Optional<BigInteger> last =
        mayRead ? ask(session, "pg_sequence_last_value(" + id + ")") : Optional.empty();
    if (last.isEmpty() && mayDraw) {
      last = ask(session, "nextval(" + id + ")");
    }
    if (last.isEmpty()) {
      return forbidden();
    }
    BigInteger steps =
        BigInteger.valueOf(furthest.getAsLong())
            .subtract(last.get())
            .divide(BigInteger.valueOf(step));
    if (steps.signum() <= 0) {
      return Optional.empty();
    } else if (maySet && steps.compareTo(BigInteger.valueOf(FEW)) > 0) {
      ask(
          session,
          "setval(" + id + ", " + last.get().add(steps.multiply(BigInteger.valueOf(step))) + ")");
    } else if (mayDraw && steps.compareTo(BigInteger.valueOf(MOST_DRAWS)) <= 0) {
      // The numbers that this session has cached come first, and do not move it.
      draw(session, steps.longValue() + cache - 1);
    } else {
      return forbidden();
    }
    return Optional.empty();
  }

  private void draw(Session session, long count) throws SQLException {
    ask(session, "max(nextval(" + id + ")) FROM (SELECT generate_series(1, " + count + ")) draws");
  }

  private static Optional<BigInteger> ask(Session session, String expression) throws SQLException {
    return Optional.ofNullable(session.texts("SELECT " + expression).get(0)).map(BigInteger::new);
  }

  private Optional<String> forbidden() {
    return Optional.of(
        Sequence.forbidden(name, "USAGE, UPDATE ON SEQUENCE " + name + " TO that user"));
  }
}
