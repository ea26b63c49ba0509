package org.trueup.engine.operations;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.trueup.engine.delivery.CatchUp;
import org.trueup.engine.delivery.Route;
import org.trueup.engine.ledger.FeedState;
import org.trueup.engine.ledger.Ledger;
import org.trueup.engine.ledger.Subscription;
import org.trueup.engine.run.RunOptions;

/** Ties a configuration's feeds and targets to those that the ledger knows. */
final class Registration {
  private final Project project;
  private final Ledger ledger;

  Registration(Project project, Ledger ledger) {
    this.project = project;
    this.ledger = ledger;
  }

  /**
   * Does that within the caller's transaction. A target whose new address is unexplained is left
   * out.
   */
  void apply(RunOptions options) {
    new FeedRenames(project, ledger).apply();
    project.feeds().byName().keySet().forEach(ledger::addFeed);
    Set<String> waiting = new TargetAddresses(project, ledger).apply(options);
    Set<Long> configured =
        project.routes().stream()
            .filter(route -> !waiting.contains(route.name()))
            .map(this::subscribe)
            .collect(Collectors.toSet());
    for (String destination : waiting.isEmpty() ? ledger.destinations() : List.<String>of()) {
      for (Subscription other : ledger.subscriptions(destination)) {
        if (!configured.contains(other.id) && hasLeft(other, destination)) {
          CatchUp.require(ledger, other);
        }
      }
    }
  }

  /** Nothing happens to a subscription while its feed and its destination have both left. */
  private boolean hasLeft(Subscription subscription, String destination) {
    return subscription.configuration.equals(project.name())
        && (project.feeds().byName().containsKey(ledger.feedName(subscription))
            || project.routes().stream()
                .anyMatch(route -> route.destination().equals(destination)));
  }

  private long subscribe(Route route) {
    FeedState feed = ledger.feed(route.feed().name());
    new FormerAddress(ledger, route.destination(), feed).revive();
    Subscription subscription = ledger.subscription(route.destination(), feed);
    if (subscription.id < 0) {
      ledger.addSubscription(route.destination(), feed);
      subscription = ledger.subscription(route.destination(), feed);
      subscription.configuration = project.name();
      subscription.joinedUnder = feed.definition;
      subscription.plainIdsUntil = 0;
      ledger.save(subscription);
    }
    return subscription.id;
  }
}
