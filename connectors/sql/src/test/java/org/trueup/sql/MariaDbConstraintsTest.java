package org.trueup.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.trueup.api.Write.Kind.CREATE;
import static org.trueup.sql.SqlTargetContract.named;

import org.junit.jupiter.api.Test;
import org.trueup.testkit.servers.MariaDbServer;
import org.trueup.testkit.servers.TestDatabase;

class MariaDbConstraintsTest extends ConstraintsContract {
  @Override
  TestDatabase newDatabase() {
    return MariaDbServer.shared().newDatabase();
  }

  @Override
  String qualifiedName() {
    return db.rows("SELECT DATABASE()").get(0) + ".products";
  }

  @Test
  void countersEndAheadOfTheIds() {
    db.execute(
        "CREATE SEQUENCE ids",
        "CREATE TABLE products (sku integer PRIMARY KEY AUTO_INCREMENT, name integer DEFAULT NEXT VALUE FOR ids)");
    send(named(CREATE, 7L, 5_000L));
    send(named(CREATE, 3L, 2L));
    db.execute("INSERT INTO products VALUES ()");
    assertThat(rows("products")).endsWith("8|5001");
  }
}
