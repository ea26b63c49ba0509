package org.trueup.sql;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/** Finds the strongly connected components of a graph, by Tarjan's method without recursion. */
final class Components<T> {
  private record Visit<T>(T node, int index, Iterator<T> successors) {}

  private final Function<T, List<T>> successors;
  private final Map<T, Integer> lowest = new HashMap<>();
  private final Deque<T> unassigned = new ArrayDeque<>();
  private final Deque<Visit<T>> path = new ArrayDeque<>();
  private final List<List<T>> found = new ArrayList<>();

  private Components(Function<T, List<T>> successors) {
    this.successors = successors;
  }

  /** Returns the components, each after all that it leads to. */
  static <T> List<List<T>> of(List<T> nodes, Function<T, List<T>> successors) {
    Components<T> search = new Components<>(successors);
    for (T node : nodes) {
      if (!search.lowest.containsKey(node)) {
        search.from(node);
      }
    }
    return search.found;
  }

  /** Returns the position of each node's component. */
  static <T> Map<T, Integer> numbered(List<List<T>> components) {
    Map<T, Integer> numbers = new HashMap<>();
    for (int i = 0; i < components.size(); i++) {
      for (T node : components.get(i)) {
        numbers.put(node, i);
      }
    }
    return numbers;
  }

  private void from(T start) {
    enter(start);
    while (!path.isEmpty()) {
      Visit<T> visit = path.element();
      if (!visit.successors.hasNext()) {
        leave(path.pop());
        continue;
      }
      T next = visit.successors.next();
      Integer reached = lowest.get(next);
      if (reached == null) {
        enter(next);
      } else {
        lowest.merge(visit.node, reached, Math::min);
      }
    }
  }

  private void enter(T node) {
    path.push(new Visit<>(node, lowest.size(), successors.apply(node).iterator()));
    lowest.put(node, lowest.size());
    unassigned.push(node);
  }

  private void leave(Visit<T> visit) {
    int reached = Objects.requireNonNull(lowest.get(visit.node));
    if (reached < visit.index) {
      lowest.merge(path.element().node, reached, Math::min);
      return;
    }
    List<T> component = new ArrayList<>(1);
    T member;
    do {
      member = unassigned.pop();
      lowest.put(member, Integer.MAX_VALUE);
      component.add(member);
    } while (!member.equals(visit.node));
    found.add(component);
  }
}
