package org.trueup.sfcc;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.trueup.api.Snapshot;
import org.trueup.support.xml.XmlWriter;

/**
 * Categories, then products with the masters last, then assignments. Nothing refers to what follows
 * it, so the file can be cut between any two records.
 */
record Catalog(
    String id,
    Optional<String> categoryFeed,
    List<String> axes,
    List<String> viewTypes,
    Optional<String> imageBase)
    implements Impex {
  @Override
  public String archivePath() {
    return "catalogs/" + id + "/catalog.xml";
  }

  @Override
  public List<List<String>> recordPaths() {
    return List.of(List.of("category"), List.of("product"));
  }

  @Override
  public void open(XmlWriter xml) {
    xml.start("catalog")
        .attribute("xmlns", NAMESPACES + "catalog/2006-10-31")
        .attribute("catalog-id", Type.ID.spell("", id));
    imageBase.ifPresent(base -> header(xml, Type.ID.spell("", base)));
  }

  private void header(XmlWriter xml, String base) {
    xml.start("header").start("image-settings");
    if (base.matches("https?://.*")) {
      xml.start("external-location").element("http-url", base);
      if (base.startsWith("https")) {
        xml.element("https-url", base);
      }
    } else {
      xml.start("internal-location").attribute("base-path", base);
    }
    xml.end().start("view-types");
    viewTypes.forEach(type -> xml.element("view-type", Type.ID.spell("", type)));
    xml.end().end().end();
  }

  @Override
  public void write(Snapshot snapshot, Products products, Output out) {
    Categories categories = new Categories(snapshot, categoryFeed, out);
    categories.write();
    ProductElements elements = new ProductElements(products.shapes(), viewTypes, axes);
    Families families = new Families(products, elements, out);
    Assignments assignments = new Assignments(categories, out);
    Set<String> leftOut = new HashSet<>();
    Consumer<Item> write =
        item -> {
          if (!families.write(item)) {
            leftOut.add(item.key());
          }
        };
    Set<String> changed = new HashSet<>();
    if (!snapshot.whole()) {
      products.forEachDue(
          item -> {
            changed.add(item.key());
            families.noteChange(item, false);
          },
          item -> families.noteChange(item, true));
    }
    BiConsumer<Predicate<Item>, Consumer<Item>> pass =
        (wanted, delete) -> {
          products.forEachDue(item -> Optional.of(item).filter(wanted).ifPresent(write), delete);
          families.affected().stream()
              .filter(key -> !changed.contains(key))
              .forEach(key -> products.find(key).filter(wanted).ifPresent(write));
        };
    pass.accept(
        item -> !families.isMaster(item), item -> out.put(item, xml -> elements.delete(xml, item)));
    if (products.have(Families.FIELD)) {
      pass.accept(families::isMaster, deleted -> {});
    }
    if (!products.have(Assignments.FIELD)) {
      return;
    }
    products.forEachDue(
        item -> {
          if (!leftOut.contains(item.key())) {
            assignments.writeAll(item);
          }
        },
        deleted -> {});
    if (categories.anyChanged()) {
      products.forEach(
          item -> {
            if (!changed.contains(item.key()) && !leftOut.contains(item.key())) {
              assignments.writeToChanged(item);
            }
          });
    }
  }
}
