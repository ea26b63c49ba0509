package org.trueup.engine.operations;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.trueup.engine.ledger.Problem;

/** Builds the ordered objects of reports. */
public final class Json {
  private Json() {}

  /** Takes names and values in turn, and leaves out those whose value is an empty optional. */
  public static Map<String, Object> object(Object... namesAndValues) {
    Map<String, Object> object = new LinkedHashMap<>();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      String name = (String) namesAndValues[i];
      if (namesAndValues[i + 1] instanceof Optional<?> optional) {
        optional.ifPresent(value -> object.put(name, value));
      } else {
        object.put(name, namesAndValues[i + 1]);
      }
    }
    return object;
  }

  static <V> Map<String, Object> each(Map<String, V> byName, Function<V, Object> toJson) {
    Map<String, Object> object = new LinkedHashMap<>();
    byName.forEach((name, value) -> object.put(name, toJson.apply(value)));
    return object;
  }

  public static Map<String, Object> of(Problem problem) {
    return object(
        "kind", problem.kind().toString(),
        "feed", problem.feed(),
        "target", problem.target(),
        "key", problem.key(),
        "file", problem.origin(),
        "line", problem.line(),
        "column", problem.flaw().column(),
        "value", problem.flaw().value(),
        "reason", problem.flaw().reason());
  }
}
