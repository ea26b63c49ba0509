package org.trueup.engine.delivery;

import java.util.Optional;
import org.trueup.api.Setting;
import org.trueup.api.Target;
import org.trueup.engine.config.Section;

/**
 * Where a target is, and under which identity the ledger knows that system.
 *
 * @param place the address that the connector gives
 * @param stated the identity that the configuration gives it, whatever its place
 * @param isFile whether it is a {@code file} target, whose every path is a destination of its own
 */
public record Address(String place, Optional<String> stated, boolean isFile) {
  static final Setting<String> DESTINATION =
      Setting.text(
          "destination",
          "A name for the system behind `to`. While it stays the same, the address may change without `--moved`.");

  static Address of(Section section, Target target) {
    return new Address(
        target.destination(),
        section.find(DESTINATION),
        section.nameOf(target).equals(Optional.of("file")));
  }

  /** Returns what position, ownership and leases belong to. */
  public String identity() {
    return stated.map(name -> "the destination '" + name + "'").orElse(place);
  }
}
