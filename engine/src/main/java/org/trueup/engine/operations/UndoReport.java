package org.trueup.engine.operations;

import java.util.Map;

/**
 * What reversing a run did, or would do.
 *
 * @param spared records that were left, since they have changed again or others still look them up
 * @param forgotten records that were left, since history no longer has their earlier values
 */
public record UndoReport(long undone, RunReport run, long spared, long forgotten)
    implements Report {
  @Override
  public int exitCode() {
    return run.exitCode() == IN_STEP && forgotten > 0 ? NEEDS_ATTENTION : run.exitCode();
  }

  @Override
  public Map<String, Object> toJson() {
    Map<String, Object> json = run.toJson();
    json.putAll(Json.object("undone", undone, "spared", spared, "forgotten", forgotten));
    return json;
  }
}
