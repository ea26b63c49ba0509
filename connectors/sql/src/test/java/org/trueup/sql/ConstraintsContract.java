package org.trueup.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.trueup.api.Write.Kind.CREATE;
import static org.trueup.api.Write.Kind.DELETE;
import static org.trueup.api.Write.Kind.UPDATE;
import static org.trueup.sql.SqlTargetContract.NAMES;
import static org.trueup.sql.SqlTargetContract.named;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.trueup.api.KeyedTarget;
import org.trueup.api.Outcome;
import org.trueup.api.RelationalTarget;
import org.trueup.api.Shape;
import org.trueup.api.Target;
import org.trueup.api.Values;
import org.trueup.api.Write;
import org.trueup.testkit.servers.TestDatabase;

/** How the target keeps to foreign keys, unique keys and other feeds' rows, in every database. */
abstract class ConstraintsContract {
  static final Shape BY_NAME = new Shape("products", NAMES.fields(), List.of("name"));

  @TempDir Path folder;
  TestDatabase db;
  Fixture fixture;
  final List<RelationalTarget.LiveRows> live = new ArrayList<>();

  abstract TestDatabase newDatabase();

  /** Returns another spelling of the table products. */
  abstract String qualifiedName();

  @BeforeEach
  void makeDatabase() {
    db = newDatabase();
    fixture = new Fixture(db, folder);
  }

  /** Says that another feed keeps the rows of a table that have some values in a column. */
  void keep(RelationalTarget table, String column, String... values) {
    live.add(
        new RelationalTarget.LiveRows(
            table,
            "other",
            List.of(column),
            false,
            () ->
                match -> Stream.of(values).anyMatch(Values.text(match.get(0))::equalsIgnoreCase)));
  }

  List<String> send(Write... batch) {
    return send(NAMES, List.of(batch));
  }

  /** Returns "ok" or the reason for each write. */
  List<String> send(Shape shape, List<Write> batch) {
    try (KeyedTarget.Writer writer = fixture.target("products").open(shape, live)) {
      return writer.write(batch).stream()
          .map(
              outcome -> outcome instanceof Outcome.Refused refused ? refused.why().reason() : "ok")
          .toList();
    }
  }

  List<String> rows(String table) {
    return db.rows("SELECT * FROM " + table + " ORDER BY 1");
  }

  static Write moved(Object sku, String from, String to) {
    return named(UPDATE, sku, to).formerly(List.of(List.of(from)));
  }

  /** Makes a table whose rows refer to the products, or to another such table. */
  void makeChild(String table, String parent, String rule, String values) {
    db.execute(
        "CREATE TABLE %s (sku varchar(9) PRIMARY KEY, owner varchar(9), FOREIGN KEY (owner) REFERENCES %s (sku) %s)"
            .formatted(table, parent, rule),
        "INSERT INTO " + table + " VALUES " + values);
  }

  void makeProducts() {
    db.execute(
        "CREATE TABLE products (sku varchar(9) PRIMARY KEY, name varchar(9))",
        "INSERT INTO products VALUES ('A', 'a'), ('B', 'b'), ('C', 'c')");
  }

  void makeTree(String rule) {
    db.execute(
        "DROP TABLE IF EXISTS products",
        "CREATE TABLE products (sku varchar(9) PRIMARY KEY, name varchar(9), FOREIGN KEY (name) REFERENCES products (sku) "
            + rule
            + ")",
        "CREATE INDEX parents ON products (name)");
  }

  /** Returns a chain in which each row refers to the next. */
  static List<Write> chain(Write.Kind kind, int length, @Nullable String end) {
    return IntStream.range(0, length)
        .mapToObj(i -> named(kind, "P" + i, i + 1 < length ? "P" + (i + 1) : end))
        .toList();
  }

  @Test
  void anOrphanIsRefusedAndTheOthersLand() {
    db.execute(
        "CREATE TABLE brands (code varchar(9) PRIMARY KEY)",
        "INSERT INTO brands VALUES ('x')",
        "CREATE TABLE products (sku varchar(9) PRIMARY KEY, name varchar(9), FOREIGN KEY (name) REFERENCES brands (code))");
    List<String> outcomes =
        send(named(CREATE, "A", "x"), named(CREATE, "B", null), named(CREATE, "C", "y"));
    assertThat(outcomes)
        .startsWith("ok", "ok")
        .last()
        .asString()
        .containsIgnoringCase("foreign key");
    assertThat(send(named(UPDATE, "A", "y")).get(0)).containsIgnoringCase("foreign key");
    assertThat(rows("products")).containsExactly("A|x", "B|null");
  }

  @Test
  void aRowThatAnotherRefersToIsNeitherDeletedNorMoved() {
    makeProducts();
    makeChild("variants", "products", "", "('1', 'A'), ('2', 'B')");
    assertThat(
            send(
                named(DELETE, "A", null),
                named(UPDATE, "Z", "b").formerly(List.of(List.of("B"))),
                named(DELETE, "C", null)))
        .map(why -> why.toLowerCase(Locale.ROOT).contains("foreign key"))
        .containsExactly(true, true, false);
    assertThat(rows("products")).containsExactly("A|a", "B|b");
  }

