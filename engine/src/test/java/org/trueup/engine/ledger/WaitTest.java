package org.trueup.engine.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.trueup.api.SyncException;
import org.trueup.testkit.servers.PostgresServer;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class WaitTest {
  @TempDir Path folder;

  private Ledger open(String url) {
    return Ledger.open(LedgerPlace.of(url, folder).orElseThrow(), text -> text);
  }

  @ParameterizedTest(name = "on PostgreSQL: {0}")
  @ValueSource(booleans = {false, true})
  void anInterruptEndsTheWaitForALease(boolean onPostgres) {
    String url =
        onPostgres
            ? PostgresServer.shared().newDatabase().urlWithCredentials()
            : "jdbc:sqlite:ledger.db";
    try (Ledger holder = open(url);
        Ledger waiter = open(url)) {
      Lease held = holder.lease("feed products", () -> {});
      assertThatThrownBy(() -> waiter.lease("feed products", Thread.currentThread()::interrupt))
          .hasMessageContaining("wait for feed products was interrupted");
      assertThat(Thread.interrupted()).isTrue();
      held.close();
      waiter.tryLease("feed products").orElseThrow().close();
    }
  }

  @Test
  void anInterruptEndsTheWaitForAnotherWriter() {
    try (Ledger writer = open("jdbc:sqlite:ledger.db");
        Ledger waiter = open("jdbc:sqlite:ledger.db")) {
      writer.transaction(
          () -> {
            Thread.currentThread().interrupt();
            assertThatThrownBy(() -> waiter.marks().set("mark", 1))
                .isInstanceOf(SyncException.class);
            assertThat(Thread.interrupted()).isTrue();
          });
      waiter.marks().set("mark", 2);
      assertThat(writer.marks().get("mark")).isEqualTo(2);
    }
  }
}
