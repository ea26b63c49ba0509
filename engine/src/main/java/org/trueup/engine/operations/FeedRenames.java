package org.trueup.engine.operations;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.trueup.engine.capture.Feed;
import org.trueup.engine.delivery.Route;
import org.trueup.engine.ledger.FeedState;
import org.trueup.engine.ledger.Ledger;
import org.trueup.engine.ledger.Marks;

/**
 * Finds the feeds that the ledger knows under an earlier name, and gives them their present one.
 */
final class FeedRenames {
  private final Project project;
  private final Ledger ledger;

  /** The former names by the present ones. */
  private final Map<String, String> renamed = new HashMap<>();

  FeedRenames(Project project, Ledger ledger) {
    this.project = project;
    this.ledger = ledger;
  }

  /** Returns the former names by the present ones. It changes nothing. */
  Map<String, String> find() {
    project.feeds().byName().values().forEach(this::findStated);
    // A feed that reads a renamed one is only recognised after that.
    for (int before = -1; before < renamed.size(); ) {
      before = renamed.size();
      findUnstated();
    }
    return renamed;
  }

  void apply() {
    find().forEach(this::rename);
  }

  private void findStated(Feed feed) {
    Optional<String> former =
        feed.section()
            .find(Feed.RENAMED_FROM)
            .map(name -> name + feed.name().substring(feed.declaredName().length()));
    if (former.isEmpty()
        || ledger.feed(former.get()).id == 0
        || renamed.containsValue(former.get())) {
      return;
    }
    FeedState own = ledger.feed(feed.name());
    // A run that read nothing may have taken the name, and must not keep the history away.
    if (own.id == 0 || (own.head == 0 && !isConfigured(former.get()))) {
      renamed.put(feed.name(), former.get());
    }
  }

  private void findUnstated() {
    Map<List<Object>, List<Feed>> arrived =
        project.feeds().byName().values().stream()
            .filter(
                feed ->
                    feed.partition().isEmpty()
                        && ledger.feed(feed.name()).id == 0
                        && !renamed.containsKey(feed.name()))
            .collect(
                Collectors.groupingBy(feed -> List.of(formerSource(feed), feed.keyDefinition())));
    arrived.forEach(
        (identity, feeds) -> {
          List<String> left =
              ledger.feedNames().stream().filter(name -> hasLeft(name, identity)).toList();
          if (feeds.size() == 1
              && left.size() == 1
              && hasSameTargets(feeds.get(0), ledger.feed(left.get(0)))) {
            renamed.put(feeds.get(0).name(), left.get(0));
          }
        });
  }

  private String formerSource(Feed feed) {
    String source = feed.source().describe();
    return renamed.entrySet().stream()
        .filter(upstream -> source.equals("the feed '" + upstream.getKey() + "'"))
        .map(upstream -> "the feed '" + upstream.getValue() + "'")
        .findFirst()
        .orElse(source);
  }

  private boolean hasLeft(String name, List<Object> identity) {
    FeedState state = ledger.feed(name);
    return !isConfigured(name)
        && !renamed.containsValue(name)
        && state.configuration.equals(project.name())
        && identity.equals(List.of(state.source, state.keyDefinition))
        && !isDeliveredByAnother(state);
  }

  /** Configurations in other folders, or given as text, may have this one's name. */
  private boolean hasSameTargets(Feed feed, FeedState former) {
    List<Route> routes =
        project.routes().stream().filter(route -> route.feed().equals(feed)).toList();
    return routes.isEmpty()
        || ledger.destinations().stream()
            .allMatch(place -> ledger.subscription(place, former).id < 0)
        || routes.stream()
            .anyMatch(
                route ->
                    ledger.subscription(route.destination(), former).id >= 0
                        || TargetAddresses.knows(project, ledger, route.name(), former));
  }

  private boolean isDeliveredByAnother(FeedState state) {
    return ledger.destinations().stream()
        .map(destination -> ledger.subscription(destination, state).configuration)
        .anyMatch(name -> !name.isEmpty() && !name.equals(project.name()));
  }

  private boolean isConfigured(String name) {
    return project.feeds().byName().containsKey(name);
  }

  private void rename(String name, String former) {
    FeedState unused = ledger.feed(name);
    if (unused.id != 0) {
      ledger.renameFeed(unused, name + " (unused " + unused.id + ")");
    }
    ledger.renameFeed(ledger.feed(former), name);
    Marks marks = ledger.marks();
    marks.setPaused(name, marks.isPaused(former));
    marks.setPaused(former, false);
    marks.addCaught(name, marks.caught(former));
  }
}
