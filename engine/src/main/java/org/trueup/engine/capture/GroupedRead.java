package org.trueup.engine.capture;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.trueup.api.BadValueException;
import org.trueup.api.Field;
import org.trueup.api.Flaw;
import org.trueup.api.Names;
import org.trueup.api.Read;
import org.trueup.api.Row;
import org.trueup.api.SourceFile;
import org.trueup.api.ValuePath;
import org.trueup.engine.ledger.Hashes;
import org.trueup.engine.ledger.Longs;
import org.trueup.engine.ledger.RowSpool;
import org.trueup.engine.mapping.Keys;

/**
 * A read whose rows are groups. It takes in the whole source first, so that rows need not stand
 * together and no record is ever made from half of them.
 */
final class GroupedRead implements Read {
  private static final long ALONE = 0;

  private final Read rows;
  private final Grouping grouping;
  private final String place;
  private final RowSpool spool;
  private final boolean filesAreParts;
  private final KeyTable groups = new KeyTable();
  private final Longs sizes = new Longs(1);

  /** The files in which some group's rows stand apart. */
  private final Set<String> scattered = new HashSet<>();

  /** For each file, the group before its last row, if that row alone made a group. */
  private final Map<String, Long> beforeLoneEnd = new HashMap<>();

  private final Map<Long, Flaw> doubts = new HashMap<>();
  private final Map<Long, List<RowSpool.Entry>> open = new HashMap<>();
  private @Nullable Iterator<RowSpool.Entry> entries;
  private @Nullable Row ready;

  /** With {@code filesAreParts}, a folder's files are one export, and a group may span them. */
  GroupedRead(Read rows, Grouping grouping, String place, RowSpool spool, boolean filesAreParts) {
    this.filesAreParts = filesAreParts;
    this.rows = rows;
    this.grouping = grouping;
    this.place = place;
    this.spool = spool;
  }

  private Iterator<RowSpool.Entry> takeInAll() {
    List<ValuePath> paths = grouping.paths(rows.columns(), place);
    long previous = ALONE;
    Optional<Flaw> doubt = Optional.empty();
    boolean severalFiles = rows.hasSeveralFiles() && !filesAreParts;
    String file = "";
    while (rows.hasNext()) {
      Row row = rows.next();
      if (severalFiles && !row.origin().equals(file)) {
        file = row.origin();
        previous = ALONE;
        doubt = Optional.empty();
      }
      boolean unreadable = row.flaw().filter(flaw -> flaw.column().isEmpty()).isPresent();
      long group = unreadable ? ALONE : groupOf(row, paths, file);
      spool(group, row);
      if (group == ALONE) {
        // Such a row most likely belongs to a neighbour, which must not lose it unnoticed.
        doubt =
            Optional.of(
                new Flaw(
                    grouping.into,
                    "",
                    "the row on line "
                        + row.line()
                        + " has no usable "
                        + String.join(" and ", grouping.by)
                        + ", and may belong to this record"));
        doubts.putIfAbsent(previous, doubt.get());
      } else {
        doubt.ifPresent(why -> doubts.putIfAbsent(group, why));
        doubt = Optional.empty();
        count(group, previous, row.origin());
        previous = group;
      }
    }
    return spool.drain();
  }

  private void count(long group, long previous, String origin) {
    int number = groups.add(group);
    long size = sizes.get(number, 0) + 1;
    sizes.set(number, 0, size);
    beforeLoneEnd.put(origin, size == 1 ? previous : ALONE);
    if (size > 1 && group != previous) {
      scattered.add(origin);
    }
  }

  boolean isScattered(String origin) {
    return scattered.contains(origin);
  }

  /** Returns whether a group other than the last would lack rows if its file were cut short. */
  boolean mayLackRows(Row row) {
    return isScattered(row.origin())
        || (row instanceof Group group
            && Objects.equals(beforeLoneEnd.get(row.origin()), group.shown.group()));
  }

