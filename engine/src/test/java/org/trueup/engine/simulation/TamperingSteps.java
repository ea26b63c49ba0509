package org.trueup.engine.simulation;

import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/** What other people do to the targets that can be read back. */
final class TamperingSteps {
  private TamperingSteps() {}

  static void offerTo(Plot plot) {
    List<Role> roles =
        plot.roles.stream()
            .filter(
                EnumSet.of(Role.GROUPS, Role.SHOP, Role.STOCK, Role.CMS, Role.PIM, Role.WHOLE)
                    ::contains)
            .toList();
    if (!roles.isEmpty()) {
      plot.sometimes(3, () -> tamper(plot.dice.among(roles), plot.dice));
    }
  }

  private static Step tamper(Role role, Dice dice) {
    String id = (role == Role.GROUPS ? "c" : "p") + dice.below(4);
    return switch (dice.below(3)) {
      case 0 ->
          step(
              "somebody empties " + role,
              role,
              (scene, store) -> List.copyOf(store.items).forEach(store::delete));
      case 1 ->
          step(
              "somebody removes " + id + " from " + role,
              role,
              (scene, store) -> live(scene, store, id).ifPresent(store::delete));
      default -> {
        Map<String, Object> edit =
            role == Role.GROUPS ? Map.of("label", "edited") : Map.of("price", 1_000L);
        yield step(
            "somebody edits " + id + " in " + role,
            role,
            (scene, store) -> live(scene, store, id).ifPresent(item -> item.set(edit)));
      }
    };
  }

  private static Optional<Item> live(Scene scene, Store store, String id) {
    return store.items.stream()
        .filter(
            item -> Records.id(item.values).equals(id) && scene.expectation(store).isWanted(item))
        .findFirst();
  }

  private static Step step(String text, Role role, BiConsumer<Scene, Store> action) {
    return Step.alarming(
        text,
        scene ->
            scene.ifPresent(
                role,
                target -> {
                  target.store.tampered = true;
                  action.accept(scene, target.store);
                  scene.addresses.stores().stream()
                      .filter(store -> store.tampered)
                      .forEach(store -> scene.expectation(store).forgetItems());
                }));
  }
}
