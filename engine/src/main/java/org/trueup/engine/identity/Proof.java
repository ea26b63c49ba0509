package org.trueup.engine.identity;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.trueup.api.Shape;
import org.trueup.api.Write;

/**
 * Whether the authoritative lookup has found an item that Trueup created. Until it has, it may be
 * mistyped, and would then call every item absent. Used from several threads.
 */
public final class Proof {
  private boolean proven;
  private Map<String, Object> witness;

  /** Takes what {@link #stored} gave. */
  public Proof(Map<String, Object> stored) {
    proven = stored.containsKey("proven");
    witness = proven ? Map.of() : stored;
  }

  public synchronized Map<String, Object> stored() {
    return proven ? Map.of("proven", true) : witness;
  }

  /**
   * Asks for new proof, since the lookup may have been changed. A first item that exists can give
   * it.
   */
  public synchronized void doubt() {
    proven = false;
  }

  /** Gives up on a first item that was never found, so that another is tried. */
  public synchronized void dismissWitness() {
    witness = Map.of();
  }

  synchronized void removed(String id) {
    witness = id.equals(witness.get("id")) ? Map.of() : witness;
  }

  synchronized boolean isProven() {
    return proven;
  }

  synchronized void prove() {
    proven = true;
    witness = Map.of();
  }

  /** Remembers the first item, so that no later run makes another while that one is not found. */
  synchronized void created(Order order, String id) {
    witness =
        Map.of(
            "id",
            id,
            "key",
            order.write().key(),
            "match",
            order.match(),
            "record",
            new LinkedHashMap<>(order.write().record()),
            "parent",
            order.parentId().orElse(""));
  }

  @SuppressWarnings("unchecked") // It is read as it was stored.
  synchronized Optional<Order> witness(Shape shape) {
    if (witness.isEmpty()) {
      return Optional.empty();
    }
    Write write =
        Write.of(
            shape.feed(),
            Write.Kind.CREATE,
            text("key"),
            (Map<String, @Nullable Object>) requireNonNull(witness.get("record")));
    return Optional.of(
        new Order(
            this,
            write,
            (List<Object>) requireNonNull(witness.get("match")),
            Optional.of(text("parent")).filter(id -> !id.isEmpty()),
            new Order.Known(Optional.of(text("id")), Optional.empty(), false, false, false, false),
            new FieldChoice(shape, Map.of(), Map.of(), false)));
  }

  private String text(String name) {
    return String.valueOf(witness.get(name));
  }
}
