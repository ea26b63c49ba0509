package org.trueup.engine.simulation;

import java.util.Map;

/** Decides whether a job is so plainly healthy that any alarm would be a false one. */
final class Health {
  /** The fewest deletes that the guard against mass harm may hold. */
  private static final int MANY = 5;

  private Health() {}

  static boolean isGood(Scene scene) {
    return scene.healthy
        && !scene.hasPaused
        && !scene.backups.hasUnconfirmed()
        && (scene.edits < MANY || scene.operator.writes() == 0)
        && scene.oracle.undos.pins.isEmpty()
        && !scene.addresses.anyHasMoved()
        && scene.job.targets.values().stream().allMatch(target -> isGood(scene, target))
        && scene.job.feeds().stream().allMatch(feed -> isGood(scene, feed));
  }

  private static boolean isGood(Scene scene, TargetSettings target) {
    // An item that was left keeps its match value, which another key may come to have.
    boolean leavesEans =
        (target.role == Role.PIM
                || (target.store instanceof Cms
                    && !scene.job.key(target.role.feed).equals(target.role.match)))
            && target.onDelete != TargetSettings.OnDelete.REMOVE;
    return target.isActive()
        && !leavesEans
        && !target.store.tampered
        && target.store.items.stream().noneMatch(item -> item.stray)
        && scene.oracle.rows(target.role.feed).values().stream().anyMatch(target::takes);
  }

  private static boolean isGood(Scene scene, Feed feed) {
    SimulatedSource source = scene.sources.get(feed);
    return source.hidden.isEmpty()
        && !scene.oracle.rows(feed).isEmpty()
        && source.rows.values().stream()
            .allMatch(row -> feed == Feed.CATEGORIES || isSound(scene, row));
  }

  private static boolean isSound(Scene scene, Map<String, Object> product) {
    return !product.get("price").equals(SourceSteps.BAD_PRICE)
        && scene.sources.get(Feed.CATEGORIES).rows.containsKey(product.get("category"));
  }
}
