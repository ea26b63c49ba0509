package org.trueup.engine.mapping;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.trueup.api.Field;
import org.trueup.api.Names;
import org.trueup.api.ValuePath;
import org.trueup.engine.steps.StepRun;
import org.trueup.engine.steps.Steps;

/** Maps the records of one read. Used by one thread at a time. */
public final class Mapper {
  private final Fitting fitting;
  private final Spelling.Reading reading;
  private final Steps steps;
  private final Presence presence;
  private final List<ValuePath> unmet = new ArrayList<>();
  private final boolean pure;
  private final boolean patch;
  private @Nullable Respelling respelling;
  private boolean sawFields;
  private Function<String, Map<String, @Nullable Object>> storedRecords = key -> Map.of();

  Mapper(Fitting fitting) {
    this.fitting = fitting;
    reading = fitting.whole.reading;
    steps = fitting.mapping.steps();
    presence = new Presence(fitting);
    pure = steps.isPure();
    patch = fitting.mapping.patch();
  }

  /** Returns the fields that are known before any record is read. */
  public List<Field> fields() {
    return fitting.fields;
  }

  /** Returns whether records may have fields beyond {@link #fields}. */
  public boolean openEnded() {
    return fitting.openEnded;
  }

  /** Returns the fields that come from the clock, and so never count as a change. */
  public Set<String> timelyFields() {
    return fitting.timely;
  }

  /** Returns the names and paths that the mapping reads from the source. */
  public Set<String> sourceNames() {
    return fitting.whole.wanted;
  }

  public Presence presence() {
    return presence;
  }

  public boolean isPatch() {
    return patch;
  }

  /** Gives the stored record of a key, which is empty if there is none. */
  public void useStored(Function<String, Map<String, @Nullable Object>> storedRecords) {
    this.storedRecords = storedRecords;
  }

  /**
   * Lets each column's values settle its spelling, and names match whatever their case.
   *
   * @param earlier the spellings that earlier reads found, to fall back on
   * @param fieldNames those that the feed's records have had
   */
  public void learnSpellings(
      Map<String, String> earlier, boolean regional, List<String> fieldNames) {
    fitting.whole.spellings.forEach((name, spelling) -> spelling.recall(earlier.get(name)));
    reading.learns = true;
    reading.mayWait = true;
    reading.regional = regional;
    if (fitting.columns.areUnknown()) {
      List<String> known = new ArrayList<>(openEnded() ? fieldNames : List.of());
      sourceNames()
          .forEach(
              path ->
                  known.addAll(
                      0,
                      Stream.concat(Stream.of(path), ValuePath.parse(path).names().stream())
                          .toList()));
      respelling = new Respelling(known, openEnded());
      if (!steps.any()) {
        sourceNames().forEach(path -> unmet.add(ValuePath.parse(path)));
      }
    }
  }

  /** Ends {@link Mapped.Verdict#UNDECIDED}; {@code partial} if some rows were never mapped. */
  public void stopWaiting(boolean partial) {
    reading.mayWait = false;
    reading.partial = partial;
  }

  /** Starts on another file, whose columns may be spelled another way. */
  public void startOver() {
    fitting.whole.spellings.values().forEach(Spelling::forget);
    reading.mayWait = true;
  }

  /** Returns how many bad values were passed over by {@code on-error: skip}, by field. */
  public Map<String, Long> skipped() {
    return fitting.whole.skipped;
  }

  public Map<String, String> spellings() {
    Map<String, String> known = new TreeMap<>();
    fitting.whole.spellings.forEach(
        (name, spelling) -> spelling.known().ifPresent(way -> known.put(name, way)));
    return known;
  }

  /** Returns the source names that no record has had so far, where there is no header to tell. */
  public List<String> unmetNames() {
    return sawFields ? unmet.stream().map(ValuePath::toString).toList() : List.of();
  }

  /** Returns a row of an earlier read with its names spelled as this read's columns are. */
  public Map<String, @Nullable Object> respell(Map<String, @Nullable Object> row) {
    Map<String, @Nullable Object> respelled = new LinkedHashMap<>();
    tidy(row)
        .forEach(
            (name, value) ->
                respelled.put(fitting.columns.column(name).map(Field::name).orElse(name), value));
    return respelled;
  }

  private Map<String, @Nullable Object> tidy(Map<String, @Nullable Object> source) {
    if (respelling == null) {
      return source;
    }
    Map<String, @Nullable Object> tidy = respelling.apply(source);
    sawFields |= !source.isEmpty();
    unmet.removeIf(path -> path.read(tidy) != Names.ABSENT);
    return tidy;
  }

