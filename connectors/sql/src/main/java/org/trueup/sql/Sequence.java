package org.trueup.sql;

import java.sql.SQLException;
import java.util.Optional;

/** A counter from which a column takes its default. */
interface Sequence {
  String column();

  /**
   * Makes sure that it will give none of some numbers, and never moves it back.
   *
   * @return what to do, if this user may not see to that
   */
  Optional<String> pass(Session session, long[] numbers) throws SQLException;

  static String forbidden(String sequence, String grant) {
    return "This user may not advance the sequence %s, so it may give other programs an id that is taken. Run GRANT %s, and then: trueup run --republish"
        .formatted(sequence, grant);
  }
}
