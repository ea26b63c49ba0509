package org.trueup.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.trueup.engine.operations.Project;
import org.trueup.engine.service.Service;

/** A service whose files are edited. */
class ReloadTest extends ServedWorld {
  private Trueup load(String where) throws IOException {
    yaml = feed("key: sku, where: \"" + where + "\", " + HOOK) + SHOP;
    return builder().open(Files.writeString(folder.resolve("trueup.yaml"), withLedger()));
  }

  @BeforeEach
  void serveWithoutB() throws IOException {
    save("A", "Lamp");
    save("B", "Desk");
    serve(load("sku != 'B'"));
    await(() -> shop.rows.containsKey("A"));
  }

  @Test
  void itFollowsACommandThatPutsTheEditedFilesInForce() throws IOException {
    Project first = service.project();
    load("sku != 'X'").run();
    await(() -> !service.project().inForce().isSameAs(first.inForce()));

    save("B", "Table");
    assertThat(hook("B")).isTrue();
    awaitInStep();
    assertThat(service.configurationError()).isEmpty();
  }

  @Test
  void wrongFilesLeaveTheOldOnesAtWork() throws IOException {
    Files.writeString(folder.resolve("trueup.yaml"), "feds: {}");
    assertThat(service.reload()).isFalse();
    assertThat(service.configurationError().orElseThrow())
        .hasMessageContainingAll("old one is kept", "feds");
    save("C", "Sofa");
    hook("C");
    await(() -> shop.rows.containsKey("C"));

    load("sku != 'X'");
    assertThat(service.reload()).isTrue();
    assertThat(service.configurationError()).isEmpty();
    awaitInStep();
  }

  @Test
  void webhooksThatWaitOutliveAReload() throws IOException {
    Trueup commands = load("sku != 'B'");
    commands.setPaused(List.of("products"), true);
    save("A", "Light");
    assertThat(hook("A")).isTrue();
    assertThat(service.reload()).isTrue();

    commands.setPaused(List.of("products"), false);
    await(() -> shop.value("A", "name").equals("Light"));
  }

  @Test
  void aServerWithOlderFilesStandsAsideUntilItGetsTheNewOnes() throws IOException {
    yaml = yaml.replace("'B'", "'X'");
    Path elsewhere = Files.createDirectory(folder.resolve("node")).resolve("trueup.yaml");
    Files.writeString(
        elsewhere,
        ON_POSTGRES ? withLedger() : yaml + "ledger: 'jdbc:sqlite:../.trueup/ledger.db'");
    try (Service newer = builder().open(elsewhere).serve(new Service.Listener() {})) {
      await(() -> service.configurationError().isPresent());
      assertThat(service.configurationError().orElseThrow())
          .hasMessageContaining("feed products, target shop");
      save("B", "Table");
      assertThat(hook("B")).isTrue();
      awaitInStep();
      assertThat(newer.configurationError()).isEmpty();

      load("sku != 'X'");
      await(() -> service.configurationError().isEmpty());
      assertThat(newer.configurationError()).isEmpty();
    }
    assertThat(problems()).isEmpty();
  }
}
