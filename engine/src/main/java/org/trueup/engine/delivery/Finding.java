package org.trueup.engine.delivery;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.trueup.api.Flaw;

/**
 * One item that is not as the ledger has it.
 *
 * @param key the record's key, or the match values of an item that has no record
 * @param repairable false for an extra item that is not Trueup's to remove
 */
public record Finding(
    Kind kind,
    String feed,
    String key,
    List<Difference> fields,
    boolean repairable,
    Obstacle obstacle) {
  private static final String HAS_SEVERAL_ROWS = "has more than one row at the target";
  private static final String NOT_MENDED = "a repair did not mend it";

  /** What keeps a repair from mending it. */
  public enum Obstacle {
    NONE,
    /** Its delete is held, or no read has confirmed its record since a restore. */
    WITHHELD,
    /** Several rows have its key, and only a person can tell which should stay. */
    DUPLICATE,
    /** A repair was written, and did not help. */
    SURVIVED_REPAIR
  }

  /** What is wrong with it. */
  public enum Kind {
    MISSING,
    EXTRA,
    DIFFERENT;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** A field's two values, both as the target stores them. */
  public record Difference(String field, @Nullable Object expected, @Nullable Object found) {}

  public boolean withheld() {
    return obstacle == Obstacle.WITHHELD;
  }

  /** Returns whether a problem of drift is one that a person must mend at the target. */
  public static boolean defiesRepair(Flaw flaw) {
    return flaw.reason().contains(HAS_SEVERAL_ROWS) || flaw.reason().contains(NOT_MENDED);
  }

  Flaw flaw() {
    if (obstacle == Obstacle.DUPLICATE) {
      return Flaw.ofRecord(
          HAS_SEVERAL_ROWS
              + ", so it cannot be written; remove all but one of them, and add a unique index on the key's columns to keep it so");
    }
    String what =
        switch (kind) {
          case MISSING -> "is missing from the target";
          case EXTRA -> "is at the target, and should not be";
          case DIFFERENT -> "differs at the target";
        };
    String remedy =
        withheld()
            ? "'verify --repair' leaves it while its delete is held, or until a read confirms it after a restore, when 'run --republish' sends the ledger's value"
            : obstacle == Obstacle.SURVIVED_REPAIR
                ? NOT_MENDED
                    + ", so look for what undoes the write, such as a trigger, before you repair it again"
                : "'verify --repair' mends it";
    return new Flaw(
        fields.stream().map(Difference::field).collect(Collectors.joining(", ")),
        "",
        "%s; %s; if the target owns %s, write 'verify: off' on the %s"
            .formatted(
                what,
                remedy,
                fields.isEmpty() ? "its records" : "the value",
                fields.isEmpty() ? "target" : "field"));
  }
}
