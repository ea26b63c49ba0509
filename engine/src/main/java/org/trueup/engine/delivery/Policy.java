package org.trueup.engine.delivery;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.trueup.api.EventTarget;
import org.trueup.api.ExportTarget;
import org.trueup.api.Field;
import org.trueup.api.ItemTarget;
import org.trueup.api.RelationalTarget;
import org.trueup.api.Setting;
import org.trueup.api.Settings;
import org.trueup.api.Target;
import org.trueup.api.ValueType;
import org.trueup.engine.config.Section;

/**
 * What a target does about missing items, deleted records and parents.
 *
 * @param items the target, if its items have ids of their own
 * @param table the target, if its database has rules of its own about keys and references
 * @param setOnDelete the fields that a delete sets in place of removing the item
 * @param messageFormat for a subscriber, what makes messages of its events
 */
public record Policy(
    Optional<ItemTarget> items,
    Optional<RelationalTarget> table,
    boolean creates,
    boolean reportsMissing,
    boolean leaves,
    Map<String, @Nullable Object> setOnDelete,
    Duration settle,
    Optional<Parent> parent,
    boolean silentFirstLoad,
    String messageFormat) {

  /**
   * The field that holds the key of a record's parent, and the feed that has that record.
   *
   * @param required false for the feed that holds the parents of another, whose own records may
   *     have none
   */
  public record Parent(String field, String feed, boolean required) {}

  private static final Setting<Boolean> CREATE =
      Setting.bool("create", "Whether a remote system gets a new item for a record that has none.");
  private static final Setting<String> NOT_FOUND =
      Setting.choice(
              "not-found",
              "With `create: false`: `report` a record that has no item as a problem, or `skip` it.",
              "report",
              "skip")
          .orElse("report");
  private static final Setting<String> ACTION =
      Setting.choice(
          "action",
          "`remove` the item, or `leave` it. A CMS leaves it by default, and the rest remove it.",
          "remove",
          "leave");
  private static final Setting<Object> SET =
      Setting.value("set", "Fields to set in place of that, as to unpublish the item.");
  private static final Setting<Settings> ON_DELETE =
      Setting.group(
              "on-delete", "What happens to the item of a deleted record.", List.of(ACTION, SET))
          .shorthand();
  private static final Setting<Duration> SETTLE =
      Setting.duration(
              "settle",
              "How long a create that was never confirmed may take to show, before it is tried again.")
          .orElse(Duration.ofSeconds(30));
  private static final Setting<String> PARENT_FIELD =
      Setting.text("field", "The feed's field that holds the parent's key.").required();
  private static final Setting<String> PARENT_FEED =
      Setting.text(
          "feed", "The feed of the parents, among this target's. The default is the record's own.");
  private static final Setting<Settings> PARENT =
      Setting.group(
              "parent",
              "Has parents written before their children, and deleted after them.",
              List.of(PARENT_FIELD, PARENT_FEED))
          .shorthand();
  private static final Setting<String> FIRST_LOAD =
      Setting.choice(
              "first-load",
              "For a bus or webhook: `send` an event for each record that is there at the start, or stay `silent` about those.",
              "send",
              "silent")
          .orElse("send");
  static final List<Setting<?>> KEYS =
      List.of(CREATE, NOT_FOUND, ON_DELETE, SETTLE, PARENT, FIRST_LOAD);

  static Policy of(
      Section section, Target target, String feed, List<String> feeds, boolean writesBack) {
    Optional<ItemTarget> items =
        target instanceof ItemTarget remote ? Optional.of(remote) : Optional.empty();
    for (Setting<?> setting : keysNotFor(target)) {
      if (section.has(setting.name())) {
        throw section.error(
            setting,
            "'%s' does not apply to %s. Remove it."
                .formatted(setting.name(), target.destination()));
      }
    }
    if (writesBack && (section.find(CREATE).orElse(false) || section.has(ON_DELETE.name()))) {
      throw section.error(
          "This target writes back to its source, so it never creates or deletes. Remove 'create' and 'on-delete'.");
    }
    Optional<ItemTarget.Abilities> abilities = items.map(ItemTarget::abilities);
    boolean creates =
        !writesBack
            && section
                .find(CREATE)
                .orElse(abilities.map(ItemTarget.Abilities::creates).orElse(true));
    abilities.filter(able -> creates).ifPresent(able -> requireSafeCreate(section, able));
    Optional<Settings> onDelete = section.find(ON_DELETE);
    Map<String, @Nullable Object> set = onDelete.map(Policy::fieldsToSet).orElse(Map.of());
    ItemTarget.Deletion deletion =
        abilities.map(ItemTarget.Abilities::deletion).orElse(ItemTarget.Deletion.REMOVES);
    boolean removes =
        onDelete
            .flatMap(settings -> settings.find(ACTION))
            .map("remove"::equals)
            .orElse(deletion == ItemTarget.Deletion.REMOVES && !writesBack);
    if (removes && deletion == ItemTarget.Deletion.CANNOT_REMOVE) {
      throw section.error(
          ON_DELETE,
          "This target is not told how to remove an item. Give it 'delete', or write on-delete: leave.");
    }
    Optional<Parent> parent =
        section
            .find(PARENT)
            .map(
                settings ->
                    new Parent(
                        settings.get(PARENT_FIELD),
                        settings.find(PARENT_FEED).orElse(feed),
                        feeds.size() == 1
                            || !settings.find(PARENT_FEED).equals(Optional.of(feed))));
    if (parent.isPresent() && !feeds.contains(parent.get().feed())) {
      throw section.error(
          PARENT,
          "The parents' feed '%s' must be among this target's 'feeds'."
              .formatted(parent.get().feed()));
    }
    return new Policy(
        items,
        target instanceof RelationalTarget table ? Optional.of(table) : Optional.empty(),
        creates,
        section.get(NOT_FOUND).equals("report"),
        !removes && set.isEmpty(),
        set,
        section.get(SETTLE),
        parent,
        section.get(FIRST_LOAD).equals("silent"),
        target instanceof EventTarget events ? events.messageFormat() : "");
  }

  private static List<Setting<?>> keysNotFor(Target target) {
    if (target instanceof EventTarget) {
      return List.of(CREATE, NOT_FOUND, ON_DELETE, PARENT);
    } else if (target instanceof ExportTarget) {
      return List.of(CREATE, NOT_FOUND, ON_DELETE, PARENT, FIRST_LOAD);
    }
    return target instanceof ItemTarget
        ? List.of(FIRST_LOAD)
        : List.of(CREATE, NOT_FOUND, FIRST_LOAD);
  }

  private static void requireSafeCreate(Section section, ItemTarget.Abilities abilities) {
    if (!abilities.creates()) {
      throw section.error(
          CREATE,
          "This target is not told how to create an item. Give it 'create', or write create: false.");
    } else if (!abilities.authoritative() && !abilities.idempotent()) {
      throw section.error(
          "This target could create duplicates: whenever its search is empty or behind, every item looks new."
              + " Give it a lookup with authoritative: true or a create with idempotent: true, or write create: false.");
    }
  }

  private static Map<String, @Nullable Object> fieldsToSet(Settings onDelete) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    onDelete
        .find(SET)
        .ifPresent(
            written -> {
              if (!(written instanceof Map<?, ?> values)
                  || values.isEmpty()
                  || onDelete.has(ACTION.name())) {
                throw onDelete.error(
                    SET,
                    "Write either on-delete: remove, on-delete: leave, or on-delete: { set: { FIELD: VALUE } }.");
              }
              values.forEach((name, value) -> fields.put(name.toString(), value));
            });
    return fields;
  }

  /** Returns text that changes when records that were passed over might now be sent. */
  static String signature(Section section) {
    return section.signature(CREATE, NOT_FOUND, PARENT);
  }

  /**
   * Returns the fields that a delete sets. A remote item's own value in one is otherwise left
   * alone.
   */
  List<Field> fieldsSetOnDelete() {
    return setOnDelete.entrySet().stream()
        .map(
            field ->
                new Field(
                    field.getKey(),
                    field.getValue() == null ? ValueType.ANY : ValueType.of(field.getValue()),
                    items.isPresent() ? Field.Written.UNLESS_NULL : Field.Written.ALWAYS))
        .toList();
  }
}
