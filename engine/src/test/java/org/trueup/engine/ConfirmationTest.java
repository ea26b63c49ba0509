package org.trueup.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.trueup.api.Read;
import org.trueup.engine.ledger.Ledger;
import org.trueup.engine.ledger.LedgerPlace;

class ConfirmationTest extends World {
  private void restore() {
    Path backup = folder.resolve("backup.db");
    trueup().backUpLedger(backup);
    trueup().restoreLedger(backup);
  }

  /** Returns the unconfirmed keys by their numbers, in the order of their first read. */
  private List<Integer> unconfirmed(String feed) throws IOException {
    Path copy = Files.write(folder.resolve("copy.db"), ledgerBytes());
    try (Ledger ledger = Ledger.copyOf(LedgerPlace.file(copy), text -> text)) {
      return ledger.feed(feed).unconfirmed.stream().boxed().toList();
    }
  }

  @Test
  void aReadConfirmsWhatItGivesOrDeletesButNotWhatItRejects() throws IOException {
    yaml = feed("key: sku, fields: { sku: sku, n: { type: integer } }") + SHOP;
    source.csv("sku;n", "A;1", "B;1", "C;1", "D;1");
    run();
    restore();
    source.csv("sku;n", "A;1", "B;2", "C;bad");
    run();

    assertThat(unconfirmed("products")).containsExactly(2);
  }

  @Test
  void aPatchConfirmsOnlyIfItSetsEveryValue() throws IOException {
    yaml = feed("key: sku, patch: true") + SHOP;
    source.csv("sku;name;size", "A;a;1", "B;b;1");
    run();
    restore();
    source.csv("sku;name;size", "A;new", "B;new;2");
    run();

    assertThat(unconfirmed("products")).containsExactly(0);
  }

  @Test
  void aDerivedRecordIsConfirmedOnlyWithItsSourceAndARepublishConfirmsAll() throws IOException {
    yaml =
        "feeds: { products: { from: memory, key: sku }, copy: { from: { feed: products }, key: sku } }";
    source.products(0, 3).coverage = Read.Coverage.UNPROVEN;
    run();
    restore();
    source.products(1, 2);
    run();
    assertThat(unconfirmed("copy")).containsExactly(0, 2);

    source.gone = true;
    run(REPUBLISH);
    assertThat(unconfirmed("products")).isEmpty();
    assertThat(unconfirmed("copy")).isEmpty();
  }
}
