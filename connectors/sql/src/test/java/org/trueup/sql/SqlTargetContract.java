package org.trueup.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.trueup.api.Outcome.CONFIRMED;
import static org.trueup.api.Outcome.TOOK_OVER;
import static org.trueup.api.SyncException.Kind.CONFIGURATION;
import static org.trueup.api.SyncException.Kind.FAILED;
import static org.trueup.api.SyncException.Kind.UNAVAILABLE;
import static org.trueup.api.Write.Kind.CREATE;
import static org.trueup.api.Write.Kind.DELETE;
import static org.trueup.api.Write.Kind.UPDATE;
import static org.trueup.sql.Fixture.assertFails;
import static org.trueup.testkit.Samples.record;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.trueup.api.Field;
import org.trueup.api.KeyedTarget;
import org.trueup.api.Outcome;
import org.trueup.api.ReadBack;
import org.trueup.api.ReadRequest;
import org.trueup.api.RelationalTarget;
import org.trueup.api.Shape;
import org.trueup.api.Target;
import org.trueup.api.ValueType;
import org.trueup.api.Write;
import org.trueup.testkit.KeyedTargetContract;
import org.trueup.testkit.Samples;
import org.trueup.testkit.SourceContract;
import org.trueup.testkit.servers.DatabaseServer;
import org.trueup.testkit.servers.TestDatabase;

/** What the target does in every database. */
abstract class SqlTargetContract extends KeyedTargetContract {
  @TempDir Path folder;
  TestDatabase db;
  Fixture fixture;

  abstract TestDatabase newDatabase();

  @BeforeEach
  void makeDatabase() {
    db = newDatabase();
    fixture = new Fixture(db, folder);
  }

  @Override
  protected KeyedTarget target() {
    return fixture.target("products");
  }

  @Override
  protected List<Map<String, @Nullable Object>> stored(Shape shape) {
    return Samples.fieldsOf(
        SourceContract.rowsOf(
            fixture.source(Map.of("table", "products")), ReadRequest.everything()));
  }

  @Override
  protected List<String> secrets() {
    return fixture.secrets();
  }

  @Override
  protected Optional<Map<String, @Nullable Object>> refusedProduct() {
    db.execute(
        "CREATE TABLE products (sku varchar(20) PRIMARY KEY, name text CHECK (name <> 'Bad'), price decimal(9,2))");
    return Optional.of(Samples.product("X", "Bad", "1"));
  }

  static final Shape NAMES = shape("sku", "name");

  /** Returns the type of an integer primary key that numbers itself. */
  abstract String surrogateKey();

  /** Returns a text type that ignores case. */
  abstract String caseBlindText();

  static Shape shape(String... fields) {
    return new Shape(
        "products",
        Stream.of(fields).map(name -> new Field(name, ValueType.ANY)).toList(),
        List.of(fields[0]));
  }

  static Write named(Write.Kind kind, Object sku, @Nullable Object name) {
    return Samples.write(NAMES, kind, record("sku", sku, "name", name));
  }

  /** Sends writes, and returns "ok" or the column, value and reason for each. */
  List<String> send(Write... batch) {
    return send(NAMES, batch);
  }

  List<String> send(Shape shape, Write... batch) {
    return fixture.send(shape, List.of(batch)).stream()
        .map(
            outcome ->
                outcome instanceof Outcome.Refused refused
                    ? refused.why().column()
                        + "|"
                        + refused.why().value()
                        + "|"
                        + refused.why().reason()
                    : "ok")
        .toList();
  }

