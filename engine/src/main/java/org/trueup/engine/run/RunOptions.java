package org.trueup.engine.run;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.trueup.api.SyncException;

/**
 * What a run or plan covers.
 *
 * @param names feeds, which are read and delivered, and targets, which are only delivered to; none
 *     for everything
 * @param full ignore cursors
 * @param republish send every record again, and every delete that the target was once sent
 * @param allowDeletes release the held deletes, or this run's if none are held
 * @param rekey accept a changed key definition
 * @param scope the only records to read from a source that can read by key, and to republish
 * @param approval the only held deletes to release
 * @param addresses by target, what its changed address means
 */
public record RunOptions(
    List<String> names,
    boolean full,
    boolean republish,
    boolean allowDeletes,
    boolean rekey,
    Scope scope,
    Approval approval,
    Map<String, NewAddress> addresses) {
  /** What a person says of the system at a target's new address. */
  public enum NewAddress {
    /** It is the same system, which keeps its position, ids and backlog. */
    MOVED,
    /** It is another system. */
    FRESH
  }

  /** Some keys, and some more with all that is below them. None at all stands for every record. */
  public record Scope(List<String> keys, List<String> trees) {
    public static final Scope EVERYTHING = of(List.of());

    public static Scope of(List<String> keys) {
      return new Scope(keys, List.of());
    }

    public boolean isEverything() {
      return keys.isEmpty() && trees.isEmpty();
    }
  }

  public static final RunOptions DEFAULT = new RunOptions(List.of(), false, false, false, false);

  public RunOptions(
      List<String> names, boolean full, boolean republish, boolean allowDeletes, boolean rekey) {
    this(names, full, republish, allowDeletes, rekey, Scope.EVERYTHING);
  }

  public RunOptions(
      List<String> names,
      boolean full,
      boolean republish,
      boolean allowDeletes,
      boolean rekey,
      Scope scope) {
    this(names, full, republish, allowDeletes, rekey, scope, Approval.NONE);
  }

  public RunOptions(
      List<String> names,
      boolean full,
      boolean republish,
      boolean allowDeletes,
      boolean rekey,
      Scope scope,
      Approval approval) {
    this(names, full, republish, allowDeletes, rekey, scope, approval, Map.of());
  }

  /** Returns these options, saying that a target's new address leads to the same system. */
  public RunOptions moved(String target) {
    return with(target, NewAddress.MOVED);
  }

  /** Returns these options, saying that a target's new address leads to another system. */
  public RunOptions fresh(String target) {
    return with(target, NewAddress.FRESH);
  }

  private RunOptions with(String target, NewAddress meaning) {
    Map<String, NewAddress> all = new HashMap<>(addresses);
    if (all.getOrDefault(target, meaning) != meaning) {
      throw SyncException.configuration(
          "The target '%s' is either --moved or --fresh. Choose one.".formatted(target));
    }
    all.put(target, meaning);
    return new RunOptions(
        names, full, republish, allowDeletes, rekey, scope, approval, Map.copyOf(all));
  }
}
