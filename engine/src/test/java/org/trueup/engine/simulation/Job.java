package org.trueup.engine.simulation;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The configuration, as YAML and as the rules that the oracle applies. */
final class Job {
  final Map<Role, TargetSettings> targets = new EnumMap<>(Role.class);
  String history = "30d";
  String key = "sku";
  boolean renamed;
  boolean statesRename;
  boolean looksUp;

  /** The feed of products takes only prices below this, unless it is 0. */
  int priceLimit;

  /** A bad price passes, so that no target can equal the oracle while it is there. */
  static boolean isBelow(Map<String, Object> record, int limit) {
    return limit == 0 || !(record.get("price") instanceof Long price) || price < limit;
  }

  List<TargetSettings> activeTargets() {
    return targets.values().stream().filter(TargetSettings::isActive).toList();
  }

  List<TargetSettings> targetsOf(Store store) {
    return targets.values().stream().filter(target -> target.store == store).toList();
  }

  List<Feed> feeds() {
    return Stream.of(Feed.values())
        .filter(
            feed ->
                feed == Feed.PRODUCTS
                    || (feed == Feed.CATEGORIES && looksUp)
                    || targets.keySet().stream().anyMatch(role -> role.feed == feed))
        .toList();
  }

  String name(Feed feed) {
    return feed == Feed.PRODUCTS && renamed ? "articles" : feed.toString();
  }

  String key(Feed feed) {
    return switch (feed) {
      case CATEGORIES -> "code";
      case PRODUCTS -> key;
      case PARTS -> "sku";
    };
  }

  boolean looksUp(Feed feed) {
    return looksUp && feed == Feed.PRODUCTS;
  }

  List<String> fields(Feed feed) {
    if (feed == Feed.CATEGORIES) {
      return List.of("code", "label");
    }
    return looksUp(feed)
        ? List.of("sku", "ean", "category", "note", "price", "label")
        : List.of("sku", "ean", "category", "note", "price");
  }

  String yaml() {
    return "feeds:\n"
        + feeds().stream().map(this::yaml).collect(Collectors.joining())
        + (activeTargets().isEmpty() ? "" : "targets:\n")
        + activeTargets().stream().map(target -> target.yaml(this)).collect(Collectors.joining());
  }

  private String yaml(Feed feed) {
    List<String> settings = new ArrayList<>();
    settings.add("from: { rows: " + feed + " }");
    settings.add("key: " + key(feed));
    settings.add("deleted-when: source.gone == 'yes'");
    settings.add(
        fields(feed).stream()
            .map(field -> rule(feed, field))
            .collect(Collectors.joining(", ", "fields: { ", " }")));
    if (feed == Feed.PRODUCTS && priceLimit != 0) {
      settings.add("where: price < " + priceLimit);
    }
    if (feed == Feed.PRODUCTS && statesRename) {
      settings.add("renamed-from: " + (renamed ? "products" : "articles"));
    }
    return "  " + name(feed) + ": { " + String.join(", ", settings) + " }\n";
  }

  private String rule(Feed feed, String field) {
    if (field.equals("label") && looksUp(feed)) {
      return "label: { from: category, transform: { lookup: { feed: categories, field: label } } }";
    }
    return field + ": " + (field.equals("price") ? "{ type: integer }" : field);
  }
}
