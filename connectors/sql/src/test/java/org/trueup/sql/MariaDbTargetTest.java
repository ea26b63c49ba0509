package org.trueup.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.trueup.api.SyncException.Kind.CONFIGURATION;
import static org.trueup.api.Write.Kind.CREATE;
import static org.trueup.sql.Fixture.assertFails;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.trueup.testkit.servers.MariaDbServer;
import org.trueup.testkit.servers.TestDatabase;

class MariaDbTargetTest extends SqlTargetContract {
  @Override
  TestDatabase newDatabase() {
    return MariaDbServer.shared().newDatabase();
  }

  @Override
  String surrogateKey() {
    return "integer PRIMARY KEY AUTO_INCREMENT";
  }

  @Override
  String caseBlindText() {
    return "varchar(9)";
  }

  @Test
  void aWriterThatStallsLosesItsTurn() throws Exception {
    assertOutlastsStalledWriter(new MariaDb(), session -> session);
  }

  @Test
  void aDiscoveredNameThatItCannotHoldStopsOnlyItsRecords() {
    assertStopsOnlyItsRecords(discovered("sku", "name", "Name"), "cannot tell");
    assertStopsOnlyItsRecords(discovered("sku", "name", "c".repeat(65)), "longer than");
    assertStopsOnlyItsRecords(discovered("sku", "name", "size "), "space");
  }

  @Test
  void keepsAndRefusesByItsOwnTypes() {
    assertKeeps("float", "1234567.9", new BigDecimal("1234567.9"));
    assertKeeps("bigint unsigned", "18446744073709551615", new BigDecimal("18446744073709551615"));
    assertKeeps("boolean", "yes", 1L);
    assertKeeps("bit(1)", true, true);
    assertKeeps("enum('a''b','1')", "a'b", "a'b");
    assertKeeps(
        "uuid", "{123E4567-E89B-12D3-A456-426614174000}", "123e4567-e89b-12d3-a456-426614174000");
    assertKeeps("blob", "AAEC/w==", "AAEC/w==");
    assertKeeps("json", Map.of("a", 1L), "{\"a\":1}");
    assertKeeps(
        "timestamp(3) NULL",
        "2024-03-10T02:30:00.5+01:00",
        Instant.parse("2024-03-10T01:30:00.5Z"));
    assertRefuses("decimal(12,2)", new BigDecimal("0.045"), "name|0.045|would be rounded");
    assertRefuses("double(5,2)", "0.045", "rounded");
    assertRefuses("varchar(3)", "abc ", "longer than 3");
    assertRefuses("datetime", "2024-01-01 10:00:00.5", "rounded");
    assertRefuses("time", "10:00:00.5", "rounded");
    assertRefuses("tinyint", 300L, "name|300|not between -128 and 127");
    assertRefuses("smallint unsigned", -1L, "name|-1|not between 0 and 65535");
    assertRefuses("mediumint", 8388608L, "name|8388608|not between");
    assertRefuses("int", 2147483648L, "name|2147483648|not between");
    assertRefuses("bit(4)", 16L, "name|16|not between 0 and 15");
    assertRefuses(
        "bigint unsigned", "18446744073709551616", "name|18446744073709551616|not between");
    assertKeeps("int unsigned", 4294967295L, 4294967295L);
    assertRefuses("enum('a','b')", "1", "allowed");
    assertRefuses("year", 24L, "between");
    assertRefuses("text CHARSET latin1", "東", "Incorrect string");
  }

  @Test
  void aKeyOutsideTheColumnsCharacterSetStopsOnlyItself() {
    db.execute(
        "CREATE TABLE products (sku varchar(9) CHARSET latin1 PRIMARY KEY, name text)",
        "INSERT INTO products VALUES ('?', 'x')");
    List<String> outcomes = send(named(CREATE, "東", "a"), named(CREATE, "é", "b"));
    assertThat(outcomes).endsWith("ok").containsOnlyOnce("ok");
    assertThat(table()).containsExactly("?|x", "é|b");
  }

  @Test
  void aTriggersMessageIsTheReason() {
    db.execute(
        "CREATE TABLE products (sku varchar(9) PRIMARY KEY, name text)",
        "CREATE TRIGGER t BEFORE INSERT ON products FOR EACH ROW IF new.name = 'bad' THEN SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'no thanks'; END IF");
    assertThat(send(named(CREATE, "A", "a"), named(CREATE, "B", "bad")))
        .containsExactly("ok", "||no thanks");
  }

  @Test
  void aTableThatCannotRollBackIsAnError() {
    db.execute("CREATE TABLE products (sku varchar(9), name text) ENGINE=MyISAM");
    assertFails(() -> target().check(List.of(NAMES)), CONFIGURATION, "InnoDB");
  }

  @Test
  void survivesAnOutage() {
    assertSurvivesAnOutageOf(MariaDbServer.shared());
  }

  @Test
  void tellsMistakesApart() {
    assertTellsServerMistakesApart();
  }

  @Test
  void itsOwnTypesReadBackAsExpected() {
    assertReadsBack("time(3)", "10:00:00.5", "-100:00", "0:00");
    assertReadsBack("set('b','a')", "a,b", "a,a");
    assertReadsBack("float(7,2)", "12.1");
    assertReadsBack("year", "2024");
    assertReadsBack("bit(4)", 5L);
    assertReadsBack("int(5) zerofill", 5L);
    assertReadsBack("decimal(5,2) zerofill", "1.5");
  }

  @Test
  void itsOwnTypesOfKeyHaveOneSpelling() {
    assertOneKey(
        "uuid", "123E4567-E89B-12D3-A456-426614174000", "123e4567e89b12d3a456426614174000");
    assertOneKey("varchar(9) CHARSET utf8mb4", "Été", "éTÉ");
    assertOneKey("varchar(9) CHARSET ascii", "A", "a");
  }
}
