package org.trueup.engine.delivery;

import java.util.List;
import java.util.function.Predicate;
import org.trueup.api.RelationalTarget;
import org.trueup.engine.ledger.Holdings;
import org.trueup.engine.run.Run;

/** Tells a table's writer which rows of the configuration's tables are live. */
final class LiveTables {
  private final Run run;
  private final List<Route> routes;

  /** Takes all of the configuration's routes. */
  LiveTables(Run run, List<Route> routes) {
    this.run = run;
    this.routes =
        routes.stream()
            .filter(route -> route.policy().table().isPresent() && !route.staging().writesBack())
            .toList();
  }

  List<RelationalTarget.LiveRows> seenBy(Route writer) {
    return routes.stream()
        .map(
            route ->
                new RelationalTarget.LiveRows(
                    route.policy().table().orElseThrow(),
                    route.feed().name(),
                    route.mapping().key(),
                    route.name().equals(writer.name())
                        && route.feed().declaredName().equals(writer.feed().declaredName()),
                    () -> load(route)))
        .toList();
  }

  /** Every write is in the ledger before it is made, so no live row can be missing there. */
  private Predicate<List<Object>> load(Route route) {
    Lane lane = new Lane(run, route);
    if (lane.hasShape() && !lane.storedKeys.isKnown()) {
      lane.storedKeys.learn();
    }
    LongMap live = new LongMap();
    for (int slot = 0; slot < lane.holdings.size(); slot++) {
      if (lane.holdings.mayHold(slot) && lane.holdings.item(slot) != 0) {
        live.putIfAbsent(lane.holdings.item(slot), 1);
        // An item that is being given another match value may stand under either.
        if (lane.subscription.tracked && !Holdings.isConfirmed(lane.holdings.content(slot))) {
          lane.holdings.ids(slot).forEach(match -> live.putIfAbsent(Shaper.plainItem(match), 1));
        }
      }
    }
    return match -> live.get(Shaper.plainItem(match)) != 0;
  }
}
