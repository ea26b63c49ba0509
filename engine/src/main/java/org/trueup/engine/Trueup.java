package org.trueup.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.trueup.api.Plugin;
import org.trueup.api.SyncException;
import org.trueup.api.Values;
import org.trueup.engine.capture.Feeds;
import org.trueup.engine.config.Catalog;
import org.trueup.engine.config.Section;
import org.trueup.engine.config.SettingsParser;
import org.trueup.engine.draft.Draft;
import org.trueup.engine.draft.DraftRequest;
import org.trueup.engine.draft.Drafter;
import org.trueup.engine.draft.SampleDraft;
import org.trueup.engine.draft.SampleDrafter;
import org.trueup.engine.ledger.Ledger;
import org.trueup.engine.mapping.BuiltInTransforms;
import org.trueup.engine.operations.AdoptReport;
import org.trueup.engine.operations.Check;
import org.trueup.engine.operations.CheckReport;
import org.trueup.engine.operations.Completion;
import org.trueup.engine.operations.ConfigurationSource;
import org.trueup.engine.operations.Controls;
import org.trueup.engine.operations.Desk;
import org.trueup.engine.operations.Explain;
import org.trueup.engine.operations.ExplainReport;
import org.trueup.engine.operations.Fixtures;
import org.trueup.engine.operations.HeldDeletes;
import org.trueup.engine.operations.HeldReport;
import org.trueup.engine.operations.LedgerCare;
import org.trueup.engine.operations.LedgerCheckReport;
import org.trueup.engine.operations.ProblemListing;
import org.trueup.engine.operations.ProblemsReport;
import org.trueup.engine.operations.Project;
import org.trueup.engine.operations.ReplayRequest;
import org.trueup.engine.operations.RunReport;
import org.trueup.engine.operations.Runs;
import org.trueup.engine.operations.RunsReport;
import org.trueup.engine.operations.Status;
import org.trueup.engine.operations.StatusReport;
import org.trueup.engine.operations.Sync;
import org.trueup.engine.operations.TestReport;
import org.trueup.engine.operations.Try;
import org.trueup.engine.operations.TryReport;
import org.trueup.engine.operations.Undo;
import org.trueup.engine.operations.UndoReport;
import org.trueup.engine.operations.Verify;
import org.trueup.engine.operations.VerifyReport;
import org.trueup.engine.partitions.Partitions;
import org.trueup.engine.reference.Reference;
import org.trueup.engine.run.Progress;
import org.trueup.engine.run.RunOptions;
import org.trueup.engine.service.Service;

/**
 * A configuration, ready to run. It holds nothing open between calls, and several threads or
 * processes may run the same one at once. Every failure is a {@link SyncException} with its secrets
 * masked.
 */
public final class Trueup {
  private final Project project;

  private final Clock clock;
  private final Runs runs;
  private final Sync sync;

  private Trueup(Project project, Clock clock, Progress progress) {

    this.project = project;
    this.clock = clock;
    runs = new Runs(project, clock, progress);
    sync = new Sync(runs);
  }

  public static Builder builder() {
    return new Builder();
  }

  /** Captures every feed and delivers to every target. */
  public RunReport run() {
    return run(RunOptions.DEFAULT);
  }

  public RunReport run(RunOptions options) {
    return project.secrets().masked(() -> sync.run(options));
  }

  /** Returns what a run would do, with its first changes field by field. It changes nothing. */
  public RunReport plan(RunOptions options, int changeLimit) {
    return project.secrets().masked(() -> sync.plan(options, changeLimit));
  }

  /** Tries the problems of the named feeds and targets again, or of all if none is named. */
  public RunReport retry(List<String> names) {
    return project.secrets().masked(() -> sync.retry(names, false));
  }

  /** As {@link #retry}, but gives up on refused events and malformed messages. */
  public RunReport dismiss(List<String> names) {
    return project.secrets().masked(() -> sync.retry(names, true));
  }

  /** Gives up on the next event of some keys, as when a subscriber fails on it every time. */
  public RunReport dismiss(Optional<String> target, List<String> keys) {
    return project.secrets().masked(() -> sync.dismiss(target, keys));
  }

  /** Sends a subscriber past events again, under their own ids. */
  public RunReport replay(ReplayRequest request) {
    return project.secrets().masked(() -> sync.replay(request));
  }

  /** Tests the ledger, each source and each target. It changes nothing. */
  public CheckReport check() {
    return project.secrets().masked(() -> Check.everything(project));
  }

  /** Shows a record after every stage: the one with a key, or on a line, or else the first. */
  public TryReport tryRecord(Optional<String> feed, Optional<String> key, OptionalLong line) {
    return project
        .secrets()
        .masked(() -> new Try(project, clock.instant()).record(feed, key, line));
  }

  /** Runs the configuration's mapping fixtures, offline. */
  public TestReport test() {
    return project.secrets().masked(() -> new Fixtures(project, clock.instant()).run());
  }