  /** Has another writer take its turn on the table and then stall, as a frozen process would. */
  void assertOutlastsStalledWriter(TargetDialect dialect, Session.Owner<?> lastAct)
      throws SQLException {
    send(named(CREATE, "A", "a"));
    try (Session stalled = new Session(db.connect())) {
      stalled.connection().setAutoCommit(false);
      dialect.begin(stalled, new TableName(null, "products"));
      stalled.execute("UPDATE products SET name = 'stale'");
      lastAct.build(stalled);
      assertFails(() -> send(named(CREATE, "B", "b")), UNAVAILABLE, "products");
      LockSupport.parkNanos(
          TimeUnit.SECONDS.toNanos(TargetDialect.STALLED_SECONDS - Dialect.WAIT_SECONDS + 1));
      assertThat(send(named(CREATE, "B", "b"))).containsExactly("ok");
      assertThat(table()).containsExactly("A|a", "B|b");
    }
  }

  List<String> table() {
    return db.rows("SELECT * FROM products ORDER BY 1");
  }

  /** Checks that a value arrives in a column of a type, both as a new row and as an update. */
  void assertKeeps(String type, Object value, @Nullable Object readBack) {
    makeColumn(type);
    assertThat(send(named(CREATE, "new", value))).as(type).containsOnly("ok");
    assertThat(send(named(UPDATE, "old", value))).as(type).containsOnly("ok");
    assertThat(stored(NAMES))
        .as(type)
        .extracting(row -> row.get("name"))
        .containsExactly(readBack, readBack);
    assertListsAsExpected(type, value);
  }

  /** Checks that values which were written show no difference when they are read back. */
  void assertReadsBack(String type, Object... values) {
    makeColumn(type);
    for (Object value : values) {
      assertThat(send(named(UPDATE, "new", value), named(UPDATE, "old", value)))
          .as(type)
          .containsOnly("ok");
      assertListsAsExpected(type, value);
    }
  }

  private void assertListsAsExpected(String type, Object value) {
    try (ReadBack.Listing listing = (ReadBack.Listing) target().readBack(NAMES)) {
      Map<String, @Nullable Object> record = record("sku", "new", "name", value);
      List<@Nullable Object> found = new ArrayList<>();
      listing.forEach(item -> found.add(withoutScale(item.get("name"))));
      listing.forEachOf(
          List.of(record), List.of(), item -> found.add(withoutScale(item.get("name"))));
      assertThat(found)
          .as(type)
          .hasSize(3)
          .containsOnly(withoutScale(listing.expected(record).get("name")));
    }
  }

  private static @Nullable Object withoutScale(@Nullable Object value) {
    return value instanceof Number ? new BigDecimal(value.toString()).stripTrailingZeros() : value;
  }

  @Test
  void aRightValueReadsBackAsExpected() {
    assertReadsBack("decimal(12,2)", "12.5", 3L, "-0.0", "1e2");
    assertReadsBack("double precision", "0.1", "1e22", 7L, "1.50");
    assertReadsBack("real", "0.5", "100");
    assertReadsBack("char(5)", "ab ", " a", "", 12L);
    assertReadsBack("varchar(9)", "ab ", true, new BigDecimal("1.50"));
    assertReadsBack("boolean", "yes", false, 1L);
    assertReadsBack("date", "2024-02-29T00:00:00Z", "1500-03-01");
    assertReadsBack("timestamp", "2024-03-31T02:30:00+02:00", LocalDate.of(2024, 1, 1));
    assertReadsBack("time", "10:00", "9:05:00", "10:00:00.000");
    assertReadsBack("json", Map.of("a", List.of(1L)), "{ \"b\": 1.50 }");
  }

  @Test
  void aLookUpFindsTheRowsThatTheWriterWould() {
    db.execute("CREATE TABLE products (sku varchar(9), name text)");
    try (ReadBack.Listing listing = (ReadBack.Listing) target().readBack(NAMES)) {
      assertThat(listing.isEmpty()).isTrue();
      db.execute(
          "INSERT INTO products VALUES ('A', 'a'), (' B', 'b'), ('C', 'c'), ('D', 'd'), ('D', 'twin')");
      assertThat(listing.isEmpty()).isFalse();
      List<@Nullable Object> names = new ArrayList<>();
      listing.forEachOf(
          Stream.of("A", "B", "D", "gone").map(sku -> record("sku", sku)).toList(),
          List.of(),
          item -> names.add(item.get("name")));
      assertThat(names).containsOnlyOnce("a", "b", "d", "twin");
      names.clear();
      listing.forEachOf(
          List.of(record("sku", "A"), record("sku", "B")),
          List.of(record("sku", "C"), record("sku", "gone")),
          item -> names.add(item.get("name")));
      assertThat(names).containsExactlyInAnyOrder("a", "b", "c");
    }
  }

