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
 * @param withheld whether a repair leaves it for now, since its delete is held or no read has
 *     confirmed its record since a restore
 */
public record Finding(
    Kind kind,
    String feed,
    String key,
    List<Difference> fields,
    boolean repairable,
    boolean withheld) {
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

  Flaw flaw() {
    String what =
        switch (kind) {
          case MISSING -> "is missing from the target";
          case EXTRA -> "is at the target, and should not be";
          case DIFFERENT -> "differs at the target";
        };
    String remedy =
        withheld
            ? "'verify --repair' leaves it while its delete is held, or until a read confirms it after a restore, when 'run --republish' sends the ledger's value"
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
