package org.trueup.engine.capture;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.trueup.api.Flaw;
import org.trueup.api.Localized;
import org.trueup.api.Row;
import org.trueup.api.Values;
import org.trueup.engine.ledger.Differences;
import org.trueup.engine.ledger.Dues;
import org.trueup.engine.ledger.Echoes;
import org.trueup.engine.ledger.FeedIndex;
import org.trueup.engine.ledger.Ledger;
import org.trueup.engine.run.Run;

/**
 * Puts the source's own values back in place of those that Trueup wrote there. Its saves then
 * change nothing, and a transform always starts from the raw value.
 */
final class EchoFilter {
  private static final int MOST_UNDONE = 10;
  private static final Duration NEAR = Duration.ofMinutes(1);

  private record Writer(Echoes echoes, List<Dues> stages) {}

  private final Run run;
  private final Recorder recorder;
  private final Set<String> stamps;
  private final long readStarted;
  private final List<Writer> writers;

  EchoFilter(Run run, Feed feed, Recorder recorder, Instant readStarted) {
    this.run = run;
    this.recorder = recorder;
    this.readStarted = readStarted.toEpochMilli();
    stamps = feed.source().stamps();
    Ledger ledger = run.ledger();
    writers =
        feed.subscribers().writeBacks.stream()
            .map(
                stages ->
                    stages.stream()
                        .map(destination -> ledger.subscription(destination, recorder.state))
                        .toList())
            .map(
                stages ->
                    new Writer(
                        ledger.echoes(stages.get(0)), stages.stream().map(ledger::dues).toList()))
            .toList();
  }

  Row undo(Row row, String key) {
    int slot = recorder.index.slotOf(key);
    Row undone = row;
    for (Writer writer :
        slot == FeedIndex.NONE || row.flaw().isPresent() ? List.<Writer>of() : writers) {
      Optional<Echoes.Echo> echo = writer.echoes().of(key);
      undone =
          echo.isPresent() && undone.flaw().isEmpty()
              ? undo(undone, key, slot, writer, echo.get())
              : undone;
    }
    return undone;
  }

  private Row undo(Row row, String key, int slot, Writer writer, Echoes.Echo echo) {
    Map<String, @Nullable Object> raw = recorder.sourceRows.fields(key);
    Map<String, @Nullable Object> fields = new LinkedHashMap<>(row.fields());
    Map<String, List<@Nullable Object>> written = new HashMap<>();
    echo.values().forEach((name, values) -> written.put(Values.looseName(name), values));
    List<String> lost = new ArrayList<>();
    row.fields()
        .forEach(
            (name, value) -> {
              List<@Nullable Object> values = written.get(Values.looseName(name));
              if (values == null) {
                return;
              } else if (!values.isEmpty() && !Likeness.shows(value, values)) {
                lost.add(name);
              } else if (value instanceof Localized localized && !values.isEmpty()) {
                fields.put(name, Likeness.withRaw(localized, values, raw.get(name)));
              } else if (raw.containsKey(name)) {
                fields.put(name, raw.get(name));
              } else {
                fields.remove(name);
              }
            });
    if (!lost.isEmpty() && mustShow(echo)) {
      String name = lost.get(0);
      boolean atOnce =
          Math.abs(readStarted - echo.confirmed()) < NEAR.toMillis()
              || echo.undone() >= MOST_UNDONE;
      long inARow =
          atOnce && !run.retrying() && Likeness.contains(fields.get(name), raw.get(name))
              ? echo.undone() + 1
              : 0;
      if (inARow > MOST_UNDONE) {
        return Row.flawed(
            row.origin(),
            row.line(),
            row.fields(),
            new Flaw(
                name,
                Values.json(fields.get(name)),
                "the source keeps changing what is written back to it; write a value that it keeps, and run 'trueup retry'"));
      }
      recorder.withCommit(
          () -> {
            writer.echoes().undone(key, inARow);
            writer.stages().forEach(stage -> stage.resend(slot));
          });
    } else if (lost.isEmpty() && echo.undone() > 0) {
      recorder.withCommit(() -> writer.echoes().kept(key));
    }
    boolean onlyStamps =
        !raw.isEmpty()
            && Differences.names(raw, fields).stream()
                .allMatch(name -> isStamp(name, fields.get(name), echo));
    return Row.of(row.origin(), row.line(), onlyStamps ? raw : fields);
  }

  /**
   * A read that began before the write was confirmed need not show it. A time that has not come yet
   * was told by a wrong clock, and is not waited for.
   */
  private boolean mustShow(Echoes.Echo echo) {
    return echo.confirmed() != 0
        && (echo.confirmed() <= readStarted
            || echo.confirmed() > run.clock().millis() + NEAR.toMillis());
  }

  /** Any save moves these: what the source declares, and a time that is that of the write. */
  private boolean isStamp(String name, @Nullable Object value, Echoes.Echo echo) {
    long written = echo.confirmed() == 0 ? readStarted : echo.confirmed();
    return stamps.contains(name)
        || Likeness.instant(value)
            .filter(time -> Math.abs(time.toEpochMilli() - written) < NEAR.toMillis())
            .isPresent();
  }
}
