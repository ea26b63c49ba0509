package org.trueup.engine.operations;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.trueup.api.SyncException;
import org.trueup.engine.capture.FeedResult;
import org.trueup.engine.delivery.TargetResult;

/**
 * What a run or retry did, or what a run would do.
 *
 * @param problems the open problems of these feeds and targets
 * @param changes for a plan, the first changes, field by field
 * @param paused the feeds that were not read, so that nothing says whether they are in step
 */
public record RunReport(
    long run,
    Map<String, FeedResult> feeds,
    Map<String, TargetResult> targets,
    ProblemsReport problems,
    List<PlannedChange> changes,
    List<String> paused)
    implements Report {
  public RunReport(
      long run,
      Map<String, FeedResult> feeds,
      Map<String, TargetResult> targets,
      ProblemsReport problems,
      List<PlannedChange> changes) {
    this(run, feeds, targets, problems, changes, List.of());
  }

  @Override
  public int exitCode() {
    List<SyncException> unread =
        feeds.values().stream().flatMap(feed -> feed.error().stream()).toList();
    boolean misconfigured =
        Stream.concat(
                unread.stream(),
                targets.values().stream().flatMap(target -> target.error().stream()))
            .anyMatch(error -> error.kind() == SyncException.Kind.CONFIGURATION);
    if (misconfigured) {
      return WRONG_USAGE;
    } else if (!unread.isEmpty()) {
      return FAILED;
    }
    boolean behind =
        targets.values().stream()
            .anyMatch(target -> target.pending() > 0 || target.error().isPresent());
    return behind || !paused.isEmpty() ? NEEDS_ATTENTION : problems.exitCode();
  }

  @Override
  public Map<String, Object> toJson() {
    return Json.object(
        "run", run,
        "feeds", Json.each(feeds, RunReport::feedJson),
        "targets", Json.each(targets, RunReport::targetJson),
        "problems", problems.total(),
        "paused", Optional.of(paused).filter(names -> !names.isEmpty()),
        "changes",
            changes.isEmpty()
                ? Optional.empty()
                : changes.stream().map(PlannedChange::toJson).toList());
  }

  private static Object feedJson(FeedResult feed) {
    return Json.object(
        "read",
        feed.read(),
        "created",
        feed.created(),
        "updated",
        feed.updated(),
        "deleted",
        feed.deleted(),
        "unchanged",
        feed.unchanged(),
        "filtered",
        feed.filtered(),
        "rejected",
        feed.rejected(),
        "held",
        feed.held(),
        "waiting",
        Optional.of(feed.waiting()).filter(count -> count > 0),
        "error",
        feed.error().map(SyncException::getMessage));
  }

  private static Object targetJson(TargetResult target) {
    Map<String, Object> json =
        Json.object(
            "delivered",
            target.delivered(),
            "failed",
            target.failed(),
            "pending",
            target.pending(),
            "error",
            target.error().map(SyncException::getMessage));
    json.putAll(target.notes());
    return json;
  }
}
