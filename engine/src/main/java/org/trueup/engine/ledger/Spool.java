package org.trueup.engine.ledger;

import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Entries that one read sets aside until its end. They live in the ledger so that memory stays
 * flat, and mean nothing once their read is over.
 */
final class Spool {
  private static final int PART_BYTES = 1 << 20;

  private final Database db;
  private final String owner;
  private final Packer part = new Packer();
  private long storedParts;

  Spool(Database db, String owner) {
    this.db = db;
    this.owner = owner;
  }

  void add(Consumer<Packer> entry) {
    entry.accept(part);
    if (part.size() >= PART_BYTES) {
      Table.SPOOL.put(db, owner, ++storedParts, part.take());
    }
  }

  /** Hands over every entry in order, and forgets them after the last. */
  <T> Iterator<T> drain(Function<Unpacker, T> reader) {
    return new Iterator<>() {
      private Unpacker in = new Unpacker(new byte[0]);
      private long read;
      private boolean last;

      @Override
      public boolean hasNext() {
        if (!in.hasMore() && read < storedParts) {
          in =
              new Unpacker(
                  Table.SPOOL
                      .find(db, owner, ++read)
                      .orElseThrow(() -> db.damaged("a row of the table 'spool' is missing"))
                      .bytes("entries"));
        } else if (!in.hasMore() && !last) {
          last = true;
          in = new Unpacker(part.take());
          storedParts = 0;
          db.update("DELETE FROM spool WHERE owner = ?", owner);
        }
        return in.hasMore();
      }

      @Override
      public T next() {
        if (!hasNext()) {
          throw new NoSuchElementException();
        }
        return reader.apply(in);
      }
    };
  }
}