  private void spool(long group, Row row) {
    try {
      spool.add(group, row, row.flaw());
    } catch (BadValueException e) {
      spool.add(
          group,
          Row.of(row.origin(), row.line(), Map.of()),
          Optional.of(Flaw.ofRecord(e.getMessage())));
    }
  }

  /**
   * A drop folder's files each have groups of their own, so that a later one can replace an
   * earlier.
   */
  private static long groupOf(Row row, List<ValuePath> paths, String file) {
    List<@Nullable Object> values = new ArrayList<>();
    for (ValuePath path : paths) {
      Object value = ValuePath.textOf(path.read(row.fields()));
      values.add(value == Names.ABSENT ? null : value);
    }
    return Keys.of(values)
        .map(key -> Hashes.pair(Hashes.text(file), Hashes.text(key)) | 1)
        .orElse(ALONE);
  }

  @Override
  public boolean hasNext() {
    if (entries == null) {
      entries = takeInAll();
    }
    while (ready == null && entries.hasNext()) {
      RowSpool.Entry entry = entries.next();
      List<RowSpool.Entry> group = open.computeIfAbsent(entry.group(), unused -> new ArrayList<>());
      group.add(entry);
      if (entry.group() == ALONE || group.size() == sizes.get(groups.add(entry.group()), 0)) {
        open.remove(entry.group());
        ready = new Group(group);
      }
    }
    return ready != null;
  }

  @Override
  public Row next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    Row row = requireNonNull(ready);
    ready = null;
    return row;
  }

  @Override
  public Coverage coverage() {
    return rows.coverage();
  }

  @Override
  public List<Field> columns() {
    return grouping.columns(rows.columns(), place);
  }

  @Override
  public boolean ordered() {
    return rows.ordered();
  }

  @Override
  public boolean regionalNumbers() {
    return rows.regionalNumbers();
  }

  @Override
  public Optional<String> stamp() {
    return rows.stamp();
  }

  /** A file that is cut between two rows still ends in the middle of a group. */
  @Override
  public boolean endedCleanly() {
    return false;
  }

  @Override
  public boolean hasSeveralFiles() {
    return rows.hasSeveralFiles();
  }

  @Override
  public SourceFile file(String origin) {
    return rows.file(origin);
  }

  @Override
  public String lessons() {
    return rows.lessons();
  }

  @Override
  public void close() {
    rows.close();
  }

  private final class Group implements Row {
    private final List<RowSpool.Entry> members;
    private final RowSpool.Entry shown;

    Group(List<RowSpool.Entry> members) {
      this.members = members;
      // A group counts as part of the file in which it ends, which keeps the files in order.
      String last = members.get(members.size() - 1).place().origin();
      shown =
          members.stream()
              .filter(member -> member.flaw().isPresent())
              .findFirst()
              .or(
                  () ->
                      members.stream()
                          .filter(member -> !filesAreParts || member.place().origin().equals(last))
                          .findFirst())
              .orElseThrow();
    }

    @Override
    public Map<String, @Nullable Object> fields() {
      return grouping.merge(members.stream().map(spool::fields).toList());
    }

    @Override
    public String origin() {
      return shown.place().origin();
    }

    @Override
    public long line() {
      return shown.place().line();
    }

    @Override
    public Optional<Flaw> flaw() {
      return shown
          .flaw()
          .or(
              () ->
                  shown.group() == ALONE
                      ? Optional.of(
                          Flaw.ofRecord(
                              "the row has no "
                                  + String.join(" and ", grouping.by)
                                  + " to group it by"))
                      : Optional.ofNullable(doubts.get(shown.group())));
    }

    @Override
    public long digest() {
      boolean known = flaw().isEmpty() && members.stream().allMatch(member -> member.digest() != 0);
      return known ? members.stream().mapToLong(RowSpool.Entry::digest).reduce(1, Hashes::pair) : 0;
    }
  }
}
