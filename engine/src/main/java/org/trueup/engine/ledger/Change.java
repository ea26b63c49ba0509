package org.trueup.engine.ledger;

import java.time.Instant;
import java.util.HexFormat;
import java.util.List;

/**
 * One entry of a feed's journal. A key's latest change is also its current state.
 *
 * @param seq its place in the journal, from 1
 * @param slot the key's number, which it keeps for good
 * @param previous the key's change before this one, or 0; it may have been pruned
 * @param body the record; for a delete, the last known one
 */
public record Change(
    long seq,
    int slot,
    Kind kind,
    int version,
    long previous,
    String key,
    Body body,
    Place place,
    Commit commit) {
  /**
   * The transaction that recorded a change.
   *
   * @param nonce random, so that a restored ledger never gives a new change an old one's id
   */
  public record Commit(long run, Instant time, long nonce) {
    static final Commit PENDING = new Commit(0, Instant.EPOCH, 0);
  }

  /** Where the source had a record. The origin is empty if it is the source itself, or unknown. */
  public record Place(String origin, long line) {
    public static final Place NONE = new Place("", 0);

    // These stand for a change's cause. No row has a line 0.
    public static final Place UNDO = new Place("undo", 0);
    public static final Place FILTER = new Place("filter", 0);
    public static final Place REKEY = new Place("rekey", 0);

    static Place read(Unpacker in) {
      return new Place(in.text(), in.number());
    }

    void write(Packer out) {
      out.text(origin).number(line);
    }
  }

  /** What happened to the record. The order is part of the ledger's format. */
  public enum Kind {
    CREATED,
    UPDATED,
    DELETED
  }

  private static final List<Kind> KINDS = List.of(Kind.values());

  public boolean deleted() {
    return kind == Kind.DELETED;
  }

  /** Returns its id, or with a salt other than 0, a new one that is just as stable. */
  public String id(long salt) {
    return HexFormat.of().toHexDigits(commit.nonce() ^ salt) + "-" + seq;
  }

  void write(Packer out) {
    out.number(seq)
        .number(slot)
        .number(KINDS.indexOf(kind))
        .number(version)
        .number(previous)
        .text(key);
    body.write(out);
    place.write(out);
  }

  /** Reads the rest of a change whose {@code seq} has been read. */
  static Change read(long seq, Unpacker in, Commit commit) {
    return new Change(
        seq,
        in.count(),
        KINDS.get(in.count()),
        in.count(),
        in.number(),
        in.text(),
        Body.read(in),
        Place.read(in),
        commit);
  }

  /** Passes over the rest of a change whose {@code seq} has been read. */
  static void skip(Unpacker in) {
    for (int i = 0; i < 4; i++) {
      in.number();
    }
    in.skipBytes();
    in.skipBytes();
    in.number();
    in.skipBytes();
    in.number();
  }
}
