package org.trueup.engine.simulation;

/** A broken promise. Two with the same rule and subject count as one failure. */
final class Violation extends AssertionError {
  private static final long serialVersionUID = 1;

  private final String kind;

  Violation(String rule, Object subject, Object detail) {
    super(rule + " (" + subject + "): " + detail);
    kind = rule + " (" + subject + ")";
  }

  String kind() {
    return kind;
  }
}