  /** Lists which items of a remote target the records would take over. It changes nothing. */
  public AdoptReport adopt(Optional<String> target) {
    return project.secrets().masked(() -> sync.adopt(target));
  }

  /** Takes in a CSV of decisions: for a feed and key, an item's id, {@code new} or {@code skip}. */
  public AdoptReport adopt(Optional<String> target, Path decisions) {
    return project.secrets().masked(() -> sync.decide(target, decisions));
  }

  /** Starts to follow webhooks, messages and schedules, until the service is closed. */
  public Service serve(Service.Listener listener) {
    return project.secrets().masked(() -> new Service(runs, listener));
  }

  /** Returns the configuration that a service has now, which a reload may have replaced. */
  public Trueup servedBy(Service service) {
    return new Trueup(service.project(), clock, runs.progress());
  }

  /** Returns the topics that Kafka Connect is to read. */
  public Set<String> partitionedTopics() {
    return Partitions.topics(project);
  }

  /** Opens the ledger for one task of Kafka Connect. */
  public Partitions openPartitions() {
    return project.secrets().masked(() -> new Partitions(runs));
  }

  /** Returns the same configuration, whose runs report to another listener. */
  public Trueup reportingTo(Progress progress) {
    return new Trueup(project, clock, progress);
  }

  /** Opens the ledger for many quick questions. */
  public Desk openDesk() {
    return project.secrets().masked(() -> new Desk(project));
  }

  /** Returns the configuration's files by name: secrets masked, and variables unexpanded. */
  public Map<String, String> writtenFiles() {
    return project.secrets().masked(project.written());
  }

  /** Reads one record again, in the named feed or all, and sends it whether or not it changed. */
  public RunReport resync(Optional<String> feed, String key) {
    return run(
        new RunOptions(
            feed.stream().toList(),
            true,
            true,
            false,
            false,
            RunOptions.Scope.of(List.of(Values.key(key)))));
  }

  /** Pauses or resumes the named feeds and targets, or all if none is named. */
  public StatusReport setPaused(List<String> names, boolean paused) {
    return project
        .secrets()
        .masked(
            () -> {
              try (Ledger ledger = project.openLedger()) {
                Controls.setPaused(project, ledger, names, paused);
              }
              return Status.of(project);
            });
  }

  /** Takes reports that a stage's consumer has processed some events. */
  public void complete(String target, List<Completion> reports) {
    project
        .secrets()
        .masking(
            () -> {
              try (Ledger ledger =
                  project.ledger().exists() ? project.openLedger() : Ledger.blank()) {
                Controls.complete(project, ledger, target, reports);
              }
            });
  }

  /** Writes the ledger to a new SQLite file. It is safe during a run. */
  public void backUpLedger(Path file) {
    care(ledger -> ledger.backup(file));
  }

  /** Reads all of the ledger, and says what is damaged. It is safe during a run. */
  public LedgerCheckReport checkLedger() {
    return project.secrets().masked(() -> new LedgerCare(runs).check(Optional.empty()));
  }

  /** As {@link #checkLedger}, for a backup. */
  public LedgerCheckReport checkBackup(Path file) {
    return project.secrets().masked(() -> new LedgerCare(runs).check(Optional.of(file)));
  }

  /** Replaces the ledger with a backup, and has the next run read and send everything. */
  public void restoreLedger(Path file) {
    care(ledger -> ledger.restore(file));
  }

  /** Carries the SQLite ledger in a file into the configured one, which must be empty. */
  public void moveLedger(Path file) {
    care(ledger -> ledger.move(file));
  }

  /** Visits each key that a target holds, with its item's id. */
  public void exportLedger(Consumer<LedgerCare.Item> visitor) {
    care(ledger -> ledger.export(visitor));
  }

  private void care(Consumer<LedgerCare> work) {
    project.secrets().masking(() -> work.accept(new LedgerCare(runs)));
  }

  /**
   * Tells one record's story, from the named feed or all.
   *
   * @param askSource whether to read the source for a key that the ledger has never had, which may
   *     take as long as a run
   */
  public ExplainReport explain(Optional<String> feed, String key, boolean askSource) {
    return project
        .secrets()
        .masked(
            () -> {
              try (Ledger ledger = project.inspectLedger()) {
                return new Explain(project, ledger)
                    .key(
                        feed,
                        key,
                        one ->
                            askSource && !one.source().bringsMessages()
                                ? tried(one.name(), key)
                                : Optional.empty());
              }
            });
  }

  private Optional<TryReport> tried(String feed, String key) {
    try {
      return Optional.of(tryRecord(Optional.of(feed), Optional.of(key), OptionalLong.empty()));
    } catch (SyncException notThereOrAway) {
      return Optional.empty();
    }
  }

