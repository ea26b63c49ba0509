package org.trueup.engine.capture;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.trueup.api.Row;

/**
 * Lays a patch over the source rows before it, so that a field made of several values has them all.
 */
final class Patches {
  private Patches() {}

  static Row merge(
      Map<String, @Nullable Object> earlier, Map<String, @Nullable Object> patch, Row place) {
    return Row.of(place.origin(), place.line(), merged(earlier, patch));
  }

  /** Returns whether a patch sets every value that the rows before it had. */
  static boolean replacesAll(Map<?, ?> earlier, Map<?, ?> patch) {
    for (Map.Entry<?, ?> old : earlier.entrySet()) {
      if (!patch.containsKey(old.getKey())
          || (patch.get(old.getKey()) instanceof Map<?, ?> inner
              && old.getValue() instanceof Map<?, ?> parts
              && !replacesAll(parts, inner))) {
        return false;
      }
    }
    return true;
  }

  /** An object is patched name by name; anything else, null included, is replaced. */
  private static Map<String, @Nullable Object> merged(Map<?, ?> earlier, Map<?, ?> patch) {
    Map<String, @Nullable Object> merged = new LinkedHashMap<>();
    earlier.forEach((name, value) -> merged.put(name.toString(), value));
    patch.forEach(
        (name, value) ->
            merged.put(
                name.toString(),
                value instanceof Map<?, ?> inner && earlier.get(name) instanceof Map<?, ?> old
                    ? merged(old, inner)
                    : value));
    return merged;
  }
}
