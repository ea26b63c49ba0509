package org.trueup.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.trueup.api.Component;
import org.trueup.api.Format;
import org.trueup.api.Read;
import org.trueup.api.ReadRequest;
import org.trueup.api.SyncException;
import org.trueup.engine.delivery.TargetResult;

/** Guarantee 2 for a remote system. */
class IdentityTest extends World {
  private void target(String settings) {
    yaml = feed("key: sku") + "targets: { cms: { to: cms, settle: 20ms, " + settings + " } }";
  }

  @BeforeEach
  void twoProducts() {
    target("");
    source.csv("sku;name;price", "A;Lamp;1", "B;Desk;2");
  }

  private TargetResult deliver() {
    cms.log.clear();
    return run().targets().get("cms");
  }

  private void loseLedger() {
    yaml = "ledger: jdbc:sqlite:another.db\n" + yaml;
  }

  @Test
  void anUnchangedRunMakesNoCallAndAnUpdateSendsOnlyItsFields() {
    deliver();
    cms.lookups.set(0);
    assertThat(deliver().delivered()).isZero();
    assertThat(cms.log).isEmpty();
    source.csv("sku;name;price", "A;Lamp;5", "B;Desk;2");
    deliver();
    assertThat(cms.log).containsExactly("update A [price]");
    assertThat(cms.lookups).hasValue(0);
  }

  @Test
  void aMergedUpdateKeepsEveryChangedField() {
    deliver();
    cms.afterWrite =
        () -> {
          throw SyncException.failed("lost");
        };
    source.csv("sku;name;price", "A;Light;1", "B;Desk;2");
    deliver();
    cms.afterWrite = () -> {};
    source.csv("sku;name;price", "A;Lamp;7", "B;Desk;2");
    deliver();
    assertThat(cms.only("A")).containsEntry("name", "Lamp").containsEntry("price", "7");
  }

  @ParameterizedTest
  @EnumSource(MemoryCms.Index.class)
  void aLostLedgerAdoptsWhateverTheIndexSays(MemoryCms.Index index) {
    deliver();
    loseLedger();
    cms.index = index;
    TargetResult result = deliver();
    assertThat(cms.log)
        .containsExactlyInAnyOrder("update A [sku, name, price]", "update B [sku, name, price]");
    assertThat(result.notes())
        .isEqualTo(
            index == MemoryCms.Index.WORKS
                ? Map.of("adopted", 2L)
                : Map.of("adopted", 2L, "missedByIndex", 2L));
  }

  @Test
  void aFailedAuthorityPermitsNoCreate() {
    cms.authorityFails = true;
    assertThat(deliver().pending()).isEqualTo(2);
    assertThat(cms.items).isEmpty();
    cms.authorityFails = false;
    assertThat(deliver().delivered()).isEqualTo(2);
  }

  @Test
  void aNearHitOrAnotherTypeIsNotTheItem() {
    cms.add(Map.of("sku", "A2", "name", "Other"));
    String folder = cms.add(Map.of("sku", "B", "folder", true));
    deliver();
    assertThat(cms.log).containsExactly("create A", "create B");
    assertThat(cms.items.get(folder)).doesNotContainKey("name");
  }

  @Test
  void aMistypedLookupStopsAfterOneCreateOnEveryRun() {
    source.products(0, 20);
    cms.authorityMistyped = true;
    cms.index = MemoryCms.Index.EMPTY;
    for (int runs = 0; runs < 2; runs++) {
      assertThat(deliver().error().orElseThrow()).hasMessageContaining("does not find it");
      assertThat(cms.items).hasSize(1);
    }
    cms.authorityMistyped = false;
    deliver();
    assertThat(cms.items).hasSize(20);
  }

  @Test
  void whatAMistypedLookupHasDuplicatedIsReportedOnceItIsMended() {
    cms.add(Map.of("sku", "A"));
    cms.add(Map.of("sku", "B"));
    cms.authorityMistyped = true;
    cms.index = MemoryCms.Index.EMPTY;
    deliver();
    trueup().retry(List.of());
    cms.authorityMistyped = false;
    assertThat(deliver().failed()).isEqualTo(cms.items.size() - 2).isPositive();
    assertThat(problems()).allMatch(problem -> problem.flaw().reason().contains("has a twin"));
  }