  /** Checks that two spellings are one key, to the engine and to the writer. */
  void assertOneKey(String type, String first, String second) {
    db.execute(
        "DROP TABLE IF EXISTS products",
        "CREATE TABLE products (sku " + type + " PRIMARY KEY, name text, note text)");
    UnaryOperator<List<Object>> stored = fixture.target("products").storedKeys(NAMES).orElseThrow();
    assertThat(stored.apply(List.of(first))).as(type).isEqualTo(stored.apply(List.of(second)));
    assertThat(send(named(CREATE, first, "a"))).as(type).containsOnly("ok");
    db.execute("UPDATE products SET note = 'mine'");
    assertThat(send(named(UPDATE, second, "b"))).as(type).containsOnly("ok");
    assertThat(db.rows("SELECT name, note FROM products")).as(type).containsExactly("b|mine");
  }

  @Test
  void keysAreComparedAsTheTableStoresThem() {
    assertOneKey("decimal(9,2)", "1.5", "1.500");
    assertOneKey("date", "2024-02-29", "2024-02-29T00:00:00Z");
    assertOneKey(caseBlindText(), "A1", "a1");
    assertThat(db.rows("SELECT sku FROM products")).containsExactly("a1");
    assertOneKey("integer", "1", "1.0");
    UnaryOperator<List<Object>> stored = fixture.target("products").storedKeys(NAMES).orElseThrow();
    assertThat(stored.apply(List.of("01"))).containsExactly(1L);
    assertThat(stored.apply(List.of("1.5"))).containsExactly("1.5");
  }

  @Test
  void aTableThatTrueupMakesTellsAllKeysApart() {
    assertThat(fixture.target("products").storedKeys(NAMES)).isEmpty();
    send(named(CREATE, "A", "a"));
    assertThat(fixture.target("products").storedKeys(NAMES)).isEmpty();
  }

  @Test
  void namesTheTablesThatItRefersTo() {
    db.execute(
        "CREATE TABLE brands (code varchar(9) PRIMARY KEY)",
        "CREATE TABLE colours (code varchar(9) PRIMARY KEY)",
        "CREATE TABLE products (sku varchar(9), name varchar(9), FOREIGN KEY (name) REFERENCES brands (code))");
    RelationalTarget brands = fixture.target("brands");
    RelationalTarget products = fixture.target("products");
    RelationalTarget elsewhere =
        new Fixture(TestDatabase.sqlite(folder.resolve("other.db")), folder).target("brands");
    elsewhere.open(NAMES).close();
    List<RelationalTarget> all =
        List.of(fixture.target("colours"), brands, products, elsewhere, fixture.target("none"));
    assertThat(products.refersTo(all)).containsExactly(brands);
    assertThat(brands.refersTo(all)).isEmpty();
  }

  void assertRefuses(String type, Object value, String reason) {
    makeColumn(type);
    assertThat(send(named(CREATE, "new", value), named(UPDATE, "old", value)))
        .as(type + " " + value)
        .allMatch(why -> why.contains(reason));
    assertThat(table()).containsExactly("old|null");
  }

  private void makeColumn(String type) {
    db.execute(
        "DROP TABLE IF EXISTS products",
        "CREATE TABLE products (sku varchar(9) PRIMARY KEY, name " + type + ")",
        "INSERT INTO products (sku) VALUES ('old')");
  }

