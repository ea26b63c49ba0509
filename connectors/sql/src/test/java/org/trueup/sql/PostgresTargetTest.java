package org.trueup.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.trueup.api.Outcome.TOOK_OVER;
import static org.trueup.api.SyncException.Kind.FAILED;
import static org.trueup.api.Write.Kind.CREATE;
import static org.trueup.api.Write.Kind.UPDATE;
import static org.trueup.sql.Fixture.assertFails;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.postgresql.PGConnection;
import org.trueup.api.KeyedTarget;
import org.trueup.testkit.servers.PostgresServer;
import org.trueup.testkit.servers.TestDatabase;

class PostgresTargetTest extends SqlTargetContract {
  @Override
  TestDatabase newDatabase() {
    return PostgresServer.shared().newDatabase();
  }

  @Override
  String surrogateKey() {
    return "serial PRIMARY KEY";
  }

  @Override
  String caseBlindText() {
    db.execute("CREATE EXTENSION IF NOT EXISTS citext");
    return "citext";
  }

  @Test
  void aWriterThatStallsWithinACopyLosesItsTurn() throws Exception {
    assertOutlastsStalledWriter(
        new Postgres(),
        session ->
            session
                .connection()
                .unwrap(PGConnection.class)
                .getCopyAPI()
                .copyIn("COPY products FROM STDIN"));
  }

  @Test
  void aDiscoveredNameThatItCannotHoldStopsOnlyItsRecords() {
    assertStopsOnlyItsRecords(discovered("sku", "name", "c".repeat(64)), "longer than");
    assertStopsOnlyItsRecords(discovered("sku", "name", "xmin"), "for itself");
  }

  @Test
  void keepsAndRefusesByItsOwnTypes() {
    db.execute(
        "CREATE TYPE mood AS ENUM ('ok')",
        "CREATE DOMAIN code AS varchar(3)",
        "CREATE DOMAIN short AS code");
    assertKeeps("mood", "ok", "ok");
    assertKeeps("short", "abc", "abc");
    assertKeeps("smallint", -5L, -5L);
    assertKeeps("real", "0.1", new BigDecimal("0.1"));
    assertKeeps("numeric", "1.500", new BigDecimal("1.500"));
    assertKeeps("numeric(2,2)", 0L, new BigDecimal("0.00"));
    assertKeeps("boolean", "N", false);
    assertKeeps(
        "uuid", "{123E4567-E89B-12D3-A456-426614174000}", "123e4567-e89b-12d3-a456-426614174000");
    assertKeeps("jsonb", Map.of("a", 1L), "{\"a\": 1}");
    assertKeeps("json", "[1, 2]", "[1, 2]");
    assertKeeps("bytea", "AAEC/w==", "AAEC/w==");
    assertKeeps(
        "text[]", Arrays.asList("a\"\\,", null, "NULL"), Arrays.asList("a\"\\,", null, "NULL"));
    assertKeeps("integer[]", List.of(List.of("1"), List.of(2L)), List.of(List.of(1L), List.of(2L)));
    assertKeeps(
        "timestamp", "1999-12-31 23:59:59.999999", Instant.parse("1999-12-31T23:59:59.999999Z"));
    assertKeeps("timestamptz", "1500-03-10T02:30:00+01:00", Instant.parse("1500-03-10T01:30:00Z"));
    assertKeeps("text", "x".repeat(200_000), "x".repeat(200_000));
    assertRefuses(
        "numeric(12,2)",
        new BigDecimal("0.045"),
        "name|0.045|would be rounded to 2 decimal places (the column is numeric(12,2))");
    assertRefuses("numeric(4,2)", 100L, "before the point");
    assertRefuses("numeric(4,2)[]", List.of("0.045"), "rounded");
    assertRefuses("short", "abc ", "longer than 3");
    assertRefuses("smallint", 40_000L, "between");
    assertRefuses("mood", "sad", "enum");
    assertRefuses("jsonb", "{oops", "json");
    assertRefuses("time(0)", "10:00:00.5", "rounded");
    assertRefuses("money", "0.045", "rounded");
    assertRefuses("timestamptz", Instant.ofEpochSecond(1, 1), "rounded");
  }

  @Test
  void thePrimaryKeyFollowsTheLoadAndTheNextOpenFinishesTheJob() {
    try (KeyedTarget.Writer writer = target().open(NAMES)) {
      writer.write(List.of(named(CREATE, "A", "Lamp")));
      writer.write(List.of(named(CREATE, "B", "Desk")));
      assertThat(indexes()).isEmpty();
    }
    target().check(List.of(NAMES));
    assertThat(indexes()).isEmpty();
    target().open(NAMES).close();
    assertThat(indexes()).singleElement().asString().contains("UNIQUE", "(sku)");
  }

  @Test
  void aSecondWriterDuringTheFirstLoadCausesNoDuplicates() {
    try (KeyedTarget.Writer first = target().open(NAMES)) {
      first.write(List.of(named(CREATE, "A", "first")));
      send(named(CREATE, "A", "second"), named(CREATE, "B", "second"));
      assertThat(first.write(List.of(named(CREATE, "B", "first")))).containsOnly(TOOK_OVER);
      first.finish();
    }
    assertThat(table()).containsExactly("A|second", "B|first");
  }

