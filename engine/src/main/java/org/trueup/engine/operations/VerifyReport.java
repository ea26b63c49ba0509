package org.trueup.engine.operations;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.trueup.api.SyncException;
import org.trueup.engine.delivery.Drift;
import org.trueup.engine.delivery.Finding;

/**
 * What reading targets back has shown.
 *
 * @param skipped why each of the other targets cannot be verified
 */
public record VerifyReport(Map<String, Verified> targets, Map<String, String> skipped)
    implements Report {
  /**
   * One target.
   *
   * @param found as it was before any repair
   * @param remaining how many findings are left
   * @param ownForms how many records now agree but for the target's own form of a value
   */
  public record Verified(
      Drift found, long remaining, long ownForms, Optional<SyncException> error) {
    public long repaired() {
      return Math.max(0, found.total() - remaining);
    }
  }

  @Override
  public int exitCode() {
    List<SyncException> errors =
        targets.values().stream().flatMap(target -> target.error().stream()).toList();
    if (!errors.isEmpty()) {
      return errors.stream().anyMatch(error -> error.kind() == SyncException.Kind.CONFIGURATION)
          ? WRONG_USAGE
          : FAILED;
    }
    return targets.values().stream()
            .anyMatch(target -> target.remaining() > 0 || target.found().pending() > 0)
        ? NEEDS_ATTENTION
        : IN_STEP;
  }

  @Override
  public Map<String, Object> toJson() {
    return Json.object("targets", Json.each(targets, VerifyReport::json), "skipped", skipped);
  }

  private static Object json(Verified target) {
    Drift found = target.found();
    return Json.object(
        "checked",
        found.checked(),
        "pending",
        found.pending(),
        "missing",
        found.missing(),
        "extra",
        found.extra(),
        "different",
        found.different(),
        "repaired",
        target.repaired(),
        "remaining",
        target.remaining(),
        "ownForms",
        target.ownForms(),
        "findings",
        found.first().stream().map(VerifyReport::json).toList(),
        "error",
        target.error().map(SyncException::getMessage));
  }

  private static Object json(Finding finding) {
    Map<String, Object> fields = new LinkedHashMap<>();
    for (Finding.Difference field : finding.fields()) {
      Map<String, @Nullable Object> values = new LinkedHashMap<>();
      values.put("expected", field.expected());
      values.put("found", field.found());
      fields.put(field.field(), values);
    }
    return Json.object(
        "kind",
        finding.kind().toString(),
        "feed",
        finding.feed(),
        "key",
        finding.key(),
        "fields",
        fields,
        "repairable",
        finding.repairable(),
        "withheld",
        finding.withheld());
  }
}
