package org.trueup.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.trueup.api.Component;
import org.trueup.api.Target;
import org.trueup.engine.delivery.Account;
import org.trueup.engine.operations.RunReport;

/** A target that was away must end as one that was sent every change. */
class MergingTest extends World {
  static IntStream seeds() {
    return IntStream.range(0, 15);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aPausedTargetEndsLikeOneThatNeverWas(int seed) {
    Random random = new Random(seed);
    MemoryCms paused = new MemoryCms();
    paused.address = "paused";
    components.add(new Component<>(Target.class, "paused", "", List.of(), settings -> paused));
    String onDelete = List.of("leave", "remove", "{ set: { gone: true } }").get(seed % 3);
    yaml =
        feed(
                "key: sku, max-deletes: 100%, fields: { sku: sku, name: name, note: { on-null: keep }, first: { from: name, written: on-create } }")
            + "targets: { always: { to: cms, on-delete: %1$s }, away: { to: paused, on-delete: %1$s } }"
                .formatted(onDelete);
    source.csv("sku;name;note", "anchor;x;x");
    run();
    trueup().setPaused(List.of("away"), true);
    for (int round = 0; round < 12; round++) {
      source.csv("sku;name;note", "anchor;x;x");
      for (int key = 0; key < 6; key++) {
        if (random.nextInt(4) > 0) {
          source.append(
              "K%s;%s;%s"
                  .formatted(
                      key, random.nextInt(3), List.of("", "", "a", "b").get(random.nextInt(4))));
        }
      }
      trueup().setPaused(List.of("away"), round % 4 != 3);
      RunReport report = run();

      if (round % 4 == 3) {
        assertThat(report.exitCode()).isZero();
        assertThat(contentOf(paused)).isEqualTo(contentOf(cms));
      }
    }
    assertThat(paused.log.size()).isLessThan(cms.log.size());
  }

  private static Set<Map<String, Object>> contentOf(MemoryCms system) {
    return system.items.values().stream()
        .map(
            item ->
                item.entrySet().stream()
                    .filter(field -> field.getValue() != null)
                    .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)))
        .collect(Collectors.toSet());
  }

  @Test
  void aConflictEndsWithItsRecord() {
    yaml = feed("key: id") + "targets: { t: { to: cms, match: sku } }";
    source.csv("id;sku", "1;A", "2;A");
    assertThat(run().exitCode()).isEqualTo(3);
    source.csv("id;sku", "1;A");

    assertThat(run().exitCode()).isZero();
  }

  @Test
  void explainDoesNotCallAMergedChangeConfirmed() {
    source.csv("sku;name", "A;1");
    run();
    trueup().setPaused(List.of("shop"), true);
    source.csv("sku;name", "A;2");
    run();
    source.csv("sku;name", "A;3");
    run();
    trueup().setPaused(List.of("shop"), false);
    run();

    assertThat(answers("A")).containsExactly("confirmed", "superseded", "confirmed");
  }

  @Test
  void explainAndStatusKnowThatAChangedTargetIsBehind() {
    source.csv("sku;name", "A;1");
    run();

    yaml = feed("key: sku") + "targets: { shop: { to: table, fields: { sku: sku, title: name } } }";

    assertThat(answers("A")).containsExactly("pending");
    assertThat(trueup().status().targets().get("shop").pending()).isOne();
  }

  private List<String> answers(String key) {
    return trueup().explain(Optional.empty(), key, false).stories().get(0).timeline().stream()
        .flatMap(moment -> moment.answers().stream())
        .map(Account.Answer::what)
        .toList();
  }
}
