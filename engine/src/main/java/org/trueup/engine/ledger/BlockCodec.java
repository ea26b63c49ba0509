package org.trueup.engine.ledger;

import org.trueup.api.SyncException;

/** Says how a journal block or a part of a slot log is stored. So far none is compressed. */
final class BlockCodec {
  static final long PLAIN = 0;

  private BlockCodec() {}

  static byte[] decode(StoredRow row, String column) {
    long codec = row.number("codec");
    if (codec != PLAIN) {
      throw SyncException.configuration(
          "The ledger holds a block in codec %s, from a newer Trueup. Upgrade Trueup."
              .formatted(codec));
    }
    return row.bytes(column);
  }
}
