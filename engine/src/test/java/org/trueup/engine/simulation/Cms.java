package org.trueup.engine.simulation;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.trueup.api.Finder;
import org.trueup.api.ItemTarget;
import org.trueup.api.ItemWrite;
import org.trueup.api.Outcome;
import org.trueup.api.ReadBack;
import org.trueup.api.Shape;
import org.trueup.api.Target;

/** A remote system that gives out ids and allows twins. Its search never finds anything. */
final class Cms extends Store {

  Cms(String name, Network network) {
    super(name, network);
  }

  private Optional<Item> withId(String id) {
    return items.stream().filter(item -> item.id.equals(id)).findFirst();
  }

  @Override
  Target at(String address) {
    return new Connector(address);
  }

  private final class Connector extends Endpoint implements ItemTarget {
    Connector(String address) {
      super(address);
    }

    @Override
    public Abilities abilities() {
      return new Abilities(true, true, false, Deletion.REMOVES, 3, 1);
    }

    @Override
    public Session open(Shape shape) {
      return new Calls(shape.match().get(0));
    }

    @Override
    public boolean readsBack() {
      return true;
    }

    @Override
    public ReadBack readBack(Shape shape) {
      return (ReadBack.Lookup)
          wanted -> network.read(name, () -> wanted.stream().map(Cms.this::copy).toList());
    }
  }

  private Optional<ReadBack.Copy> copy(ItemWrite wanted) {
    return find(storedMatch(wanted.match().get(0)))
        .map(item -> new ReadBack.Copy(stored(wanted.record()), item.values, Optional.of(item.id)));
  }

  private final class Calls implements ItemTarget.Session {
    private final String matchField;

    Calls(String matchField) {
      this.matchField = matchField;
    }

    @Override
    public List<Finder> finders() {
      return List.of(new Lookup(Cms.this, false), new Lookup(Cms.this, true));
    }

    @Override
    public List<Outcome> create(List<ItemWrite> batch) {
      // A server that makes slugs gives each one out once.
      return each(
          batch,
          write ->
              foldsCase && find(storedMatch(write.match().get(0))).isPresent()
                  ? REFUSED
                  : new Outcome.Created(fill(add(""), write).id));
    }

    @Override
    public List<Outcome> update(List<ItemWrite> batch) {
      return each(
          batch,
          write ->
              withId(write.id()).map(item -> fill(item, write)).isPresent()
                  ? Outcome.CONFIRMED
                  : Outcome.GONE);
    }

    @Override
    public List<Outcome> delete(List<ItemWrite> batch) {
      return each(
          batch,
          write -> {
            withId(write.id()).ifPresent(items::remove);
            return Outcome.CONFIRMED;
          });
    }

    private Item fill(Item item, ItemWrite write) {
      item.set(stored(write.fields()));
      String match = storedMatch(item.values.get(matchField));
      if (!item.match.isEmpty() && !item.match.equals(match)) {
        item.displaced = find(match);
      }
      item.match = match;
      return item;
    }

    private List<Outcome> each(List<ItemWrite> batch, Function<ItemWrite, Outcome> apply) {
      return network.write(
          name,
          () -> {
            writes += batch.size();
            return batch.stream()
                .map(write -> network.refuses(name, write.record()) ? REFUSED : apply.apply(write))
                .toList();
          });
    }

    @Override
    public void close() {}
  }

  /** "Records that swap their match values are updated together", but not in one transaction. */
  @Override
  boolean isHalfSwapped(Item item) {
    return item.displaced
        .filter(other -> other.match.equals(item.match) && !other.isRetired())
        .isPresent();
  }

  private record Lookup(Cms cms, boolean authoritative) implements Finder {

    @Override
    public List<List<Candidate>> find(List<Wanted> wanted) {
      return cms.network.read(cms.name, () -> wanted.stream().map(this::candidates).toList());
    }

    /** A server that normalises a slug answers for any spelling, and does not tell its own. */
    private List<Candidate> candidates(Wanted wanted) {
      Optional<List<Object>> told = cms.foldsCase ? Optional.empty() : Optional.of(wanted.match());
      return cms.items.stream()
          .filter(
              item -> authoritative && item.match.equals(cms.storedMatch(wanted.match().get(0))))
          .map(item -> new Candidate(item.id, told, true))
          .toList();
    }
  }
}
