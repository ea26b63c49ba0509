package org.trueup.engine.operations;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a read of the whole ledger found.
 *
 * @param ledger where it is
 * @param damage what is damaged, if anything
 * @param remedy what to do in that case
 */
public record LedgerCheckReport(String ledger, List<String> damage, String remedy)
    implements Report {
  public boolean isSound() {
    return damage.isEmpty();
  }

  @Override
  public int exitCode() {
    return isSound() ? IN_STEP : FAILED;
  }

  @Override
  public Map<String, Object> toJson() {
    return Json.object(
        "ledger",
        ledger,
        "sound",
        isSound(),
        "damage",
        damage,
        "remedy",
        isSound() ? Optional.empty() : remedy);
  }
}