  @Test
  void aKeyTooLargeForTheIndexIsRefusedAndDoesNotBlockIt() {
    String huge =
        new Random(1)
            .ints(1_000, 0x20000, 0x2a000)
            .mapToObj(Character::toString)
            .collect(Collectors.joining());
    assertThat(send(named(CREATE, "A", "a"), named(CREATE, huge, "b")))
        .startsWith("ok")
        .last()
        .asString()
        .contains("index row");
    assertThat(indexes()).hasSize(1);
  }

  @Test
  void anEqualRowIsNotRewritten() {
    send(named(CREATE, "A", "a"));
    List<String> version = db.rows("SELECT xmin FROM products");
    send(named(CREATE, "A", "a"));
    send(named(UPDATE, "A", "a"));
    assertThat(db.rows("SELECT xmin FROM products")).isEqualTo(version);
  }

  @Test
  void deferredConstraintsAndTriggersStopOnlyTheirRow() {
    db.execute(
        "CREATE TABLE names (name text PRIMARY KEY)",
        "INSERT INTO names VALUES ('a')",
        "CREATE TABLE products (sku text PRIMARY KEY, name text REFERENCES names DEFERRABLE INITIALLY DEFERRED)",
        "CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN IF new.name = 'bad' THEN RAISE 'no thanks'; END IF; RETURN new; END$$",
        "CREATE TRIGGER t BEFORE INSERT ON products FOR EACH ROW EXECUTE FUNCTION f()");
    assertThat(send(named(CREATE, "A", "a"), named(CREATE, "B", "bad"), named(CREATE, "C", "c")))
        .startsWith("ok", "||no thanks")
        .last()
        .asString()
        .contains("foreign key");
    assertThat(table()).containsExactly("A|a");
  }

  @Test
  void findsATableThatWasMadeWithoutQuotesInAnotherSchema() {
    db.execute("CREATE SCHEMA Shop", "CREATE TABLE Shop.Products (sku text, name text)");
    try (KeyedTarget.Writer writer = fixture.target("Shop.Products").open(NAMES)) {
      writer.write(List.of(named(CREATE, "A", "a")));
    }
    assertThat(db.rows("SELECT * FROM shop.products")).containsExactly("A|a");
  }

  @Test
  void aMissingPrivilegeFailsTheRunAndBlamesNoRow() {
    db.execute(
        "CREATE TABLE products (sku text PRIMARY KEY, name text)",
        "CREATE USER reader PASSWORD 'sesame'",
        "GRANT SELECT ON products TO reader");
    fixture = new Fixture(new TestDatabase(db.url(), "reader", "sesame"), folder);
    assertFails(() -> send(named(CREATE, "A", "a")), FAILED, "permission denied");
  }

  @Test
  void survivesAnOutage() {
    assertSurvivesAnOutageOf(PostgresServer.shared());
  }

  @Test
  void tellsMistakesApart() {
    assertTellsServerMistakesApart();
  }

  private List<String> indexes() {
    return db.rows("SELECT indexdef FROM pg_indexes WHERE tablename = 'products'");
  }

  @Test
  void itsOwnTypesReadBackAsExpected() {
    db.execute("CREATE TYPE mood AS ENUM ('ok')");
    assertReadsBack("interval", "90 minutes", "P1D");
    assertReadsBack("money", "12.5");
    assertReadsBack("inet", "10.0.0.1/32", "2001:DB8:0:0::1");
    assertReadsBack("timetz", "10:00+02:00");
    assertReadsBack("int4range", "[1,5]");
    assertReadsBack("jsonb", "{\"b\":1, \"a\":[true]}");
    assertReadsBack("mood[]", List.of("ok"), List.of());
    assertReadsBack("char(3)[]", List.of("a "));
    assertReadsBack("numeric(5,2)[]", List.of("1.5"));
    assertReadsBack("uuid[]", List.of("123E4567-E89B-12D3-A456-426614174000"));
    assertReadsBack("timestamptz[]", List.of("2024-01-01T10:00:00+02:00"));
    assertReadsBack("date[]", List.of("2024-01-01"));
    assertReadsBack("boolean[]", List.of("yes"));
    assertReadsBack("real[]", List.of("0.1"));
    assertReadsBack("bytea[]", List.of("AAEC/w=="));
    assertReadsBack("jsonb[]", List.of(Map.of("a", 1L)));
  }

  @Test
  void itsOwnTypesOfKeyHaveOneSpelling() {
    assertOneKey(
        "uuid", "123E4567-E89B-12D3-A456-426614174000", "123e4567e89b12d3a456426614174000");
    db.execute(
        "CREATE COLLATION blind (provider = icu, locale = 'und-u-ks-level2', deterministic = false)");
    assertOneKey("text COLLATE blind", "Été", "éTÉ");
  }

  @Test
  void writesWhateverIsolationTheDatabaseDefaultsTo() {
    db.execute(
        "ALTER DATABASE "
            + db.rows("SELECT current_database()").get(0)
            + " SET default_transaction_isolation = serializable",
        "CREATE TABLE products (sku text PRIMARY KEY, name text, level text DEFAULT current_setting('transaction_isolation'))");
    assertThat(send(named(CREATE, "A", "a"))).containsOnly("ok");
    assertThat(table()).containsExactly("A|a|read committed");
  }
}
