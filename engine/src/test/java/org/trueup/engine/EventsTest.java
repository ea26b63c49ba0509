package org.trueup.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.trueup.api.Event;
import org.trueup.api.Flaw;
import org.trueup.api.Outcome;
import org.trueup.api.SyncException;
import org.trueup.engine.delivery.TargetResult;
import org.trueup.engine.operations.ReplayRequest;
import org.trueup.engine.operations.RunReport;
import org.trueup.engine.run.RunOptions;

/** Guarantee 7 for subscribers, and the rules of publishing. */
class EventsTest extends World {
  private static final String HEADER = "sku;name;price";

  private void target(String settings) {
    yaml = feed("key: sku") + "targets: { bus: { to: bus, " + settings + " } }";
  }

  @BeforeEach
  void subscribe() {
    target("");
  }

  private TargetResult load(String... rows) {
    source.csv(HEADER, rows);
    return run().targets().get("bus");
  }

  private void goDown() {
    bus.beforeSend =
        () -> {
          throw SyncException.failed("down");
        };
  }

  private List<String> ids() {
    return bus.events.stream().map(Event::id).toList();
  }

  private RunReport replay(String since, List<String> runs, List<String> keys) {
    return trueup()
        .replay(
            new ReplayRequest(
                Optional.empty(),
                Optional.of(since).filter(text -> !text.isEmpty()),
                Optional.empty(),
                runs,
                keys));
  }

  @Test
  void aSubscriberThatWasDownGetsEveryChangeInOrder() {
    goDown();
    load("A;Lamp;1", "B;Desk;2");
    load("A;Lamp;2", "B;Desk;2");
    load("A;Lamp;1", "B;Desk;2");
    assertThat(load("B;Desk;2").pending()).isEqualTo(5);
    bus.beforeSend = () -> {};
    assertThat(run().exitCode()).isZero();
    assertThat(bus.events.get(4).record()).containsEntry("name", "Lamp");
    assertThat(ids()).doesNotHaveDuplicates();
    assertThat(bus.take())
        .containsExactly(
            "created A", "created B", "updated A [price]", "updated A [price]", "deleted A");
    bus.opened = 0;
    run();
    assertThat(bus.opened).isZero();
  }

  @Test
  void aTargetHearsOnlyOfItsOwnFieldsAndFilter() {
    target("fields: { name: name }, where: source.price != '0'");
    load("A;Lamp;1", "B;Desk;0");
    load("A;Lamp;2", "B;Desk;3");
    load("A;Light;0", "B;Table;4");
    assertThat(bus.events)
        .filteredOn(event -> event.kind() == Event.Kind.DELETED)
        .extracting(Event::record)
        .containsExactly(Map.of("name", "Lamp"));
    assertThat(bus.take())
        .containsExactly("created A", "created B", "updated B [name]", "deleted A");
  }

  @Test
  void manyRecordsLeavingTheFilterAreHeld() {
    target("where: name != 'gone'");
    source.products(0, 20);
    run();
    bus.take();
    source.rows.forEach(row -> row.put("name", "gone"));
    assertThat(run().problems().total()).isEqualTo(20);
    source.rows.get(0).put("name", "Name 0");
    assertThat(run().problems().total()).isEqualTo(19);
    assertThat(bus.take()).isEmpty();
    assertThat(run(ALLOW_DELETES).exitCode()).isZero();
    assertThat(bus.take()).hasSize(19).allMatch(event -> event.startsWith("deleted"));
  }

  @Test
  void aNewSubscriberGetsCurrentRecordsAndNoOldDelete() {
    yaml = feed("key: sku");
    load("A;Lamp;1", "B;Desk;2");
    load("A;Lamp;5");
    target("");
    run();
    assertThat(bus.take()).containsExactly("created A");
  }

