package org.trueup.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.trueup.engine.Trueup;
import org.trueup.engine.ledger.Problem;
import org.trueup.engine.run.Progress;

/** What a run that has nothing to send finds in a real table. */
class TableChecksTest {
  private static final String JOB =
      """
      feeds: { p: { key: sku, from: { file: in.csv } } }
      targets: { shop: { to: { sql: { url: 'jdbc:sqlite:%s?busy_timeout=1', table: items } } } }
      """;

  @TempDir Path folder;
  private final List<String> notices = new ArrayList<>();
  private String database = "shop.db";

  private Trueup trueup() {
    Progress noting =
        new Progress() {
          @Override
          public void notice(String text) {
            notices.add(text);
          }
        };
    return Trueup.builder().progress(noting).openText(JOB.formatted(database), folder);
  }

  private Connection connect() throws SQLException {
    return DriverManager.getConnection("jdbc:sqlite:" + folder.resolve(database));
  }

  private void execute(String sql) throws SQLException {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private int verify(boolean repair) {
    return trueup().verify(Optional.empty(), repair, 10).exitCode();
  }

  @BeforeEach
  void load() throws IOException, SQLException {
    Files.writeString(folder.resolve("in.csv"), "sku,name\nA,Lamp\nB,Desk\n");
    execute("CREATE TABLE items (sku TEXT, name TEXT)");
    assertThat(trueup().run().exitCode()).isZero();
  }

  @Test
  void aLockedTableIsOnlyANotice() throws SQLException {
    try (Connection other = connect();
        Statement statement = other.createStatement()) {
      statement.execute("BEGIN EXCLUSIVE");
      assertThat(trueup().run().exitCode()).isZero();
    }
    assertThat(notices).singleElement().asString().contains("could not be read back", "locked");
  }

  @Test
  void aDroppedColumnIsAnErrorUnlessTheTableIsTrueupsOwn() throws SQLException {
    execute("ALTER TABLE items DROP COLUMN name");
    assertThat(trueup().run().exitCode()).isEqualTo(2);
    execute("DROP TABLE items");
    assertThat(trueup().run().exitCode()).isZero();
    execute("ALTER TABLE items DROP COLUMN name");
    assertThat(trueup().run().exitCode()).isEqualTo(3);
    assertThat(verify(true)).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"Lamp", "Other"})
  void aSecondRowOfAKeyIsAProblemUntilOneIsRemoved(String name) throws SQLException {
    execute("INSERT INTO items VALUES ('A', '" + name + "'), ('own', 'x'), ('own', 'y')");
    assertThat(trueup().run().exitCode()).isEqualTo(3);
    assertThat(verify(true)).isEqualTo(3);
    assertThat(trueup().run().problems().first())
        .singleElement()
        .satisfies(
            problem -> {
              assertThat(problem.kind()).isEqualTo(Problem.Kind.DRIFT);
              assertThat(problem.flaw().reason()).contains("remove all but one");
            });
    execute("DELETE FROM items WHERE rowid = 3");
    assertThat(trueup().run().exitCode()).isZero();
  }

  @Test
  void verifyTakesAnUnexplainedAddressForAConfigurationError() {
    database = "other.db";
    assertThat(verify(false)).isEqualTo(2);
  }
}
