package org.trueup.engine.simulation;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.trueup.api.Flaw;
import org.trueup.api.Outcome;
import org.trueup.api.ReadBack;
import org.trueup.api.Target;

/** A system that targets write to. A new kind of target extends this, and gets a {@link Role}. */
abstract class Store {
  static final Outcome REFUSED = new Outcome.Refused(Flaw.ofRecord("it breaks a rule"));

  final String name;
  final Network network;
  final List<Item> items = new ArrayList<>();

  /** Counts the records that it has been sent. */
  int writes;

  /** Whether a person has changed it since it was last found right. */
  boolean tampered;

  /** Whether it turns a sku into lower case, as a uuid column or a slug does. */
  boolean foldsCase;

  private Violation complaint;
  private int lastId;

  Store(String name, Network network) {
    this.name = name;
    this.network = network;
  }

  /** Returns the connector by which the engine reaches it at an address. */
  abstract Target at(String address);

  /** Returns whether it removes rows by itself when those that they refer to go. */
  boolean cascades() {
    return false;
  }

  /** Returns whether an item can stay behind, which it cannot where all are replaced at once. */
  boolean keepsStrays() {
    return true;
  }

  final Map<String, Object> stored(Map<String, Object> record) {
    return foldsCase && record.containsKey("sku")
        ? Records.with(record, "sku", Records.id(record))
        : record;
  }

  final String storedMatch(Object value) {
    return foldsCase ? Records.lowerCase(value) : String.valueOf(value);
  }

  final Optional<Item> find(String match) {
    return items.stream().filter(item -> item.match.equals(match)).findFirst();
  }

  final Item add(String match) {
    Item item = new Item("i" + ++lastId, match);
    items.add(item);
    return item;
  }

  void delete(Item item) {
    items.remove(item);
  }

  /** Replaces or removes all that a consumer holds for a key. */
  final void consume(String key, Map<String, Object> record, boolean deleted) {
    writes++;
    if (deleted) {
      find(key).ifPresent(items::remove);
    } else {
      find(key).orElseGet(() -> add(key)).values = new LinkedHashMap<>(record);
    }
  }

  /** Notes a violation, which the engine would take for an outage if it were thrown at once. */
  final void complain(String rule, Object detail) {
    complaint = complaint == null ? new Violation(rule, name, detail) : complaint;
  }

  /** Checks what must hold after any command, however that ended. */
  final void check(boolean inStep) {
    if (complaint != null) {
      throw complaint;
    }
    Set<String> matches = new HashSet<>();
    for (Item item : items) {
      if ((inStep || !isHalfSwapped(item)) && !matches.add(item.match)) {
        throw new Violation("an item is duplicated", name, item);
      } else if (item.values.get("price") instanceof Long price
          && price < SourceSteps.LOWEST_PRICE) {
        throw new Violation("a value that the source never had", name, item);
      }
    }
  }

  /** Returns whether an item may share its match values for now with one that has yet to move. */
  boolean isHalfSwapped(Item item) {
    return false;
  }

  /** Lists the items as they are when it is asked. */
  final ReadBack listing() {
    return new ReadBack.Listing() {
      @Override
      public Map<String, Object> expected(Map<String, Object> record) {
        return stored(record);
      }

      @Override
      public void forEach(Consumer<Map<String, Object>> visitor) {
        network.read(name, () -> items.stream().map(item -> item.values).toList()).forEach(visitor);
      }
    };
  }
}
