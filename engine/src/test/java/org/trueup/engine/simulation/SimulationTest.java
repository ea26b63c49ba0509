package org.trueup.engine.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.AnnotatedElementContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.io.TempDirFactory;
import org.trueup.testkit.servers.PostgresServer;

/**
 * Plays seeded stories of edits, commands and faults against the whole engine. {@code -Dseeds=N}
 * says how many, {@code -Dseed=FIRST} where to start, {@code -Dsteps=N} how long they are, and
 * {@code -Dstories=N} how many kinds of failure to shrink and print.
 */
class SimulationTest {
  private static final int FIRST = Integer.getInteger("seed", 0);
  private static final int SEEDS = Integer.getInteger("seeds", 1_000);
  private static final int STORIES = Integer.getInteger("stories", 5);

  /** Seeds with stories that the first thousand lack, such as an undo after a rekey. */
  private static final List<Integer> RARE = List.of(12_395, 15_110, 16_429, 16_921);

  /** A ledger waits for its disk at every commit, which would take most of the time. */
  static final class InMemory implements TempDirFactory {
    @Override
    public Path createTempDirectory(AnnotatedElementContext element, ExtensionContext extension)
        throws IOException {
      Path memory = Path.of("/dev/shm");
      return Files.isWritable(memory)
          ? Files.createTempDirectory(memory, "trueup")
          : Files.createTempDirectory("trueup");
    }
  }

  private record Found(int seed, Story.Failure failure) {}

  @TempDir(factory = InMemory.class)
  Path folder;

  private final ExecutorService threads =
      Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors());

  @AfterEach
  void stop() {
    threads.shutdownNow();
  }

  @Test
  void everyStoryKeepsTheGuarantees() throws Exception {
    Story story = new Story(folder, ledgers());
    List<Integer> seeds = new ArrayList<>(IntStream.range(FIRST, FIRST + SEEDS).boxed().toList());
    if (System.getProperty("seeds") == null) {
      seeds.addAll(RARE);
    }
    List<Future<Optional<Story.Failure>>> plays =
        seeds.stream().map(seed -> threads.submit(() -> story.play(Plot.of(seed)))).toList();
    Map<String, List<Found>> byKind = new LinkedHashMap<>();
    for (int at = 0; at < seeds.size(); at++) {
      int seed = seeds.get(at);
      await(seed, plays.get(at))
          .ifPresent(
              failure ->
                  byKind
                      .computeIfAbsent(failure.violation().kind(), kind -> new ArrayList<>())
                      .add(new Found(seed, failure)));
    }
    List<String> reports = new ArrayList<>();
    for (List<Found> alike : byKind.values()) {
      Found first =
          Collections.min(alike, Comparator.comparingInt(found -> found.failure().steps().size()));
      reports.add(
          "%s of %s seeds, such as %s: %s%n%s%nReplay: ./mvnw -Dquick -pl engine -am test -Dtest=SimulationTest -Dsurefire.failIfNoSpecifiedTests=false -Dseeds=1 -Dseed=%s%n"
              .formatted(
                  alike.size(),
                  seeds.size(),
                  alike.stream().limit(5).map(Found::seed).toList(),
                  first.failure().violation().kind(),
                  reports.size() < STORIES ? story.shrink(first.failure()) : "...",
                  first.seed()));
    }
    assertThat(reports).withFailMessage(() -> "\n" + String.join("\n", reports)).isEmpty();
  }

  private static <T> T await(int seed, Future<T> play) throws InterruptedException {
    try {
      return play.get(2, TimeUnit.MINUTES);
    } catch (ExecutionException | TimeoutException e) {
      throw new AssertionError("Seed " + seed + " did not come to its end.", e);
    }
  }

  private Function<Path, LedgerHome> ledgers() {
    if (!Boolean.getBoolean("postgres")) {
      return LedgerFile.copiesIn(folder);
    }
    String database = PostgresServer.shared().newDatabase().urlWithCredentials();
    AtomicInteger schemas = new AtomicInteger();
    return story -> {
      String url = database + "&currentSchema=s" + schemas.incrementAndGet();
      return () -> url;
    };
  }
}
