package org.trueup.engine.simulation;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.trueup.api.SyncException;

/** Plays steps in a scene of their own, and shrinks those that fail. */
final class Story {
  /** A violation, with the steps and results that led to it. */
  record Failure(Violation violation, List<Step> steps, List<String> log) {
    @Override
    public String toString() {
      // A command that was given again and again to no avail shows once.
      return IntStream.range(0, log.size())
              .filter(
                  line ->
                      line < 2
                          || !Stream.of(1, 2)
                              .allMatch(back -> log.get(line).equals(log.get(line - back))))
              .mapToObj(log::get)
              .collect(Collectors.joining("\n"))
          + "\n=> "
          + violation.getMessage();
    }
  }

  private final Path root;
  private final Function<Path, LedgerHome> ledgers;

  /** Each play gets a folder below {@code root}, and a ledger for that folder. */
  Story(Path root, Function<Path, LedgerHome> ledgers) {
    this.root = root;
    this.ledgers = ledgers;
  }

  Optional<Failure> play(List<Step> steps) throws IOException {
    Path folder = Files.createTempDirectory(root, "story");
    Scene scene = new Scene(folder, ledgers.apply(folder));
    int played = 0;
    try {
      for (Step step : Stream.concat(steps.stream(), Stream.of(Recovery.STEP)).toList()) {
        played = Math.min(played + 1, steps.size());
        scene.log.add(step.text());
        step.action().accept(scene);
      }
      return Optional.empty();
    } catch (Violation violation) {
      return Optional.of(new Failure(violation, steps.subList(0, played), scene.log));
    } catch (SyncException e) {
      return Optional.of(
          new Failure(
              new Violation("a command failed", e.kind(), e.getMessage()),
              steps.subList(0, played),
              scene.log));
    } finally {
      scene.ledger.close();
      try (Stream<Path> files = Files.walk(scene.folder)) {
        files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
      }
    }
  }

  /** Leaves out ever shorter stretches of steps, for as long as the same kind of failure stays. */
  Failure shrink(Failure failure) throws IOException {
    Failure shortest = failure;
    for (int length : List.of(8, 4, 2, 1, 1)) {
      for (int end = shortest.steps().size();
          end > 0;
          end = Math.min(end - length, shortest.steps().size())) {
        List<Step> fewer = new ArrayList<>(shortest.steps());
        fewer.subList(Math.max(0, end - length), end).clear();
        shortest =
            play(fewer)
                .filter(again -> again.violation().kind().equals(failure.violation().kind()))
                .orElse(shortest);
      }
    }
    return shortest;
  }
}
