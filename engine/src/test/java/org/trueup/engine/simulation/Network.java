package org.trueup.engine.simulation;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.trueup.api.SyncException;

/** Carries every call to a source or target, one at a time, and lets a fault happen to it. */
final class Network {
  /** Ends a command as a kill would, since the engine tidies up after no error. */
  static final class Killed extends Error {
    private static final long serialVersionUID = 1;
  }

  private final LedgerHome ledger;
  private final Map<String, Integer> calls = new HashMap<>();
  private Fault fault = Fault.NONE;

  private boolean killed;
  private boolean replyLost;

  Network(LedgerHome ledger) {
    this.ledger = ledger;
  }

  synchronized void expect(Fault next) {
    fault = next;
    calls.clear();
    killed = false;
    replyLost = false;
  }

  synchronized Fault fault() {
    return fault;
  }

  synchronized <T> T read(String system, Supplier<T> answer) {
    if (reaches(system) && fault.kind() == Fault.Kind.AWAY) {
      throw SyncException.unavailable(system + " is away.", null);
    }
    return answer.get();
  }

  /** A write counts as two calls, so that a fault can come before it or before its reply. */
  synchronized <T> T write(String system, Supplier<T> effect) {
    T reply = read(system, effect);
    ledger.targetWritten();
    if (reaches(system) && fault.kind() == Fault.Kind.LOST_REPLY && !replyLost) {
      replyLost = true;
      throw SyncException.unavailable(system + " did not answer.", null);
    }
    return reply;
  }

  synchronized boolean refuses(String system, Map<String, Object> record) {
    return fault.is(Fault.Kind.REFUSAL, system) && Records.id(record).equals("p" + fault.call());
  }

  private boolean reaches(String system) {
    boolean reached =
        calls.merge(system, 1, Integer::sum) > fault.call() && fault.system().equals(system);
    if (reached && fault.kind() == Fault.Kind.KILL && !killed) {
      killed = true;
      ledger.killed();
    }
    if (killed) {
      throw new Killed();
    }
    return reached;
  }
}