  /**
   * Restores the values from before a run and sends them, or previews that with its first changes.
   */
  public UndoReport undo(long run, boolean preview, int changeLimit) {
    return project.secrets().masked(() -> new Undo(runs).of(run, preview, changeLimit));
  }

  public StatusReport status() {
    return project.secrets().masked(() -> Status.of(project));
  }

  public ProblemsReport problems(List<String> names, int limit) {
    return project.secrets().masked(() -> Status.problems(project, names, limit));
  }

  /** As {@link #problems}, for more than fit in memory. It returns what the reader does. */
  public <R> R readProblems(List<String> names, Function<ProblemListing, R> reader) {
    return project.secrets().masked(() -> Status.readProblems(project, names, reader));
  }

  /** Lists the deletes that wait for approval, with a token for the whole set. */
  public HeldReport held(List<String> names, int limit) {
    return project.secrets().masked(() -> HeldDeletes.list(project, names, limit));
  }

  /**
   * Deletes exactly what {@link #held} listed for the same names, apart from records that have come
   * back. It fails if the set has changed.
   */
  public RunReport approve(List<String> names, String token) {
    return project.secrets().masked(() -> sync.approve(names, token));
  }

  /**
   * Compares a target, or all that can be read back, with the ledger, and lists the first findings
   * of each.
   */
  public VerifyReport verify(Optional<String> target, boolean repair, int limit) {
    return project.secrets().masked(() -> new Verify(runs).of(target, repair, limit));
  }

  /** Lists the newest runs, with what started them and what they did. */
  public RunsReport runs(int limit) {
    return project.secrets().masked(() -> Status.runs(project, limit));
  }

  /** Says what surrounds a configuration, and then reads it. */
  public static final class Builder {
    private final List<Plugin> plugins =
        new ArrayList<>(List.of(new BuiltInTransforms(), Feeds.PLUGIN));
    private final List<Path> pluginFolders = new ArrayList<>();
    private Map<String, String> environment = System.getenv();
    private Clock clock = Clock.systemUTC();
    private Progress progress = Progress.NONE;

    private Builder() {}

    /** Adds folders of jars to the {@code plugins} folder beside the configuration. */
    public Builder plugins(List<Path> folders) {
      pluginFolders.addAll(folders);
      return this;
    }

    /** Adds a plugin that is not named in a jar's services. */
    public Builder plugin(Plugin plugin) {
      plugins.add(plugin);
      return this;
    }

    /** Replaces the variables that fill in <code>${NAME}</code>. */
    public Builder environment(Map<String, String> variables) {
      environment = variables;
      return this;
    }

    public Builder clock(Clock clock) {
      this.clock = clock;
      return this;
    }

    public Builder progress(Progress progress) {
      this.progress = progress;
      return this;
    }

    public Trueup open(Path file) {
      Path absolute = file.toAbsolutePath().normalize();
      return open(
          String.valueOf(absolute.getFileName()),
          Objects.requireNonNullElse(absolute.getParent(), absolute),
          parser -> parser.parse(file, Project.KEYS));
    }

    /** Reads a configuration from text. Relative paths start at {@code folder}. */
    public Trueup openText(String yaml, Path folder) {
      return open(
          "configuration",
          folder,
          parser ->
              parser.parse(
                  new ByteArrayInputStream(yaml.getBytes(UTF_8)), "configuration", Project.KEYS));
    }

    /** Reads a configuration from the class path. Relative paths start at {@code folder}. */
    public Trueup openResource(String name, Path folder) {
      return open(
          name,
          folder,
          parser -> {
            try (InputStream yaml =
                Thread.currentThread().getContextClassLoader().getResourceAsStream(name)) {
              if (yaml == null) {
                throw SyncException.configuration("The class path has no resource " + name + ".");
              }
              return parser.parse(yaml, name, Project.KEYS);
            } catch (IOException e) {
              throw SyncException.configuration("Cannot read the resource " + name + ": " + e);
            }
          });
    }

    /** Describes the keys of a configuration in this folder, with those that its plugins add. */
    public Reference reference(Path folder) {
      return new Reference(Project.KEYS, catalog(folder));
    }

    /** Reads a file and writes a first configuration for it. It never replaces one. */
    public Draft draft(DraftRequest request) {
      return Drafter.write(request, catalog(request.folder()));
    }

    /** Reads a destination's sample, and writes a schema and a configuration for its shape. */
    public SampleDraft draftFromSample(DraftRequest request) {
      return SampleDrafter.write(request, catalog(request.folder()));
    }

    private Catalog catalog(Path folder) {
      return new Catalog(
          plugins,
          Stream.concat(Stream.of(folder.resolve("plugins")), pluginFolders.stream())
              .distinct()
              .toList());
    }

    private Trueup open(String name, Path folder, Function<SettingsParser, Section> read) {
      Path base = folder.toAbsolutePath().normalize();
      return new Trueup(
          new ConfigurationSource(name, base, environment, () -> catalog(base), read).load(),
          clock,
          progress);
    }
  }
}
