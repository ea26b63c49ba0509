package org.trueup.engine.delivery;

import java.util.List;
import java.util.stream.Stream;

/**
 * How far a target is from what it has confirmed.
 *
 * @param checked records that were compared
 * @param pending records that were not, since a change of theirs has yet to be delivered
 * @param ownForms records that agree but for the target's own form of a value
 * @param first as many findings as were asked for
 */
public record Drift(
    long checked,
    long pending,
    long missing,
    long extra,
    long different,
    long ownForms,
    List<Finding> first) {
  public static final Drift NONE = new Drift(0, 0, 0, 0, 0, 0, List.of());

  public long total() {
    return missing + extra + different;
  }

  public Drift plus(Drift other, int limit) {
    return new Drift(
        checked + other.checked,
        pending + other.pending,
        missing + other.missing,
        extra + other.extra,
        different + other.different,
        ownForms + other.ownForms,
        Stream.concat(first.stream(), other.first.stream()).limit(limit).toList());
  }
}
