package org.trueup.engine.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The CRC-32C of a row: its table's name, and each value with its type and length. It is part of
 * the ledger's format, and is the same in every database, so rows are copied with it.
 */
final class Checksum {
  private final CRC32C crc = new CRC32C();
  private final ByteBuffer header = ByteBuffer.allocate(1 + Long.BYTES);

  private Checksum() {}

  static long of(String table, @Nullable Object[] values) {
    Checksum checksum = new Checksum();
    checksum.add(table);
    for (Object value : values) {
      checksum.add(widened(value));
    }
    // SQLite stores a signed 32-bit number in four bytes.
    return (int) checksum.crc.getValue();
  }

  /** SQLite's driver gives a small number as an Integer. */
  static @Nullable Object widened(@Nullable Object value) {
    return value instanceof Integer small ? Long.valueOf(small.longValue()) : value;
  }

  private void add(@Nullable Object value) {
    if (value instanceof Long number) {
      add('n', number);
    } else if (value instanceof String text) {
      add('t', PostgresPlace.withoutNul(text).getBytes(UTF_8));
    } else if (value instanceof byte[] bytes) {
      add('b', bytes);
    } else {
      add(value == null ? '0' : '?', 0);
    }
  }

  private void add(char type, byte[] bytes) {
    add(type, bytes.length);
    crc.update(bytes);
  }

  private void add(char type, long number) {
    crc.update(header.put(0, (byte) type).putLong(1, number).array());
  }
}
