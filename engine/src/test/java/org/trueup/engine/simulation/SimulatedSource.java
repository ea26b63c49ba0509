package org.trueup.engine.simulation;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.trueup.api.Field;
import org.trueup.api.Read;
import org.trueup.api.ReadRequest;
import org.trueup.api.Row;
import org.trueup.api.Source;
import org.trueup.api.ValueType;
import org.trueup.engine.ledger.Hashes;

/** The rows of one feed, offered in one of the ways in which real sources offer theirs. */
final class SimulatedSource implements Source {
  enum Kind {
    /** Complete and ordered, and it may be cut short. */
    FILE,
    /** Complete, in an order that changes. */
    TABLE,
    /** A table that gives what has changed, and marks its deleted rows. */
    CURSOR,
    /** A file for each change, until somebody takes the files away. */
    FOLDER
  }

  private record Edit(int number, Map<String, Object> row) {}

  Kind kind = Kind.FILE;

  /** The truth, by {@link Records#id}. */
  final Map<String, Map<String, Object>> rows = new LinkedHashMap<>();

  /** The records whose present state the engine has had no way to learn. */
  final Set<String> hidden = new HashSet<>();

  private final Feed feed;
  private final Network network;
  private final List<Edit> edits = new ArrayList<>();
  private final Map<String, Map<String, Object>> earlier = new HashMap<>();
  private int lastEdit;
  private int readUpTo;
  private int archivedUpTo;
  private boolean lastReadWasFull;

  SimulatedSource(Feed feed, Network network) {
    this.feed = feed;
    this.network = network;
  }

  void put(Map<String, Object> row) {
    String id = Records.id(row);
    Map<String, Object> old = rows.put(id, row);
    if (old != null) {
      earlier.put(id, old);
      if (!key(old).equals(key(row))) {
        log(Records.with(old, "gone", "yes"));
      }
    }
    log(row);
    if (kind == Kind.FOLDER) {
      hidden.remove(id);
    }
  }

  void edit(String id, String column, Object value) {
    if (rows.containsKey(id)) {
      put(Records.with(rows.get(id), column, value));
    }
  }

  void remove(String id) {
    Map<String, Object> old = rows.remove(id);
    if (old != null) {
      earlier.put(id, old);
      log(Records.with(old, "gone", "yes"));
    }
  }

  /** Removes a row without a mark. "Such a read deletes nothing but what deleted-when marks." */
  void purge(String id) {
    remove(id);
    if (kind == Kind.CURSOR && edits.removeIf(edit -> Records.id(edit.row()).equals(id))) {
      hidden.add(id);
    }
  }

  Optional<Map<String, Object>> earlier(String id) {
    return Optional.ofNullable(earlier.get(id));
  }

  boolean hasKeyAmong(String id, Set<String> keys) {
    return keys.contains(rows.containsKey(id) ? key(rows.get(id)) : id);
  }

  boolean hasArchive() {
    return archivedUpTo > 0;
  }

  boolean isComplete() {
    return kind == Kind.FILE || kind == Kind.TABLE;
  }

  /** Takes the news that the last read went well. */
  void wasRead() {
    readUpTo = lastEdit;
    if (kind == Kind.CURSOR && lastReadWasFull) {
      hidden.clear();
    }
  }

  /** Takes the files that have been read out of a folder. */
  void archive() {
    archivedUpTo = kind == Kind.FOLDER ? readUpTo : 0;
  }

  /** Takes the news that some records must be read again, which only their files would allow. */
  void needsReading(Predicate<String> ids) {
    readUpTo = archivedUpTo;
    Set<String> archived = new HashSet<>();
    for (Edit edit : edits) {
      if (edit.number() <= archivedUpTo) {
        archived.add(Records.id(edit.row()));
      } else if (key(edit.row()).equals(key(rows.getOrDefault(Records.id(edit.row()), Map.of())))) {
        archived.remove(Records.id(edit.row()));
      }
    }
    archived.stream().filter(ids).forEach(hidden::add);
  }

  /** Puts the latest row of every key that there has been into a folder. */
  void resend() {
    if (kind == Kind.FOLDER) {
      latestOfEachKey().forEach(edit -> log(edit.row()));
      hidden.clear();
    }
  }

