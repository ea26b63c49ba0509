package org.trueup.engine.ledger;

import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.trueup.api.Field;
import org.trueup.api.ValueType;

/** A feed's own row in the ledger. Only the holder of the feed's lease saves it. */
public final class FeedState {
  public final long id;

  /** The last change in the journal. */
  public long head;

  /** Whether changes were recorded by a read that has not completed. */
  public boolean midRead;

  /** The run in which a read first completed, or 0, and how far the journal went then. */
  public long firstRun;

  public long firstLoadEnd;

  /** How far history has been pruned. */
  public long pruned;

  public long liveRecords;

  /** Set by a restore. It is added to the versions that events show, and makes their ids new. */
  public long versionBase;

  /** The keys of which a restored ledger knows only what its backup said. A read clears them. */
  public BitSet unconfirmed;

  /**
   * The deletes up to this change need no further approval in the feeds that derive from them. A
   * person approved them, or they came as messages, by key or from an undo.
   */
  public long deletesApproved;

  public long keyDefinition;

  /** What the source, mapping and filter were at the last completed read; 0 before there is one. */
  public long definition;

  /** Raised to have every row mapped again. */
  public long mappingEpoch;

  /** The configuration that last read the feed, and the source that it read. */
  public String configuration;

  public String source;

  /** Numbers the reads, so that the problems of earlier ones can be told apart. */
  public long reads;

  /** How the feeds that this one looks into stood at the last completed read. */
  public long lookedUp;

  /** Whether each key's source row is stored. */
  public boolean keepsRows;

  public List<Field> fields;

  /** Whether records may yet bring fields that are not among {@link #fields}. */
  public boolean openEnded;

  public Optional<Instant> lastRead;
  public TopicPosition topicPosition;

  // What the last completed read left for the next. Text is empty where there is none.
  public String cursor;
  public String stamp;
  public String lessons;
  public long rows;
  public long filtered;
  public List<Long> lastSlots;
  public List<String> columns;
  public Map<String, String> spellings;

  /** The latest run that completed a read. */
  public long lastRun;

  /** The source's names that nearly every record has, with how many lack each at most. */
  public Map<String, Long> lacking;

  private final List<String> dictionary;

  FeedState(long id, StoredState stored) {
    this.id = id;
    head = stored.get("head", 0L);
    midRead = stored.get("midRead", false);
    firstRun = stored.get("firstRun", 0L);
    firstLoadEnd = stored.get("firstLoadEnd", 0L);
    pruned = stored.get("pruned", 0L);
    liveRecords = stored.get("liveRecords", 0L);
    versionBase = stored.get("versionBase", 0L);
    unconfirmed = stored.bits("unconfirmed");
    deletesApproved = stored.get("deletesApproved", 0L);
    lastRun = stored.get("lastRun", 0L);
    lacking = stored.get("lacking", Map.of());
    keyDefinition = stored.get("keyDefinition", 0L);
    definition = stored.get("definition", 0L);
    mappingEpoch = stored.get("mappingEpoch", 0L);
    fields =
        stored.get("fields", List.<List<String>>of()).stream()
            .map(
                field ->
                    new Field(
                        field.get(0).intern(),
                        ValueType.valueOf(field.get(1)),
                        Field.Written.valueOf(field.get(2))))
            .toList();
    configuration = stored.get("configuration", "");
    source = stored.get("source", "");
    reads = stored.get("reads", 0L);
    lookedUp = stored.get("lookedUp", 0L);
    keepsRows = stored.get("keepsRows", false);
    openEnded = stored.get("openEnded", false);
    lastRead = stored.time("lastRead");
    topicPosition = TopicPosition.of(stored.get("topicPosition", List.of()));
    cursor = stored.get("cursor", "");
    lessons = stored.get("lessons", "");
    stamp = stored.get("readStamp", "");
    rows = stored.get("rows", 0L);
    filtered = stored.get("filtered", 0L);
    lastSlots = stored.get("lastSlots", List.of());
    columns = stored.get("columns", List.of());
    spellings = stored.get("spellings", Map.of());
    dictionary = new ArrayList<>(stored.get("dictionary", List.<String>of()));
  }

  /** Returns the state of a feed that was never read. */
  public static FeedState blank() {
    return new FeedState(0, new StoredState());
  }

  /** Returns whether a change up to {@link #head} was part of the feed's first load. */
  public boolean isFirstLoad(Change change) {
    return firstRun == 0 || change.seq() <= firstLoadEnd || change.commit().run() == firstRun;
  }

  /** Returns a number that changes when a record does, or is confirmed after a restore. */
  public long revision() {
    return head + ((long) unconfirmed.cardinality() << 32);
  }

  /** Returns a codec for the records up to {@link #head}, whose new field names are saved here. */
  public RecordCodec codec() {
    return new RecordCodec(dictionary);
  }

  /** Returns every field name that a record has had, in the order first seen. */
  public List<String> fieldNames() {
    return Collections.unmodifiableList(dictionary);
  }

  byte[] bytes() {
    return new StoredState()
        .put("head", head)
        .put("midRead", midRead)
        .put("firstRun", firstRun)
        .put("firstLoadEnd", firstLoadEnd)
        .put("pruned", pruned)
        .put("liveRecords", liveRecords)
        .put("versionBase", versionBase)
        .put("unconfirmed", unconfirmed)
        .put("deletesApproved", deletesApproved)
        .put("lastRun", lastRun)
        .put("lacking", lacking)
        .put("keyDefinition", keyDefinition)
        .put("definition", definition)
        .put("mappingEpoch", mappingEpoch)
        .put(
            "fields",
            fields.stream()
                .map(field -> List.of(field.name(), field.type().name(), field.written().name()))
                .toList())
        .put("configuration", configuration)
        .put("source", source)
        .put("reads", reads)
        .put("lookedUp", lookedUp)
        .put("keepsRows", keepsRows)
        .put("openEnded", openEnded)
        .put("lastRead", lastRead)
        .put("topicPosition", topicPosition.stored())
        .put("cursor", cursor)
        .put("lessons", lessons)
        .put("readStamp", stamp)
        .put("rows", rows)
        .put("filtered", filtered)
        .put("lastSlots", lastSlots)
        .put("columns", columns)
        .put("spellings", spellings)
        .put("dictionary", dictionary)
        .bytes();
  }
}
