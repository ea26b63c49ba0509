package org.trueup.engine.operations;

import org.trueup.engine.ledger.Ledger;
import org.trueup.engine.run.RunOptions;

/** Ties a configuration's feeds and targets to those that the ledger knows. */
final class Registration {
  private final Project project;
  private final Ledger ledger;

  Registration(Project project, Ledger ledger) {
    this.project = project;
    this.ledger = ledger;
  }

  void apply(RunOptions options) {
    project.feeds().byName().keySet().forEach(ledger::addFeed);
    project
        .routes()
        .forEach(
            route -> ledger.addSubscription(route.destination(), ledger.feed(route.feed().name())));
  }
}
