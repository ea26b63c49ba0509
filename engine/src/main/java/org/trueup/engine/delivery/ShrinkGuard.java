package org.trueup.engine.delivery;

import java.util.Collection;
import java.util.Optional;
import java.util.function.ToLongFunction;
import org.trueup.api.ExportTarget;
import org.trueup.engine.run.Run;

/** Holds a whole export that lacks too many records whose deletes no guard or person has passed. */
final class ShrinkGuard {
  private final Run run;
  private final ExportFile file;
  private final Collection<ExportPart> parts;
  private final Route route;
  private final long before;
  private final long after;
  private final long loss;

  /** Takes the parts once their records are in the draft. */
  ShrinkGuard(Run run, ExportFile file, Collection<ExportPart> parts) {
    this.run = run;
    this.file = file;
    this.parts = parts;
    route = parts.iterator().next().lane.route;
    before = file.records();
    after = sum(ExportPart::records);
    loss = before - after - sum(ExportPart::deletes);
  }

  /**
   * Returns why the export must wait for a person, if it must, and notes the hold or its release.
   *
   * @param suspicion what else speaks against it
   */
  Optional<String> objection(Optional<String> suspicion) {
    Optional<String> why = suspicion.or(this::shrinkage);
    boolean released = why.isPresent() && isReleased();
    file.log.hold = why.map(unused -> new ExportLog.Hold(loss, released));
    return released ? Optional.empty() : why;
  }

  private Optional<String> shrinkage() {
    long unexplained = loss - sum(ExportPart::deletesBeforeFirstExport);
    if (after == 0 && isEmptiedUnasked(unexplained)) {
      return Optional.of("the new export is empty");
    } else if (unexplained > 0
        && parts.stream()
            .anyMatch(
                part ->
                    part.lane
                        .route
                        .feed()
                        .deleteGuard()
                        .tooMany(unexplained, before)
                        .isPresent())) {
      return Optional.of("it would shrink from %s to %s records".formatted(before, after));
    }
    return file.isUnreadableStranger()
        ? Optional.of("the file that is there cannot be read, and may have more records")
        : Optional.empty();
  }

  private boolean isEmptiedUnasked(long unexplained) {
    if (unexplained > 0
        || parts.stream()
            .anyMatch(part -> isFilteredUnasked(part) || part.hasUnapprovedDeletes())) {
      return true;
    }
    // Records that cannot be counted may be there all the same.
    return before == 0
        && unexplained == 0
        && file.log.published.isEmpty()
        && ((ExportTarget) route.target()).holdsRecords();
  }

  private boolean isFilteredUnasked(ExportPart part) {
    return part.filtersOut()
        && run.options().approval().of(part.lane.route.feed().name(), route.name()).isEmpty();
  }

  /** An approval covers what was held and no more, and lasts until that export is published. */
  private boolean isReleased() {
    boolean asked =
        run.options().allowDeletes() || run.options().approval().of("", route.name()).isPresent();
    return file.log
        .hold
        .map(hold -> loss <= hold.loss() && (asked || hold.approved()))
        .orElse(asked);
  }

  private long sum(ToLongFunction<ExportPart> number) {
    return parts.stream().mapToLong(number).sum();
  }
}
