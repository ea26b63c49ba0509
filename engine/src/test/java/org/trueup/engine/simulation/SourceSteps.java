package org.trueup.engine.simulation;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The edits of the sources. No two rows ever have one sku or one ean. */
final class SourceSteps {
  static final int PRODUCTS = 14;
  static final int LOWEST_PRICE = 100;
  static final String BAD_PRICE = "many";

  private static final int CATEGORIES = 4;

  private final Dice dice;

  private SourceSteps(Dice dice) {
    this.dice = dice;
  }

  static void offerTo(Plot plot) {
    SourceSteps steps = new SourceSteps(plot.dice);
    plot.always(8, steps::save);
    plot.always(4, steps::delete);
    plot.always(2, steps::revert);
    plot.sometimes(4, steps::note);
    plot.sometimes(3, steps::newEan);
    plot.sometimes(3, steps::passEan);
    plot.sometimes(3, steps::swapEans);
    plot.sometimes(4, steps::respell);
    plot.sometimes(2, steps::spoil);
    plot.sometimes(2, steps::purge);
    plot.sometimes(1, steps::deleteMany);
    plot.sometimes(4, steps::saveCategory);
    plot.sometimes(3, steps::deleteCategory);
    plot.always(
        2,
        () ->
            new Step(
                "take the files that were read out of the folders",
                scene -> scene.sources.values().forEach(SimulatedSource::archive)));
    if (plot.roles.contains(Role.SPARES)) {
      plot.always(3, steps::changeFeed);
    }
  }

  static Step firstRows(int products) {
    return new Step(
        "the sources have c0 to c2, p0 to p%s and the part x".formatted(products - 1),
        scene -> {
          for (int n = 0; n < 3; n++) {
            saveCategory(scene, "c" + n);
          }
          for (int n = 0; n < products; n++) {
            products(scene).put(product(scene, "p" + n, "c" + n % 3, LOWEST_PRICE + 61 * n));
          }
          scene.sources.get(Feed.PARTS).put(product(scene, "x", "c0", LOWEST_PRICE));
        });
  }

  private Step save() {
    String id = id();
    int price = LOWEST_PRICE + dice.below(900);
    int category = dice.below(CATEGORIES);
    return edit(
        "save %s at %s".formatted(id, price),
        scene -> {
          List<String> codes = List.copyOf(scene.sources.get(Feed.CATEGORIES).rows.keySet());
          String code = codes.isEmpty() ? "c0" : codes.get(category % codes.size());
          SimulatedSource source = holder(scene, id);
          Map<String, Object> row =
              source.rows.containsKey(id) ? source.rows.get(id) : product(scene, id, code, price);
          source.put(
              Records.with(
                  Records.with(row, "price", "" + price),
                  "category",
                  category < 2 ? code : row.get("category")));
        });
  }

  private Step delete() {
    String id = id();
    return edit("delete " + id, scene -> holder(scene, id).remove(id));
  }

  private Step purge() {
    String id = id();
    return edit("delete " + id + " without a mark", scene -> holder(scene, id).purge(id));
  }

  private Step deleteMany() {
    int from = dice.below(4);
    return Step.alarming(
        "delete every product from p" + from,
        scene -> IntStream.range(from, PRODUCTS).forEach(n -> products(scene).remove("p" + n)));
  }

  private Step revert() {
    String id = id();
    return edit(
        "give " + id + " its earlier row back",
        scene -> {
          SimulatedSource source = holder(scene, id);
          source
              .earlier(id)
              .filter(row -> withEan(scene, row.get("ean")).allMatch(id::equals))
              .ifPresent(source::put);
        });
  }

  private Step note() {
    String id = id();
    String note = dice.oneIn(2) ? null : "n" + dice.below(100);
    return edit(
        "set the note of %s to %s".formatted(id, note),
        scene -> holder(scene, id).edit(id, "note", note));
  }

  private Step newEan() {
    String id = id();
    return edit(
        "give " + id + " a new ean",
        scene -> holder(scene, id).edit(id, "ean", "e" + scene.number()));
  }

  private Step passEan() {
    String id = id();
    String heir = id();
    return edit(
        "delete %s, and give its ean to the new %s".formatted(id, heir),
        scene -> {
          Map<String, Object> row = products(scene).rows.get(id);
          if (row != null && !holder(scene, heir).rows.containsKey(heir)) {
            products(scene).remove(id);
            products(scene).put(Records.with(row, "sku", heir));
          }
        });
  }

  private Step swapEans() {
    String one = id();
    String other = id();
    return edit(
        "swap the eans of %s and %s".formatted(one, other),
        scene -> {
          Map<String, Map<String, Object>> rows = Map.copyOf(products(scene).rows);
          if (rows.containsKey(one) && rows.containsKey(other)) {
            products(scene).edit(one, "ean", rows.get(other).get("ean"));
            products(scene).edit(other, "ean", rows.get(one).get("ean"));
            scene.edits++;
            if (scene.addresses.stores().stream()
                .anyMatch(store -> store instanceof Table table && table.uniqueEan)) {
              scene.swapped.addAll(List.of(one, other));
            }
          }
        });
  }

