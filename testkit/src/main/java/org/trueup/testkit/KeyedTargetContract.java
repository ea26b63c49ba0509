package org.trueup.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.trueup.api.Write.Kind.CREATE;
import static org.trueup.api.Write.Kind.DELETE;
import static org.trueup.api.Write.Kind.UPDATE;
import static org.trueup.testkit.Samples.PRODUCTS;
import static org.trueup.testkit.Samples.product;
import static org.trueup.testkit.Samples.record;

import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.trueup.api.Field;
import org.trueup.api.KeyedTarget;
import org.trueup.api.Outcome;
import org.trueup.api.Shape;
import org.trueup.api.ValueType;
import org.trueup.api.Write;

/** What every {@link KeyedTarget} promises. A connector's test extends this. */
public abstract class KeyedTargetContract {
  private static final Field SKU = new Field("sku", ValueType.TEXT);
  private static final Map<String, @Nullable Object> LAMP = product("A1", "Lamp", "1.5");
  private static final Map<String, @Nullable Object> DESK = product("B2", "Desk", "20");

  /**
   * Returns a new target for this test's destination, which holds nothing when the test starts.
   * Each test uses one shape.
   */
  protected abstract KeyedTarget target() throws Exception;

  /**
   * Returns the items at the destination in any order, read without the target. A value has its
   * {@link ValueType}'s class or is that value's text; a boolean may also be 1 or 0.
   */
  protected abstract List<Map<String, @Nullable Object>> stored(Shape shape) throws Exception;

  /**
   * Returns what the destination's name may not hold: passwords, and the configuration's folder.
   */
  protected abstract List<String> secrets();

  /**
   * Returns a record of {@link Samples#PRODUCTS} that the destination will refuse, after setting up
   * whatever makes it do so, such as a constraint. It must accept all the other samples.
   */
  protected Optional<Map<String, @Nullable Object>> refusedProduct() throws Exception {
    return Optional.empty();
  }

  @Test
  void writesExactValuesAndKeepsLeadingZeros() throws Exception {
    sendAll(PRODUCTS, CREATE, Samples.awkwardProducts());
    assertStored(PRODUCTS, Samples.awkwardProducts());
  }

  @Test
  void updatesToExactValues() throws Exception {
    List<Map<String, @Nullable Object>> awkward = Samples.awkwardProducts();
    sendAll(PRODUCTS, CREATE, awkward.stream().map(p -> record("sku", p.get("sku"))).toList());
    sendAll(PRODUCTS, UPDATE, awkward);
    assertStored(PRODUCTS, awkward);
  }

  @Test
  void writesEveryPlainType() throws Exception {
    Shape shape =
        shapeOf(
            new Field("stock", ValueType.INTEGER),
            new Field("active", ValueType.BOOLEAN),
            new Field("released", ValueType.DATE),
            new Field("changed", ValueType.TIMESTAMP));
    LocalDate day = LocalDate.of(2024, 2, 29);
    Instant time = Instant.parse("2026-03-29T01:30:00.123Z");
    List<Map<String, @Nullable Object>> records =
        List.of(
            record("sku", "A", "stock", Long.MAX_VALUE, "active", true, "released", day),
            record("sku", "B", "stock", -1L, "active", false, "changed", time));
    sendAll(shape, CREATE, records);
    assertStored(shape, records);
  }

  @Test
  void repeatingABatchIsHarmless() throws Exception {
    sendAll(PRODUCTS, CREATE, List.of(product("A1", "Old", "1"), product("C3", "Gone", "3")));
    List<Write> batch =
        List.of(
            write(UPDATE, LAMP), write(CREATE, DESK), write(DELETE, product("C3", "Gone", "3")));
    send(PRODUCTS, batch);
    send(PRODUCTS, batch);
    assertStored(PRODUCTS, List.of(LAMP, DESK));
  }

  @Test
  void createTakesOverAnItemThatIsThere() throws Exception {
    sendAll(PRODUCTS, CREATE, List.of(product("A1", "Theirs", "9")));
    assertThat(outcomesOf(PRODUCTS, List.of(write(CREATE, DESK), write(CREATE, LAMP))))
        .containsExactly(Outcome.CONFIRMED, Outcome.TOOK_OVER);
    assertStored(PRODUCTS, List.of(LAMP, DESK));
    assertThat(outcomesOf(PRODUCTS, List.of(write(UPDATE, DESK), write(CREATE, LAMP))))
        .containsExactly(Outcome.CONFIRMED, Outcome.TOOK_OVER);
  }

  @Test
  void readsBackWhatItWrote() throws Exception {
    ReadBacks.assertLists(target(), List.of());
    sendAll(PRODUCTS, CREATE, Samples.awkwardProducts());
    ReadBacks.assertLists(target(), Samples.awkwardProducts());
  }

