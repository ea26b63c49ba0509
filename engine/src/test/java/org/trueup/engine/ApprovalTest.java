package org.trueup.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ApprovalTest extends World {
  private void sourceHas(IntStream keys) {
    source.csv("sku;name", keys.mapToObj(key -> key + ";Lamp").toArray(String[]::new));
  }

  private String token() {
    return trueup().held(List.of(), 1).token();
  }

  @Test
  void exactlyTheListedSetGoesApartFromWhatIsBack() {
    sourceHas(IntStream.range(0, 30));
    run();
    sourceHas(IntStream.range(0, 15));
    run();
    String stale = token();
    sourceHas(IntStream.range(0, 14));
    run();
    assertThatThrownBy(() -> trueup().approve(List.of(), stale))
        .hasMessageContaining("nothing was deleted");

    sourceHas(IntStream.range(1, 28));
    assertThat(counts(trueup().approve(List.of(), token()))).contains("deleted 2", "held 1");
    assertThat(shop.rows).hasSize(28).containsKeys("0", "27");
  }

  @Test
  void oneApprovalCoversAnExportThatBecomesEmpty() {
    yaml = feed("key: sku") + "targets: { file: { to: whole } }";
    sourceHas(IntStream.range(0, 3));
    run();
    sourceHas(IntStream.empty());
    run();
    assertThat(whole.holdsRecords()).isTrue();
    assertThat(trueup().approve(List.of(), token()).exitCode()).isZero();
    assertThat(whole.holdsRecords()).isFalse();
  }

  @Test
  void whatLeftATargetsFilterCanBeApproved() {
    sourceHas(IntStream.range(0, 30));
    run();
    yaml = feed("key: sku") + "targets: { shop: { to: table, where: 'sku == \"1\"' } }";
    run();
    assertThat(shop.rows).hasSize(30);
    trueup().approve(List.of(), token());
    assertThat(shop.rows).containsOnlyKeys("1");
  }
}
