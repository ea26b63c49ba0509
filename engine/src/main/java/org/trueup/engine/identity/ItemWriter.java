package org.trueup.engine.identity;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.trueup.api.Flaw;
import org.trueup.api.ItemTarget;
import org.trueup.api.ItemWrite;
import org.trueup.api.Outcome;
import org.trueup.api.Shape;
import org.trueup.api.SyncException;
import org.trueup.engine.ledger.Problem;

/**
 * Brings changes to a remote system: finds each record's item, and creates only what is surely
 * absent.
 */
public final class ItemWriter implements AutoCloseable {
  public static final String ADOPTED = "adopted";
  public static final String MISSED_BY_INDEX = "missedByIndex";

  /**
   * How one feed is written to the target.
   *
   * @param settle how long a create may take to show
   * @param count hears of each item that was {@link #ADOPTED} or {@link #MISSED_BY_INDEX}, by its
   *     key
   */
  public record Terms(
      Shape shape,
      ItemTarget.Abilities abilities,
      boolean creates,
      boolean reportsMissing,
      Duration settle,
      Proof proof,
      BiConsumer<String, String> count) {}

  private final ItemTarget.Session session;
  private final Destination destination;
  private final Terms terms;
  private final Calls calls;
  private final Resolver resolver;
  private final Creator creator;

  public ItemWriter(ItemTarget target, Destination destination, Terms terms) {
    session = target.open(terms.shape());
    this.destination = destination;
    this.terms = terms;
    calls = new Calls(terms.abilities(), destination::pause);
    resolver = new Resolver(session.finders(), calls);
    creator = new Creator(session, calls, resolver, destination, terms);
  }

  /** Returns why the target is no longer called. The changes that were left say so themselves. */
  public Optional<SyncException> failure() {
    return calls.failure();
  }

  public List<Reply> write(List<Order> orders) {
    return new Round().write(orders);
  }

  @Override
  public void close() {
    calls.close();
    session.close();
  }

  /** One batch on its way. */
  private final class Round {
    private final IdentityHashMap<Order, Reply> replies = new IdentityHashMap<>();
    private final List<Map.Entry<Order, String>> found = new ArrayList<>();
    private final List<Order> absent = new ArrayList<>();

    List<Reply> write(List<Order> orders) {
      List<Order> unknown = new ArrayList<>();
      for (Order order : orders) {
        Optional<String> decision = order.known().decision();
        Optional<String> id =
            decision.filter(word -> !word.equals(Order.NEW)).or(order.known()::id);
        if (id.isPresent()) {
          found.add(Map.entry(order, id.get()));
        } else {
          unknown.add(order);
        }
      }
      refuseMovesOntoOthers();
      look(unknown, this::depthFor);
      lookAgainOnceSettled();
      // An index may still list an item that has gone.
      look(writeFound(), unused -> Resolver.Depth.AUTHORITATIVE);
      writeFound()
          .forEach(
              order ->
                  replies.put(
                      order, Reply.later("the item that the lookup gives no longer exists")));
      writeAbsent();
      reportTwins(orders);
      reportTwinsOfRemoved(orders);
      return orders.stream().map(order -> requireNonNull(replies.get(order))).toList();
    }

    /**
     * An item that took the match values of another, such as one that was left, would be its twin.
     */
    private void refuseMovesOntoOthers() {
      List<Map.Entry<Order, String>> moving =
          found.stream()
              .filter(
                  entry ->
                      entry.getKey().known().rematched()
                          && entry.getKey().known().decision().isEmpty())
              .toList();
      Set<String> leaving = moving.stream().map(Map.Entry::getValue).collect(Collectors.toSet());
      Iterator<Resolution> resolutions =
          resolver
              .resolve(
                  moving.stream().map(entry -> entry.getKey().underPresentMatch()).toList(),
                  unused -> Resolver.Depth.AUTHORITATIVE)
              .iterator();
      for (Map.Entry<Order, String> entry : moving) {
        Resolution there = resolutions.next();
        List<String> others = there.ids().stream().filter(id -> !leaving.contains(id)).toList();
        if (there.status() == Resolution.Status.UNKNOWN) {
          replies.put(entry.getKey(), Reply.later(there.reason()));
        } else if (!others.isEmpty() && there.status() != Resolution.Status.TAKEN) {
          replies.put(
              entry.getKey(),
              new Reply.NotApplied(
                  Problem.Kind.AMBIGUOUS,
                  Flaw.ofRecord(
                      "its item %s would get a twin, %s, which has its new match values already; remove that, or keep it instead with 'trueup adopt'"
                          .formatted(entry.getValue(), String.join(", ", others)))));
        }
      }
      found.removeIf(entry -> replies.containsKey(entry.getKey()));
    }

