package org.trueup.engine.delivery;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.trueup.api.Field;
import org.trueup.engine.ledger.Problem;

/** A key that waits for another's item, and gets it if that one's record is deleted. */
record Heir(Lane lane, int slot) {
  /** Returns who would inherit each of a lane's items. Its own keys come first. */
  static Map<Long, Heir> byItem(Lane owner, Collection<Lane> all) {
    Map<Long, Heir> heirs = new HashMap<>();
    Stream.concat(Stream.of(owner), all.stream().filter(other -> overwritesAllOf(other, owner)))
        .forEach(
            lane ->
                lane.parked
                    .of(Problem.Kind.CONFLICT)
                    .filter(parked -> parked.item() != 0 && !hasAnotherItem(lane, parked))
                    .forEach(
                        parked -> heirs.putIfAbsent(parked.item(), new Heir(lane, parked.slot()))));
    return heirs;
  }

  private static boolean hasAnotherItem(Lane lane, ParkingLot.Parked parked) {
    // A republish doubts deleted keys too, which have no item.
    return lane.holdings.mayHold(parked.slot())
        && lane.holdings.item(parked.slot()) != 0
        && (lane.isRemote()
            ? lane.links.id(parked.slot()).isPresent()
            : lane.holdings.item(parked.slot()) != parked.item());
  }

  /** Otherwise the item would keep values of a record that has gone. */
  private static boolean overwritesAllOf(Lane heir, Lane owner) {
    return heir.hasShape()
        && !heir.shaper().shape().discovered()
        && namesOf(heir).containsAll(namesOf(owner));
  }

  private static Set<String> namesOf(Lane lane) {
    return lane.shaper().shape().fields().stream().map(Field::name).collect(Collectors.toSet());
  }
}
