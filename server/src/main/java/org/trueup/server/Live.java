package org.trueup.server;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.concurrent.ConcurrentHashMap;
import org.trueup.engine.run.Progress;
import org.trueup.engine.triggers.Cooldown;
import org.trueup.server.view.Task;

/** What this process is reading and delivering at the moment. */
final class Live implements Progress {
  /** A run that fails reports no end. */
  private static final Duration SILENCE = Duration.ofSeconds(30);

  private final Map<String, Task> tasks = new ConcurrentHashMap<>();

  @Override
  public void reading(String feed, long rows, OptionalDouble share) {
    report(new Task(feed, "read", rows, share, Instant.now()));
  }

  @Override
  public void delivering(String target, long delivered, long waiting) {
    report(
        new Task(
            target,
            "delivered",
            delivered,
            OptionalDouble.of(waiting <= 0 ? 1 : delivered / (double) (delivered + waiting)),
            Instant.now()));
  }

  private void report(Task task) {
    if (task.share().orElse(0) < 1) {
      tasks.put(task.name(), task);
    } else {
      ended(task.name());
    }
  }

  void ended(String name) {
    tasks.remove(name);
  }

  List<Task> tasks() {
    return tasks.values().stream()
        .filter(task -> !new Cooldown(task.heard(), SILENCE).isOver(Instant.now()))
        .sorted(Comparator.comparing(Task::name))
        .toList();
  }
}
