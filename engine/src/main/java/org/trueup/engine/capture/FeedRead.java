package org.trueup.engine.capture;

import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.trueup.api.Component;
import org.trueup.api.Field;
import org.trueup.api.Read;
import org.trueup.api.ReadRequest;
import org.trueup.api.Row;
import org.trueup.api.Setting;
import org.trueup.api.Source;
import org.trueup.api.SyncException;
import org.trueup.engine.ledger.Hashes;
import org.trueup.engine.ledger.Ledger;
import org.trueup.engine.ledger.Snapshot;

/** A read of another feed's current records. */
final class FeedRead implements Read {
  private static final Setting<String> NAME = Setting.text("name", "The feed to read.").required();

  static final Component<Source> COMPONENT =
      new Component<>(
          Source.class,
          "feed",
          "Reads the current records of another feed.",
          List.of(NAME),
          settings -> new Upstream(settings.get(NAME)));

  /** The source as it is configured. It has no ledger, so {@link Feed} starts its reads. */
  record Upstream(String feed) implements Source {
    @Override
    public String describe() {
      return "the feed '" + feed + "'";
    }

    @Override
    public List<Field> probe(ReadRequest request) {
      return List.of();
    }

    @Override
    public Read read(ReadRequest request) {
      throw SyncException.configuration("Only a feed can read from a feed.");
    }
  }

  private final String origin;
  private final Snapshot snapshot;
  private final Iterator<Integer> slots;

  FeedRead(Ledger ledger, Upstream source) {
    origin = source.describe();
    snapshot = new Snapshot(ledger, source.feed());
    slots = snapshot.liveSlots().iterator();
    if (snapshot.state.lastRead.isEmpty() && snapshot.state.head == 0) {
      throw SyncException.failed(
          "The feed '%1$s' has never been read. Run it first, as with: trueup run %1$s"
              .formatted(source.feed()));
    }
  }

  /** Returns the slot that the row on a line has in the feed that was read. */
  static int slotOf(long line) {
    return (int) line - 1;
  }

  @Override
  public Coverage coverage() {
    return Coverage.COMPLETE;
  }

  @Override
  public List<Field> columns() {
    return snapshot.state.openEnded ? List.of() : snapshot.state.fields;
  }

  @Override
  public Optional<String> stamp() {
    return Optional.of(snapshot.state.head + " " + Hashes.text(columns().toString()));
  }

  @Override
  public boolean hasNext() {
    return slots.hasNext();
  }

  @Override
  public Row next() {
    int slot = slots.next();
    return new Row() {
      @Override
      public Map<String, @Nullable Object> fields() {
        return snapshot.record(slot);
      }

      @Override
      public String origin() {
        return origin;
      }

      @Override
      public long line() {
        return slot + 1L;
      }

      @Override
      public long digest() {
        return snapshot.index.fingerprint(slot);
      }
    };
  }

  @Override
  public void close() {}
}
