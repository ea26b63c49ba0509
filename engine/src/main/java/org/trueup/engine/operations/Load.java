package org.trueup.engine.operations;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.trueup.engine.ledger.Ledger;

/**
 * What the ledger keeps of the last load of one configuration.
 *
 * @param file empty for a configuration that was given as text
 * @param order higher than that of every load that its process found in the ledger
 * @param time orders the loads of one process, and those that knew nothing of each other
 */
record Load(
    String configuration,
    String file,
    long order,
    String process,
    long time,
    Map<String, Long> hashes,
    long settings) {
  static final Comparator<Load> OLDEST_FIRST =
      Comparator.comparingLong(Load::order)
          .thenComparingLong(Load::time)
          .thenComparing(Load::process);

  private static final String OWNER = "configurations";
  private static final String LOADS = "loads";

  /** Returns a number that changes whenever the stored loads do, and is cheap to read. */
  static long revision(Ledger ledger) {
    return ledger.marks().get(OWNER);
  }

  @SuppressWarnings("unchecked") // It is read as it was packed.
  static List<Load> all(Ledger ledger) {
    Object stored = ledger.keyValues(OWNER).get(LOADS).get(LOADS);
    return stored == null
        ? List.of()
        : ((List<List<Object>>) stored)
            .stream()
                .map(
                    parts ->
                        new Load(
                            (String) parts.get(0),
                            (String) parts.get(1),
                            (Long) parts.get(2),
                            (String) parts.get(3),
                            (Long) parts.get(4),
                            (Map<String, Long>) parts.get(5),
                            (Long) parts.get(6)))
                .toList();
  }

  static void save(Ledger ledger, List<Load> loads) {
    ledger.keyValues(OWNER).put(LOADS, Map.of(LOADS, loads.stream().map(Load::parts).toList()));
    ledger.marks().set(OWNER, ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE));
  }

  private List<Object> parts() {
    return List.of(configuration, file, order, process, time, hashes, settings);
  }

  boolean isAfter(Load other) {
    return OLDEST_FIRST.compare(this, other) > 0;
  }
}
