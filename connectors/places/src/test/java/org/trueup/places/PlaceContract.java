package org.trueup.places;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.InputStream;
import java.net.URI;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.trueup.api.ExportTarget;
import org.trueup.api.ExportTarget.Fingerprint;
import org.trueup.api.Place;
import org.trueup.api.ReadRequest;
import org.trueup.api.Row;
import org.trueup.api.Source;
import org.trueup.api.SyncException;
import org.trueup.api.Target;
import org.trueup.api.Write;
import org.trueup.file.FilePlugin;
import org.trueup.testkit.ExportTargetContract;
import org.trueup.testkit.Samples;
import org.trueup.testkit.SourceContract;
import org.trueup.testkit.TestSettings;
import org.trueup.testkit.servers.ServerProcess;

/** What every place that can be written promises, on top of an export's own contract. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class PlaceContract extends ExportTargetContract {
  @TempDir Path local;
  private String folder;

  /** Returns the URL of a folder that tests may fill, with its last slash. */
  protected abstract String root();

  protected abstract Map<String, Object> credentials() throws Exception;

  protected abstract Map<String, Object> wrongCredentials() throws Exception;

  @BeforeEach
  void chooseFolder() {
    folder = root() + UUID.randomUUID() + "/ü +%20&#/";
  }

  private String scheme() {
    return root().substring(0, root().indexOf(':'));
  }

  protected final TestSettings plugins() {
    return TestSettings.in(local, new FilePlugin(), new PlacesPlugin());
  }

  @Test
  void aLargeFileIsKnownByItsStampUntilItIsReplaced() throws Exception {
    Map<String, Object> large = Samples.record("sku", "A1", "name", "x".repeat(1 << 20));
    Fingerprint own;
    try (ExportTarget.Export export = target().begin(List.of(Samples.PRODUCTS))) {
      for (int i = 0; i < 17; i++) {
        export.add(Samples.write(Samples.PRODUCTS, Write.Kind.CREATE, large));
      }
      export.publish();
      own = export.fingerprint().orElseThrow();
    }
    Optional<Fingerprint> unread = Optional.of(new Fingerprint("never computed", own.stamp()));
    assertThat(target().fingerprint(unread)).isEqualTo(unread);
    try (ExportTarget.Export export = target().begin(List.of(Samples.PRODUCTS))) {
      export.publish();
    }
    assertThat(target().fingerprint(unread).orElseThrow().content())
        .isNotIn("never computed", own.content());
  }

  private <T> T build(Class<T> role, String name, Map<String, Object> more) throws Exception {
    Map<String, Object> settings =
        new HashMap<>(Map.of("path", folder + name, scheme(), credentials()));
    settings.putAll(more);
    return plugins().build(role, "file", settings);
  }

  protected final ExportTarget target(String name, Map<String, Object> more) throws Exception {
    return (ExportTarget) build(Target.class, name, more);
  }

  @Override
  protected ExportTarget target() throws Exception {
    return target("p.jsonl", Map.of());
  }

  private List<Map<String, Object>> records(String name) throws Exception {
    return SourceContract.rowsOf(build(Source.class, name, Map.of()), ReadRequest.everything())
        .stream()
        .map(Row::fields)
        .toList();
  }

  @Override
  protected List<List<Map<String, Object>>> published() throws Exception {
    return target().missing() ? List.of() : List.of(records("p.jsonl"));
  }

  @Override
  protected List<String> secrets() {
    return List.of(ServerProcess.PASSWORD);
  }

  private Place.Connection connect() throws Exception {
    return plugins()
        .build(Place.class, scheme(), credentials())
        .connect(URI.create(root()).resolve("/"));
  }

  private String path(String name) {
    return folder.substring(folder.indexOf('/', scheme().length() + 3)) + name;
  }

  private static void export(ExportTarget target, String... names) {
    try (ExportTarget.Export export = target.begin(List.of(Samples.PRODUCTS))) {
      for (String name : names) {
        assertThat(
                export.add(
                    Samples.write(
                        Samples.PRODUCTS,
                        Write.Kind.CREATE,
                        Samples.record("sku", name, "name", name))))
            .isEmpty();
      }
      export.publish();
    }
  }

  @Test
  void compressedDeltasAreReadBackInOrderAsAFolder() throws Exception {
    export(target("d.csv.gz", Map.of("mode", "changes")), "a");
    export(target("d.csv.gz", Map.of("mode", "changes")), "b", "c");
    export(target("sub/d.csv.zip", Map.of()), "z");
    assertThat(records("")).map(record -> record.get("sku")).containsExactly("a", "b", "c");
    assertThat(records("sub/*.zip")).map(record -> record.get("sku")).containsExactly("z");
  }

  @Test
  void aLargeFileArrivesWholeAndItsReadCanBeBrokenOff() throws Exception {
    byte[] content = new byte[9 << 20];
    new Random(7).nextBytes(content);
    try (Place.Connection connection = connect()) {
      try (Place.Draft draft = connection.create(path("big"), path("big"))) {
        draft.out().write(content);
        draft.publish();
      }
      try (Place.Draft abandoned = connection.replace(path("big"))) {
        abandoned.out().write(new byte[content.length]);
      }
      try (InputStream in = connection.read(path("big"))) {
        assertThat(in.read()).isEqualTo(content[0] & 0xFF);
      }
      try (InputStream in = connection.read(path("big"))) {
        assertThat(Arrays.mismatch(in.readAllBytes(), content)).isEqualTo(-1);
      }
    }
  }

  @Test
  void aNewFileNeverReplacesAnother() throws Exception {
    export(target(), "a");
    try (Place.Connection connection = connect();
        Place.Draft draft = connection.create(path("p.jsonl"), path("p.jsonl"))) {
      assertThatThrownBy(draft::publish).isInstanceOf(FileAlreadyExistsException.class);
    }
    assertThat(records("p.jsonl")).hasSize(1);
  }

  @Test
  void assetsAndTheMarkerFollow() throws Exception {
    Files.writeString(local.resolve("a.jpg"), "picture");
    export(
        target(
            "p.csv",
            Map.of("marker", "{file}.done", "assets", Map.of("fields", "name", "from", "."))),
        "a.jpg");
    try (Place.Connection connection = connect()) {
      assertThat(connection.list(path(""))).containsExactlyInAnyOrder("p.csv", "p.csv.done");
      try (InputStream in = connection.read(path("assets/a.jpg"))) {
        assertThat(in).hasContent("picture");
      }
    }
  }

  @Test
  void aMissingFileOrAWrongLoginIsAnErrorAndNeverAnEmptyRead() throws Exception {
    assertThatThrownBy(() -> records("p.jsonl")).hasMessageContaining("no such file");
    ExportTarget refused = target("p.csv", Map.of(scheme(), wrongCredentials()));
    assertThatThrownBy(refused::missing)
        .isInstanceOf(SyncException.class)
        .hasMessageNotContaining("wrong");
  }
}