  @Test
  void aDeleteNeverCascadesIntoALiveRow() {
    makeProducts();
    makeChild("variants", "products", "ON DELETE CASCADE", "('1', 'A'), ('2', 'C')");
    makeChild("prices", "variants", "ON DELETE CASCADE", "('p', '1'), ('q', '2')");
    makeChild("offers", "products", "ON DELETE SET NULL", "('o', 'B'), ('r', 'C')");
    keep(fixture.target("prices"), "sku", "p");
    keep(fixture.target("offers"), "sku", "o");
    List<String> outcomes =
        send(named(DELETE, "A", null), named(DELETE, "B", null), named(DELETE, "C", null));
    assertThat(outcomes.get(0)).contains("delete the row", "sku 'p' in the feed other");
    assertThat(outcomes.get(1)).contains("change the row", "sku 'o'");
    assertThat(outcomes.get(2)).as("rows that are not Trueup's go").isEqualTo("ok");
    assertThat(rows("prices")).containsExactly("p|1");
    assertThat(rows("offers")).containsExactly("o|B", "r|null");
  }

  @Test
  void liveRowsFollowAMovedKeyButAreNotCutOffByIt() {
    makeProducts();
    makeChild("variants", "products", "ON UPDATE CASCADE", "('1', 'A')");
    makeChild("offers", "products", "ON UPDATE SET NULL", "('o', 'B')");
    keep(fixture.target("variants"), "sku", "1");
    keep(fixture.target("offers"), "sku", "o");
    assertThat(
            send(
                named(UPDATE, "Y", "a").formerly(List.of(List.of("A"))),
                named(UPDATE, "Z", "b").formerly(List.of(List.of("B")))))
        .startsWith("ok")
        .last()
        .asString()
        .contains("is not changed", "sku 'o'");
    assertThat(rows("variants")).containsExactly("1|Y");
    assertThat(rows("offers")).containsExactly("o|B");
  }

  @Test
  void aDeepChainIsWrittenAndDeletedInAnyOrder() {
    for (String rule : List.of("", "ON DELETE CASCADE")) {
      makeTree(rule);
      assertThat(send(NAMES, chain(CREATE, 2_000, null))).containsOnly("ok");
      assertThat(rows("products")).hasSize(2_000);
      List<Write> parentsFirst = new ArrayList<>(chain(DELETE, 2_000, null));
      Collections.reverse(parentsFirst);
      assertThat(send(NAMES, parentsFirst)).containsOnly("ok");
      assertThat(rows("products")).isEmpty();
    }
  }

  @Test
  void aChainWithABadEndIsRefusedAsAWhole() {
    makeTree("ON DELETE CASCADE");
    List<String> outcomes = send(NAMES, chain(CREATE, 2_000, "none"));
    assertThat(outcomes)
        .doesNotContain("ok")
        .first()
        .asString()
        .contains("'P1', which was refused");
    send(NAMES, chain(CREATE, 2_000, null));
    keep(fixture.target("products"), "sku", "P0");
    assertThat(send(NAMES, chain(DELETE, 2_000, null).subList(1, 2_000))).doesNotContain("ok");
    assertThat(rows("products")).hasSize(2_000);
  }

  @Test
  void aChildLeavesItsParentBeforeThatIsDeleted() {
    for (String rule : List.of("", "ON DELETE CASCADE", "ON DELETE SET NULL")) {
      makeTree(rule);
      send(named(CREATE, "old", null), named(CREATE, "child", "old"));
      assertThat(send(named(DELETE, "old", null), named(UPDATE, "child", "bad")))
          .doesNotContain("ok");
      assertThat(
              send(
                  named(DELETE, "old", null),
                  named(UPDATE, "child", "new"),
                  named(CREATE, "new", null)))
          .containsOnly("ok");
      assertThat(rows("products")).as(rule).containsExactly("child|new", "new|null");
    }
  }

  @Test
  void aCycleIsMadeAndRemoved() {
    makeTree("");
    assertThat(
            send(
                named(CREATE, "A", "B"),
                named(CREATE, "B", "A"),
                named(CREATE, "C", "C"),
                named(CREATE, "D", "bad")))
        .startsWith("ok", "ok", "ok");
    assertThat(rows("products")).containsExactly("A|B", "B|A", "C|C");
    assertThat(send(named(DELETE, "A", null), named(DELETE, "B", null), named(DELETE, "C", null)))
        .containsOnly("ok");
    assertThat(rows("products")).isEmpty();
  }

  void assertRotates(String type, String... values) {
    db.execute(
        "DROP TABLE IF EXISTS products",
        "CREATE TABLE products (sku varchar(9) PRIMARY KEY, name " + type + ", UNIQUE (name))");
    for (int shift = 0; shift < 2; shift++) {
      List<Write> batch = new ArrayList<>();
      for (int i = 0; i < values.length; i++) {
        batch.add(named(UPDATE, "P" + i, values[(i + shift) % values.length]));
      }
      assertThat(send(NAMES, batch)).as(type).containsOnly("ok");
      assertThat(rows("products"))
          .containsExactlyInAnyOrderElementsOf(
              batch.stream().map(write -> write.key() + "|" + write.record().get("name")).toList());
    }
  }

