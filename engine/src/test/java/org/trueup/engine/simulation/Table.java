package org.trueup.engine.simulation;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.trueup.api.Field;
import org.trueup.api.Outcome;
import org.trueup.api.ReadBack;
import org.trueup.api.RelationalTarget;
import org.trueup.api.RelationalTarget.LiveRows;
import org.trueup.api.Shape;
import org.trueup.api.Target;
import org.trueup.api.Write;

/** A SQL table. Its foreign key cascades, and its unique column is checked as a batch ends. */
final class Table extends Store {
  boolean uniqueEan;
  int batchSize = 1_000;

  private Table parent;
  private Table child;

  Table(String name, Network network) {
    super(name, network);
  }

  /** Makes its column {@code category} a foreign key. */
  void referTo(Table categories) {
    parent = categories;
    categories.child = this;
  }

  @Override
  boolean cascades() {
    return parent != null;
  }

  @Override
  void delete(Item row) {
    items.remove(row);
    if (child != null) {
      child.items.removeAll(referringTo(row.match));
      child.tampered |= tampered;
    }
  }

  private List<Item> referringTo(String match) {
    return child == null
        ? List.of()
        : child.items.stream().filter(row -> match.equals(row.values.get("category"))).toList();
  }

  @Override
  Target at(String address) {
    return new Connector(this, address);
  }

  private List<Outcome> write(Shape shape, List<Write> batch, Predicate<Item> isLiveChild) {
    if (batch.stream().map(write -> match(shape, write)).distinct().count() < batch.size()) {
      complain("a batch has one match twice", batch);
    }
    List<Write> accepted = new ArrayList<>(batch);
    accepted.removeIf(write -> network.refuses(name, write.record()));
    accepted.removeIf(write -> breaksReference(shape, write, isLiveChild));
    for (boolean refused = uniqueEan; refused; ) {
      refused = takenEan(shape, accepted).map(accepted::remove).orElse(false);
    }
    Map<Write, Item> moving = new HashMap<>();
    for (Write write : accepted) {
      for (String former : formerMatches(write)) {
        find(former).ifPresent(row -> moving.put(write, row));
        find(former).ifPresent(items::remove);
      }
    }
    return batch.stream()
        .map(write -> accepted.contains(write) ? apply(shape, write, moving.get(write)) : REFUSED)
        .toList();
  }

  private boolean breaksReference(Shape shape, Write write, Predicate<Item> isLiveChild) {
    return write.kind() == Write.Kind.DELETE
        ? referringTo(match(shape, write)).stream().anyMatch(isLiveChild)
        : parent != null && parent.find((String) write.record().get("category")).isEmpty();
  }

  /** Returns a write whose ean another row would have too, once all of these had landed. */
  private Optional<Write> takenEan(Shape shape, List<Write> batch) {
    Map<String, Object> eans = new HashMap<>();
    items.forEach(row -> eans.put(row.match, row.values.get("ean")));
    for (Write write : batch) {
      eans.remove(match(shape, write));
      formerMatches(write).forEach(eans::remove);
    }
    Set<Object> taken = new HashSet<>(eans.values());
    for (Write write : batch) {
      if (write.kind() != Write.Kind.DELETE && !taken.add(write.record().get("ean"))) {
        return Optional.of(write);
      }
    }
    return Optional.empty();
  }

  private Outcome apply(Shape shape, Write write, Item moving) {
    writes++;
    String match = match(shape, write);
    Optional<Item> found = find(match);
    if (write.kind() == Write.Kind.DELETE) {
      found.ifPresent(this::delete);
      return Outcome.CONFIRMED;
    }
    boolean moves = found.isEmpty() && moving != null;
    if (moves) {
      moving.match = match;
      items.add(moving);
    }
    Item row = find(match).orElseGet(() -> add(match));
    Map<String, Object> record = stored(write.record());
    for (Field field : shape.fields()) {
      Object value = record.get(field.name());
      if (value != null || field.written() != Field.Written.UNLESS_NULL) {
        row.values = Records.with(row.values, field.name(), value);
      }
    }
    return found.isPresent() && write.kind() == Write.Kind.CREATE
        ? Outcome.TOOK_OVER
        : Outcome.CONFIRMED;
  }

  private String match(Shape shape, Write write) {
    return storedMatch(write.record().get(shape.match().get(0)));
  }

  private List<String> formerMatches(Write write) {
    return write.formerMatches().stream().map(values -> storedMatch(values.get(0))).toList();
  }

  private record Connector(Table table, String destination) implements RelationalTarget {
    @Override
    public void check(List<Shape> shapes) {}

    @Override
    public List<RelationalTarget> refersTo(List<RelationalTarget> tables) {
      return tables.stream().filter(other -> leadsTo(other, table.parent)).toList();
    }

    private static boolean leadsTo(RelationalTarget target, Table table) {
      return target instanceof Connector connector && connector.table == table;
    }

    @Override
    public Optional<UnaryOperator<List<Object>>> storedKeys(Shape shape) {
      return table.foldsCase
          ? Optional.of(values -> List.of(table.storedMatch(values.get(0))))
          : Optional.empty();
    }

    @Override
    public Writer open(Shape shape, List<LiveRows> live) {
      return new Writer() {
        @Override
        public List<Outcome> write(List<Write> batch) {
          boolean deletes = batch.stream().anyMatch(write -> write.kind() == Write.Kind.DELETE);
          Predicate<Item> isLiveChild = liveChildren(deletes ? live : List.of());
          return table.network.write(table.name, () -> table.write(shape, batch, isLiveChild));
        }

        @Override
        public int batchSize() {
          // A ring of match values must fit into one batch, as the guarantees say.
          return shape.match().contains("ean") ? Math.max(table.batchSize, 8) : table.batchSize;
        }

        @Override
        public void close() {}
      };
    }

    private Predicate<Item> liveChildren(List<LiveRows> live) {
      Predicate<Item> any = row -> false;
      for (LiveRows rows : live) {
        if (leadsTo(rows.table(), table.child)) {
          Predicate<List<Object>> isLive = rows.load().get();
          any = any.or(row -> isLive.test(List.of(row.match)));
        }
      }
      return any;
    }

    @Override
    public boolean readsBack() {
      return true;
    }

    @Override
    public ReadBack readBack(Shape shape) {
      return table.listing();
    }
  }
}
