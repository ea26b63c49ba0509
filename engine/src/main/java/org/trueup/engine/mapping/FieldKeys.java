package org.trueup.engine.mapping;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.trueup.api.Accessor;
import org.trueup.api.Setting;
import org.trueup.api.Settings;
import org.trueup.api.Transform;
import org.trueup.engine.config.SettingsParser;

/** The keys that a field may have. */
public final class FieldKeys {
  static final Setting<String> PATH =
      Setting.text(
          "path",
          "A name, or a way into nested values: `sys.id`, `images[0].url`, `images[*].url`, `name[@lang=en]`.");
  static final Setting<List<Transform>> PRE =
      transforms("pre", "Transforms of the whole source record, before `from` reads from it.");
  static final Setting<List<Transform>> READ =
      transforms("read", "Transforms of the value as it is read.");
  static final Setting<List<Transform>> TRANSFORM =
      transforms("transform", "Transforms, applied in order.");
  static final Setting<List<Transform>> WRITE =
      transforms("write", "Transforms of the value as it is written.");
  private static final Setting<Void> PLUGINS =
      Setting.optionsOf(Accessor.class, "An accessor from a plugin, in place of `path`.");
  private static final List<Setting<?>> ACCESSOR =
      List.of(
          PATH,
          Setting.text(SettingsParser.ACCESSOR, "One of the named `accessors`."),
          PLUGINS,
          READ,
          WRITE);

  /** The top keys that name things for fields to reuse. */
  public static final List<Setting<?>> REUSABLE =
      List.of(
          Setting.mapOf(
              Setting.group(
                      SettingsParser.ACCESSORS,
                      "Accessors by name, for `from: { accessor: NAME }` and `to: { accessor: NAME }`.",
                      ACCESSOR)
                  .shorthand()),
          Setting.mapOf(
              transforms(
                  SettingsParser.CHAINS,
                  "Chains of transforms by name. The name can then stand wherever a transform can.")));

  private static final List<Setting<?>> ALL = new ArrayList<>();
  static final Setting<List<Settings>> FROM =
      Setting.listOf(
          Setting.group(
                  "from",
                  "Where the source has the value; by default under the field's own name. Several give a list.",
                  ACCESSOR)
              .shorthand());
  static final Setting<Settings> TO =
      Setting.group(
              "to",
              "Where the value goes in the record; by default under the field's own name.",
              ACCESSOR)
          .shorthand();
  static final Setting<Object> VALUE = Setting.value("value", "A constant, in place of `from`.");
  static final Setting<String> EXPR =
      Setting.text("expr", "An expression that computes the value, in place of `from`.");
  static final Setting<String> TEMPLATE =
      Setting.text(
          "template",
          "Text with source names in braces, in place of `from`. `{{` and `}}` stand for braces.");
  static final Setting<String> CLOCK =
      Setting.choice(
          "clock",
          "The time of the run, in place of `from`. It is written only along with a change.",
          "timestamp",
          "date");
  static final Setting<Map<String, Settings>> LOCALIZED =
      Setting.mapOf(
          field("localized", "A field for each language, which together make a localized value."));
  static final Setting<Object> FALLBACK =
      Setting.value(
          "fallback",
          "For a localized value: the language, or list of them, that fills in for one without a value; or those by language.");
  static final Setting<Map<String, Settings>> FIELDS =
      Setting.mapOf(
          field(
              "fields",
              "The fields of a nested object. They are read from the value of `from`, if there is one."));
  static final Setting<Settings> EACH =
      field("each", "A field that is made from each element of a list.");
  static final Setting<String> TYPE =
      Setting.choice(
          "type",
          "The type to read the value as. Without it, the value keeps the source's.",
          "text",
          "integer",
          "decimal",
          "boolean",
          "date",
          "timestamp",
          "list",
          "object",
          "localized");
  static final Setting<String> FORMAT =
      Setting.text(
              "format", "The pattern of a date or timestamp in the source, such as `MM/dd/yyyy`.")
          .orElse("");
  static final Setting<String> ZONE =
      Setting.text("zone", "The time zone of source times that have no offset.").orElse("UTC");
  static final Setting<String> DECIMAL_MARK =
      Setting.choice(
          "decimal-mark",
          "The source's decimal mark, where its values leave it in doubt.",
          ".",
          ",");
  static final Setting<Object> DEFAULT =
      Setting.value(
          "default",
          "The value to use when the result is absent, null or blank. It still passes through `write`.");
  static final Setting<Boolean> REQUIRED =
      Setting.bool("required", "Rejects a record in which the field is absent, null or blank.")
          .orElse(false);
  static final Setting<String> PATTERN =
      Setting.text(
          "pattern", "A regular expression that the whole value must match, unless it is blank.");
  static final Setting<String> WHEN =
      Setting.text("when", "An expression without which the field is absent.");
  static final Setting<String> ON_ERROR =
      Setting.choice(
              "on-error",
              "What a bad value does: `reject` the record, or `skip` the field, which keeps its last good value.",
              "reject",
              "skip")
          .orElse("reject");
  static final Setting<String> ON_NULL =
      Setting.choice(
              "on-null",
              "Whether a null, absent or blank value will `clear` the target's, or `keep` it.",
              "clear",
              "keep")
          .orElse("clear");
  static final Setting<String> WRITTEN =
      Setting.choice(
              "written",
              "Whether a target gets the field `always`, or only `on-create`.",
              "always",
              "on-create")
          .orElse("always");
  static final Setting<Boolean> VERIFY =
      Setting.bool("verify", "`off` leaves the field out when a target is read back and compared.")
          .orElse(true)
          .tuning();

  static {
    ALL.addAll(
        List.of(
            FROM,
            PRE,
            READ,
            TRANSFORM,
            WRITE,
            TO,
            VALUE,
            EXPR,
            TEMPLATE,
            CLOCK,
            LOCALIZED,
            FALLBACK,
            FIELDS,
            EACH,
            TYPE,
            FORMAT,
            ZONE,
            DECIMAL_MARK,
            DEFAULT,
            REQUIRED,
            PATTERN,
            WHEN,
            ON_ERROR,
            ON_NULL,
            WRITTEN,
            VERIFY));
  }

  private FieldKeys() {}

  static Setting<Settings> field(String name, String doc) {
    return Setting.group(name, doc, ALL).shorthand();
  }

  static Setting<List<Transform>> transforms(String name, String doc) {
    return Setting.listOf(Setting.component(name, doc, Transform.class)).orElse(List.of());
  }
}
