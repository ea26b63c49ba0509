package org.trueup.engine.simulation;

import java.util.function.BiFunction;

/** The targets that a story may have. */
enum Role {
  GROUPS(Feed.CATEGORIES, "code", Table::new),
  SHOP(Feed.PRODUCTS, "sku", Table::new),
  /** Shares the table of {@link #SHOP}. */
  SPARES(Feed.PARTS, "sku", Table::new),
  STOCK(Feed.PRODUCTS, "ean", Table::new),
  CMS(Feed.PRODUCTS, "sku", Cms::new),
  PIM(Feed.PRODUCTS, "ean", Cms::new),
  BUS(Feed.PRODUCTS, "", Subscriber::new),
  WHOLE(Feed.PRODUCTS, "", (name, network) -> new ExportFile(name, network, true)),
  DELTAS(Feed.PRODUCTS, "", (name, network) -> new ExportFile(name, network, false));

  final Feed feed;

  /** The field that finds an item, or empty text if the target goes by the feed's key. */
  final String match;

  final BiFunction<String, Network, Store> store;

  Role(Feed feed, String match, BiFunction<String, Network, Store> store) {
    this.feed = feed;
    this.match = match;
    this.store = store;
  }

  boolean hasItems() {
    return !match.isEmpty();
  }

  @Override
  public String toString() {
    return Records.lowerCase(name());
  }
}