  @Test
  void updateMakesAnItemThatIsNotThere() throws Exception {
    sendAll(PRODUCTS, UPDATE, List.of(LAMP));
    assertStored(PRODUCTS, List.of(LAMP));
  }

  @Test
  void deletingWhatIsNotThereIsConfirmed() throws Exception {
    sendAll(PRODUCTS, CREATE, List.of(LAMP));
    sendAll(PRODUCTS, DELETE, List.of(DESK));
    assertStored(PRODUCTS, List.of(LAMP));
  }

  @Test
  void oneWriterAppliesItsBatchesInOrder() throws Exception {
    try (KeyedTarget.Writer writer = target().open(PRODUCTS)) {
      confirm(writer, List.of(write(CREATE, product("A1", "Old", "1")), write(CREATE, DESK)));
      confirm(writer, List.of(write(UPDATE, LAMP), write(DELETE, DESK)));
      confirm(writer, List.of(write(CREATE, product("B2", "Back", "2"))));
      confirm(writer, List.of(write(CREATE, DESK)));
      writer.finish();
    }
    assertStored(PRODUCTS, List.of(LAMP, DESK));
  }

  @Test
  void aConfirmedWriteOutlivesARunThatNeverFinishes() throws Exception {
    try (KeyedTarget.Writer writer = target().open(PRODUCTS)) {
      confirm(writer, List.of(write(CREATE, LAMP)));
    }
    assertStored(PRODUCTS, List.of(LAMP));
    sendAll(PRODUCTS, CREATE, List.of(LAMP, DESK));
    assertStored(PRODUCTS, List.of(LAMP, DESK));
  }

  @Test
  void writesManyRecords() throws Exception {
    List<Map<String, @Nullable Object>> products = Samples.products(1_200);
    sendAll(PRODUCTS, CREATE, products);
    sendAll(PRODUCTS, DELETE, products.subList(100, 1_200));
    assertStored(PRODUCTS, products.subList(0, 100));
  }

  @Test
  void keysCompareExactly() throws Exception {
    List<Map<String, @Nullable Object>> products = new ArrayList<>();
    for (String sku : List.of("a1", "a%", "a_", "42", "e", "A1", "0042", "é", "a/1?x=1", "a'1")) {
      products.add(product(sku, "Item " + products.size(), "1"));
    }
    sendAll(PRODUCTS, CREATE, products);
    assertStored(PRODUCTS, products);
    sendAll(PRODUCTS, DELETE, products.subList(0, 5));
    assertStored(PRODUCTS, products.subList(5, 10));
  }

  @Test
  void aCompositeKeyMatchesOnAllOfItsParts() throws Exception {
    Shape shape = new Shape("products", PRODUCTS.fields(), List.of("sku", "name"));
    sendAll(
        shape,
        CREATE,
        List.of(product("a", "bc", "1"), product("ab", "c", "2"), product("a", "c", "3")));
    sendAll(shape, UPDATE, List.of(product("a", "bc", "4")));
    sendAll(shape, DELETE, List.of(product("a", "c", "3")));
    assertStored(shape, List.of(product("a", "bc", "4"), product("ab", "c", "2")));
  }

  @Test
  void anItemMovesFromAFormerMatch() throws Exception {
    sendAll(PRODUCTS, CREATE, List.of(product("OLD", "Lamp", "1"), DESK));
    List<Write> move = List.of(write(UPDATE, LAMP).formerly(matches("NEVER", "OLD")));
    send(PRODUCTS, move);
    assertStored(PRODUCTS, List.of(LAMP, DESK));
    send(PRODUCTS, move);
    assertStored(PRODUCTS, List.of(LAMP, DESK));
  }

  @Test
  void itemsMaySwapTheirMatchValuesAndTheSwapMayBeRepeated() throws Exception {
    sendAll(PRODUCTS, CREATE, List.of(LAMP, DESK));
    List<Map<String, @Nullable Object>> swapped =
        List.of(product("B2", "Lamp", "1.5"), product("A1", "Desk", "20"));
    List<Write> swap =
        List.of(
            write(UPDATE, swapped.get(0)).formerly(matches("A1")),
            write(UPDATE, swapped.get(1)).formerly(matches("B2")));
    for (int i = 0; i < 2; i++) {
      send(PRODUCTS, swap);
      assertStored(PRODUCTS, swapped);
    }
  }

  @Test
  void aDeleteAlsoRemovesFormerMatches() throws Exception {
    sendAll(PRODUCTS, CREATE, List.of(product("OLD", "Lamp", "1"), DESK));
    send(PRODUCTS, List.of(write(DELETE, LAMP).formerly(matches("OLD"))));
    assertStored(PRODUCTS, List.of(DESK));
  }