    private Resolver.Depth depthFor(Order order) {
      return order.known().decision().isPresent()
          ? Resolver.Depth.AUTHORITATIVE
          : order.known().uncertain() ? Resolver.Depth.EVERY : Resolver.Depth.FIRST_HIT;
    }

    private void look(List<Order> orders, Function<Order, Resolver.Depth> depth) {
      Iterator<Resolution> resolutions = resolver.resolveSwapping(orders, depth).iterator();
      for (Order order : orders) {
        Resolution resolution = resolutions.next();
        if (resolution.missedByIndex() && !order.known().uncertain()) {
          terms.count().accept(MISSED_BY_INDEX, order.write().key());
        }
        switch (resolution.status()) {
          case MATCHED -> found.add(Map.entry(order, resolution.ids().get(0)));
          case NEW -> absent.add(order);
          case AMBIGUOUS ->
              replies.put(
                  order, new Reply.NotApplied(Problem.Kind.AMBIGUOUS, resolution.ambiguity()));
          case TAKEN ->
              replies.put(
                  order,
                  order.deletes()
                      ? Reply.Done.WITHOUT_ID
                      : new Reply.NotApplied(
                          Problem.Kind.AMBIGUOUS,
                          Flaw.ofRecord(
                              "the item %s stands in its place, with another match value or type; move it away, or take it over with 'trueup adopt'"
                                  .formatted(resolution.ids().get(0)))));
          case UNKNOWN -> replies.put(order, Reply.later(resolution.reason()));
        }
      }
    }

    /** An absent item proves nothing while its create may still be under way. */
    private void lookAgainOnceSettled() {
      List<Order> uncertain = absent.stream().filter(order -> order.known().uncertain()).toList();
      if (!uncertain.isEmpty() && terms.abilities().authoritative() && calls.failure().isEmpty()) {
        absent.removeIf(order -> order.known().uncertain());
        destination.settle(terms.settle());
        look(uncertain, this::depthFor);
      }
    }

    /**
     * Updates and deletes the items that were found, and returns the orders whose find has gone.
     */
    private List<Order> writeFound() {
      List<Map.Entry<Order, ItemWrite>> updates = new ArrayList<>();
      List<Map.Entry<Order, ItemWrite>> deletes = new ArrayList<>();
      for (Map.Entry<Order, String> entry : found) {
        Order order = entry.getKey();
        ItemWrite write = order.to(entry.getValue());
        Optional<Object> rival = destination.claim(write.id(), order.owner());
        if (rival.isPresent()) {
          replies.put(
              order,
              order.deletes() ? Reply.Done.WITHOUT_ID : new Reply.Owned(write.id(), rival.get()));
        } else if (order.deletes() && !order.fields().onlyForced()) {
          deletes.add(Map.entry(order, write));
        } else if (write.fields().isEmpty()
            && order.known().id().isPresent()
            && !order.known().moved()) {
          replies.put(order, new Reply.Done(Optional.of(write.id())));
        } else {
          updates.add(Map.entry(order, write));
        }
      }
      found.clear();
      List<Order> stale = new ArrayList<>();
      send(session::update, updates, stale);
      send(session::delete, deletes, stale);
      deletes.stream()
          .filter(entry -> replies.get(entry.getKey()) instanceof Reply.Done)
          .forEach(entry -> terms.proof().removed(entry.getValue().id()));
      return stale;
    }

    private void send(
        Function<List<ItemWrite>, List<Outcome>> call,
        List<Map.Entry<Order, ItemWrite>> writes,
        List<Order> stale) {
      Iterator<Outcome> outcomes =
          calls
              .write(destination.leased(call), writes.stream().map(Map.Entry::getValue).toList())
              .iterator();
      for (Map.Entry<Order, ItemWrite> entry : writes) {
        Order order = entry.getKey();
        String id = entry.getValue().id();
        Reply reply = Reply.of(outcomes.next(), Optional.of(id));
        boolean stored = order.known().id().equals(Optional.of(id));
        if (!stored && reply instanceof Reply.Done done) {
          reply = new Reply.Done(done.id(), done.values(), true);
        }
        if (!stored && !(reply instanceof Reply.Done)) {
          destination.release(id, order.owner());
        } else if (!stored && !order.known().uncertain() && !order.deletes()) {
          terms.count().accept(ADOPTED, order.write().key());
        }
        if (!(reply instanceof Reply.Gone) || (stored && !order.deletes())) {
          replies.put(order, reply);
        } else if (order.deletes()) {
          replies.put(order, Reply.Done.WITHOUT_ID);
        } else if (order.known().decision().equals(Optional.of(id))) {
          replies.put(
              order,
              new Reply.NotApplied(
                  Problem.Kind.AMBIGUOUS,
                  Flaw.ofRecord(
                      "there is no item "
                          + id
                          + ", which was chosen for it; choose again with 'trueup adopt'")));
        } else {
          stale.add(order);
        }
      }
    }

