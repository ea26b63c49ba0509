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

  /** The item whose row stands under this one's key, and must move away first. */
  @Nullable Item displaces;

  Outcome outcome = Outcome.CONFIRMED;

  /** Whether its transaction has committed. */
  boolean done;

  /** Whether it was refused for a clash with another row, which a fresh look may settle. */
  boolean clashed;

  /** The feed's key, for messages. */
  final String name;

  /** Whether it was never sent, so that no row can be its own yet. */
  final boolean creates;

  Item(Write write, Layout layout) {
    name = write.key();
    creates = write.kind() == Write.Kind.CREATE;
    if (write.kind() == Write.Kind.DELETE) {
      row = null;
      key = layout.keyOf(write.record()).orElse(null);
    } else {
      row = new Object[layout.columns.size()];
      Optional<Flaw> flaw = layout.convert(write.record(), row);
      key = flaw.isPresent() ? layout.keyOf(write.record()).orElse(null) : layout.keyOf(row);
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

  static List<Item> unrefused(List<Item> items) {
    return items.stream().filter(item -> !item.refused()).toList();
  }

  /** Returns whether the item writes a row that it found, rather than deleting it. */
  boolean keeps(Found one) {
    return row != null && found.get(0).equals(one);
  }

  void refuse(Flaw why, boolean clash) {
    outcome = new Outcome.Refused(why);
    clashed = clash;
  }

  /** Takes back a refusal, for another try. */
  void reopen() {
    outcome = Outcome.CONFIRMED;
    clashed = false;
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