  /** Returns the key that the fields alone give a row, or empty text. */
  public String keyOf(Map<String, @Nullable Object> source) {
    Draft draft = new Draft(fitting, tidy(source), storedRecords);
    try {
      draft.makeKey();
      return draft.key();
    } catch (Spelling.Undecided e) {
      return "";
    }
  }

  public Mapped map(Map<String, @Nullable Object> source) {
    reading.settledOne = false;
    try {
      if (steps.any()) {
        return throughSteps(
            new StepRun(
                steps,
                fitting.mapping.feed,
                fitting.whole.around.rehearsal(),
                respelling == null ? source : respelling.copy(tidy(source))));
      }
      Draft draft = start(tidy(source));
      draft.makeKey();
      draft.makeOthers();
      Mapped.Verdict verdict = draft.filtered();
      return new Mapped(
          verdict,
          draft.key(),
          draft.record(),
          draft.flaw(),
          !reading.settledOne,
          Optional.empty());
    } catch (Spelling.Undecided e) {
      return new Mapped(
          Mapped.Verdict.UNDECIDED, "", Map.of(), Optional.empty(), false, Optional.empty());
    }
  }

  private Draft start(Map<String, @Nullable Object> source) {
    presence.mapping(source);
    return new Draft(fitting, source, storedRecords);
  }

  private Mapped throughSteps(StepRun run) {
    boolean maps = run.reach(steps.delivers() ? Steps.SHAPE : Steps.MAP);
    Draft draft = start(run.source());
    Mapped.Verdict verdict = Mapped.Verdict.KEEP;
    if (maps) {
      draft.makeKey();
      draft.makeOthers();
      run.record().putAll(draft.record());
      run.setKey(draft.key());
      verdict =
          draft.unfiltered() == Mapped.Verdict.KEEP || steps.replaces(Steps.FILTER)
              ? draft.unfiltered()
              : draft.filtered();
    }
    if (verdict == Mapped.Verdict.KEEP && run.reach(Steps.FILTER)) {
      draft.adopt(run.record());
      run.setKey(draft.key());
      verdict = draft.filtered();
    }
    if (verdict == Mapped.Verdict.KEEP && !steps.delivers()) {
      run.reach(Steps.COMPARE);
    }
    if (verdict == Mapped.Verdict.KEEP && run.state() == StepRun.State.GOING) {
      draft.adopt(run.record());
      run.setKey(draft.key());
      verdict = draft.unfiltered();
      requireDeclared(run);
    }
    return outcome(run, verdict, draft);
  }

  /** A table would silently go without a field that nobody told it of. */
  private void requireDeclared(StepRun run) {
    if (!openEnded()) {
      Set<String> undeclared = new TreeSet<>(run.record().keySet());
      fields().forEach(field -> undeclared.remove(field.name()));
      undeclared.forEach(
          name ->
              run.abort("a step added the field '" + name + "', which it must declare in adds()"));
    }
  }

  private Mapped outcome(StepRun run, Mapped.Verdict mapped, Draft draft) {
    if (mapped == Mapped.Verdict.REJECTED || mapped == Mapped.Verdict.WAITING) {
      run.abort(draft.flaw().orElseThrow());
    }
    Mapped.Verdict verdict =
        switch (run.state()) {
          case GOING -> mapped;
          case SKIPPED -> Mapped.Verdict.SKIPPED;
          case EXCLUDED -> Mapped.Verdict.FILTERED;
          case ABORTED -> mapped == Mapped.Verdict.WAITING ? mapped : Mapped.Verdict.REJECTED;
        };
    if (run.key().isEmpty() && verdict != Mapped.Verdict.KEEP) {
      // A record that was stopped early must still count as seen.
      run.setKey(
          keyOf(
              fitting.mapping.isReplaced() && !run.record().isEmpty()
                  ? run.record()
                  : run.source()));
    }
    // The delivery of a rejected record is not rehearsed, and neither is what follows it.
    if (run.state() == StepRun.State.ABORTED && !(steps.delivers() && run.isRehearsal())) {
      run.finish();
    }
    return new Mapped(
        verdict,
        run.key(),
        new LinkedHashMap<>(run.record()),
        run.flaw(),
        pure && !reading.settledOne,
        Optional.of(run).filter(unused -> verdict == Mapped.Verdict.KEEP));
  }
}
