package org.trueup.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.trueup.api.Write.Kind.CREATE;
import static org.trueup.sql.SqlTargetContract.NAMES;
import static org.trueup.sql.SqlTargetContract.named;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.trueup.api.KeyedTarget;
import org.trueup.api.Outcome;
import org.trueup.api.ReadRequest;
import org.trueup.api.Row;
import org.trueup.api.SyncException;
import org.trueup.api.Target;
import org.trueup.api.Write;
import org.trueup.testkit.SourceContract;
import org.trueup.testkit.servers.MariaDbServer;
import org.trueup.testkit.servers.PgBouncer;
import org.trueup.testkit.servers.PostgresServer;
import org.trueup.testkit.servers.TestDatabase;

@Timeout(60)
class TimeoutTest {
  private static final Duration TIMEOUT = Duration.ofSeconds(1);

  @TempDir Path folder;

  private static TestDatabase database(String server) {
    TestDatabase db =
        (server.equals("PostgreSQL") ? PostgresServer.shared() : MariaDbServer.shared())
            .newDatabase();
    db.execute("CREATE TABLE products (sku varchar(9) PRIMARY KEY, name text)");
    return db;
  }

  private List<Row> read(TestDatabase db, String query) {
    return SourceContract.rowsOf(
        new Fixture(db, folder).source(Map.of("query", query, "timeout", TIMEOUT)),
        ReadRequest.everything());
  }

  private List<Outcome> write(TestDatabase db, List<Write> batch) {
    Target target =
        new Fixture(db, folder)
            .build(Target.class, Map.of("table", "products", "timeout", TIMEOUT));
    try (KeyedTarget.Writer writer = ((KeyedTarget) target).open(NAMES)) {
      return writer.write(batch);
    }
  }

  private static void assertAway(Runnable action) {
    Fixture.assertFails(action, SyncException.Kind.UNAVAILABLE, "silent for 1 s", "'timeout'");
  }

  @ParameterizedTest
  @ValueSource(strings = {"PostgreSQL", "MariaDB"})
  void aReadWhoseRowsStopComingEnds(String server) throws IOException {
    TestDatabase db = database(server);
    db.execute("INSERT INTO products VALUES ('A', 'Lamp')");
    try (SilentRelay relay = new SilentRelay(db, "Lamp")) {
      assertAway(() -> read(relay.database(), "SELECT * FROM products"));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "PostgreSQL,Lamp,1",
    "PostgreSQL,Lamp,2000",
    "PostgreSQL,COMMIT,1",
    "MariaDB,Lamp,1",
    "MariaDB,Lamp,2000",
    "MariaDB,RELEASE_ALL,1"
  })
  void aWriteThatGetsNoAnswerOrFillsTheSocketEnds(String server, String word, int rows)
      throws IOException {
    List<Write> batch =
        IntStream.range(0, rows)
            .mapToObj(i -> named(CREATE, "P" + i, "Lamp".repeat(4_000)))
            .toList();
    try (SilentRelay relay = new SilentRelay(database(server), word)) {
      assertAway(() -> write(relay.database(), batch));
    }
  }

  @ParameterizedTest
  @CsvSource({"PostgreSQL,pg_sleep(2.5)", "MariaDB,sleep(2.5)"})
  void aSlowQueryIsWaitedFor(String server, String sleep) {
    assertThat(read(database(server), "SELECT " + sleep + " AS slept")).hasSize(1);
  }

  @Test
  void aSlowQueryIsWaitedForBehindAPooler() {
    PgBouncer pool = new PgBouncer(database("PostgreSQL"), 2);
    try {
      assertThat(read(pool.database(), "SELECT pg_sleep(2.5) AS slept")).hasSize(1);
    } finally {
      pool.stop();
    }
  }

  @Test
  void aSlowQueryIsWaitedForByAUserWithOneConnection() {
    TestDatabase db = database("PostgreSQL");
    String user = "u" + System.nanoTime();
    db.execute("CREATE USER " + user + " PASSWORD 'sesame' CONNECTION LIMIT 1");
    assertThat(read(new TestDatabase(db.url(), user, "sesame"), "SELECT pg_sleep(2.5) AS slept"))
        .hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"PostgreSQL", "MariaDB"})
  void aWaitForALockIsNoSilence(String server) throws SQLException {
    TestDatabase db = database(server);
    try (Session other = new Session(db.connect())) {
      other.connection().setAutoCommit(false);
      other.execute("INSERT INTO products VALUES ('A', 'theirs')");
      assertThatThrownBy(() -> write(db, List.of(named(CREATE, "A", "ours"))))
          .message()
          .containsIgnoringCase("lock")
          .doesNotContain("silent");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgresql://%s/shop", "mariadb://%s/shop", "sqlserver://%s"})
  void aServerThatNeverGreetsIsAway(String url) throws IOException {
    try (ServerSocket mute = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
      assertAway(
          () ->
              read(
                  new TestDatabase(
                      "jdbc:" + url.formatted("127.0.0.1:" + mute.getLocalPort()), "", ""),
                  "SELECT 1"));
    }
  }
}