  @Test
  void aSilentFirstLoadCountsAsDeliveredEvenIfItIsInterrupted() {
    target("first-load: silent");
    source.beforeRow =
        line -> {
          if (line == 2) {
            throw SyncException.failed("cut");
          }
        };
    load("A;Lamp;1", "B;Desk;2", "C;Sofa;3");
    source.beforeRow = line -> {};
    assertThat(run().exitCode()).isZero();
    replay("", List.of(), List.of());
    assertThat(bus.take()).isEmpty();
    load("A;Lamp;9", "C;Sofa;3", "D;Bed;4");
    assertThat(bus.take()).containsExactly("updated A [price]", "created D", "deleted B");
  }

  @Test
  void aSilentSubscriberThatJoinsLaterHearsOfThatRunsChanges() {
    yaml = feed("key: sku");
    load("A;Lamp;1", "B;Desk;2");
    target("first-load: silent");
    load("A;Lamp;5", "B;Desk;2");
    assertThat(bus.take()).containsExactly("updated A [price]");
  }

  @Test
  void aRefusedEventHoldsBackOnlyItsKeyUntilItIsDismissed() {
    load("A;Lamp;1", "B;Desk;2");
    bus.take();
    bus.answer =
        event ->
            "huge".equals(event.record().get("name"))
                ? new Outcome.Refused(Flaw.ofRecord("too large"))
                : Outcome.CONFIRMED;
    load("A;huge;1", "B;Desk;3");
    TargetResult result = load("A;Lamp;7", "B;Desk;4");
    assertThat(List.of(result.failed(), result.pending())).containsExactly(1L, 1L);
    assertThat(problems())
        .extracting(problem -> problem.flaw().reason())
        .containsExactly("too large");
    assertThat(bus.take()).containsExactly("updated B [price]", "updated B [price]");
    assertThat(trueup().dismiss(List.of()).exitCode()).isZero();
    assertThat(bus.take()).containsExactly("updated A [price]");
  }

  @Test
  void anEventThatAlwaysFailsIsGivenUpOnlyByItsKeyAndStopsNoReplay() {
    load("A;Lamp;1");
    Predicate<Event> bad = event -> "bad".equals(event.record().get("name"));
    bus.answer =
        event ->
            bad.test(event) ? new Outcome.Retry("500", Duration.ofMinutes(1)) : Outcome.CONFIRMED;
    load("A;bad;1");
    load("A;Lamp;2");
    now = now.plus(Duration.ofHours(1));
    assertThat(trueup().dismiss(List.of()).targets().get("bus").pending()).isEqualTo(2);
    now = now.plus(Duration.ofHours(1));
    assertThat(trueup().dismiss(Optional.empty(), List.of("A")).exitCode()).isZero();
    assertThat(bus.take()).containsExactly("created A", "updated A [price]");
    bus.answer =
        event -> bad.test(event) ? new Outcome.Refused(Flaw.ofRecord("no")) : Outcome.CONFIRMED;
    assertThat(replay("", List.of(), List.of()).targets().get("bus").failed()).isEqualTo(1);
    assertThat(bus.events).extracting(Event::version).containsExactly(1L, 3L);
  }

  @Test
  void aGoodVersionReplacesOneThatTheTargetsFieldsReject() {
    target("fields: { price: { type: integer } }");
    assertThat(load("A;Lamp;many").failed()).isEqualTo(1);
    assertThat(load("A;Lamp;3").failed()).isZero();
    assertThat(bus.take()).containsExactly("created A");
  }

  @Test
  void aRepublishFollowsTheBacklogWithNewIdsAndTheDeletes() {
    load("A;Lamp;1", "B;Desk;2");
    goDown();
    load("A;Lamp;2");
    bus.beforeSend = () -> {};
    run(REPUBLISH);
    assertThat(ids()).doesNotHaveDuplicates();
    assertThat(bus.take())
        .containsExactly(
            "created A",
            "created B",
            "updated A [price]",
            "deleted B",
            "updated A [sku, name, price]",
            "deleted B");
  }

  @Test
  void changedFieldsAreSentUnderNewIds() {
    load("A;Lamp;1");
    target("fields: { title: name }");
    run();
    assertThat(ids()).hasSize(2).doesNotHaveDuplicates();
  }

