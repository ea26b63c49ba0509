package org.trueup.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.trueup.api.Write.Kind.CREATE;
import static org.trueup.api.Write.Kind.DELETE;
import static org.trueup.api.Write.Kind.UPDATE;
import static org.trueup.sql.SqlTargetContract.NAMES;
import static org.trueup.sql.SqlTargetContract.named;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.trueup.api.KeyedTarget;
import org.trueup.api.ReadBack;
import org.trueup.api.ReadRequest;
import org.trueup.api.Source;
import org.trueup.api.Write;
import org.trueup.testkit.Samples;
import org.trueup.testkit.SourceContract;
import org.trueup.testkit.servers.PgBouncer;
import org.trueup.testkit.servers.PostgresServer;
import org.trueup.testkit.servers.TestDatabase;

/** What another client of a transaction pool finds in the session that Trueup has just used. */
class PoolerTest {
  /** PgBouncer looks after the settings that are left out, for each client. */
  private static final String LEFT_BEHIND =
      """
      SELECT name FROM pg_settings WHERE source = 'session' AND lower(name) NOT IN
        ('application_name', 'client_encoding', 'datestyle', 'timezone', 'standard_conforming_strings')
      UNION ALL SELECT 'lock' FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()
      UNION ALL SELECT statement FROM pg_prepared_statements
      """;

  @TempDir Path folder;
  private PgBouncer pool;
  private TestDatabase db;
  private Fixture fixture;

  @BeforeEach
  void startPool() {
    pool = new PgBouncer(PostgresServer.shared().newDatabase(), 1);
    db = pool.database();
    fixture = new Fixture(db, folder);
  }

  @AfterEach
  void stopPool() {
    if (pool != null) {
      pool.stop();
    }
  }

  @Test
  void aWriterAndAReadBackLeaveNothingBetweenTheirTransactions() {
    try (KeyedTarget.Writer writer = fixture.target("products").open(NAMES)) {
      for (int i = 0; i < 3; i++) {
        for (Write.Kind kind : List.of(CREATE, UPDATE, DELETE)) {
          writer.write(List.of(named(kind, "A", kind.name())));
          assertThat(db.rows(LEFT_BEHIND)).isEmpty();
        }
      }
      writer.finish();
    }
    try (ReadBack.Listing listing = (ReadBack.Listing) fixture.target("products").readBack(NAMES)) {
      listing.forEach(item -> {});
      assertThat(db.rows(LEFT_BEHIND)).isEmpty();
    }
  }

  @Test
  void aSourceHasItsSettingsInEachOfItsTransactions() {
    Source source =
        fixture.source(
            Map.of(
                "query",
                "SELECT 1 AS n, current_setting('lock_timeout') AS wait, current_setting('TimeZone') AS zone",
                "cursor",
                "n"));
    assertThat(Samples.fieldsOf(SourceContract.rowsOf(source, ReadRequest.everything())))
        .containsExactly(Map.of("n", 1L, "wait", "5s", "zone", "UTC"));
    assertThat(db.rows(LEFT_BEHIND)).isEmpty();
  }
}
