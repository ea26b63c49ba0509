package org.trueup.engine.simulation;

/** The targets that a story may have. */
enum Role {
  GROUPS(Feed.CATEGORIES, "code"),
  SHOP(Feed.PRODUCTS, "sku"),
  /** Shares the table of {@link #SHOP}. */
  SPARES(Feed.PARTS, "sku"),
  STOCK(Feed.PRODUCTS, "ean"),
  CMS(Feed.PRODUCTS, "sku"),
  PIM(Feed.PRODUCTS, "ean"),
  BUS(Feed.PRODUCTS, ""),
  WHOLE(Feed.PRODUCTS, ""),
  DELTAS(Feed.PRODUCTS, "");

  final Feed feed;

  /** The field that finds an item, or empty text if the target goes by the feed's key. */
  final String match;

  Role(Feed feed, String match) {
    this.feed = feed;
    this.match = match;
  }

  Store newStore(Network network) {
    return switch (this) {
      case GROUPS, SHOP, SPARES, STOCK -> new Table(toString(), network);
      case CMS, PIM -> new Cms(toString(), network);
      case BUS -> new Subscriber(toString(), network);
      case WHOLE, DELTAS -> new ExportFile(toString(), network, this == WHOLE);
    };
  }

  boolean hasItems() {
    return !match.isEmpty();
  }

  @Override
  public String toString() {
    return Records.lowerCase(name());
  }
}