  @Test
  void aTargetThatCouldDuplicateIsRefused() {
    cms.hasAuthority = false;
    assertWrongConfiguration("could create duplicates");
    target("create: false");
    assertThat(deliver().failed()).isEqualTo(2);
    target("create: false, not-found: skip");
    assertThat(deliver().notes()).containsEntry("skipped", 2L);
    assertThat(problems()).isEmpty();
    assertThat(cms.items).isEmpty();
  }

  @Test
  void aCrashAfterACreateAdoptsItsItem() {
    cms.index = MemoryCms.Index.EMPTY;
    cms.afterCreate = World::crash;
    assertThatThrownBy(this::run).isInstanceOf(Crash.class);
    cms.afterCreate = () -> {};
    assertThat(run().exitCode()).isZero();
    assertThat(cms.items).hasSize(2);
  }

  @Test
  void aCreateThatLandsAfterItsRepeatIsReportedAsATwin() {
    cms.delaysCreateOf = key -> key.equals("B") && cms.delayed.isEmpty();
    cms.afterCreate =
        () -> {
          if (cms.idsOf("B").size() == 1) {
            cms.delayed.get(0).run();
          }
        };
    assertThat(deliver().failed()).isEqualTo(1);
    assertThat(problems().get(0).flaw().reason()).contains("twin");
    assertThat(deliver().failed()).isEqualTo(1);
    cms.items.remove(cms.idsOf("B").get(1));
    assertThat(run().exitCode()).isZero();
    assertThat(cms.items).hasSize(2);
  }

  @Test
  void aSlowCreateIsWaitedFor() {
    yaml = yaml.replace("20ms", "1s");
    cms.delaysCreateOf = "B"::equals;
    cms.afterCreate =
        () ->
            cms.delayed.forEach(
                CompletableFuture.delayedExecutor(300, TimeUnit.MILLISECONDS)::execute);
    assertThat(run().exitCode()).isZero();
    assertThat(cms.log).containsOnlyOnce("create B");
    assertThat(cms.items).hasSize(2);
  }

  @Test
  void anItemThatHasGoneIsMadeAgainOnItsNextWrite() {
    deliver();
    cms.items.remove(cms.idsOf("A").get(0));
    source.csv("sku;name;price", "A;Lamp;5", "B;Desk;2");
    assertThat(run().exitCode()).isZero();
    assertThat(cms.only("A")).isEqualTo(Map.of("sku", "A", "name", "Lamp", "price", "5"));
  }

  @Test
  void aPersonSettlesTwoMatches() throws IOException {
    components.add(new Component<>(Format.class, "csv", "", List.of(), unused -> new Semicolons()));
    String first = cms.add(Map.of("sku", "A"));
    String second = cms.add(Map.of("sku", "A"));
    assertThat(trueup().adopt(Optional.empty()).matches())
        .extracting(match -> match.key() + " " + match.resolution().status())
        .containsExactly("A ambiguous", "B new");
    assertThat(deliver().failed()).isEqualTo(1);
    assertThat(cms.log).containsExactly("create B");

    Path file = Files.writeString(folder.resolve("decided.csv"), "key;decision\nA;yes");
    assertThatThrownBy(() -> trueup().adopt(Optional.empty(), file))
        .hasMessageContaining("among the candidates");
    source.append("C;Sofa;3");
    Files.writeString(file, "key;decision\nA;id:" + cms.add(Map.of("sku", "C")));
    assertThatThrownBy(() -> trueup().adopt(Optional.empty(), file))
        .hasMessageContaining("it matches the key C");
    Files.writeString(file, "key;decision\nA;" + second);
    trueup().adopt(Optional.empty(), file);
    assertThat(run().exitCode()).isZero();
    assertThat(cms.items.get(second)).containsEntry("name", "Lamp");
    assertThat(cms.items.get(first)).doesNotContainKey("name");
  }

