package org.trueup.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.trueup.api.SyncException.Kind.CONFIGURATION;
import static org.trueup.api.SyncException.Kind.FAILED;
import static org.trueup.api.SyncException.Kind.UNAVAILABLE;
import static org.trueup.api.Write.Kind.CREATE;
import static org.trueup.api.Write.Kind.UPDATE;
import static org.trueup.sql.Fixture.assertFails;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.trueup.api.KeyedTarget;
import org.trueup.api.Target;
import org.trueup.testkit.servers.TestDatabase;

class SqliteTargetTest extends SqlTargetContract {
  @Override
  TestDatabase newDatabase() {
    return TestDatabase.sqlite(folder.resolve("shop.db"));
  }

  @Override
  String surrogateKey() {
    return "integer PRIMARY KEY";
  }

  @Override
  String caseBlindText() {
    return "text COLLATE NOCASE";
  }

  @Test
  void checkingMakesNoFileAndARelativePathStartsAtTheFolder() {
    KeyedTarget target =
        (KeyedTarget)
            fixture.build(Target.class, Map.of("url", "jdbc:sqlite:out #1/a%b.db", "table", "t"));
    target.check(List.of(NAMES));
    assertThat(target.missing()).isTrue();
    assertThat(folder).isEmptyDirectory();
    target.open(NAMES).close();
    assertThat(folder.resolve("out #1/a%b.db")).isRegularFile();
  }

  @Test
  void affinityNeverChangesAValue() {
    assertRefuses("STRING", "007", "leading zeros");
    assertRefuses("STRING", "1.50", "would become");
    assertRefuses("NUMERIC", new BigDecimal("12345678901234567.891"), "rounded");
    assertRefuses("REAL", 9007199254740993L, "rounded");
    assertKeeps("STRING", "abc", "abc");
    assertKeeps("", "007", "007");
    assertKeeps("BOOLEAN", "yes", true);
  }

  @Test
  void anUntypedKeyMatchesWhetherItIsStoredAsNumberOrText() {
    db.execute(
        "CREATE TABLE products (sku PRIMARY KEY, name)",
        "INSERT INTO products VALUES (12, 'x'), ('13', 'x')");
    assertThat(send(named(CREATE, "12", "a"), named(CREATE, 13L, "b"))).containsOnly("ok");
    assertThat(table()).containsExactly("12|a", "13|b");
  }

  @Test
  void aTableThatReplacesOnAClashLosesNoRow() {
    db.execute(
        "CREATE TABLE products (sku text PRIMARY KEY, name text UNIQUE ON CONFLICT REPLACE) WITHOUT ROWID",
        "INSERT INTO products VALUES ('A', 'x')");
    assertThat(send(named(CREATE, "B", "x")).get(0)).contains("UNIQUE");
    assertThat(table()).containsExactly("A|x");
  }

  @Test
  void triggersThatRollBackOrSkipStopOnlyTheirRow() {
    db.execute(
        "CREATE TABLE products (sku text PRIMARY KEY, name text)",
        "CREATE TRIGGER t BEFORE INSERT ON products BEGIN SELECT CASE new.name WHEN 'bad' THEN RAISE(ROLLBACK, 'no thanks') WHEN 'skip' THEN RAISE(IGNORE) END; END",
        "CREATE TRIGGER u BEFORE UPDATE ON products BEGIN SELECT RAISE(ABORT, 'rewritten'); END");
    List<String> outcomes =
        send(named(CREATE, "A", "a"), named(CREATE, "B", "bad"), named(CREATE, "C", "skip"));
    assertThat(outcomes).startsWith("ok", "||no thanks").last().asString().contains("skipped");
    assertThat(send(named(UPDATE, "A", "a"))).as("an equal row is left alone").containsOnly("ok");
    assertThat(table()).containsExactly("A|a");
  }

  @Test
  void aLockedFileIsUnavailableAndAFullOneFails() throws SQLException {
    send(named(CREATE, "A", "a"));
    try (Connection other = db.connect();
        Statement statement = other.createStatement()) {
      statement.execute("BEGIN IMMEDIATE");
      assertFails(() -> withOption("busy_timeout=1").open(NAMES), UNAVAILABLE, "locked");
    }
    try (KeyedTarget.Writer writer = withOption("max_page_count=4").open(NAMES)) {
      assertFails(
          () -> writer.write(List.of(named(CREATE, "B", "x".repeat(100_000)))), FAILED, "full");
    }
  }

  @Test
  void twoFieldsThatDifferOnlyInCaseAreAnError() {
    assertFails(() -> target().open(shape("sku", "SKU")), CONFIGURATION, "cannot tell");
    assertThat(folder).isEmptyDirectory();
  }

  private KeyedTarget withOption(String option) {
    return (KeyedTarget)
        fixture.build(Target.class, Map.of("url", db.url() + "?" + option, "table", "products"));
  }

  @Test
  void everyAffinityReadsBackAsExpected() {
    assertReadsBack("", true, 5L, new BigDecimal("1.50"), "007", LocalDate.of(2024, 1, 1));
    assertReadsBack("NUMERIC", "1.50", "2.0", "1e20");
    assertReadsBack("STRING", "1.5", "abc", 2L, true);
    assertReadsBack("BLOB", "AAEC/w==");
  }
}
