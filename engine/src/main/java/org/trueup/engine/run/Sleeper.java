package org.trueup.engine.run;

import java.time.Duration;

/** A clock that implements this decides how a run waits, so that a simulation need not. */
public interface Sleeper {
  void sleep(Duration time);
}
