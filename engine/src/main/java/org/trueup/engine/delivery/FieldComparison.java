package org.trueup.engine.delivery;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.trueup.api.ExportTarget;
import org.trueup.api.Field;
import org.trueup.api.ReadBack;
import org.trueup.api.Shape;
import org.trueup.engine.capture.Likeness;
import org.trueup.engine.ledger.Hashes;
import org.trueup.engine.mapping.Keys;

/** Compares an item with its record, in the fields that Trueup has sent and is to verify. */
final class FieldComparison {
  private final Shape shape;
  private final List<Field> compared;
  private final Set<String> setOnDelete;
  private final boolean export;

  FieldComparison(Lane lane) {
    Route route = lane.route;
    shape = lane.shaper().shape();
    setOnDelete = route.policy().setOnDelete().keySet();
    export = route.target() instanceof ExportTarget;
    Set<String> unverified =
        route.mapping().unverified(route.feed().mapping().unverified(Set.of()));
    compared =
        shape.fields().stream()
            .filter(
                field ->
                    field.written() == Field.Written.ALWAYS
                        || field.written() == Field.Written.UNLESS_NULL)
            .filter(field -> !unverified.contains(field.name()))
            .toList();
  }

  /** Returns a number that two items share only if they have no differences. */
  long digest(Map<String, @Nullable Object> values) {
    long digest = 0;
    for (Field field : compared) {
      digest = Hashes.pair(digest, Hashes.value(values.get(field.name())));
    }
    return digest;
  }

  List<Finding.Difference> differences(Expectations.Expected expected, ReadBack.Copy copy) {
    List<Finding.Difference> differences = new ArrayList<>();
    for (Field field : compared) {
      String name = field.name();
      Object sent = copy.expected().get(name);
      Object found = copy.found().get(name);
      if (copy.expected().containsKey(name)
          && wasSent(field, expected, sent)
          && !Likeness.same(found, sent)
          && !isRespelledMatch(name, found, sent)) {
        differences.add(new Finding.Difference(name, sent, found));
      }
    }
    return differences;
  }

  private boolean wasSent(Field field, Expectations.Expected expected, @Nullable Object sent) {
    String name = field.name();
    if (expected.state() == Expectations.State.MARKED) {
      return setOnDelete.contains(name);
    } else if (field.written() == Field.Written.UNLESS_NULL) {
      return expected.record().get(name) != null && sent != null;
    }
    // Such a field may have joined the shape after this record was written.
    boolean unchosen = shape.discovered() || setOnDelete.contains(name);
    return export || !unchosen || expected.record().containsKey(name);
  }

  /** The target has found the item by this value, so it takes both spellings for one. */
  private boolean isRespelledMatch(String name, @Nullable Object found, @Nullable Object sent) {
    return shape.match().contains(name)
        && found != null
        && sent != null
        && !Keys.part(found).equals(Keys.part(sent));
  }
}
