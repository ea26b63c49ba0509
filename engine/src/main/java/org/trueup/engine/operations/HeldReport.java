package org.trueup.engine.operations;

import java.util.List;
import java.util.Map;
import org.trueup.engine.ledger.Problem;

/**
 * The deletes, lost columns and cut files that wait for approval.
 *
 * @param token stands for exactly this set, however few of it are listed; empty if none is held
 */
public record HeldReport(long total, String token, List<Problem> first) implements Report {
  @Override
  public int exitCode() {
    return total == 0 ? IN_STEP : NEEDS_ATTENTION;
  }

  @Override
  public Map<String, Object> toJson() {
    return Json.object(
        "total", total, "token", token, "problems", first.stream().map(Json::of).toList());
  }
}