  private static final class Semicolons implements Format {
    @Override
    public Read read(InputStream in, String origin, ReadRequest request) throws IOException {
      try (in) {
        String[] lines = new String(in.readAllBytes(), UTF_8).split("\n", 2);
        return new MemorySource().csv(lines[0], lines[1]).read(request);
      }
    }
  }

  @Test
  void aDeletedRecordsItemIsLeftAndTakenBackIfItReturns() {
    deliver();
    source.csv("sku;name;price", "A;Lamp;1");
    assertThat(deliver().notes()).containsEntry("left", 1L);
    assertThat(cms.log).isEmpty();
    source.append("B;Table;2");
    deliver();
    assertThat(cms.only("B")).containsEntry("name", "Table");
  }

  @Test
  void aDeleteCanSetFieldsWhichAReturnUndoes() {
    target("on-delete: { set: { hidden: true } }");
    deliver();
    source.csv("sku;name;price", "A;Lamp;1");
    deliver();
    assertThat(cms.log).containsExactly("update B [hidden]");
    assertThat(cms.only("B")).containsEntry("hidden", true);
    source.append("B;Desk;2");
    deliver();
    assertThat(cms.only("B").get("hidden")).isNull();
  }

  @Test
  void parentsComeFirstAndGoLast() {
    target("parent: under, on-delete: remove");
    source.csv("sku;under", "leaf;branch", "branch;root", "root;", "other;");
    assertThat(deliver().delivered()).isEqualTo(4);
    assertThat(cms.log).containsSubsequence("create root", "create branch", "create leaf");
    assertThat(cms.parents.get(cms.idsOf("leaf").get(0))).isEqualTo(cms.idsOf("branch").get(0));

    source.csv("sku;under", "leaf;branch", "other;");
    assertThat(deliver().pending()).isEqualTo(2);
    assertThat(cms.log).isEmpty();
    source.csv("sku;under", "other;");
    deliver();
    assertThat(cms.log).containsExactly("delete leaf", "delete branch", "delete root");
  }

  @Test
  void aNewParentAloneMovesTheItem() {
    target("parent: under, fields: { sku: sku }");
    source.csv("sku;under", "one;", "two;", "leaf;one");
    deliver();
    source.csv("sku;under", "one;", "two;", "leaf;two");
    assertThat(deliver().delivered()).isEqualTo(1);
    assertThat(cms.parents.get(cms.idsOf("leaf").get(0))).isEqualTo(cms.idsOf("two").get(0));
  }

  static IntStream seeds() {
    return RandomFaults.seeds();
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void randomFaultsNeverDuplicateOrLose(int seed) {
    Random random = new Random(seed);
    target("on-delete: remove");
    yaml = yaml.replace("20ms", "1ms");
    cms.batchSize = 1 + random.nextInt(6);
    Map<String, Map<String, Object>> truth = new TreeMap<>();
    for (int round = 0; round < 12; round++) {
      for (int edits = random.nextInt(12); edits >= 0; edits--) {
        String sku = "K" + random.nextInt(25);
        truth.put(
            sku,
            Map.of("sku", sku, "name", "n" + random.nextInt(3), "price", "" + random.nextInt(3)));
        truth.remove("K" + random.nextInt(75));
      }
      truth.put("anchor", Map.of("sku", "anchor", "name", "n", "price", "1"));
      source.rows.clear();
      source.rows.addAll(truth.values());
      boolean faulty = round % 3 != 2;
      cms.index = List.of(MemoryCms.Index.values()).get(random.nextInt(3));
      cms.beforeWrite = faulty ? RandomFaults.fault(random, 8) : () -> {};
      cms.afterWrite = faulty ? RandomFaults.fault(random, 4) : () -> {};
      try {
        run(ALLOW_DELETES);
      } catch (Crash expected) {
        // The next run has to cope.
      }
      assertThat(cms.items.values()).extracting(item -> item.get("sku")).doesNotHaveDuplicates();
      if (!faulty) {
        assertThat(problems()).isEmpty();
        assertThat(cms.items.values()).containsExactlyInAnyOrderElementsOf(truth.values());
      }
    }
  }
}
