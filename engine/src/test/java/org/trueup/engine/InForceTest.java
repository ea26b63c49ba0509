package org.trueup.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.trueup.engine.operations.RunReport;
import org.trueup.engine.run.RunOptions;

/** Processes with different configurations on one ledger. */
class InForceTest extends World {
  private static final String BOTH =
      """
      feeds:
        products: { from: { memory: { password: old } }, key: sku, where: "sku != 'X'" }
        others: { from: other, key: sku }
      targets:
        shop: { feed: products, to: table }
        rest: { feed: others, to: other }
      """;

  @BeforeEach
  void fill() {
    yaml = BOTH;
    source.live = otherSource.live = () -> List.of(Map.of("sku", "A"), Map.of("sku", "B"));
  }

  private Trueup load(String file) throws IOException {
    Path path = folder.resolve(file);
    Files.createDirectories(path.getParent());
    String text = withLedger();
    Files.writeString(
        path,
        ON_POSTGRES
            ? text
            : text + "\nledger: 'jdbc:sqlite:" + folder.resolve(".trueup/ledger.db") + "'");
    return builder().open(path);
  }

  private static List<String> stopped(RunReport report) {
    List<String> names = new ArrayList<>();
    report.feeds().forEach((name, result) -> result.error().ifPresent(error -> names.add(name)));
    report.targets().forEach((name, result) -> result.error().ifPresent(error -> names.add(name)));
    return names;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "'X' | 'Y' | products shop",
        "to: table | to: table, on-delete: leave | shop",
        "to: table | to: table, match: sku, where: 'true' | shop",
        "shop: | store: | shop",
        "shop: | # | shop",
        "old | new | ``",
        "to: table | to: table, schedule: 1h | ``"
      })
  void anEarlierLoadLeavesAloneWhatHasChanged(String before, String after, String expected) {
    Trueup earlier = trueup();
    earlier.run();
    yaml = yaml.replace(before, after);
    assertThat(run().exitCode()).isZero();

    for (int again = 0; again < 2; again++) {
      RunReport report = earlier.run();
      assertThat(String.join(" ", stopped(report))).isEqualTo(expected);
      assertThat(report.exitCode() == 0).isEqualTo(expected.isEmpty());
    }
    assertThat(problems()).isEmpty();
  }

  @Test
  void aLoadThatHasNeverRunDoesNotDisplaceALaterOne() throws IOException {
    yaml = BOTH.replace("'X'", "'B'");
    Trueup slow = load("trueup.yaml");
    yaml = BOTH;
    Trueup later = load("trueup.yaml");
    later.run();

    assertThat(slow.run().feeds().get("products").error().orElseThrow())
        .hasMessageContainingAll("feed products", "trueup.yaml", "SIGHUP");
    assertThat(shop.rows).containsOnlyKeys("A", "B");
    assertThat(later.run().exitCode()).isZero();
  }

  @Test
  void aRenamedFeedDoesNotGetItsNameBack() {
    Trueup earlier = trueup();
    earlier.run();
    yaml =
        BOTH.replace("products: {", "goods: { renamed-from: products,")
            .replace("feed: products", "feed: goods");
    Trueup later = trueup();
    later.run();

    assertThat(stopped(earlier.run())).containsExactly("products", "shop");
    assertThat(later.run().exitCode()).isZero();
  }

  @Test
  void whatChangesNothingPutsNothingInForce() {
    Trueup earlier = trueup();
    earlier.run();
    yaml = BOTH.replace("'X'", "'B'");
    trueup().plan(RunOptions.DEFAULT, 10);
    trueup().check();
    trueup().status();
    yaml =
        BOTH.replace(
            "key: sku, where", "key: id, fields: { sku: sku, id: { template: 'p{sku}' } }, where");
    assertWrongConfiguration("--rekey");

    assertThat(earlier.run().exitCode()).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"others.yaml", "others/trueup.yaml"})
  void filesWithFeedsOfTheirOwnShareALedger(String other) throws IOException {
    yaml = feed("key: sku") + SHOP;
    Trueup first = load("trueup.yaml");
    first.run();
    yaml =
        "feeds: { others: { from: other, key: [sku], fields: { sku: sku } } }\ntargets: { rest: { to: other } }\n";
    Trueup second = load(other);

    assertThat(List.of(second.run(), first.run(), second.run()))
        .allMatch(report -> report.exitCode() == 0);
  }

  @Test
  void anotherFileCanRedefineAFeed() throws IOException {
    Trueup first = load("trueup.yaml");
    first.run();
    yaml = BOTH.replace("'X'", "'Y'");
    load("copy.yaml").run();
    assertThat(stopped(first.run())).containsExactly("products", "shop");

    yaml = BOTH;
    load("trueup.yaml").run();
    assertThat(first.run().exitCode()).isZero();
  }

  @Test
  void aRestoreDoesNotBringAnOldDefinitionBack() {
    Trueup earlier = trueup();
    earlier.run();
    Path backup = folder.resolve("backup.db");
    earlier.backUpLedger(backup);
    yaml = BOTH.replace("'X'", "'Y'");
    Trueup later = trueup();
    later.run();

    earlier.restoreLedger(backup);
    assertThat(later.run().exitCode()).isZero();
    assertThat(stopped(earlier.run())).containsExactly("products", "shop");
  }
}
