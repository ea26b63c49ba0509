package org.trueup.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.trueup.engine.Trueup;
import org.trueup.engine.run.RunOptions;
import org.trueup.testkit.sfcc.InstanceEmulator;
import org.trueup.testkit.sfcc.InstanceEmulator.Fate;
import org.trueup.testkit.sfcc.InstanceEmulator.Imported;

class SfccImportIT {
  @TempDir Path folder;
  private String header = "sku,amount";
  private final InstanceEmulator instance = new InstanceEmulator();

  @AfterEach
  void stop() {
    instance.close();
  }

  @Test
  void waitsItsTurnAndImportsOnlyWhatChanged() throws Exception {
    instance.setBusy(2);
    assertThat(run("catalog: master", "a,1\nb,2")).isEmpty();
    instance.takeOnlyParameters();
    instance.setBusy(1);
    assertThat(run("catalog: master", "a,1\nb,3")).isEmpty();
    assertThat(run("catalog: master", "a,1\nb,3")).isEmpty();
    assertThat(instance.imported().get(1).xml())
        .contains("\"b\"", "</catalog>")
        .doesNotContain("\"a\"");

    assertThat(run("pricebook: eur, currency: EUR", "a,1\nb,3")).isEmpty();
    assertThat(run("inventory: main", "a,1\nb,3")).isEmpty();
    assertThat(instance.imported())
        .extracting(Imported::path)
        .containsExactly(
            "catalogs/master/catalog.xml",
            "catalogs/master/catalog.xml",
            "pricebooks/eur.xml",
            "inventory-lists/main.xml");
    assertThat(instance.archives()).isEmpty();
  }

  @Test
  void changesStayPendingUntilAJobEndsWell() throws Exception {
    String hasty = "catalog: master, import-timeout: 100ms";
    for (Map.Entry<Fate, String> failure :
        List.of(
            Map.entry(Fate.FAILS, "(Import failed)"),
            Map.entry(Fate.ABORTS, "failed."),
            Map.entry(Fate.STEP_FAILS, "(No lock)"),
            Map.entry(Fate.HIDES_LOG, "log cannot be read"),
            Map.entry(Fate.HANGS, "import-timeout"))) {
      instance.setFate(failure.getKey());
      assertThat(run(failure.getKey() == Fate.HANGS ? hasty : "catalog: master", "a,1"))
          .contains(failure.getValue(), "/Sites/LOGS/jobs/import-");
    }
    assertThat(instance.archives()).as("that of the job that still runs").hasSize(1);
    instance.setFate(Fate.DISK_FULL);
    assertThat(run(hasty, "a,1")).contains("507");
    instance.setFate(Fate.RUNS);
    instance.setBusy(1000);
    assertThat(run(hasty, "a,1")).contains("waits for another");
    assertThat(instance.imported()).isEmpty();

    instance.setBusy(0);
    assertThat(run("catalog: master", "a,1")).isEmpty();
    assertThat(instance.imported())
        .singleElement()
        .extracting(Imported::xml)
        .asString()
        .contains("\"a\"");
  }

  @Test
  void aRecordThatTheLogNamesIsAProblemAndGoesOutAgain() throws Exception {
    instance.setComplaints(
        "DATAERROR Skipped product 'b'.",
        "DATAWARNING Product 'c' has no attribute 'amount'.",
        "DATAWARNING Cannot delete 'gone'.");
    assertThat(run("catalog: master", "a,1\nb,2\nc,3").lines())
        .hasSize(2)
        .anyMatch(line -> line.endsWith("product 'b'."));
    instance.setComplaints();
    assertThat(run("catalog: master", "a,1\nb,2\nc,3\nd,4")).isEmpty();
    assertThat(instance.imported().get(1).xml())
        .contains("\"b\"", "\"c\"", "\"d\"")
        .doesNotContain("\"a\"");
  }

  @Test
  void aComplaintThatNamesNoRecordKeepsAllPending() throws Exception {
    for (String line :
        List.of("DATAERROR in line 7", "ERROR The file 'catalog.xml' is not valid")) {
      instance.setComplaints(line);
      assertThat(run("catalog: master", "7,1\n8,2")).contains(line, "ignore-log");
    }
    assertThat(run("catalog: master, ignore-log: [not valid]", "7,1\n8,2")).isEmpty();
    assertThat(instance.imported()).hasSize(3).allMatch(file -> file.xml().contains("\"8\""));
  }

  @Test
  void aLargeCatalogIsImportedInPartsThatNeverReferAhead() throws Exception {
    byte[] noise = new byte[1_200_000];
    new Random(1).nextBytes(noise);
    String rows =
        IntStream.range(0, 1_200)
            .mapToObj(i -> i + ",m,x" + HexFormat.of().formatHex(noise, i * 1_000, (i + 1) * 1_000))
            .collect(Collectors.joining("\n", "m,,x\n", ""));
    String small = "catalog: master, max-archive-mb: 1";
    header = "sku,master,noise";
    instance.setComplaints("ERROR No lock");
    assertThat(run(small, rows)).contains("No lock");
    assertThat(instance.imported()).as("no part follows a failure").hasSize(1);

    instance.setComplaints();
    assertThat(run(small, rows)).isEmpty();
    List<Imported> parts = instance.imported().subList(1, instance.imported().size());
    assertThat(parts).hasSizeBetween(2, 3);
    SfccShop shop = new SfccShop();
    for (Imported part : parts) {
      shop.merge(Files.writeString(folder.resolve("part.xml"), part.xml()));
      shop.lists
          .values()
          .forEach(
              variants ->
                  assertThat(variants).allMatch(id -> shop.items.containsKey("product " + id)));
    }
    assertThat(shop.count("product")).isEqualTo(1_201);
    assertThat(shop.lists.get("m variants")).hasSize(1_200);
    assertThat(instance.archives()).isEmpty();

    int jobs = instance.imported().size();
    assertThat(run(small, rows + "\nhuge,,x" + HexFormat.of().formatHex(noise)))
        .contains("max-archive-mb");
    assertThat(instance.imported()).hasSize(jobs);
  }

  @Test
  void anIdCannotLeaveItsFolder() {
    assertThatThrownBy(() -> run("catalog: ../x", "a,1")).hasMessageContaining("site archive");
  }

  /** Runs, and returns the problems. */
  private String run(String options, String rows) throws Exception {
    Files.writeString(folder.resolve("in.csv"), header + "\n" + rows + "\n");
    String yaml =
        """
        feeds:
          products: { from: { file: in.csv }, key: sku }
        targets:
          %s:
            to:
              sfcc: { url: "%s", %s, auth: { oauth2: { token-url: "%s", client-id: %s, client-secret: %s, client-auth: basic } } }
        """
            .formatted(
                options.substring(0, options.indexOf(':')),
                instance.url(),
                options,
                instance.tokenUrl(),
                InstanceEmulator.CLIENT,
                InstanceEmulator.SECRET);
    Trueup trueup = Trueup.builder().openText(yaml, folder);
    trueup.run(new RunOptions(List.of(), false, false, true, false));
    return trueup.problems(List.of(), 100).first().stream()
        .map(problem -> problem.flaw().reason())
        .collect(Collectors.joining("\n"));
  }
}
