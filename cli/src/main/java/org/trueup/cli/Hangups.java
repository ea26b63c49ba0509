package org.trueup.cli;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.concurrent.Semaphore;

/** Hears SIGHUP, which would otherwise end the process. */
final class Hangups {
  private final Semaphore heard = new Semaphore(0);

  /** The JDK's only way is an unsupported class, against which the compiler warns. */
  Hangups() {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handler = Class.forName("sun.misc.SignalHandler");
      MethodHandle release =
          MethodHandles.publicLookup().bind(heard, "release", MethodType.methodType(void.class));
      signal
          .getMethod("handle", signal, handler)
          .invoke(
              null,
              signal.getConstructor(String.class).newInstance("HUP"),
              MethodHandleProxies.asInterfaceInstance(
                  handler, MethodHandles.dropArguments(release, 0, signal)));
    } catch (ReflectiveOperationException noSuchSignal) {
      // Windows has none. A server there still follows the other commands.
    }
  }

  /** Waits for a signal. Those that have come since the last call count as one. */
  void await() {
    heard.acquireUninterruptibly();
    heard.drainPermits();
  }
}
