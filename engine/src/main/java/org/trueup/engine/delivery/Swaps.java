package org.trueup.engine.delivery;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.trueup.engine.ledger.FeedIndex;
import org.trueup.engine.ledger.Problem;

/** Finds the records that wait for each other's match values, and can only move together. */
final class Swaps {
  private Swaps() {}

  /** Returns each ring of conflicts. */
  static List<List<ParkingLot.Parked>> in(Lane lane, Claims claims) {
    Map<Integer, ParkingLot.Parked> open = new LinkedHashMap<>();
    lane.parked.all().stream()
        .filter(parked -> parked.kind() == Problem.Kind.CONFLICT)
        .forEach(parked -> open.put(parked.slot(), parked));
    List<List<ParkingLot.Parked>> rings = new ArrayList<>();
    for (int first : List.copyOf(open.keySet())) {
      List<ParkingLot.Parked> path = new ArrayList<>();
      int slot = first;
      for (ParkingLot.Parked next = open.remove(slot); next != null; next = open.remove(slot)) {
        path.add(next);
        slot =
            claims
                .rival(next.item(), lane.subscription, slot)
                .filter(owner -> owner.subscription() == lane.subscription.id)
                .map(Claims.Owner::slot)
                .orElse(FeedIndex.NONE);
      }
      int start = path.stream().map(ParkingLot.Parked::slot).toList().indexOf(slot);
      if (start >= 0) {
        rings.add(path.subList(start, path.size()));
      }
    }
    return rings;
  }
}
