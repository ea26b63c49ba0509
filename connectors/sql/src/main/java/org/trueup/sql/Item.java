package org.trueup.sql;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.trueup.api.Flaw;
import org.trueup.api.Outcome;
import org.trueup.api.Values;
import org.trueup.api.Write;

/** One write on its way into a table. */
final class Item {
  /** A row that stands under one of the item's keys, and the fields in which it differs. */
  record Found(String identity, List<Object> locator, BitSet differences) {}

  /** The values to write, or null for a delete. */
  final @Nullable Object @Nullable [] row;

  /** The key, or null if no row can have it. */
  final @Nullable List<Object> key;

  final String identity;
  final List<List<Object>> formerKeys = new ArrayList<>(0);

  /** The rows that the last look-up found, the one under the present key first. */
  final List<Found> found = new ArrayList<>(1);

  Outcome outcome = Outcome.CONFIRMED;

  private final boolean creates;

  Item(Write write, Layout layout) {
    creates = write.kind() == Write.Kind.CREATE;
    if (write.kind() == Write.Kind.DELETE) {
      row = null;
      key = layout.keyOf(write.record()).orElse(null);
    } else {
      row = new Object[layout.columns.size()];
      Optional<Flaw> flaw = layout.convert(write.record(), row);
      key = flaw.isPresent() ? null : layout.keyOf(row);
      if (flaw.isPresent()) {
        outcome = new Outcome.Refused(flaw.get());
      }
    }
    identity = key == null ? "" : layout.identity(key);
    for (List<Object> former : write.formerMatches()) {
      layout.convertKey(former).ifPresent(formerKeys::add);
    }
  }

  Outcome answer() {
    return creates && !refused() && !found.isEmpty() ? Outcome.TOOK_OVER : outcome;
  }

  boolean refused() {
    return outcome instanceof Outcome.Refused;
  }

  void refuseKey(Layout layout, String reason) {
    String value =
        key == null ? "" : key.stream().map(Values::text).collect(Collectors.joining(", "));
    outcome =
        new Outcome.Refused(
            new Flaw(
                layout.key.stream().map(Column::name).collect(Collectors.joining(", ")),
                value,
                reason));
  }
}
