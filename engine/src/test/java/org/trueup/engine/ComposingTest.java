package org.trueup.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.trueup.api.Component;
import org.trueup.api.Target;
import org.trueup.engine.ledger.Problem;

class ComposingTest extends World {
  private MemoryComposer target(boolean isWhole, String settings) {
    MemoryComposer composer = new MemoryComposer(isWhole);
    components.add(new Component<>(Target.class, "composer", "", List.of(), unused -> composer));
    yaml = feed("key: sku") + "targets: { shop: { to: composer, " + settings + " } }\n";
    return composer;
  }

  private void read(String... rows) {
    source.csv("sku;name", rows);
    run();
  }

  @Test
  void aDeltaHasEachChangeWithWhatItReplaces() {
    MemoryComposer composer = target(false, "");
    read("a;1", "b;1", "c;1");
    read("a;2", "c;1", "d;1");
    read("a;2", "c;1", "d;1");
    assertThat(composer.published).hasSize(2);
    assertThat(composer.last())
        .containsExactly("a=2 UPDATE [1]", "b=1 DELETE [1]", "d=1 CREATE []");
  }

  @Test
  void badRecordsMayNotGutAWholeDocument() {
    MemoryComposer composer = target(true, "");
    read("a;1", "b;1", "c;1");
    read("a;bad", "b;bad", "c;2");
    read("a;bad", "b;bad", "c;2");
    assertThat(composer.published).hasSize(1);
    assertThat(problems()).extracting(Problem::kind).containsExactly(Problem.Kind.HELD);
    read("a;bad", "b;2", "c;2");
    assertThat(composer.last()).containsExactly("b=2", "c=2");
  }

  @Test
  void changedOptionsReachADelta() {
    MemoryComposer composer = target(false, "");
    read("a;1");
    yaml = yaml.replace("to: composer,", "to: composer, where: \"sku != 'x'\"");
    read("a;1");
    assertThat(composer.published).hasSize(2);
  }

  @Test
  void onlyWhatShapesTheDocumentSendsItsRecordsAgainAndAPlanShowsThat() {
    MemoryComposer composer = target(false, "");
    composer.definition = Optional.of("one");
    read("a;1", "b;1");
    yaml = yaml.replace("to: composer,", "to: composer, where: \"sku != 'x'\"");
    run();
    assertThat(composer.published).hasSize(1);
    composer.definition = Optional.of("another");
    assertThat(trueup().plan(FULL, 0).targets().get("shop").delivered()).isEqualTo(2);
    run();
    assertThat(composer.published).hasSize(2);
    assertThat(composer.last()).hasSize(2);
  }

  @Test
  void aRefusedRecordIsAProblemAndNoReasonForAFile() {
    MemoryComposer composer = target(false, "");
    read("a;1", "b;1");
    read("a;bad", "b;1");
    read("a;bad", "b;1");
    assertThat(composer.published).hasSize(1);
    assertThat(problems()).extracting(problem -> problem.key()).containsExactly("a");
    read("a;3", "b;1");
    assertThat(composer.last()).containsExactly("a=3 UPDATE [bad, 1]");
    assertThat(problems()).isEmpty();
  }

  @Test
  void aDeltaThatMayHaveBeenPublishedCountsAmongTheEarlierVersions() {
    MemoryComposer composer = target(false, "");
    read("a;1");
    composer.afterPublish = World::crash;
    assertThatThrownBy(() -> read("a;2")).isInstanceOf(Crash.class);
    composer.afterPublish = () -> {};
    read("a;1");
    assertThat(composer.last()).containsExactly("a=1 UPDATE [2, 1]");
  }

  @Test
  void aRecordThatTheTargetsMappingRejectsStandsAsItWas() {
    MemoryComposer composer = target(true, "fields: { sku: sku, name: { type: integer } }");
    read("a;1", "b;1");
    read("a;x", "b;2", "c;x");
    assertThat(composer.last()).containsExactly("a=1", "b=2");
  }

  @Test
  void recordsWhoseDeletesAreHeldStayInTheDocument() {
    MemoryComposer composer = target(true, "");
    read(IntStream.range(0, 30).mapToObj(i -> i + ";1").toArray(String[]::new));
    yaml = yaml.replace("to: composer,", "to: composer, where: \"sku == '7'\"");
    run();
    assertThat(composer.last()).hasSize(30);
    run(ALLOW_DELETES);
    assertThat(composer.last()).containsExactly("7=1");
  }

  @Test
  void aSnapshotFindsRecordsAndTellsTheTimeOfTheLastChange() {
    MemoryComposer composer = target(true, "");
    read("a;1", "b;1");
    Instant changed = now;
    now = now.plusSeconds(60);
    List<Object> seen = new ArrayList<>();
    composer.onCompose =
        snapshot ->
            seen.addAll(
                List.of(
                    snapshot.time(),
                    snapshot.find("products", " b ").isPresent(),
                    snapshot.find("products", "z").isPresent(),
                    snapshot.feeds()));
    run(REPUBLISH);
    assertThat(seen).containsExactly(changed, true, false, List.of("products"));
  }
}
