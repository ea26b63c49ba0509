package org.trueup.engine.mapping;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.trueup.api.Localized;
import org.trueup.api.Names;
import org.trueup.api.Suggestion;
import org.trueup.api.SyncException;
import org.trueup.api.ValuePath;

/** An expression whose names are tied to a record's fields and its source's values. */
final class BoundExpression {
  private static final String SOURCE = "source";
  private static final String RECORD = "record";
  private static final String ITEM = "item";

  private final Expression expression;
  private final Set<String> fields = new HashSet<>();
  private final Map<String, ValuePath> bare = new HashMap<>();
  private final Map<String, ValuePath> inSource = new HashMap<>();

  BoundExpression(Expression expression, Binding binding) {
    this.expression = expression;
    expression.variables().forEach(variable -> bind(variable, binding));
  }

  private void bind(List<String> variable, Binding binding) {
    String name = variable.get(0);
    Optional<String> member = variable.stream().skip(1).findFirst();
    if (binding.isOtherField(name)) {
      fields.add(name);
      binding.needs.add(name);
    } else if (name.equals(SOURCE)) {
      member.ifPresent(column -> inSource.put(column, binding.find(column).path()));
      binding.readsInto(variable.subList(1, variable.size()));
    } else if (name.equals(RECORD)) {
      member
          .filter(
              field -> !binding.whole.bareSourceNames && !binding.whole.fieldNames.contains(field))
          .ifPresent(
              field -> {
                throw noField(field, binding);
              });
      member.filter(binding.whole.fieldNames::contains).ifPresent(binding.needs::add);
    } else if (name.equals(ITEM) && !binding.readsRecord()) {
      bare.put(name, ValuePath.parse("."));
    } else if (binding.allowsBare(name)) {
      bare.put(name, binding.find(name).path());
      binding.readsInto(variable);
    } else {
      throw noField(name, binding);
    }
  }

  private SyncException noField(String name, Binding binding) {
    return expression.error(
        "The expression names '%1$s', which is no field. %2$s Write source.%1$s for a raw value, and put quotes around text."
            .formatted(name, Suggestion.among(name, binding.whole.fieldNames)));
  }

  boolean test(@Nullable Object scope, Draft draft) {
    return Expression.isTrue(evaluate(scope, draft));
  }

  @Nullable Object evaluate(@Nullable Object scope, Draft draft) {
    return expression.evaluate(
        name -> {
          if (fields.contains(name)) {
            return draft.field(name);
          } else if (bare.containsKey(name)) {
            return read(bare.get(name), scope);
          } else if (name.equals(RECORD)) {
            return draft.fieldsSoFar();
          }
          Map<String, @Nullable Object> named = new HashMap<>();
          inSource.forEach((column, path) -> named.put(column, read(path, scope)));
          return named.isEmpty() ? scope : named;
        });
  }

  private static @Nullable Object read(ValuePath path, @Nullable Object scope) {
    Object value = ValuePath.textOf(path.read(scope));
    return value == Names.ABSENT
        ? null
        : value instanceof Localized localized ? localized.byLanguage() : value;
  }

  @Override
  public String toString() {
    return expression.toString();
  }
}
