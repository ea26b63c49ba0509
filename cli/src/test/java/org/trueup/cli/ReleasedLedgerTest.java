package org.trueup.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;
import org.trueup.engine.Trueup;
import org.trueup.engine.ledger.Problem;
import org.trueup.engine.operations.LedgerCare;
import org.trueup.engine.operations.RunReport;
import org.trueup.engine.run.RunOptions;
import org.trueup.testkit.ReleasedJob;
import org.trueup.testkit.Shared;
import org.trueup.testkit.servers.PostgresServer;
import org.trueup.testkit.servers.TestDatabase;
import org.trueup.testkit.servers.WebServer;

/** Jobs that a released version left go on where they stood. */
class ReleasedLedgerTest {
  private static final Pattern COPY = Pattern.compile("(?ms)^(COPY [^\n]*;)\n(.*?)^\\\\\\.$");

  @TempDir Path folder;

  @ParameterizedTest(name = "on PostgreSQL: {0}")
  @ValueSource(booleans = {false, true})
  void theSharedJobSendsItsPendingEventsAndNothingElse(boolean onPostgres) throws Exception {
    Path file = ReleasedJob.unpack(Shared.path("released/format-1.tar.gz"), folder);
    TestDatabase ledger = onPostgres ? loadDump() : TestDatabase.sqlite(file);
    String format =
        onPostgres ? "SELECT max(version) FROM trueup_ledger.ledger_format" : "PRAGMA user_version";
    if (onPostgres) {
      Files.delete(file);
      keepLedgerIn(ledger);
    }
    Trueup trueup = open();
    try (WebServer remote = remote(47311)) {
      trueup.plan(RunOptions.DEFAULT, 10);
      trueup.backUpLedger(folder.resolve("backup.db"));
      assertThat(trueup.checkLedger().damage()).isEmpty();
      assertThat(trueup.held(List.of(), 0).total()).isEqualTo(50);
      assertThat(ledger.rows(format)).containsExactly("1");

      assertOnlyEventsAreSent(trueup, remote);
    }
    assertThat(ledger.rows(format)).containsExactly("2");
    assertThat(trueup.held(List.of(), 0).total()).isEqualTo(50);
    assertThat(trueup.problems(List.of(), 1).first())
        .extracting(Problem::kind, Problem::key)
        .containsExactly(tuple(Problem.Kind.REJECTED, "0010"));
    assertThat(trueup.explain(Optional.of("products"), "0009", false).toJson().toString())
        .contains("undo");
  }

  @ParameterizedTest(name = "moved to PostgreSQL: {0}")
  @ValueSource(booleans = {false, true})
  void ourOwnJobKeepsAllThatItsLedgerHeld(boolean moved) throws Exception {
    Path file = ReleasedJob.format1(folder);
    if (moved) {
      keepLedgerIn(PostgresServer.shared().newDatabase());
      open().moveLedger(file);
    }
    Trueup trueup = open();
    try (WebServer remote = remote(18473)) {
      assertOnlyEventsAreSent(trueup, remote);
      assertThat(remote.requests("/reviews")).isEmpty();
    }
    assertThat(trueup.held(List.of(), 0).total()).isEqualTo(14);
    assertThat(trueup.problems(List.of("products"), 1).first())
        .extracting(Problem::key)
        .containsExactly("P31");
    assertThat(trueup.status().targets().get("back").pending()).isEqualTo(1);
    assertThat(
            TestDatabase.sqlite(folder.resolve("shop.db"))
                .rows("SELECT price FROM products WHERE sku = 'P30'"))
        .singleElement()
        .asString()
        .startsWith("40.5");
    List<LedgerCare.Item> items = new ArrayList<>();
    trueup.exportLedger(items::add);
    assertThat(items).contains(new LedgerCare.Item("products", "P01", "cms", "id-P01"));
  }

  @Test
  void anUndoAsTheFirstCommandIsStored() throws Exception {
    ReleasedJob.format1(folder);
    try (WebServer remote = remote(18473)) {
      open().undo(7, false, 0);
      assertThat(remote.requests("/events")).isNotEmpty();
    }
    assertThat(
            TestDatabase.sqlite(folder.resolve(".trueup/ledger.db"))
                .rows("SELECT max(id) FROM runs"))
        .containsExactly("8");
  }

  @Test
  void aBackupOfFormat1IsRestored() throws Exception {
    Path backup = Files.move(ReleasedJob.format1(folder), folder.resolve("backup.db"));
    byte[] before = Files.readAllBytes(backup);

    open().restoreLedger(backup);

    assertThat(open().checkLedger().damage()).isEmpty();
    assertThat(open().held(List.of(), 0).total()).isEqualTo(14);
    assertThat(backup).hasBinaryContent(before);
  }

  private void assertOnlyEventsAreSent(Trueup trueup, WebServer remote) throws Exception {
    Path list = folder.resolve("out/prices.csv");
    FileTime listWritten = Files.getLastModifiedTime(list);
    TestDatabase shop = TestDatabase.sqlite(folder.resolve("shop.db"));
    for (String write : List.of("INSERT", "UPDATE", "DELETE")) {
      shop.execute(
          "CREATE TRIGGER no_%1$s BEFORE %1$s ON products BEGIN SELECT RAISE(ABORT, 'written'); END"
              .formatted(write));
    }

    RunReport report = trueup.run();

    for (String target : List.of("shop", "list")) {
      assertThat(((Map<?, ?>) report.toJson().get("targets")).get(target))
          .isEqualTo(Map.of("delivered", 0L, "failed", 0L, "pending", 0L));
    }
    assertThat(Files.getLastModifiedTime(list)).isEqualTo(listWritten);
    assertThat(
            remote.requests("/events").stream().map(request -> Launcher.parseJson(request.body())))
        .containsExactlyInAnyOrderElementsOf(
            Files.readAllLines(folder.resolve("pending-events.jsonl")).stream()
                .map(Launcher::parseJson)
                .toList());
    assertThat(trueup.checkLedger().damage()).isEmpty();
  }

  /** The port is part of the targets' addresses, which the ledger knows. */
  private static WebServer remote(int port) {
    WebServer remote = new WebServer(port);
    remote.on("/events", request -> WebServer.Answer.text(204, ""));
    remote.on("/paths/P05", request -> WebServer.Answer.text(404, ""));
    remote.otherwise(request -> WebServer.Answer.text(422, "not this one"));
    return remote;
  }

  private Trueup open() {
    return Trueup.builder().open(folder.resolve("trueup.yaml"));
  }

  private void keepLedgerIn(TestDatabase database) throws Exception {
    Path yaml = folder.resolve("trueup.yaml");
    Files.writeString(
        yaml,
        Files.readString(yaml)
            .replace("ledger: {", "ledger: { url: '" + database.urlWithCredentials() + "',"));
  }

  private TestDatabase loadDump() throws Exception {
    TestDatabase database = PostgresServer.shared().newDatabase();
    String dump = Files.readString(folder.resolve("ledger.postgres.sql"));
    try (Connection connection = database.connect();
        Statement statement = connection.createStatement()) {
      statement.execute(COPY.matcher(dump).replaceAll(""));
      for (Matcher copy = COPY.matcher(dump); copy.find(); ) {
        connection
            .unwrap(PGConnection.class)
            .getCopyAPI()
            .copyIn(copy.group(1), new StringReader(copy.group(2)));
      }
    }
    return database;
  }
}
