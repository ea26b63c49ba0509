package org.trueup.engine.capture;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.trueup.api.Flaw;
import org.trueup.api.Read;
import org.trueup.api.Row;
import org.trueup.api.SourceFile;
import org.trueup.engine.ledger.Problem;
import org.trueup.engine.run.Run;

/** Passes a read's rows on to be compared, apart from those that a file cut short may have torn. */
final class CutFiles {
  private static final Flaw CUT_OFF =
      Flaw.ofRecord(
          "the file looks cut short, and may end in the middle of this record; send the whole file, with a line break at its end, or approve it with 'trueup held'");
  private static final Flaw ROWS_MISSING =
      Flaw.ofRecord("the file looks cut short, and may lack some of this record's rows");

  private final Run run;
  private final Feed feed;
  private final Read read;
  private final Comparison compared;
  private final Recorder recorder;
  private final FileHistory history;
  private final boolean severalFiles;
  private final boolean rekeyed;
  private final Optional<GroupedRead> groups;

  /** The files that earlier reads found cut short, by the refs of their problems. */
  private final Map<String, String> onRecord = new HashMap<>();

  private long rows;
  private long differencesBefore;
  private boolean rowsTorn;
  private boolean anyCut;

  CutFiles(Run run, Feed feed, Read read, Comparison compared, boolean rekeyed) {
    this.run = run;
    this.feed = feed;
    this.read = read;
    this.compared = compared;
    this.rekeyed = rekeyed;
    recorder = compared.recorder;
    history = new FileHistory(run, recorder.state);
    severalFiles = read.hasSeveralFiles();
    groups = read instanceof GroupedRead grouped ? Optional.of(grouped) : Optional.empty();
    if (read.ordered() && recorder.problems.count(Problem.Kind.REJECTED) > 0) {
      recorder.problems.forEach(
          entry -> {
            if (CutRef.matches(entry.ref())) {
              onRecord.put(entry.ref(), CutRef.fileOf(entry.ref()));
            }
          });
    }
  }

  /** Takes a row that another follows. */
  void take(Row row, Row next) {
    rows++;
    if (severalFiles && !row.origin().equals(next.origin())) {
      takeLastOfFile(row, false);
    } else if (groups.isPresent() && mayLackRows(row, groups.get())) {
      rowsTorn = true;
      compared.reject(row, compared.keyOf(row), Problem.Kind.REJECTED, ROWS_MISSING, false);
    } else {
      compared.take(row);
    }
  }

  /** Takes the last row of the read. */
  void takeLast(Row row) {
    rows++;
    if (read.ordered() && read.coverage() != Read.Coverage.MESSAGES) {
      takeLastOfFile(row, feed.isComplete(read.coverage()) && !rekeyed);
    } else {
      compared.take(row);
    }
  }

  private boolean mayLackRows(Row group, GroupedRead groups) {
    SourceFile file = read.file(group.origin());
    return !file.endedCleanly()
        && before(file)
            .filter(FileHistory.Accepted::endedCleanly)
            .filter(before -> before.scattered() || groups.mayLackRows(group))
            .isPresent()
        && onRecord.entrySet().stream()
            .noneMatch(cut -> cut.getValue().equals(file.name()) && isApproved(cut.getKey()))
        && !compared.changesNothing(group);
  }

  private Optional<FileHistory.Accepted> before(SourceFile file) {
    return read.coverage() == Read.Coverage.UNPROVEN
        ? history.predecessorOf(file)
        : history.of(file);
  }

  private void takeLastOfFile(Row row, boolean endsCompleteRead) {
    SourceFile file = read.file(row.origin());
    boolean unterminated = !file.endedCleanly() || (endsCompleteRead && !read.endedCleanly());
    String ref = unterminated ? CutRef.of(file, row) : "";
    boolean cut =
        unterminated
            && !isApproved(ref)
            && ((endsCompleteRead && lostTail(row))
                || lostLineBreak(file, row, ref, endsCompleteRead));
    onRecord.forEach(
        (earlier, name) -> {
          if (name.equals(file.name())) {
            recorder.problems.remove(earlier);
          }
        });
    onRecord.values().removeIf(file.name()::equals);
    if (cut) {
      anyCut = true;
      compared.rejectTorn(row, ref, CUT_OFF);
    } else {
      compared.take(row);
      history.accept(
          file,
          row.origin(),
          rows,
          groups.filter(all -> all.isScattered(row.origin())).isPresent());
    }
    if (severalFiles) {
      compared.decide();
    }
    rows = 0;
    rowsTorn = false;
    differencesBefore = compared.differences;
  }

  /** A script's {@code --allow-deletes} counts only once a run has reported the cut. */
  private boolean isApproved(String ref) {
    return run.options().approval().covers(feed.name(), ref)
        || (run.options().allowDeletes() && onRecord.containsKey(ref));
  }

  /** Returns whether the keys with which the previous read ended are all missing. */
  private boolean lostTail(Row last) {
    List<Long> tail = recorder.state.lastSlots;
    if (!compared.sightings.missesAll(tail)) {
      return false;
    }
    // The missing keys may be among the rows that wait for their spelling.
    compared.decide();
    return compared.sightings.missesAll(tail)
        && !tail.contains((long) recorder.index.slotOf(compared.keyOf(last)));
  }

  private boolean lostLineBreak(SourceFile file, Row last, String ref, boolean complete) {
    Optional<FileHistory.Accepted> before = file.endedCleanly() ? Optional.empty() : before(file);
    if (before.filter(FileHistory.Accepted::endedCleanly).isEmpty()) {
      return false;
    }
    compared.decide();
    boolean allThere =
        complete
            ? compared.sightings.showsAllBut(recorder.index.slotOf(compared.keyOf(last)), recorder)
            : rows >= before.orElseThrow().rows();
    return onRecord.containsKey(ref)
        || rowsTorn
        || !allThere
        || compared.differences > differencesBefore
        || !compared.changesNothing(last);
  }

  boolean anyCut() {
    return anyCut;
  }

  /** Has the next commit, which must end the read, store which files were accepted. */
  void finish() {
    // Approval is all that can settle the cut of a file that has gone.
    onRecord.keySet().stream().filter(this::isApproved).forEach(recorder.problems::remove);
    recorder.withCommit(history::save);
  }
}
