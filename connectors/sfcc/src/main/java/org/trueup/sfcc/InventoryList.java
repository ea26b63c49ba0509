package org.trueup.sfcc;

import java.util.List;
import org.trueup.api.Snapshot;
import org.trueup.support.xml.XmlWriter;

/** Stock by product. */
record InventoryList(String id, boolean inStockByDefault) implements Impex {
  private static final List<Part> PARTS =
      List.of(
          Part.resetting("allocation", Type.notNegative(false), "0"),
          Part.lasting("allocation-timestamp", Type.TIME),
          Part.resetting("perpetual", Type.FLAG, "false"),
          Part.resetting(
              "preorder-backorder-handling", Type.oneOf("none", "preorder", "backorder"), "none"),
          Part.resetting("preorder-backorder-allocation", Type.notNegative(false), "0"),
          Part.lasting("in-stock-date", Type.DATE),
          Part.lasting("in-stock-datetime", Type.TIME),
          Part.lasting("ats", Type.notNegative(false)),
          Part.lasting("on-order", Type.DECIMAL),
          Part.lasting("turnover", Type.DECIMAL),
          CustomAttributes.PLACE);

  @Override
  public String archivePath() {
    return "inventory-lists/" + id + ".xml";
  }

  @Override
  public List<List<String>> recordPaths() {
    return List.of(List.of("inventory-list", "records", "record"));
  }

  @Override
  public void open(XmlWriter xml) {
    xml.start("inventory")
        .attribute("xmlns", NAMESPACES + "inventory/2007-05-31")
        .start("inventory-list");
    xml.start("header").attribute("list-id", Type.ID.spell("", id));
    xml.element("default-instock", Boolean.toString(inStockByDefault)).end().start("records");
  }

  @Override
  public void write(Snapshot snapshot, Products products, Output out) {
    Layout layout = new Layout(products.shapes(), PARTS, List.of());
    products.forEachDue(
        item ->
            out.put(
                item,
                xml -> {
                  layout.write(start(xml, layout, item), item);
                  xml.end().line();
                }),
        item ->
            out.put(
                item, xml -> start(xml, layout, item).attribute("mode", "delete").end().line()));
  }

  private static XmlWriter start(XmlWriter xml, Layout layout, Item item) {
    return layout.start(xml, "record", "product-id", Type.PRODUCT_ID, item);
  }
}
