package org.trueup.file;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.function.BooleanSupplier;
import org.trueup.api.Place;
import org.trueup.api.SyncException;
import org.trueup.file.local.SteadyInput;
import org.trueup.file.place.Location;
import org.trueup.file.text.TextWindow;

/** Waits with a text file that has just changed and ends in the middle of a line. */
final class QuietFile {
  private static final Duration QUIET = Duration.ofSeconds(2);
  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(250);
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);

  /** Enough for a line break in UTF-32. */
  private static final int TAIL = 4;

  private QuietFile() {}

  /** Opens a file once it ends with a line break, or has been quiet for long enough. */
  static Place.Input open(Location file, Place.Connection connection, BooleanSupplier isLines)
      throws IOException {
    long started = System.nanoTime();
    while (true) {
      Place.Input input = connection.read(file.path());
      // A time that is far ahead comes from another clock, and tells nothing.
      if (input
          .modified()
          .filter(time -> Duration.between(time, Instant.now()).abs().compareTo(QUIET) < 0)
          .isEmpty()) {
        return input;
      }
      boolean whole;
      try (input) {
        whole = !isLines.getAsBoolean() || endsWithLineBreak(input);
      }
      if (whole) {
        return connection.read(file.path());
      } else if (System.nanoTime() - started > LONGEST_WAIT.toNanos()) {
        throw SyncException.failed(
            file.name()
                + " has kept changing for a minute, and ends in the middle of a line. Run again once it is complete.");
      }
      pause();
    }
  }

  private static boolean endsWithLineBreak(Place.Input input) {
    byte[] bytes = new byte[64 << 10];
    byte last = 0;
    try {
      if (input instanceof SteadyInput local) {
        local.skipToLast(TAIL);
      }
      for (int count = input.read(bytes); count >= 0; count = input.read(bytes)) {
        // Wide encodings pad a line break with zeros.
        for (int at = Math.max(0, count - TAIL); at < count; at++) {
          last = bytes[at] == 0 ? last : bytes[at];
        }
      }
    } catch (IOException | SyncException stillChanging) {
      return false;
    }
    return TextWindow.isLineBreak(last);
  }

  private static void pause() throws IOException {
    try {
      Thread.sleep(BETWEEN_LOOKS.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("the wait for it was interrupted");
    }
  }
}
