package org.trueup.sfcc;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.trueup.api.Shape;
import org.trueup.api.Snapshot;
import org.trueup.api.SyncException;
import org.trueup.support.xml.XmlWriter;

/** One price table for each product. */
record PriceBook(String id, String currency) implements Impex {
  private static final String AMOUNT = "amount";
  private static final List<String> PERIOD = List.of("online-from", "online-to");
  private static final Part INFO = Part.text("price-info", 256);

  @Override
  public String archivePath() {
    return "pricebooks/" + id + ".xml";
  }

  @Override
  public List<List<String>> recordPaths() {
    return List.of(List.of("pricebook", "price-tables", "price-table"));
  }

  @Override
  public void open(XmlWriter xml) {
    xml.start("pricebooks")
        .attribute("xmlns", NAMESPACES + "pricebook/2006-10-31")
        .start("pricebook");
    xml.start("header").attribute("pricebook-id", Type.ID.spell("", id));
    xml.element("currency", currency).element("online-flag", "true").end().start("price-tables");
  }

  @Override
  public void check(Shape products) {
    if (products.fields().stream().noneMatch(field -> field.name().equals(AMOUNT))) {
      throw SyncException.configuration(
          "A price book needs the field 'amount', which the feed '%s' lacks. Map it, as in 'fields: { amount: price }'."
              .formatted(products.feed()));
    }
  }

  @Override
  public void write(Snapshot snapshot, Products products, Output out) {
    Layout layout = new Layout(products.shapes(), List.of(INFO), List.of());
    products.forEachDue(
        item -> out.put(item, xml -> table(xml, layout, item)),
        item -> out.put(item, xml -> delete(xml, layout, item)));
  }

  private static void table(XmlWriter xml, Layout layout, Item item) {
    List<Object> tiers = Item.elements(item.get(AMOUNT));
    // The shop keeps a table for each period, so a new period would leave the old price standing.
    boolean moved =
        item.earlier().stream()
            .anyMatch(
                version ->
                    PERIOD.stream()
                        .anyMatch(
                            end -> !Objects.equals(Item.filled(version.get(end)), item.get(end))));
    if ((moved || tiers.isEmpty()) && !item.had(AMOUNT).isEmpty()) {
      delete(xml, layout, item);
    }
    if (tiers.isEmpty()) {
      return;
    }
    start(xml, layout, item);
    for (String end : PERIOD) {
      Object time = item.get(end);
      if (time != null) {
        xml.field(end).element(end, Type.TIME.spell(end, time));
      }
    }
    tiers.forEach(tier -> amount(xml, tier));
    layout.write(xml, item);
    xml.end().line();
  }

  private static void amount(XmlWriter xml, Object tier) {
    Object quantity = tier instanceof Map<?, ?> map ? map.get("quantity") : null;
    Object amount = tier instanceof Map<?, ?> map ? map.get(AMOUNT) : tier;
    xml.field(AMOUNT)
        .start(AMOUNT)
        .attribute("quantity", quantity == null ? "1" : Type.DECIMAL.spell(AMOUNT, quantity))
        .text(Type.DECIMAL.spell(AMOUNT, amount == null ? tier : amount))
        .end();
  }

  private static void delete(XmlWriter xml, Layout layout, Item item) {
    start(xml, layout, item).attribute("mode", "delete-all").end().line();
  }

  private static XmlWriter start(XmlWriter xml, Layout layout, Item item) {
    return layout.start(xml, "price-table", "product-id", Type.PRODUCT_ID, item);
  }
}
