package org.trueup.engine.capture;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.trueup.api.Sharing;
import org.trueup.engine.run.Handoff;
import org.trueup.engine.run.Run;
import org.trueup.engine.run.RunOptions;

/** Reads feeds in order, and again for as long as what they look into keeps changing. */
public final class Captures {
  /** As deep as a tree whose children each wait for their parent may be, to load in one run. */
  private static final int MOST_ROUNDS = 25;

  private static final int MOST_REREAD_BY_KEY = 5_000;

  private final Run run;
  private final Feeds feeds;
  private final Map<String, FeedResult> results = new LinkedHashMap<>();
  private final Map<String, List<Long>> inputsAtLastRead = new HashMap<>();

  public Captures(Run run, Feeds feeds) {
    this.run = run;
    this.feeds = feeds;
  }

  public Map<String, FeedResult> of(List<Feed> chosen, Function<String, Handoff> handoffs) {
    try (Sharing sharing = new Sharing()) {
      boolean any = true;
      for (int round = 0; any && round < MOST_ROUNDS; round++) {
        any = false;
        for (Feed feed : chosen) {
          any |= readIfDue(feed, handoffs.apply(feed.name()), sharing);
        }
      }
    }
    return results;
  }

  /**
   * Reads some of a feed's records once more, or all if those are many. It throws if that fails.
   */
  public void reread(Feed feed, List<String> keys) {
    boolean byKey = feed.sharesKeysWithSource() && keys.size() <= MOST_REREAD_BY_KEY;
    RunOptions options =
        new RunOptions(
            List.of(feed.name()),
            true,
            false,
            false,
            false,
            RunOptions.Scope.of(byKey ? keys : List.of()));
    Capture.of(run.with(options, Run.Purpose.SYNC), feeds, feed, new Handoff(), Optional.empty())
        .error()
        .ifPresent(
            failure -> {
              throw failure;
            });
  }

  private boolean readIfDue(Feed feed, Handoff handoff, Sharing sharing) {
    List<Long> inputs =
        feeds.inputsOf(feed).map(name -> run.ledger().feed(name).revision()).toList();
    FeedResult earlier = results.get(feed.name());
    if (earlier != null
        && (earlier.error().isPresent() || inputs.equals(inputsAtLastRead.get(feed.name())))) {
      return false;
    }
    inputsAtLastRead.put(feed.name(), inputs);
    // Holds that the first read made are not among those that the user has seen and released.
    results.merge(
        feed.name(),
        Capture.of(
            earlier == null ? run : run.withoutApprovals(),
            feeds,
            feed,
            handoff,
            Optional.of(sharing)),
        FeedResult::followedBy);
    if (inputs.isEmpty()) {
      handoff.finish();
    }
    return true;
  }
}
