package org.trueup.engine.simulation;

/**
 * What goes wrong during one command. Each system counts its own calls, so that the timing of other
 * threads does not move the fault.
 *
 * @param call the first call that it affects
 * @param amount the commits that a kill comes before, or the rows that a cut file loses
 */
record Fault(Kind kind, String system, int call, int amount) {
  enum Kind {
    NONE,
    KILL,
    AWAY,
    LOST_REPLY,
    REFUSAL,
    CUT
  }

  static final Fault NONE = new Fault(Kind.NONE, "", 0, 0);

  boolean is(Kind wanted, String at) {
    return kind == wanted && system.equals(at);
  }

  @Override
  public String toString() {
    return switch (kind) {
      case NONE -> "";
      case KILL -> ", killed %s commits before call %s of %s".formatted(amount, call, system);
      case AWAY -> ", while %s is away from call %s".formatted(system, call);
      case LOST_REPLY -> ", while %s loses a reply from call %s".formatted(system, call);
      case REFUSAL -> ", while %s refuses p%s".formatted(system, call);
      case CUT -> ", while %s is cut in a price, %s rows early".formatted(system, amount);
    };
  }
}
