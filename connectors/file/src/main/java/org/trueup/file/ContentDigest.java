package org.trueup.file;

import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/**
 * Passes bytes on, and sums them up. It guards against mishaps and not against forgery, so it uses
 * two checksums that processors compute as fast as they read.
 */
final class ContentDigest extends OutputStream {
  private final OutputStream out;
  private final CRC32 first = new CRC32();
  private final CRC32C second = new CRC32C();
  private long size;

  ContentDigest(OutputStream out) {
    this.out = out;
  }

  @Override
  public void write(int one) throws IOException {
    out.write(one);
    first.update(one);
    second.update(one);
    size++;
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    out.write(bytes, offset, length);
    first.update(bytes, offset, length);
    second.update(bytes, offset, length);
    size += length;
  }

  @Override
  public void flush() throws IOException {
    out.flush();
  }

  long size() {
    return size;
  }

  String text() {
    return size + " " + Long.toHexString(first.getValue() << 32 | second.getValue());
  }
}