  @Test
  void eachFieldIsWrittenWhenItSaysSo() throws Exception {
    Shape shape =
        shapeOf(
            new Field("always", ValueType.TEXT),
            new Field("kept", ValueType.TEXT, Field.Written.UNLESS_NULL),
            new Field("once", ValueType.TEXT, Field.Written.ON_CREATE));
    List<Map<String, @Nullable Object>> first = new ArrayList<>();
    for (String sku : List.of("set", "null", "absent", "taken")) {
      first.add(record("sku", sku, "always", "1", "kept", "1", "once", "1"));
    }
    sendAll(shape, CREATE, first);
    sendAll(
        shape,
        UPDATE,
        List.of(
            record("sku", "set", "always", "2", "kept", "2", "once", "2"),
            record("sku", "null", "always", null, "kept", null, "once", null),
            record("sku", "absent"),
            record("sku", "new", "once", "2")));
    sendAll(shape, CREATE, List.of(record("sku", "taken", "always", "2", "once", "2")));
    assertStored(
        shape,
        List.of(
            record("sku", "set", "always", "2", "kept", "2", "once", "1"),
            record("sku", "null", "kept", "1", "once", "1"),
            record("sku", "absent", "kept", "1", "once", "1"),
            record("sku", "new", "once", "2"),
            record("sku", "taken", "always", "2", "kept", "1", "once", "1")));
  }

  @Test
  void aRefusedRecordStopsOnlyItselfAndOutcomesKeepTheirOrder() throws Exception {
    Optional<Map<String, @Nullable Object>> refused = refusedProduct();
    assumeTrue(refused.isPresent(), "This test names no record that its destination refuses.");
    List<Outcome> outcomes =
        outcomesOf(
            PRODUCTS,
            List.of(
                write(CREATE, LAMP), write(CREATE, refused.orElseThrow()), write(CREATE, DESK)));
    assertThat(outcomes)
        .hasExactlyElementsOfTypes(
            Outcome.Confirmed.class, Outcome.Refused.class, Outcome.Confirmed.class);
    assertStored(PRODUCTS, List.of(LAMP, DESK));
  }

  @Test
  void checkingChangesNothing() throws Exception {
    boolean missing = target().missing();
    target().check(List.of(PRODUCTS));
    assertThat(target().missing()).isEqualTo(missing);
    sendAll(PRODUCTS, CREATE, List.of(LAMP));
    target().check(List.of(PRODUCTS));
    assertThat(target().missing()).isFalse();
    assertStored(PRODUCTS, List.of(LAMP));
  }

  @Test
  void namesItsDestinationWithoutSecrets() throws Exception {
    String destination = target().destination();
    assertThat(destination).isNotBlank().isEqualTo(target().destination());
    assertThat(secrets()).noneMatch(destination::contains);
  }

  private static Shape shapeOf(Field... others) {
    List<Field> fields = new ArrayList<>(List.of(SKU));
    fields.addAll(List.of(others));
    return new Shape("products", fields, List.of("sku"));
  }

  private static List<List<Object>> matches(String... skus) {
    return List.of(skus).stream().map(List::<Object>of).toList();
  }

  private static Write write(Write.Kind kind, Map<String, @Nullable Object> product) {
    return Samples.write(PRODUCTS, kind, product);
  }

  private void sendAll(Shape shape, Write.Kind kind, List<Map<String, @Nullable Object>> records)
      throws Exception {
    send(shape, records.stream().map(record -> Samples.write(shape, kind, record)).toList());
  }

  private void send(Shape shape, List<Write> writes) throws Exception {
    assertThat(outcomesOf(shape, writes)).isSubsetOf(Outcome.CONFIRMED, Outcome.TOOK_OVER);
  }

  private List<Outcome> outcomesOf(Shape shape, List<Write> writes) throws Exception {
    try (KeyedTarget.Writer writer = target().open(shape)) {
      List<Outcome> outcomes = inBatches(writer, writes);
      writer.finish();
      return outcomes;
    }
  }

  private static void confirm(KeyedTarget.Writer writer, List<Write> writes) {
    assertThat(inBatches(writer, writes)).isSubsetOf(Outcome.CONFIRMED, Outcome.TOOK_OVER);
  }

  private static List<Outcome> inBatches(KeyedTarget.Writer writer, List<Write> writes) {
    List<Outcome> outcomes = new ArrayList<>();
    while (outcomes.size() < writes.size()) {
      List<Write> batch = writes.stream().skip(outcomes.size()).limit(writer.batchSize()).toList();
      List<Outcome> answers = writer.write(batch);
      assertThat(answers).isNotEmpty().hasSameSizeAs(batch);
      outcomes.addAll(answers);
    }
    return outcomes;
  }

  private void assertStored(Shape shape, List<Map<String, @Nullable Object>> expected)
      throws Exception {
    assertThat(Samples.spelled(shape, stored(shape)))
        .containsExactlyInAnyOrderElementsOf(Samples.spelled(shape, expected));
  }
}
