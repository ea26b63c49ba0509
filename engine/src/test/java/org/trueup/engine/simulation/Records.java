package org.trueup.engine.simulation;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** Helpers for rows and records, which are maps that may hold null and are never edited. */
final class Records {
  private Records() {}

  static Map<String, Object> with(Map<String, Object> record, String field, Object value) {
    Map<String, Object> copy = new LinkedHashMap<>(record);
    copy.put(field, value);
    return copy;
  }

  /** Returns the name of a product or category, however it is spelled and whatever its key is. */
  static String id(Map<String, Object> record) {
    return lowerCase(record.getOrDefault("sku", record.get("code")));
  }

  static String lowerCase(Object text) {
    return String.valueOf(text).toLowerCase(Locale.ROOT);
  }
}
