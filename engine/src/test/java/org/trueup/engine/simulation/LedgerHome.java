package org.trueup.engine.simulation;

/** Where a story's ledger is. By default, a kill leaves it as the dying command does. */
interface LedgerHome extends AutoCloseable {
  String url();

  /** Is called before a command that will be killed. */
  default void expectKill() {}

  default void targetWritten() {}

  default void killed() {}

  /** Drops every commit after the kill, and up to this many before it. */
  default void rewind(int commits) {}

  @Override
  default void close() {}
}