    private void writeAbsent() {
      List<Order> creates = new ArrayList<>();
      for (Order order : absent) {
        if (order.deletes()) {
          replies.put(
              order,
              terms.abilities().authoritative()
                  ? Reply.Done.WITHOUT_ID
                  : new Reply.NotApplied(
                      Problem.Kind.REFUSED,
                      Flaw.ofRecord(
                          "its item may exist, but there is no id for it and no authoritative lookup to tell; add one")));
        } else if (terms.creates()) {
          creates.add(order);
        } else {
          replies.put(
              order,
              terms.reportsMissing()
                  ? new Reply.NotApplied(
                      Problem.Kind.REFUSED,
                      Flaw.ofRecord("no item matches, and this target never creates one"))
                  : new Reply.Skipped());
        }
      }
      Iterator<Reply> created = creator.create(creates).iterator();
      for (Order order : creates) {
        Reply reply = created.next();
        // An idempotent create may answer with an item that another record has.
        Optional<String> id = reply instanceof Reply.Done done ? done.id() : Optional.empty();
        replies.put(
            order,
            id.flatMap(
                    own ->
                        destination
                            .claim(own, order.owner())
                            .<Reply>map(rival -> new Reply.Owned(own, rival)))
                .orElse(reply));
      }
    }

    /** A delete takes only the record's own item, and must not leave its twin behind unnoticed. */
    private void reportTwinsOfRemoved(List<Order> orders) {
      List<Order> suspects =
          orders.stream()
              .filter(order -> order.deletes() && !order.fields().onlyForced())
              .filter(order -> terms.abilities().authoritative())
              .filter(
                  order ->
                      order.known().twinSuspected() && replies.get(order) instanceof Reply.Done)
              .toList();
      Iterator<Resolution> resolutions =
          resolver.resolve(suspects, unused -> Resolver.Depth.AUTHORITATIVE).iterator();
      for (Order order : suspects) {
        Resolution resolution = resolutions.next();
        String id = order.known().id().orElseThrow();
        List<String> twins = resolution.ids().stream().filter(other -> !other.equals(id)).toList();
        String finding =
            resolution.status() == Resolution.Status.UNKNOWN
                ? "may have a twin, but the lookup failed: " + resolution.reason()
                : "has a twin, " + String.join(", ", twins) + "; remove that too";
        if (resolution.status() == Resolution.Status.UNKNOWN
            || (!twins.isEmpty() && resolution.status() != Resolution.Status.TAKEN)) {
          replies.put(
              order,
              new Reply.NotApplied(
                  Problem.Kind.AMBIGUOUS, Flaw.ofRecord("its removed item " + id + " " + finding)));
        }
      }
    }

    /** A create that was repeated may have met its slow predecessor after all. */
    private void reportTwins(List<Order> orders) {
      List<Order> suspects =
          Stream.concat(
                  absent.stream().filter(order -> order.known().uncertain()),
                  orders.stream().filter(order -> order.known().twinSuspected()))
              .filter(
                  order ->
                      !order.deletes()
                          && order.known().decision().isEmpty()
                          && replies.get(order) instanceof Reply.Done)
              .toList();
      Iterator<Resolution> resolutions =
          resolver.resolve(suspects, unused -> Resolver.Depth.EVERY).iterator();
      for (Order order : suspects) {
        String id = ((Reply.Done) requireNonNull(replies.get(order))).id().orElseThrow();
        Resolution resolution = resolutions.next();
        List<String> twins = resolution.ids().stream().filter(other -> !other.equals(id)).toList();
        if (!twins.isEmpty() && resolution.status() != Resolution.Status.TAKEN) {
          replies.put(
              order,
              new Reply.Twin(
                  id,
                  Flaw.ofRecord(
                      "its item %s has a twin, %s; remove it, or keep it instead with 'trueup adopt'"
                          .formatted(id, String.join(", ", twins)))));
        } else if (resolution.status() == Resolution.Status.UNKNOWN
            && order.known().twinSuspected()) {
          replies.put(order, Reply.Twin.unchecked(id, "the lookup failed: " + resolution.reason()));
        } else if (order.known().twinSuspected()
            && !terms.proof().isProven()
            && !terms.abilities().idempotent()
            && terms.creates()
            && resolver
                .resolve(List.of(order), unused -> Resolver.Depth.AUTHORITATIVE)
                .get(0)
                .ids()
                .isEmpty()) {
          replies.put(order, Reply.Twin.unchecked(id, "the authoritative lookup does not find it"));
        }
      }
    }
  }
}