  private void log(Map<String, Object> row) {
    edits.add(new Edit(++lastEdit, row));
  }

  private List<Edit> latestOfEachKey() {
    Map<String, Edit> latest = new LinkedHashMap<>();
    edits.forEach(edit -> latest.put(key(edit.row()), edit));
    return latest.values().stream().sorted(Comparator.comparingInt(Edit::number)).toList();
  }

  private String key(Map<String, Object> row) {
    return String.valueOf(row.get(feed == Feed.CATEGORIES ? "code" : "sku"));
  }

  @Override
  public String describe() {
    return "the source of " + feed;
  }

  @Override
  public List<Field> probe(ReadRequest request) {
    return (feed == Feed.CATEGORIES
            ? Stream.of("gone", "code", "label")
            : Stream.of("gone", "sku", "ean", "category", "note", "price"))
        .map(name -> new Field(name, ValueType.TEXT))
        .toList();
  }

  @Override
  public Read read(ReadRequest request) {
    lastReadWasFull = request.cursor().isEmpty();
    return network.read(feed.toString(), () -> new Pass(request));
  }

  private List<Edit> offered(int cursor) {
    List<Edit> all = new ArrayList<>(rows.values().stream().map(row -> new Edit(0, row)).toList());
    if (kind == Kind.TABLE) {
      Collections.rotate(all, lastEdit);
    }
    return switch (kind) {
      case FILE, TABLE -> all;
      case CURSOR -> latestOfEachKey().stream().filter(edit -> edit.number() > cursor).toList();
      case FOLDER -> edits.stream().filter(edit -> edit.number() > archivedUpTo).toList();
    };
  }

  private record Line(Map<String, Object> fields, String origin, long line) implements Row {
    @Override
    public long digest() {
      return Hashes.text(fields.toString());
    }
  }

  private final class Pass implements Read {
    private final ReadRequest request;
    private final List<Edit> lines;
    private final boolean cut;
    private int at;

    Pass(ReadRequest request) {
      this.request = request;
      lines = new ArrayList<>(offered(request.cursor().map(Integer::parseInt).orElse(0)));
      Fault fault = network.fault();
      int last = lines.size() - 1 - fault.amount();
      cut = kind == Kind.FILE && fault.is(Fault.Kind.CUT, feed.toString()) && last >= 0;
      if (cut) {
        Map<String, Object> row = lines.get(last).row();
        lines.subList(last, lines.size()).clear();
        lines.add(
            new Edit(0, Records.with(row, "price", row.get("price").toString().substring(0, 2))));
      }
    }

    @Override
    public boolean hasNext() {
      return at < lines.size();
    }

    @Override
    public Row next() {
      Edit edit = at % 3 == 2 ? network.read(feed.toString(), () -> lines.get(at)) : lines.get(at);
      at++;
      Map<String, Object> fields = new LinkedHashMap<>(edit.row());
      fields.putIfAbsent("gone", "no");
      return kind == Kind.FOLDER
          ? new Line(fields, "in/" + edit.number() + ".csv", 2)
          : new Line(fields, feed.toString(), at + 1);
    }

    @Override
    public Coverage coverage() {
      if (kind == Kind.FOLDER) {
        return Coverage.UNPROVEN;
      }
      return request.cursor().isPresent() ? Coverage.SINCE_CURSOR : Coverage.COMPLETE;
    }

    @Override
    public List<Field> columns() {
      return probe(request);
    }

    @Override
    public boolean ordered() {
      return kind == Kind.FILE || kind == Kind.FOLDER;
    }

    @Override
    public boolean hasSeveralFiles() {
      return kind == Kind.FOLDER;
    }

    @Override
    public Optional<String> stamp() {
      return ordered() ? Optional.of("" + Hashes.text(lines.toString())) : Optional.empty();
    }

    @Override
    public boolean endedCleanly() {
      return !cut;
    }

    @Override
    public Optional<String> cursor() {
      return kind == Kind.CURSOR ? Optional.of("" + lastEdit) : Optional.empty();
    }

    @Override
    public void close() {}
  }
}
