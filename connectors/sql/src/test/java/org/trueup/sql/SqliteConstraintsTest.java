package org.trueup.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.trueup.api.Write.Kind.CREATE;
import static org.trueup.api.Write.Kind.DELETE;
import static org.trueup.api.Write.Kind.UPDATE;
import static org.trueup.sql.SqlTargetContract.named;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.trueup.testkit.servers.TestDatabase;

class SqliteConstraintsTest extends ConstraintsContract {
  @Override
  TestDatabase newDatabase() {
    return TestDatabase.sqlite(folder.resolve("shop.db"));
  }

  @Override
  String qualifiedName() {
    return "main.Products";
  }

  private void turnCascadesOn() {
    fixture = new Fixture(new TestDatabase(db.url() + "?foreign_keys=on", "", ""), folder);
  }

  @Test
  @Override
  void aDeleteNeverCascadesIntoALiveRow() {
    turnCascadesOn();
    super.aDeleteNeverCascadesIntoALiveRow();
  }

  @Test
  @Override
  void liveRowsFollowAMovedKeyButAreNotCutOffByIt() {
    turnCascadesOn();
    super.liveRowsFollowAMovedKeyButAreNotCutOffByIt();
  }

  @Test
  void nothingCascadesSoADeleteThatWouldLeaveAnOrphanIsRefused() {
    makeProducts();
    makeChild("variants", "products", "ON DELETE CASCADE", "('1', 'A'), ('2', 'gone')");
    assertThat(send(named(DELETE, "B", null), named(DELETE, "A", null)))
        .startsWith("ok")
        .last()
        .asString()
        .contains("'variants'", "cascades are off");
    assertThat(rows("variants")).hasSize(2);
  }

  @Test
  void anOrphanThatWasThereIsNoWritesFault() {
    db.execute(
        "CREATE TABLE brands (code text PRIMARY KEY)",
        "CREATE TABLE products (sku text PRIMARY KEY, name text, brand text REFERENCES brands)",
        "INSERT INTO products VALUES ('A', 'a', 'gone'), ('B', 'b', 'gone')");
    assertThat(send(named(UPDATE, "A", "new"), named(DELETE, "B", null), named(CREATE, "C", "c")))
        .containsOnly("ok");
  }

  @Test
  void referencesAreComparedByTheParentsAffinityAndCollation() {
    db.execute(
        "CREATE TABLE brands (id integer PRIMARY KEY, code text COLLATE NOCASE UNIQUE)",
        "INSERT INTO brands VALUES (1, 'X')",
        "CREATE TABLE products (sku text PRIMARY KEY REFERENCES Brands (CODE), name text REFERENCES brands, id blob UNIQUE DEFAULT x'00ff')",
        "CREATE TABLE variants (product blob REFERENCES products (id))",
        "INSERT INTO variants VALUES (x'00ff')");
    assertThat(send(named(CREATE, "x", "1"))).containsOnly("ok");
    assertThat(send(named(DELETE, "x", null)).get(0)).contains("'variants'");
  }

  @Test
  void rowIdsAndValuesUnderAnExpressionIndexSwap() {
    db.execute(
        "CREATE TABLE products (sku text NOT NULL, name integer PRIMARY KEY)",
        "CREATE UNIQUE INDEX lowered ON products (lower(sku))",
        "INSERT INTO products VALUES ('a', 1), ('b', 2)");
    assertThat(send(named(UPDATE, "a", 2L), named(UPDATE, "b", 1L))).containsOnly("ok");
    assertThat(send(BY_NAME, List.of(named(UPDATE, "A", 1L), named(UPDATE, "B", 2L))))
        .containsOnly("ok");
    assertThat(rows("products")).containsExactly("A|1", "B|2");
  }
}
