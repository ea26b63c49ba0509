package org.trueup.engine.capture;

import java.nio.file.Files;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.trueup.api.Field;
import org.trueup.api.Read;
import org.trueup.api.ReadRequest;
import org.trueup.api.Setting;
import org.trueup.api.Settings;
import org.trueup.api.Source;
import org.trueup.api.SyncException;
import org.trueup.api.ValuePath;
import org.trueup.api.ValueType;
import org.trueup.api.Values;
import org.trueup.engine.config.Catalog;
import org.trueup.engine.config.Section;
import org.trueup.engine.ledger.FeedState;
import org.trueup.engine.ledger.Hashes;
import org.trueup.engine.ledger.Ledger;
import org.trueup.engine.mapping.Lookups;
import org.trueup.engine.mapping.Mapper;
import org.trueup.engine.mapping.Mapping;
import org.trueup.engine.mapping.Surroundings;
import org.trueup.engine.run.DeleteGuard;
import org.trueup.engine.steps.Steps;
import org.trueup.engine.triggers.Schedule;
import org.trueup.engine.triggers.Webhook;

/**
 * A feed as it is configured.
 *
 * @param definition changes with the source, mapping or filter, which then forces full reads
 */
public record Feed(
    String name,
    Section section,
    Source source,
    Optional<Grouping> grouping,
    Optional<Hints> hints,
    Optional<Webhook> webhook,
    Mapping mapping,
    long definition,
    Subscribers subscribers) {
  private static final Setting<Source> FROM =
      Setting.component("from", "The source.", Source.class).required();
  private static final Setting<List<String>> KEY =
      Setting.listOf(
              Setting.text("key", "The mapped field, or list of them, that identifies a record."))
          .required();
  private static final Setting<Boolean> COMPLETE =
      Setting.bool(
          "complete",
          "Whether a read holds every record, so that a missing one is deleted. The default depends on the source.");

  public static final Setting<String> RENAMED_FROM =
      Setting.text(
          "renamed-from", "The feed's former name. Its history and its targets' items go with it.");

  public static final Setting<Map<String, Settings>> FEEDS =
      Setting.mapOf(
              Setting.group(
                  "feeds",
                  "The feeds by name: keyed sets of records, each read from one source.",
                  List.of(
                      FROM,
                      KEY,
                      Mapping.FIELDS,
                      Mapping.WHERE,
                      Mapping.DELETED_WHEN,
                      Mapping.PATCH,
                      COMPLETE,
                      DeleteGuard.MAX_DELETES,
                      RENAMED_FROM,
                      Grouping.SETTING,
                      Hints.SETTING,
                      Steps.SETTING,
                      Schedule.OF_FEED,
                      Webhook.SETTING)))
          .required();

  static Feed of(String name, Section section, Catalog catalog) {
    Source source = section.get(FROM);
    // Only a server needs them, but a wrong one must show in any check.
    Schedule.ofSweeps(section);
    Schedule.ofFullSweeps(section);
    DeleteGuard.of(section);
    Optional<Grouping> grouping = section.find(Grouping.SETTING).map(Grouping::new);
    if (grouping.isPresent() && source.bringsMessages()) {
      throw section.error(
          Grouping.SETTING,
          "Messages cannot be grouped, since there is no telling when a group is whole. Remove 'group'.");
    }
    Mapping mapping =
        new Mapping(
            name,
            grouping.map(groups -> groups.into).orElse(""),
            section,
            Steps.CAPTURE,
            KEY,
            unused -> List.of());
    return new Feed(
        name,
        section,
        source,
        grouping,
        section.find(Hints.SETTING).map(Hints::of),
        section.find(Webhook.SETTING).map(settings -> new Webhook(settings, source)),
        mapping,
        Hashes.text(
            source.describe()
                + section.signature(FROM, COMPLETE, Grouping.SETTING)
                + mapping.signature()
                + catalog.signature()),
        new Subscribers());
  }

  public DeleteGuard deleteGuard() {
    return DeleteGuard.of(section);
  }

  public Optional<TopicPart> partition() {
    return source instanceof TopicPart part ? Optional.of(part) : Optional.empty();
  }

  /** Returns the name in the configuration, which all of a topic's partitions share. */
  public String declaredName() {
    return partition().isEmpty() ? name : name.substring(0, name.lastIndexOf('.'));
  }

  /** Returns the feed of one partition, which has its own lease, journal and positions. */
  public Feed of(TopicPart part, String declared) {
    return new Feed(
        declared + "." + part.number(),
        section,
        part,
        grouping,
        hints,
        webhook,
        mapping,
        definition,
        new Subscribers());
  }

  /** Returns whether a bus has to be asked for news of it. */
  public boolean listens() {
    return hints.isPresent() || source.bringsMessages();
  }

  /**
   * Returns whether its keys are those by which the source reads, so that a missing one has gone.
   */
  public boolean sharesKeysWithSource() {
    return mapping
        .keySources()
        .filter(names -> source.keyField().map(field -> names.equals(List.of(field))).orElse(true))
        .isPresent();
  }

  public long keyDefinition() {
    return Hashes.text(mapping.keySignature());
  }

  /** Throws unless the ledger's keys, if it has any, were made the way that they are now. */
  public void requireSameKey(FeedState state) {
    if (isRekeyed(state)) {
      throw section.error(
          KEY,
          "The key of the feed '%s' is no longer made as in the ledger, so every record would look new. Undo the change, or run with --rekey to replace the old keys."
              .formatted(name));
    }
  }

  /** Throws if another configuration beside this one fills the same feed from another source. */
  public void requireOwn(FeedState state, String configuration) {
    boolean another =
        state.head > 0
            && !state.configuration.equals(configuration)
            && !state.source.equals(source.describe());
    if (another && Files.exists(section.folder().resolve(state.configuration))) {
      throw section.error(
          "%s shares this ledger, and reads its feed '%s' from %s. Give this feed another name, or this configuration its own 'ledger'."
              .formatted(state.configuration, name, state.source));
    }
  }

  /** Tests the source, and fits the mapping to its columns. */
  public Mapper probe(FeedState state, Lookups lookups) {
    hints.ifPresent(messages -> messages.bus().probe(ReadRequest.everything()));
    List<Field> columns =
        upstream().map(lookups::fieldsOf).orElseGet(() -> source.probe(request(lookups)));
    return bind(
        grouping.map(groups -> groups.columns(columns, source.describe())).orElse(columns),
        state,
        Surroundings.idle(lookups));
  }

  public boolean isRekeyed(FeedState state) {
    return state.head > 0 && state.keyDefinition != keyDefinition();
  }

  /** Returns the fields that the ledger has under the present mapping, if they are a fixed set. */
  public List<Field> storedFields(FeedState state) {
    return state.definition == definition && !state.openEnded ? state.fields : List.of();
  }

  /** Returns the feed that this one reads from, if it does. */
  Optional<String> upstream() {
    return source instanceof FeedRead.Upstream other ? Optional.of(other.feed()) : Optional.empty();
  }

  /** Returns a request for everything. */
  public ReadRequest request(Lookups lookups) {
    Set<String> names = new LinkedHashSet<>(mapping.bind(Surroundings.idle(lookups)).sourceNames());
    grouping.ifPresent(
        groups -> {
          names.addAll(groups.by);
          names.removeIf(path -> ValuePath.parse(path).names().contains(groups.into));
        });
    return new ReadRequest(names, Optional.empty(), List.of(), "");
  }

  /** Starts a read, which may set rows aside in {@code scratch}. */
  public Read read(Ledger ledger, Ledger scratch, ReadRequest wanted) {
    // Since a cursor, only some rows of a group might come.
    ReadRequest request = grouping.isPresent() ? wanted.only(List.of()) : wanted;
    Read rows =
        source instanceof FeedRead.Upstream other
            ? new FeedRead(ledger, other)
            : source instanceof TopicPart part
                ? part.after(ledger.feed(name).topicPosition).read(request)
                : source.readWhenQuiet(request);
    return grouping
        .<Read>map(
            groups ->
                new GroupedRead(
                    rows,
                    groups,
                    source.describe(),
                    scratch.rowSpool(scratch.feed(name)),
                    section.find(COMPLETE).orElse(false)))
        .orElse(rows);
  }

  /** A column that an unchanged mapping misses is the source's fault, not the configuration's. */
  public Mapper bind(List<Field> columns, FeedState state, Surroundings around) {
    try {
      return mapping.bind(
          source.describe(), withPatchedColumns(columns, state), state.columns, around);
    } catch (SyncException e) {
      throw state.definition == definition ? SyncException.failed(e.getMessage(), e) : e;
    }
  }

  /** Fits the mapping to the rows that earlier reads left in the ledger. */
  Mapper bindToKeptRows(FeedState state, Surroundings around) {
    return bind(
        state.columns.stream().map(name -> new Field(name, ValueType.ANY)).toList(), state, around);
  }

  /** A patch may leave out whole columns that earlier reads have had. */
  List<Field> withPatchedColumns(List<Field> columns, FeedState state) {
    if (!mapping.patch() || columns.isEmpty()) {
      return columns;
    }
    Set<String> present =
        columns.stream().map(column -> Values.looseName(column.name())).collect(Collectors.toSet());
    return Stream.concat(
            columns.stream(),
            state.columns.stream()
                .filter(name -> !present.contains(Values.looseName(name)))
                .map(name -> new Field(name, ValueType.ANY)))
        .toList();
  }

  boolean isComplete(Read.Coverage coverage) {
    boolean everything = coverage == Read.Coverage.COMPLETE || coverage == Read.Coverage.UNPROVEN;
    return everything && section.find(COMPLETE).orElse(coverage == Read.Coverage.COMPLETE);
  }
}
