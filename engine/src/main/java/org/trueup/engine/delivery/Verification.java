package org.trueup.engine.delivery;

import java.util.Optional;
import org.trueup.api.Setting;
import org.trueup.api.Settings;
import org.trueup.engine.triggers.Schedule;

/** When a server verifies a target, and whether it mends what it finds. */
public record Verification(Optional<Schedule> schedule, boolean repairs) {
  private static final Setting<Boolean> REPAIR =
      Setting.bool("repair", "Whether to mend what is found.").orElse(false);
  static final Setting<Settings> SETTING =
      Setting.group(
              "verify",
              "Under `serve`: when to read the target back. Findings become problems.",
              Schedule.keysWith(REPAIR))
          .shorthand();

  static Verification of(Settings target) {
    Optional<Settings> settings = target.find(SETTING);
    return new Verification(
        settings.map(Schedule::of), settings.map(own -> own.get(REPAIR)).orElse(false));
  }

  void requirePossible(Route route, Settings target) {
    Optional<String> obstacle = schedule.flatMap(unused -> obstacle(route));
    if (obstacle.isPresent()) {
      throw target.error(
          SETTING,
          "The target '%s' cannot be verified. %s".formatted(route.name(), obstacle.get()));
    }
  }

  /** Returns why a route cannot be verified, if it cannot. */
  public static Optional<String> obstacle(Route route) {
    if (!route.target().readsBack()) {
      return Optional.of(
          "It cannot be read back. Tables, whole CSV and JSON files without assets, Sitecore, inriver, and HTTP targets with an authoritative lookup can.");
    } else if (route.staging().writesBack()) {
      return Optional.of("It writes back to its source, where others may change the same fields.");
    } else if (route.mapping().steps().any()) {
      return Optional.of("It has steps, so the ledger does not know what was written.");
    }
    return route.mapping().key().isEmpty()
        ? Optional.of("Its 'fields' leave out the key. Add the key, or set 'match'.")
        : Optional.empty();
  }
}
