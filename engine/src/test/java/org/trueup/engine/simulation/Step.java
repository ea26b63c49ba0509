package org.trueup.engine.simulation;

import java.util.function.Consumer;

/**
 * One line of a story. Any step may be left out, so one that makes no sense where it stands does
 * nothing.
 */
record Step(String text, Consumer<Scene> action) {
  /** Returns a step after which a run has good reason to raise an alarm. */
  static Step alarming(String text, Consumer<Scene> action) {
    return new Step(text, action.andThen(scene -> scene.healthy = false));
  }
}
