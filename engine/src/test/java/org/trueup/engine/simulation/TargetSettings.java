package org.trueup.engine.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** One target of the configuration, as YAML and as the rules that the oracle applies. */
final class TargetSettings {
  enum OnDelete {
    REMOVE,
    LEAVE,
    SET
  }

  final Role role;
  String name;
  String address;
  Store store;
  boolean left;
  boolean statesDestination;
  TargetSettings after;
  OnDelete onDelete = OnDelete.REMOVE;
  boolean keepsNote;

  /** The target takes only prices below this, unless it is 0. */
  int priceLimit;

  /** The value of a constant field, which the target lacks if it is 0. */
  long tag;

  TargetSettings(Role role, Store store, String address) {
    this.role = role;
    this.store = store;
    this.address = address;
    name = role.toString();
  }

  boolean isActive() {
    return !left && (after == null || after.isActive());
  }

  /** "A record that an earlier stage leaves out does not reach the later ones." */
  boolean takes(Map<String, Object> record) {
    return Job.isBelow(record, priceLimit) && (after == null || after.takes(record));
  }

  Map<String, Object> shape(Map<String, Object> record) {
    Map<String, Object> shaped = tag == 0 ? record : Records.with(record, "tag", tag);
    return store.stored(onDelete == OnDelete.SET ? Records.with(shaped, "active", true) : shaped);
  }

  String yaml(Job job) {
    List<String> settings = new ArrayList<>();
    settings.add("feed: " + job.name(role.feed));
    settings.add("to: { system: " + address + " }");
    if (statesDestination) {
      settings.add("destination: " + address.replaceFirst("-moved.*", ""));
    }
    if (role.hasItems()) {
      settings.add("match: " + role.match);
    }
    if (onDelete != OnDelete.REMOVE) {
      settings.add(
          "on-delete: " + (onDelete == OnDelete.SET ? "{ set: { active: false } }" : "leave"));
    }
    if (after != null) {
      settings.add("after: " + after.name);
    }
    if (priceLimit != 0) {
      settings.add("where: price < " + priceLimit);
    }
    if (keepsNote || tag != 0 || onDelete == OnDelete.SET) {
      settings.add("fields: { " + String.join(", ", fields(job)) + " }");
    }
    return "  " + name + ": { " + String.join(", ", settings) + " }\n";
  }

  private List<String> fields(Job job) {
    List<String> fields = new ArrayList<>();
    for (String field : job.fields(role.feed)) {
      fields.add(field + ": " + (keepsNote && field.equals("note") ? "{ on-null: keep }" : field));
    }
    if (tag != 0) {
      fields.add("tag: { value: " + tag + " }");
    }
    if (onDelete == OnDelete.SET) {
      fields.add("active: { value: true }");
    }
    return fields;
  }
}