  private Step respell() {
    String id = id();
    return edit(
        "respell " + id + " in the other case",
        scene -> {
          SimulatedSource source = holder(scene, id);
          boolean lower = source.rows.containsKey(id) && source.rows.get(id).get("sku").equals(id);
          source.edit(id, "sku", lower ? id.toUpperCase(Locale.ROOT) : id);
        });
  }

  /** A folder would keep the bad row in its file, whatever a later one says. */
  private Step spoil() {
    String id = id();
    return edit(
        "give " + id + " a bad price",
        scene -> {
          if (holder(scene, id).kind != SimulatedSource.Kind.FOLDER) {
            holder(scene, id).edit(id, "price", BAD_PRICE);
          }
        });
  }

  private Step changeFeed() {
    String id = id();
    return edit(
        "move " + id + " between products and parts",
        scene -> {
          SimulatedSource from = holder(scene, id);
          Map<String, Object> row = from.rows.get(id);
          // "Two feeds cannot swap the values of a unique column", as a move after a swap would.
          if (row != null && !row.get("price").equals(BAD_PRICE) && !scene.swapped.contains(id)) {
            from.remove(id);
            scene.sources.get(from == products(scene) ? Feed.PARTS : Feed.PRODUCTS).put(row);
          }
        });
  }

  private Step saveCategory() {
    String code = "c" + dice.below(CATEGORIES);
    return edit("save " + code + " with a new label", scene -> saveCategory(scene, code));
  }

  private Step deleteCategory() {
    String code = "c" + (1 + dice.below(CATEGORIES - 1));
    boolean tidy = !dice.oneIn(3);
    return edit(
        "delete " + code + (tidy ? ", and move its products to c0" : ""),
        scene -> {
          scene.sources.get(Feed.CATEGORIES).remove(code);
          allProducts(scene)
              .filter(row -> tidy && row.get("category").equals(code))
              .forEach(
                  row -> holder(scene, Records.id(row)).put(Records.with(row, "category", "c0")));
        });
  }

  /** Leaves no bad price, no missing category and no empty source. */
  static void mend(Scene scene) {
    if (products(scene).rows.isEmpty()) {
      products(scene).put(product(scene, "y", "c0", LOWEST_PRICE));
    }
    if (scene.sources.get(Feed.PARTS).rows.isEmpty()) {
      scene.sources.get(Feed.PARTS).put(product(scene, "x", "c0", LOWEST_PRICE));
    }
    allProducts(scene)
        .forEach(
            row -> {
              if (row.get("price").equals(BAD_PRICE)) {
                holder(scene, Records.id(row)).put(Records.with(row, "price", "" + LOWEST_PRICE));
                scene.edits++;
              }
              if (!scene.sources.get(Feed.CATEGORIES).rows.containsKey(row.get("category"))) {
                saveCategory(scene, (String) row.get("category"));
              }
            });
  }

  /** Makes a feed's source offer a key with values that it never had. */
  static void touch(Scene scene, Feed feed, String key) {
    scene.healthy = false;
    if (feed == Feed.CATEGORIES) {
      saveCategory(scene, key);
      return;
    }
    boolean byEan = scene.job.key(feed).equals("ean");
    String sku = byEan ? withEan(scene, key).findFirst().orElse("y" + scene.number()) : key;
    Map<String, Object> row = product(scene, sku, "c0", LOWEST_PRICE);
    scene.sources.get(feed == Feed.PARTS ? Feed.PRODUCTS : Feed.PARTS).remove(Records.id(row));
    scene
        .sources
        .get(feed)
        .put(
            Records.with(
                byEan ? Records.with(row, "ean", key) : row, "note", "n" + scene.number()));
    mend(scene);
  }

  private static Step edit(String text, Consumer<Scene> action) {
    return new Step(text, action.andThen(scene -> scene.edits++));
  }

  /** Prefers a few products, so that steps meet. */
  private String id() {
    return "p" + dice.below(dice.oneIn(3) ? PRODUCTS : 4);
  }

  private static Map<String, Object> product(Scene scene, String sku, String category, int price) {
    Map<String, Object> row = new LinkedHashMap<>();
    row.put("sku", sku);
    row.put("ean", "e" + scene.number());
    row.put("category", category);
    row.put("note", price % 2 == 0 ? "n" : null);
    row.put("price", "" + price);
    return row;
  }

  private static void saveCategory(Scene scene, String code) {
    scene
        .sources
        .get(Feed.CATEGORIES)
        .put(new TreeMap<>(Map.of("code", code, "label", "L" + scene.number())));
  }

  private static SimulatedSource products(Scene scene) {
    return scene.sources.get(Feed.PRODUCTS);
  }

  private static SimulatedSource holder(Scene scene, String id) {
    SimulatedSource parts = scene.sources.get(Feed.PARTS);
    return parts.rows.containsKey(id) ? parts : products(scene);
  }

  private static Stream<Map<String, Object>> allProducts(Scene scene) {
    return Stream.of(Feed.PRODUCTS, Feed.PARTS)
        .flatMap(feed -> scene.sources.get(feed).rows.values().stream())
        .toList()
        .stream();
  }

  private static Stream<String> withEan(Scene scene, Object ean) {
    return allProducts(scene).filter(row -> row.get("ean").equals(ean)).map(Records::id);
  }
}
