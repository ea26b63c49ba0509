package org.trueup.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Predicate;
import org.trueup.api.Finder;
import org.trueup.api.ItemTarget;
import org.trueup.api.ItemWrite;
import org.trueup.api.Outcome;
import org.trueup.api.ReadBack;
import org.trueup.api.Shape;
import org.trueup.api.SyncException;

/** A remote system that gives out ids and allows twins, with an index that a test can break. */
final class MemoryCms implements ItemTarget {
  enum Index {
    WORKS,
    EMPTY,
    FAILS
  }

  final Map<String, Map<String, Object>> items = new ConcurrentHashMap<>();
  final Map<String, String> parents = new ConcurrentHashMap<>();

  /** Each write, as in "create A" or "update A [name]". */
  final List<String> log = Collections.synchronizedList(new ArrayList<>());

  final AtomicInteger lookups = new AtomicInteger();
  final AtomicInteger itemsRead = new AtomicInteger();
  volatile Index index = Index.WORKS;
  volatile boolean authorityFails;
  volatile boolean authorityMistyped;
  boolean hasAuthority = true;
  String address = "cms";
  int batchSize = 3;
  Deletion deletion = Deletion.LEAVES;
  Runnable beforeWrite = () -> {};
  Runnable afterWrite = () -> {};
  Runnable afterCreate = () -> {};

  /** Creates that were received and have yet to land. */
  final List<Runnable> delayed = Collections.synchronizedList(new ArrayList<>());

  volatile Predicate<String> delaysCreateOf = key -> false;
  private final AtomicInteger lastId = new AtomicInteger();

  String add(Map<String, Object> fields) {
    String id = "i" + lastId.incrementAndGet();
    items.put(id, Collections.synchronizedMap(new HashMap<>(fields)));
    return id;
  }

  List<String> idsOf(String sku) {
    return items.keySet().stream()
        .filter(id -> sku.equals(items.getOrDefault(id, Map.of()).get("sku")))
        .sorted()
        .toList();
  }

  Map<String, Object> only(String sku) {
    assertThat(idsOf(sku)).hasSize(1);
    return items.get(idsOf(sku).get(0));
  }

  @Override
  public String destination() {
    return address;
  }

  @Override
  public void check(List<Shape> shapes) {}

  @Override
  public Abilities abilities() {
    return new Abilities(true, hasAuthority, false, deletion, batchSize, 2);
  }

  @Override
  public Session open(Shape shape) {
    List<Finder> finders =
        hasAuthority ? List.of(new Lookup(false), new Lookup(true)) : List.of(new Lookup(false));
    return new Session() {
      @Override
      public List<Finder> finders() {
        return finders;
      }

      @Override
      public List<Outcome> create(List<ItemWrite> writes) {
        List<Outcome> outcomes = each(writes, MemoryCms.this::create);
        afterCreate.run();
        return outcomes;
      }

      @Override
      public List<Outcome> update(List<ItemWrite> writes) {
        return each(writes, MemoryCms.this::update);
      }

      @Override
      public List<Outcome> delete(List<ItemWrite> writes) {
        return each(
            writes,
            write -> {
              log.add("delete " + write.key());
              items.remove(write.id());
              return Outcome.CONFIRMED;
            });
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public boolean readsBack() {
    return hasAuthority;
  }

  @Override
  public ReadBack readBack(Shape shape) {
    return (ReadBack.Lookup)
        wanted -> {
          itemsRead.addAndGet(wanted.size());
          return wanted.stream()
              .map(
                  item ->
                      Optional.ofNullable(items.get(item.id()))
                          .map(found -> new ReadBack.Copy(item.record(), found)))
              .toList();
        };
  }

  private List<Outcome> each(List<ItemWrite> writes, Function<ItemWrite, Outcome> apply) {
    beforeWrite.run();
    List<Outcome> outcomes = writes.stream().map(apply).toList();
    afterWrite.run();
    return outcomes;
  }

  private Outcome create(ItemWrite write) {
    log.add("create " + write.key());
    if (delaysCreateOf.test(write.key())) {
      delayed.add(() -> add(write.fields()));
      return new Outcome.Unknown("no reply");
    }
    String id = add(write.fields());
    write.parentId().ifPresent(parent -> parents.put(id, parent));
    return new Outcome.Created(id);
  }

  private Outcome update(ItemWrite write) {
    Map<String, Object> item = items.get(write.id());
    if (item == null) {
      return Outcome.GONE;
    }
    log.add("update " + write.key() + " " + write.fields().keySet());
    item.putAll(write.fields());
    write.parentId().ifPresent(parent -> parents.put(write.id(), parent));
    return Outcome.CONFIRMED;
  }

  private final class Lookup implements Finder {
    private final boolean authoritative;

    Lookup(boolean authoritative) {
      this.authoritative = authoritative;
    }

    @Override
    public boolean authoritative() {
      return authoritative;
    }

    @Override
    public boolean exclusive() {
      return false;
    }

    @Override
    public List<List<Candidate>> find(List<Wanted> wanted) {
      lookups.incrementAndGet();
      if (authoritative ? authorityFails : index == Index.FAILS) {
        throw SyncException.failed("the lookup is away");
      }
      boolean blind = authoritative ? authorityMistyped : index == Index.EMPTY;
      return wanted.stream().map(item -> blind ? List.<Candidate>of() : hits(item)).toList();
    }

    /** The index also gives items that merely start with the value, as a search does. */
    private List<Candidate> hits(Wanted wanted) {
      String sku = wanted.match().get(0).toString();
      List<Candidate> hits = new ArrayList<>();
      items.forEach(
          (id, item) -> {
            String own = String.valueOf(item.get("sku"));
            if (authoritative ? own.equals(sku) : own.startsWith(sku)) {
              hits.add(new Candidate(id, Optional.of(List.of(own)), !item.containsKey("folder")));
            }
          });
      return hits;
    }
  }
}
