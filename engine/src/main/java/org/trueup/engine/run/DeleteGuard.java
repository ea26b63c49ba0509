package org.trueup.engine.run;

import java.math.BigDecimal;
import java.util.BitSet;
import java.util.Optional;
import java.util.function.BiPredicate;
import org.trueup.api.Setting;
import org.trueup.api.Settings;

/** When deletes are too many to go ahead unasked. */
public final class DeleteGuard {
  public static final Setting<String> MAX_DELETES =
      Setting.text(
          "max-deletes",
          "The most records that may go in one run without approval: a number, or a percentage such as `25%`. By default more than 10 and 10% are held, and so are at least 5 and more than a third.");

  /** Takes the deletes and the records that there were. */
  private final BiPredicate<Long, Long> exceeds;

  private DeleteGuard(BiPredicate<Long, Long> exceeds) {
    this.exceeds = exceeds;
  }

  public static DeleteGuard of(Settings feed) {
    if (feed.find(MAX_DELETES).isEmpty()) {
      return new DeleteGuard(
          (deletes, records) ->
              (deletes > 10 && deletes * 10 > records) || (deletes >= 5 && deletes * 3 > records));
    }
    String limit = feed.get(MAX_DELETES).replace(" ", "");
    if (limit.matches("\\d{1,18}")) {
      return new DeleteGuard((deletes, records) -> deletes > Long.parseLong(limit));
    } else if (limit.matches("(100|\\d{1,2}(\\.\\d+)?)%")) {
      BigDecimal share = new BigDecimal(limit.replace("%", "")).movePointLeft(2);
      return new DeleteGuard(
          (deletes, records) -> deletes > share.multiply(BigDecimal.valueOf(records)).longValue());
    }
    throw feed.error(
        MAX_DELETES,
        "'max-deletes' is a number such as 500, or a percentage up to 100% such as 25%.");
  }

  /** Returns why these deletes are suspicious, if they are. */
  public Optional<String> tooMany(long deletes, long records) {
    return exceeds.test(deletes, records)
        ? Optional.of(deletes + " of " + records + " records would go")
        : Optional.empty();
  }

  /** Returns the deletes that {@code --allow-deletes} releases: those already held, or else all. */
  public static BitSet released(BitSet deletes, BitSet alreadyHeld) {
    BitSet released = (BitSet) deletes.clone();
    if (!alreadyHeld.isEmpty()) {
      released.and(alreadyHeld);
    }
    return released;
  }
}