  @Test
  void convertsWhenNothingIsLost() {
    assertKeeps("integer", "12", 12L);
    assertKeeps("integer", new BigDecimal("12.00"), 12L);
    assertKeeps("integer", " ", null);
    assertKeeps("date", "2024-02-29", LocalDate.of(2024, 2, 29));
    assertKeeps("date", "", null);
    assertKeeps("decimal(12,2)", new BigDecimal("12.250"), new BigDecimal("12.25"));
    assertKeeps("double precision", "0.1", new BigDecimal("0.1"));
    assertKeeps("text", new BigDecimal("1.50"), "1.50");
    assertKeeps("text", "", "");
    assertKeeps("text", List.of("a", 1L), "[\"a\",1]");
    assertKeeps("char(5)", "ab", "ab");
  }

  @Test
  void refusesWhatAColumnWouldChange() {
    assertRefuses("integer", "1.5", "name|1.5|not a whole number");
    assertRefuses("integer", "0042", "leading zeros");
    assertRefuses("bigint", "1e30", "too large");
    assertRefuses("bigint", "1e999999999", "digits");
    assertRefuses("date", Instant.parse("2024-01-01T10:00:00Z"), "time of day");
    assertRefuses("date", "2023-02-29", "not a date");
    assertRefuses("double precision", new BigDecimal("0.12345678901234567891"), "rounded");
    assertRefuses("text", "a\0b", "NUL");
    assertRefuses("text", "a" + (char) 0xd83d, "half");
  }

  @Test
  void aKeyThatAnIntegerWouldChangeNeverOverwrites() {
    db.execute(
        "CREATE TABLE products (sku integer PRIMARY KEY, name text)",
        "INSERT INTO products VALUES (7, 'Seven')");
    assertThat(send(named(CREATE, "007", "Bond"), named(CREATE, "7.5", "Point")))
        .allMatch(why -> why.startsWith("sku|"));
    assertThat(send(named(DELETE, "7.5", null), named(CREATE, "8", "Eight"))).containsOnly("ok");
    assertThat(table()).containsExactly("7|Seven", "8|Eight");
    // The record 007 has the row only if it has inherited it from the record 7.
    assertThat(send(named(DELETE, "007", null))).containsOnly("ok");
    assertThat(table()).containsExactly("8|Eight");
  }

  @Test
  void takesOverRowsInATableWithASurrogateKey() {
    db.execute(
        "CREATE TABLE products (id " + surrogateKey() + ", SKU varchar(9), Name text, note text)",
        "INSERT INTO products (sku, name, note) VALUES ('A', 'x', 'mine'), ('B', 'x', 'one'), ('B', 'x', 'two')");
    assertThat(
            send(
                named(CREATE, "A", "Lamp"), named(CREATE, "B", "Desk"), named(CREATE, "C", "Sofa")))
        .containsExactly("ok", send(named(DELETE, "B", null)).get(0), "ok")
        .element(1)
        .asString()
        .contains("more than one row");
    assertThat(table()).containsExactly("1|A|Lamp|mine", "2|B|x|one", "3|B|x|two", "4|C|Sofa|null");
  }

  @Test
  void aStoredKeyThatDiffersOnlyByTheKeyRuleGetsNoTwin() {
    db.execute(
        "CREATE TABLE products (id " + surrogateKey() + ", sku varchar(9) UNIQUE, name text)",
        "INSERT INTO products (sku) VALUES ('A1 '), ('\u00a0B1'), ('e\u0301'), ('\tD1')");
    assertThat(send(named(CREATE, "A1", "a"), named(CREATE, "B1", "b"), named(CREATE, "é", "c")))
        .containsOnly("ok");
    assertThat(send(named(DELETE, "D1", null))).containsOnly("ok");
    assertThat(table()).containsExactly("1|A1|a", "2|B1|b", "3|é|c");
  }

