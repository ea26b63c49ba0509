package org.trueup.engine.identity;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.trueup.api.Finder;
import org.trueup.engine.mapping.Keys;

/** Asks a target's lookups, in order, which items some records are. */
public final class Resolver {
  /** Which lookups to ask. */
  public enum Depth {
    /** Until one has the item. */
    FIRST_HIT,
    AUTHORITATIVE,
    /** All of them, since each may know another twin. */
    EVERY
  }

  private final List<Finder> finders;
  private final Calls calls;

  public Resolver(List<Finder> finders, Calls calls) {
    this.finders = finders;
    this.calls = calls;
  }

  public List<Resolution> resolve(List<Order> orders, Function<Order, Depth> depth) {
    List<Search> searches =
        orders.stream().map(order -> new Search(order, depth.apply(order))).toList();
    for (Finder finder : finders) {
      List<Search> asking = searches.stream().filter(search -> search.asks(finder)).toList();
      Iterator<Calls.Answer<List<Finder.Candidate>>> answers =
          calls
              .find(finder, asking.stream().flatMap(search -> search.wanted.stream()).toList())
              .iterator();
      asking.forEach(
          search -> search.wanted.forEach(wanted -> search.take(finder, wanted, answers.next())));
    }
    boolean anyAuthority = finders.stream().anyMatch(Finder::authoritative);
    return searches.stream().map(search -> search.result(anyAuthority)).toList();
  }

  /**
   * As {@link #resolve}, for records that may be swapping their match values. Each then finds its
   * own item under its former values, and its partner's under the new ones.
   */
  List<Resolution> resolveSwapping(List<Order> orders, Function<Order, Depth> depth) {
    List<Resolution> all = new ArrayList<>(resolve(orders, depth));
    List<Integer> unclear =
        IntStream.range(0, orders.size())
            .filter(
                at ->
                    all.get(at).status() == Resolution.Status.AMBIGUOUS
                        && !orders.get(at).write().formerMatches().isEmpty())
            .boxed()
            .toList();
    List<Resolution> former =
        resolve(
            unclear.stream().map(at -> orders.get(at).underFormerMatches()).toList(),
            unused -> Depth.EVERY);
    Set<String> moving =
        former.stream()
            .filter(one -> one.status() == Resolution.Status.MATCHED)
            .map(one -> one.ids().get(0))
            .collect(Collectors.toSet());
    for (int at = 0; at < unclear.size(); at++) {
      if (former.get(at).status() == Resolution.Status.MATCHED
          && moving.containsAll(all.get(unclear.get(at)).ids())) {
        all.set(unclear.get(at), former.get(at));
      }
    }
    return all;
  }

  private static final class Search {
    final List<Finder.Wanted> wanted;
    private final Depth depth;
    private final Set<String> hits = new LinkedHashSet<>();
    private final Set<String> indexed = new HashSet<>();
    private final Set<String> inTheWay = new LinkedHashSet<>();
    private boolean askedIndex;
    private String authorityFailure = "";
    private String indexFailure = "";

    Search(Order order, Depth depth) {
      wanted = order.wanted();
      this.depth = depth;
    }

    boolean asks(Finder finder) {
      return depth == Depth.EVERY
          || (hits.isEmpty() && (depth == Depth.FIRST_HIT || finder.authoritative()));
    }

    void take(Finder finder, Finder.Wanted item, Calls.Answer<List<Finder.Candidate>> answer) {
      askedIndex |= !finder.authoritative();
      if (answer.value().isEmpty() && finder.authoritative()) {
        authorityFailure = answer.failure();
      } else if (answer.value().isEmpty()) {
        indexFailure = answer.failure();
      }
      for (Finder.Candidate candidate : answer.value().orElse(List.of())) {
        if (!finder.authoritative()) {
          indexed.add(candidate.id());
        }
        boolean same =
            candidate
                .match()
                .map(values -> Keys.of(values).equals(Keys.of(item.match())))
                .orElse(finder.authoritative());
        if (same && candidate.rightType()) {
          hits.add(candidate.id());
        } else if (finder.authoritative() && finder.exclusive() && item.equals(wanted.get(0))) {
          inTheWay.add(candidate.id());
        }
      }
    }

    Resolution result(boolean anyAuthority) {
      String failure = anyAuthority ? authorityFailure : indexFailure;
      if (!hits.isEmpty()) {
        return new Resolution(
            hits.size() == 1 ? Resolution.Status.MATCHED : Resolution.Status.AMBIGUOUS,
            List.copyOf(hits),
            "",
            askedIndex && Collections.disjoint(hits, indexed));
      }
      Resolution.Status status =
          !failure.isEmpty()
              ? Resolution.Status.UNKNOWN
              : inTheWay.isEmpty() ? Resolution.Status.NEW : Resolution.Status.TAKEN;
      return new Resolution(status, List.copyOf(inTheWay), failure, false);
    }
  }
}