  @Test
  void uniqueValuesRotateThroughPlaceholders() {
    assertRotates("varchar(40)", "x", "y");
    assertRotates("varchar(40) NOT NULL", "x", "y", "z");
    assertRotates("char(1) NOT NULL", "a", "b", "c", "d");
    assertRotates("varchar(40) NOT NULL CHECK (name LIKE '____-__')", "1234-ab", "5678-cd");
    assertRotates("integer NOT NULL CHECK (name < 3)", "1", "2");
    assertRotates("date NOT NULL", "2024-01-01", "2024-01-02");
    assertRotates(
        "integer NOT NULL",
        IntStream.range(0, 2_000).mapToObj(String::valueOf).toArray(String[]::new));
  }

  @Test
  void valuesShiftWithoutAPlaceholderAndASwapThatHasNoneIsRefused() {
    db.execute(
        "CREATE TABLE products (sku varchar(9) PRIMARY KEY, name integer NOT NULL CHECK (name BETWEEN 1 AND 4), UNIQUE (name))",
        "INSERT INTO products VALUES ('A', 1), ('B', 2), ('C', 3)");
    assertThat(
            send(
                named(UPDATE, "A", 2L),
                named(UPDATE, "B", 3L),
                named(UPDATE, "C", 4L),
                named(CREATE, "D", 1L)))
        .containsOnly("ok");
    assertThat(send(named(UPDATE, "A", 3L), named(UPDATE, "B", 2L))).doesNotContain("ok");
    assertThat(rows("products")).containsExactly("A|2", "B|3", "C|4", "D|1");
  }

  @Test
  void rowsMoveWithTheirRecordsWhenMatchValuesRotateOrShift() {
    for (String key : List.of("", "UNIQUE", "PRIMARY KEY")) {
      db.execute(
          "DROP TABLE IF EXISTS products",
          "CREATE TABLE products (sku varchar(9), name varchar(9) " + key + ", stock integer)",
          "INSERT INTO products VALUES ('A', 'x', 1), ('B', 'y', 2), ('C', 'z', 3), ('D', 'p', 4), ('E', 'q', 5)");
      List<Write> batch =
          List.of(
              moved("A", "x", "y"),
              moved("B", "y", "z"),
              moved("C", "z", "x"),
              moved("D", "p", "q"),
              moved("E", "q", "r"),
              named(CREATE, "F", "p"));
      for (int i = 0; i < 2; i++) {
        assertThat(send(BY_NAME, batch)).containsOnly("ok");
        assertThat(rows("products"))
            .as(key)
            .containsExactly("A|y|1", "B|z|2", "C|x|3", "D|q|4", "E|r|5", "F|p|null");
      }
    }
  }

  @Test
  void halfASwapNeverTakesTheOtherRecordsRow() {
    db.execute(
        "CREATE TABLE products (sku integer CHECK (sku < 9), name varchar(9))",
        "INSERT INTO products VALUES (1, 'x'), (2, 'y')");
    for (Object bad : List.of(9L, "two")) {
      assertThat(send(BY_NAME, List.of(moved(1L, "x", "y"), moved(bad, "y", "x"))))
          .doesNotContain("ok");
      assertThat(rows("products")).containsExactly("1|x", "2|y");
    }
  }

  @Test
  void aRowThatAnotherFeedFoundByOtherColumnsOrAnotherNameIsLeftAlone() {
    makeProducts();
    keep(fixture.target("products"), "name", "a");
    String otherUrl =
        db.urlWithCredentials().replace("127.0.0.1", "localhost")
            + (db.user().isEmpty() ? "?busy_timeout=900" : "");
    keep(
        (RelationalTarget)
            fixture.build(Target.class, Map.of("url", otherUrl, "table", qualifiedName())),
        "sku",
        "B");
    List<String> outcomes =
        send(named(CREATE, "A", "mine"), named(CREATE, "B", "mine"), named(CREATE, "C", "mine"));
    assertThat(outcomes.get(0)).contains("belongs to the record with name 'a' in the feed other");
    assertThat(outcomes.get(1)).contains("sku 'B'");
    assertThat(
            send(
                named(DELETE, "A", null),
                named(UPDATE, "D", "d").formerly(List.of(List.of("B"))),
                named(DELETE, "C", null)))
        .containsOnly("ok");
    assertThat(rows("products")).containsExactly("A|a", "B|b", "D|d");
  }

  @Test
  void aTableOfTheSameNameInAnotherDatabaseOwnsNothing() {
    makeProducts();
    Fixture elsewhere =
        new Fixture(
            db.user().isEmpty() ? TestDatabase.sqlite(folder.resolve("other.db")) : newDatabase(),
            folder);
    elsewhere.send(NAMES, List.of(named(CREATE, "A", "a")));
    keep(elsewhere.target("products"), "sku", "A");
    assertThat(send(named(DELETE, "A", null))).containsOnly("ok");
    assertThat(rows("products")).containsExactly("B|b", "C|c");
  }
}
