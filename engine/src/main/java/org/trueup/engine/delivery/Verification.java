package org.trueup.engine.delivery;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.trueup.api.Setting;
import org.trueup.api.Settings;
import org.trueup.engine.triggers.Schedule;

/**
 * Whether a target is read back, when a server compares all of it, and whether what is found is
 * mended without a person.
 */
public record Verification(Optional<Schedule> schedule, boolean repairs, boolean off) {
  private static final Setting<Boolean> REPAIR =
      Setting.bool("repair", "Whether each run mends what it finds.").orElse(false);
  private static final Setting<Boolean> ENABLED =
      Setting.bool(
              "enabled",
              "Whether the target is read back at all. `verify: off` is short for `false`.")
          .orElse(true)
          .shorthand();
  private static final List<Setting<?>> TIMED = Schedule.keysWith(REPAIR);
  static final Setting<Settings> SETTING =
      Setting.group(
              "verify",
              "How the target is read back. Each run compares a sample, and `serve` compares all of it on this schedule. Write `off` if the target owns its values.",
              Stream.<Setting<?>>concat(TIMED.stream(), Stream.of(ENABLED)).toList())
          .shorthand();

  static Verification of(Settings target) {
    Settings settings = target.find(SETTING).orElse(null);
    if (settings == null || !settings.get(ENABLED)) {
      return new Verification(Optional.empty(), false, settings != null);
    }
    boolean timed = TIMED.stream().anyMatch(key -> !key.equals(REPAIR) && settings.has(key.name()));
    return new Verification(
        timed ? Optional.of(Schedule.of(settings)) : Optional.empty(), settings.get(REPAIR), false);
  }

  void requirePossible(Route route, Settings target) {
    Optional<String> obstacle = obstacle(route).filter(unused -> schedule.isPresent() || repairs);
    if (obstacle.isPresent()) {
      throw target.error(
          SETTING,
          "The target '%s' cannot be verified. %s".formatted(route.name(), obstacle.get()));
    }
  }

  /** Returns whether runs compare a route's records, and make problems of what they find. */
  static boolean watches(Route route) {
    return !route.verification().off() && obstacle(route).isEmpty();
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
