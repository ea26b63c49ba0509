package org.trueup.engine.capture;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.trueup.api.Row;
import org.trueup.engine.ledger.FeedIndex;
import org.trueup.engine.ledger.Longs;
import org.trueup.engine.ledger.Pins;

/** Which keys one read has seen, and where. */
final class Sightings {
  /** How many of a read's last keys must all be missing from the next for it to look cut short. */
  static final int TAIL = 11;

  private static final int LINE_BITS = 40;

  /** Memory must not follow rows that give no record. Past this, a twin of one goes unreported. */
  private static final int MOST_LEFT_OUT = 50_000;

  /** Keys that the source has, but that the filter keeps out. */
  final BitSet filtered = new BitSet();

  /** Keys that the source marks as deleted. */
  final BitSet marked = new BitSet();

  final BitSet seen = new BitSet();
  boolean keyUnreadable;

  private final Longs places = new Longs(1);
  private final Longs fingerprints = new Longs(1);
  private final BitSet differing = new BitSet();

  // The keys without a slot, with a place and a fingerprint for each number.
  private final KeyTable unstored = new KeyTable();
  private final BitSet unstoredSeen = new BitSet();
  private final Longs unstoredRows = new Longs(2);
  private long leftOutCount;

  private final List<String> origins = new ArrayList<>();
  private final long[] tail = new long[TAIL];
  private int count;

  void see(int slot, Row row) {
    places.set(slot, 0, place(row));
    see(slot);
  }

  /** Notes the slot of a key whose row has been seen. */
  void see(int slot) {
    seen.set(slot);
    tail[count++ % TAIL] = slot;
  }

  /** Notes a key whose row is not (yet) its record, and which may have no slot. */
  void see(int slot, String key, Row row, long fingerprint) {
    if (slot == FeedIndex.NONE) {
      int number = unstored.add(key);
      unstoredSeen.set(number);
      unstoredRows.set(number, 0, place(row));
      unstoredRows.set(number, 1, fingerprint);
    } else {
      see(slot, row);
      differing.set(slot);
      fingerprints.set(slot, 0, fingerprint);
    }
  }

  /** Notes a key whose row gives no record, if it has a slot or such keys are few. */
  void seeLeftOut(int slot, String key, Row row, long fingerprint) {
    if (slot != FeedIndex.NONE || leftOutCount++ < MOST_LEFT_OUT) {
      see(slot, key, row, fingerprint);
    }
  }

  /** Forgets a key's row, which a later one replaces. */
  void forget(int slot, String key) {
    if (slot != FeedIndex.NONE) {
      seen.clear(slot);
      differing.clear(slot);
    } else if (isSeen(slot, key)) {
      unstoredSeen.clear(unstored.numberOf(key));
    }
  }

  boolean isSeen(int slot, String key) {
    if (slot != FeedIndex.NONE) {
      return seen.get(slot);
    }
    int number = unstored.numberOf(key);
    return number != KeyTable.NONE && unstoredSeen.get(number);
  }

  /** Returns whether a key was seen in another file than that of a row. */
  boolean isSeenElsewhere(int slot, String key, Row row) {
    return isSeen(slot, key) && !originOf(placeOf(slot, key)).equals(row.origin());
  }

  /** Returns whether the row in which a key was seen had this fingerprint. */
  boolean agrees(int slot, String key, long fingerprint, FeedIndex index) {
    return fingerprint
        == (slot == FeedIndex.NONE
            ? unstoredRows.get(unstored.numberOf(key), 1)
            : differing.get(slot) ? fingerprints.get(slot, 0) : index.fingerprint(slot));
  }

  /** Returns where a key was first seen, for a message about another row. */
  String firstPlace(int slot, String key, Row other) {
    long place = placeOf(slot, key);
    String origin = originOf(place);
    return (origin.equals(other.origin()) ? "" : origin + " ")
        + "line "
        + (place & ((1L << LINE_BITS) - 1));
  }

  private long placeOf(int slot, String key) {
    return slot == FeedIndex.NONE
        ? unstoredRows.get(unstored.numberOf(key), 0)
        : places.get(slot, 0);
  }

  private String originOf(long place) {
    return origins.get((int) (place >>> LINE_BITS));
  }

  /** Returns the keys whose rows say that they are to have no record. */
  BitSet leaving() {
    BitSet leaving = (BitSet) filtered.clone();
    leaving.andNot(seen);
    leaving.or(marked);
    return leaving;
  }

  /** Returns whether every record but one has had a row, or is known to have none. */
  boolean showsAllBut(int last, Recorder recorder) {
    return IntStream.range(0, recorder.index.size())
        .allMatch(
            slot ->
                slot == last
                    || seen.get(slot)
                    || !recorder.index.isLive(slot)
                    || recorder.pins.isPinnedTo(slot, Pins.GONE));
  }

  static List<Long> newestSlots(FeedIndex index) {
    return index.size() < TAIL
        ? List.of()
        : LongStream.range(index.size() - TAIL, index.size()).boxed().toList();
  }

  List<Long> lastSlots() {
    return count < TAIL ? List.of() : Arrays.stream(tail).boxed().toList();
  }

  /** Returns whether there are slots, none of which this read has shown in any way. */
  boolean missesAll(List<Long> slots) {
    return !slots.isEmpty()
        && slots.stream()
            .mapToInt(Long::intValue)
            .noneMatch(slot -> seen.get(slot) || filtered.get(slot));
  }

  private long place(Row row) {
    if (origins.isEmpty() || !origins.get(origins.size() - 1).equals(row.origin())) {
      origins.add(row.origin());
    }
    return (origins.size() - 1L) << LINE_BITS | row.line();
  }
}
