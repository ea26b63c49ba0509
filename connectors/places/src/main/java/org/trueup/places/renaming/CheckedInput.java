package org.trueup.places.renaming;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.Optional;
import org.trueup.api.Place;
import org.trueup.api.Place.Version;

/** A download that does not end unless it was whole and the file stayed as it was. */
public final class CheckedInput extends Place.Input {
  /** Ends the transfer, and looks at the file again. */
  public interface Ending {
    Version finish() throws IOException;
  }

  private final InputStream in;
  private final Version opened;
  private final Ending ending;
  private final Closeable abort;
  private long position;
  private boolean ended;
  private boolean whole;

  public CheckedInput(InputStream in, Version opened, Ending ending, Closeable abort) {
    this.in = in;
    this.opened = opened;
    this.ending = ending;
    this.abort = abort;
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    int count = ended ? -1 : in.read(bytes, offset, length);
    if (count >= 0) {
      position += count;
      return count;
    } else if (!ended) {
      ended = true;
      whole = ending.finish().equals(opened) && position == opened.size();
    }
    if (!whole) {
      throw new IOException(
          "it changed or was cut short while it was being read. Run again once it is complete");
    }
    return -1;
  }

  @Override
  public Optional<Instant> modified() {
    return opened.modified();
  }

  @Override
  public double progress() {
    return position >= opened.size() ? 1 : (double) position / opened.size();
  }

  @Override
  public void close() throws IOException {
    if (!ended) {
      ended = true;
      abort.close();
    }
  }
}