  @Test
  void withoutAUniqueIndexAColumnThatIgnoresCaseNeverLetsOneKeyTouchAnother() {
    db.execute(
        "CREATE TABLE products (sku " + caseBlindText() + ", name text)",
        "INSERT INTO products VALUES ('A1', 'Theirs')");
    for (Write.Kind kind : Write.Kind.values()) {
      List<String> outcomes = send(named(kind, "a1", "Ours"), named(kind, "B1", "Fine"));
      assertThat(outcomes.get(0)).contains("sku|a1|", "'A1'");
      assertThat(outcomes.get(1)).isEqualTo("ok");
    }
    assertThat(table()).containsExactly("A1|Theirs");
  }

  @Test
  void aRenamedKeyKeepsItsRow() {
    db.execute(
        "CREATE TABLE products (id "
            + surrogateKey()
            + ", sku varchar(9) UNIQUE, name text, note text)",
        "INSERT INTO products (sku, note) VALUES ('A1', 'mine'), ('C1', 'left'), ('D1', 'there')");
    assertThat(
            send(
                named(UPDATE, "B1", "Lamp").formerly(List.of(List.of("A1"))),
                named(UPDATE, "D1", "Desk").formerly(List.of(List.of("C1")))))
        .containsOnly("ok");
    assertThat(table()).containsExactly("1|B1|Lamp|mine", "3|D1|Desk|there");
  }

  @Test
  void poisonRowsAreRefusedWithTheDatabasesWordsAndTheOthersLand() {
    db.execute(
        "CREATE TABLE products (sku varchar(9) PRIMARY KEY, name text, CONSTRAINT no_poison CHECK (name <> 'poison'))");
    for (int every : new int[] {57, 1}) {
      List<String> outcomes =
          send(
              IntStream.range(0, 300)
                  .mapToObj(i -> named(CREATE, "P" + i, i % every == 0 ? "poison" : "fine"))
                  .toArray(Write[]::new));
      for (int i = 0; i < 300; i++) {
        assertThat(outcomes.get(i)).contains(i % every == 0 ? "no_poison" : "ok");
      }
      assertThat(table()).hasSize(294);
    }
  }

  @Test
  void aUniqueValueMayPassFromOneRowToAnotherWithinABatch() {
    db.execute(
        "CREATE TABLE products (sku varchar(9) PRIMARY KEY, name varchar(9) UNIQUE)",
        "INSERT INTO products VALUES ('A', 'x'), ('B', 'y')");
    assertThat(send(named(UPDATE, "A", "y"), named(UPDATE, "B", "z"))).containsOnly("ok");
    assertThat(table()).containsExactly("A|y", "B|z");
  }

  @Test
  void onlyATableThatTrueupMadeGainsColumns() {
    send(named(CREATE, "A", "Lamp"));
    Shape wider = shape("sku", "name", "odd \"`name]?");
    fixture.send(
        wider,
        List.of(
            Samples.write(
                wider, UPDATE, record("sku", "A", "name", "Lamp", "odd \"`name]?", "x"))));
    assertThat(table()).containsExactly("A|Lamp|x");

    db.execute("CREATE TABLE theirs (sku varchar(9), title text, nmae text)");
    assertFails(
        () -> fixture.target("theirs").check(List.of(NAMES)),
        CONFIGURATION,
        "'name'",
        "Did you mean 'nmae'");
    assertFails(() -> fixture.target("theirs").open(NAMES), CONFIGURATION, "'name'");
  }

  static Shape discovered(String... fields) {
    return new Shape("products", shape(fields).fields(), List.of("sku"), true);
  }

  /** Checks that the last field stops only a record with a value in it, on two runs. */
  void assertStopsOnlyItsRecords(Shape shape, String reason) {
    String odd = shape.fields().get(shape.fields().size() - 1).name();
    target().check(List.of(shape));
    for (Write.Kind kind : List.of(CREATE, UPDATE)) {
      List<String> outcomes =
          send(
              shape,
              Samples.write(shape, kind, record("sku", "A", "name", "Lamp")),
              Samples.write(shape, kind, record("sku", "B", odd, "x")),
              Samples.write(shape, kind, record("sku", "C", odd, null)));
      assertThat(outcomes).containsExactly("ok", outcomes.get(1), "ok");
      assertThat(outcomes.get(1)).startsWith(odd + "|x|").contains(reason, "'fields'");
    }
    assertThat(send(shape, Samples.write(shape, DELETE, record("sku", "C", odd, "x"))))
        .containsOnly("ok");
    assertThat(db.rows("SELECT sku, name FROM products")).containsExactly("A|Lamp");
    db.execute("DROP TABLE products");
  }

