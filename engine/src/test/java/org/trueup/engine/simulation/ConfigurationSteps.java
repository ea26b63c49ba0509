package org.trueup.engine.simulation;

import java.util.List;
import java.util.function.Consumer;

/** The edits of the configuration, and the work of a server that has missed them. */
final class ConfigurationSteps {
  private static final Step SWEEP =
      new Step("the server, started at the first run, sweeps", scene -> scene.server.sweep());

  private final Plot plot;
  private final Dice dice;

  private ConfigurationSteps(Plot plot) {
    this.plot = plot;
    dice = plot.dice;
  }

  static void offerTo(Plot plot) {
    ConfigurationSteps steps = new ConfigurationSteps(plot);
    if (plot.dice.oneIn(4)) {
      return;
    }
    plot.sometimes(2, steps::filterFeed);
    plot.sometimes(2, steps::filterTarget);
    plot.sometimes(1, steps::lookUp);
    plot.sometimes(2, steps::tag);
    plot.sometimes(2, steps::renameFeed);
    plot.sometimes(1, steps::renameTarget);
    plot.sometimes(3, steps::leaveOrReturn);
    plot.sometimes(2, steps::move);
    plot.sometimes(2, steps::replace);
    plot.sometimesInTurn(2, steps::rekey);
    plot.sometimesInTurn(
        3,
        () -> plot.dice.oneIn(2) ? List.of(CommandSteps.run(Fault.NONE), SWEEP) : List.of(SWEEP));
  }

  static void edit(Scene scene, Runnable edit) {
    edit.run();
    scene.oracle.doubt();
    scene.expectations().forEach(Expectation::forgetChanges);
  }

  /** A new mapping can only apply to the rows that a source still offers. */
  private static void remap(Scene scene, Runnable edit) {
    edit(scene, edit);
    scene.sources.get(Feed.PRODUCTS).needsReading(id -> true);
  }

  private Step filterFeed() {
    int limit = limit();
    return Step.alarming(
        "products get " + where(limit), scene -> remap(scene, () -> scene.job.priceLimit = limit));
  }

  private Step filterTarget() {
    int limit = limit();
    Role role = productsTarget();
    return Step.alarming(
        role + " gets " + where(limit),
        scene -> editTarget(scene, role, target -> target.priceLimit = limit));
  }

  private Step lookUp() {
    return new Step(
        "products gain or lose the label that they look up",
        scene -> remap(scene, () -> scene.job.looksUp = !scene.job.looksUp));
  }

  private Step tag() {
    Role role = plot.role();
    int tag = dice.below(3);
    return new Step(
        role + (tag == 0 ? " loses the field tag" : " gets the field tag: " + tag),
        scene -> editTarget(scene, role, target -> target.tag = tag));
  }

  /** Only {@code renamed-from} can tell a rename from a new feed once the key has changed too. */
  private Step renameFeed() {
    boolean stated = dice.oneIn(3);
    return new Step(
        "rename products to articles, or back" + (stated ? ", with renamed-from" : ""),
        scene ->
            edit(
                scene,
                () -> {
                  scene.job.renamed = !scene.job.renamed;
                  scene.job.statesRename |= stated;
                }));
  }

  private Step renameTarget() {
    Role role = plot.role();
    return new Step(
        "rename " + role + " to " + role + "-2, or back",
        scene ->
            editTarget(
                scene,
                role,
                target -> {
                  if (!scene.addresses.anyHasMoved()) {
                    target.name = target.name.endsWith("-2") ? role.toString() : role + "-2";
                  }
                }));
  }

  private Step leaveOrReturn() {
    Role role = plot.role();
    return Step.alarming(
        role + " leaves the configuration, or returns",
        scene ->
            editTarget(
                scene,
                role,
                target -> target.left = !target.left && !scene.addresses.anyHasMoved()));
  }

  private Step move() {
    Role role = plot.role();
    return Step.alarming(
        role + " gets another address for the same system",
        scene ->
            readdress(
                scene,
                role,
                target -> {
                  String address =
                      scene.addresses.add(target.address + "-moved" + scene.number(), target.store);
                  scene.job.targetsOf(target.store).forEach(each -> each.address = address);
                }));
  }

  private Step replace() {
    Role role = productsTarget();
    boolean returns = dice.oneIn(2);
    return Step.alarming(
        role
            + (returns
                ? " returns to its former system, or gets a new one"
                : " gets a new, empty system"),
        scene ->
            readdress(
                scene,
                role,
                target -> {
                  if (scene.job.targetsOf(target.store).size() == 1 && !target.store.cascades()) {
                    scene.addresses.replace(
                        target,
                        scene
                            .addresses
                            .former(role)
                            .filter(former -> returns)
                            .orElseGet(() -> addStore(scene, target)));
                  }
                }));
  }

  private static String addStore(Scene scene, TargetSettings target) {
    Store store = target.role.newStore(scene.network);
    store.foldsCase = target.store.foldsCase;
    return scene.addresses.add(store.name + "-new" + scene.number(), store);
  }

  /** The old keys go only on the proof of a complete read, and an undone one would stay. */
  private List<Step> rekey() {
    return List.of(
        Step.alarming(
            "change the key of products between sku and ean",
            scene -> {
              if (scene.sources.get(Feed.PRODUCTS).isComplete()
                  && scene.oracle.undos.pins.isEmpty()) {
                remap(scene, () -> scene.job.key = scene.job.key.equals("sku") ? "ean" : "sku");
                scene.job.statesRename = true;
              }
            }),
        Step.alarming("run --rekey", scene -> scene.operator.run(Operator.REKEY, Fault.NONE)));
  }

  private static void readdress(Scene scene, Role role, Consumer<TargetSettings> change) {
    editTarget(
        scene,
        role,
        target -> {
          if (scene.job.targetsOf(target.store).stream().allMatch(scene.addresses::isAccepted)) {
            change.accept(target);
          }
        });
  }

  private static void editTarget(Scene scene, Role role, Consumer<TargetSettings> change) {
    scene.ifPresent(role, target -> edit(scene, () -> change.accept(target)));
  }

  private Role productsTarget() {
    return dice.among(plot.roles.stream().filter(role -> role.feed == Feed.PRODUCTS).toList());
  }

  private int limit() {
    return dice.among(List.of(0, 0, 300, 600, 800));
  }

  private static String where(int limit) {
    return limit == 0 ? "no filter" : "where: price < " + limit;
  }
}