  @Test
  void aReplayRepeatsEventsExactly() {
    load("A;Lamp;1", "B;Desk;2");
    now = now.plus(Duration.ofDays(1));
    load("A;Lamp;2");
    List<Event> first = List.copyOf(bus.events);
    bus.take();
    replay("", List.of(), List.of());
    assertThat(bus.events).isEqualTo(first);
    bus.take();
    replay("2h", List.of(), List.of());
    assertThat(bus.take()).containsExactly("updated A [price]", "deleted B");
    replay("2027-01-01", List.of("1"), List.of("B"));
    assertThat(bus.take()).containsExactly("created B");
    assertThatThrownBy(() -> replay("2027-01-01T10:00", List.of(), List.of()))
        .hasMessageContaining("with its offset");
  }

  @Test
  void aRestoredLedgerGivesANewChangeANewId() {
    load("A;Lamp;1");
    trueup().backUpLedger(folder.resolve("backup.db"));
    load("A;Lamp;2");
    yaml = "ledger: jdbc:sqlite:backup.db\n" + yaml;
    load("A;Lamp;3");
    assertThat(ids()).hasSize(3).doesNotHaveDuplicates();
  }

  @Test
  void aCrashRepeatsAtMostAThousandEvents() {
    source.products(0, 5_000);
    bus.afterSend =
        () -> {
          if (bus.events.size() > 3_000) {
            crash();
          }
        };
    assertThatThrownBy(this::run).isInstanceOf(Crash.class);
    bus.afterSend = () -> {};
    run();
    assertThat(Set.copyOf(ids())).hasSize(5_000);
    assertThat(bus.events).hasSizeBetween(5_001, 6_000);
  }

  @Test
  void aPlanSendsNothing() {
    source.csv(HEADER, "A;Lamp;1");
    assertThat(trueup().plan(RunOptions.DEFAULT, 5).targets().get("bus").delivered()).isEqualTo(1);
    assertThat(bus.opened).isZero();
  }

  static IntStream seeds() {
    return RandomFaults.seeds();
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everyChangeFirstArrivesInOrderWhateverFails(int seed) {
    Random random = new Random(seed);
    yaml = "ledger: { history: 0 }\n" + yaml;
    bus.batchSize = 1 + random.nextInt(6);
    Map<String, String> truth = new TreeMap<>(Map.of("anchor", "0"));
    Map<String, List<String>> expected = new TreeMap<>(Map.of("anchor", List.of("created 0")));
    for (int round = 1; round <= 12; round++) {
      for (int number = 0; number < 10; number++) {
        String sku = "K" + number;
        int dice = random.nextInt(5);
        String was = dice == 0 ? truth.remove(sku) : dice < 3 ? truth.put(sku, "" + round) : null;
        if (dice == 0 ? was != null : dice < 3) {
          expected
              .computeIfAbsent(sku, unused -> new ArrayList<>())
              .add(dice == 0 ? "deleted " + was : (was == null ? "created " : "updated ") + round);
        }
      }
      source.csv(
          "sku;price",
          truth.entrySet().stream()
              .map(row -> row.getKey() + ";" + row.getValue())
              .toArray(String[]::new));
      Random own = new Random(random.nextLong());
      boolean faulty = round < 12;
      bus.beforeSend = faulty ? RandomFaults.fault(random, 6) : () -> {};
      bus.afterSend = faulty ? RandomFaults.fault(random, 6) : () -> {};
      bus.answer =
          event ->
              switch (faulty ? own.nextInt(20) : 19) {
                case 0, 1, 2 -> new Outcome.Refused(Flaw.ofRecord("refused"));
                case 3 -> new Outcome.Unknown("lost");
                default -> Outcome.CONFIRMED;
              };
      try {
        run();
      } catch (Crash expectedCrash) {
        // The next run has to cope.
      }
    }
    assertThat(problems()).isEmpty();
    Map<String, List<String>> arrived = new TreeMap<>();
    bus.events.stream()
        .distinct()
        .forEach(
            event ->
                arrived
                    .computeIfAbsent(event.key(), unused -> new ArrayList<>())
                    .add(event.kind() + " " + event.record().get("price")));
    assertThat(arrived).isEqualTo(expected);
  }
}