  @Test
  void aDiscoveredFieldThatDoesNotFitStopsOnlyItsRecords() {
    assertStopsOnlyItsRecords(discovered("sku", "name", ""), "empty");
    db.execute("CREATE TABLE products (sku varchar(9), name text)");
    assertStopsOnlyItsRecords(discovered("sku", "name", "colour"), "Add the column");
    db.execute("CREATE TABLE products (sku varchar(9), name text)");
    assertStopsOnlyItsRecords(discovered("sku", "name", "Name"), "'name'");
    db.execute("CREATE TABLE products (id varchar(9), name text)");
    assertFails(() -> target().open(discovered("sku", "name")), CONFIGURATION, "'sku'");
  }

  @Test
  void discoveredFieldsPastTheLastColumnStopOnlyTheirRecords() {
    Stream<String> many = IntStream.range(0, 2_000).mapToObj(i -> "c" + i);
    assertStopsOnlyItsRecords(
        discovered(Stream.concat(Stream.of("sku", "name"), many).toArray(String[]::new)),
        "at most");
  }

  @Test
  void aRefusalByAnOutdatedPrimaryKeySaysHowToRenewIt() {
    send(named(CREATE, "A", "Lamp"));
    Shape byName = new Shape("products", NAMES.fields(), List.of("name"));
    Write[] batch = {
      Samples.write(byName, CREATE, record("sku", "A", "name", "Desk")),
      Samples.write(byName, CREATE, record("sku", null, "name", "Sofa"))
    };
    assertThat(send(byName, batch))
        .allSatisfy(why -> assertThat(why).contains("still the old one (sku)", "Drop the table"));
    db.execute("DROP TABLE products");
    assertThat(target().missing()).isTrue();
    assertThat(send(byName, batch)).containsOnly("ok");
  }

  @Test
  void aViewIsNotATarget() {
    db.execute("CREATE VIEW products AS SELECT 'a' AS sku, 'b' AS name");
    assertFails(() -> target().check(List.of(NAMES)), CONFIGURATION, "not a table");
  }

  @Test
  void writesAThousandColumns() {
    Shape wide = shape(IntStream.range(0, 1_000).mapToObj(i -> "c" + i).toArray(String[]::new));
    for (String value : List.of("a", "b")) {
      Map<String, Object> record = new HashMap<>();
      wide.fields()
          .forEach(field -> record.put(field.name(), field.name().equals("c0") ? "key" : value));
      assertThat(fixture.send(wide, List.of(Samples.write(wide, CREATE, record))))
          .containsOnly(value.equals("a") ? CONFIRMED : TOOK_OVER);
      assertThat(stored(wide)).containsExactly(record);
    }
  }

  @Test
  void twoWritersLoadingOneNewTableMakeNoDuplicates() {
    List<Write> writes =
        IntStream.range(0, 2_000).mapToObj(i -> named(CREATE, "P" + i, "x")).toList();
    Runnable load =
        () -> {
          try (KeyedTarget.Writer writer = target().open(NAMES)) {
            for (int i = 0; i < writes.size(); i += 200) {
              assertThat(writer.write(writes.subList(i, i + 200))).isSubsetOf(CONFIRMED, TOOK_OVER);
            }
            writer.finish();
          }
        };
    CompletableFuture<Void> other = CompletableFuture.runAsync(load);
    load.run();
    other.join();
    assertThat(table()).hasSize(2_000);
  }

