package org.trueup.engine.capture;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What capture must know of a feed's targets. It is filled once, as the configuration is read. */
public final class Subscribers {
  public final List<String> destinations = new ArrayList<>();

  /**
   * For each target that writes back to the source: its destination, then those of its earlier
   * stages.
   */
  public final List<List<String>> writeBacks = new ArrayList<>();

  /** The names and paths that targets and derived feeds read in the feed's records. */
  final Set<String> paths = new HashSet<>();

  /** Those of them that their filters read. */
  final Set<String> filterPaths = new HashSet<>();
}