  @Test
  void randomBatchesLeaveWhatAMapWould() {
    Random random = new Random(7);
    Shape shape =
        new Shape(
            "products",
            List.of(
                new Field("sku", ValueType.TEXT),
                new Field("size", ValueType.INTEGER),
                new Field("price", ValueType.DECIMAL)),
            List.of("size", "sku"));
    Map<List<Object>, String> expected = new HashMap<>();
    List<List<Object>> keys = new ArrayList<>();
    for (String sku : List.of("a", "A", "é", "e", "0", "00", "a b")) {
      IntStream.range(0, 6).forEach(size -> keys.add(List.of((long) size, sku)));
    }
    for (int run = 0; run < 8; run++) {
      try (KeyedTarget.Writer writer = target().open(shape)) {
        for (int batch = 0; batch < 4; batch++) {
          Collections.shuffle(keys, random);
          boolean allNew = batch < 2;
          List<Write> writes = new ArrayList<>();
          for (int i = 0; i < 10; i++) {
            List<Object> key = keys.get(i);
            BigDecimal price =
                new BigDecimal(new BigInteger(random.nextInt(90), random), random.nextInt(25) - 4)
                    .multiply(BigDecimal.valueOf(random.nextInt(3) - 1));
            Write.Kind kind =
                allNew ? CREATE : List.of(CREATE, UPDATE, DELETE).get(random.nextInt(3));
            Write write =
                Samples.write(
                    shape, kind, record("size", key.get(0), "sku", key.get(1), "price", price));
            if (!allNew && random.nextInt(4) == 0) {
              write = write.formerly(List.of(keys.get(10 + i)));
              expected.remove(keys.get(10 + i));
            }
            writes.add(write);
            expected.compute(key, (unused, old) -> kind == DELETE ? null : spelled(price));
          }
          assertThat(writer.write(writes)).isSubsetOf(CONFIRMED, TOOK_OVER);
        }
      }
      assertThat(
              stored(shape).stream()
                  .collect(
                      Collectors.toMap(
                          row -> List.of(row.get("size"), row.get("sku")),
                          row -> spelled(row.get("price")))))
          .isEqualTo(expected);
    }
  }

  private static String spelled(Object number) {
    return new BigDecimal(number.toString()).stripTrailingZeros().toPlainString();
  }

  /** Checks an outage from the middle of a run to the next one. */
  void assertSurvivesAnOutageOf(DatabaseServer server) {
    try (KeyedTarget.Writer writer = target().open(NAMES)) {
      writer.write(List.of(named(CREATE, "A", "Lamp")));
      server.stop();
      assertFails(() -> writer.write(List.of(named(CREATE, "B", "Desk"))), UNAVAILABLE, "products");
      assertFails(() -> target().open(NAMES), UNAVAILABLE, "127.0.0.1");
    } finally {
      server.start();
    }
    assertThat(send(named(UPDATE, "A", "Lamp"), named(UPDATE, "B", "Desk"))).containsOnly("ok");
    assertThat(table()).containsExactly("A|Lamp", "B|Desk");
  }

  /** Checks the mistakes that only a server allows. */
  void assertTellsServerMistakesApart() {
    Target stranger =
        fixture.build(
            Target.class,
            Map.of("url", db.url(), "user", db.user(), "password", "wrong-sesame", "table", "t"));
    assertFails(() -> stranger.check(List.of(NAMES)), FAILED, "Cannot use the table t");
    Target lost =
        fixture.build(
            Target.class,
            Map.of("url", db.urlWithCredentials().replace("/test", "/none"), "table", "t"));
    assertFails(() -> lost.check(List.of(NAMES)), CONFIGURATION, "none");
    assertFails(
        () -> fixture.target("nowhere.t").check(List.of(NAMES)), CONFIGURATION, "does not exist");
    assertFails(() -> fixture.target("t".repeat(65)), CONFIGURATION, "longer than");
    assertFails(
        () -> target().check(List.of(shape("sku", "c".repeat(65)))), CONFIGURATION, "longer than");
  }
}
