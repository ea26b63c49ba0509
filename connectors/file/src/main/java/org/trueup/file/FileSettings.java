package org.trueup.file;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.trueup.api.Format;
import org.trueup.api.Place;
import org.trueup.api.Setting;
import org.trueup.api.Settings;
import org.trueup.api.Source;
import org.trueup.api.Target;
import org.trueup.file.assets.AssetSettings;
import org.trueup.file.folder.Listing;
import org.trueup.file.local.LocalPlace;
import org.trueup.file.packed.UnpackLimit;
import org.trueup.file.place.Location;
import org.trueup.file.xml.XmlFormat;

/** The settings of a file, and the place and the format that they name. */
final class FileSettings {
  static final Setting<String> PATH =
      Setting.text(
              "path",
              "The file, on this machine or at a URL such as sftp://host/out/products.csv. A source may also name a folder, or files such as in/*.csv. A relative path starts at the configuration's folder.")
          .required();
  static final Setting<String> FORMAT =
      Setting.text(
          "format",
          "The file's format, such as csv or xml. Left out, it follows from the extension, or"
              + " from the format whose options are given.");
  private static final Setting<Void> OPTIONS =
      Setting.optionsOf(Format.class, "The options of the file's format, under its name.");
  private static final Setting<String> MODE =
      Setting.choice(
              "mode",
              "`whole` replaces the file with every record. `changes` writes a new file beside it"
                  + " for each delivery, with only what changed.",
              "whole",
              "changes")
          .orElse("whole");

  private static final Setting<String> ENTRY =
      Setting.text(
          "entry", "The file to read in a .zip that holds several, by its name or its path there.");
  private static final Setting<Integer> MAX_UNPACKED =
      Setting.integer(
          "max-unpacked-mb",
          "The most megabytes that a .gz, a .zip or a part of a workbook may unpack to. Left out, it is 20 GB, and a file that is packed implausibly well is refused too.");
  private static final Setting<Boolean> NEWEST =
      Setting.bool(
              "newest",
              "Whether to read only the last file of a folder, by name. Use it when each export supersedes those before it.")
          .orElse(false);

  private static final Setting<Void> PLACE =
      Setting.optionsOf(
          Place.class, "The credentials and options of the file's place, under its URL scheme.");
  private static final Setting<String> ENTRY_NAME =
      Setting.text(
          "entry", "The name of the file in a .zip. Left out, it follows from the zip's own.");
  private static final Setting<String> MARKER =
      Setting.text(
          "marker",
          "A file to write beside the export once it and its assets are in place. `{file}` stands for the export's name.");

  static final List<Setting<?>> SOURCE =
      List.of(PATH, FORMAT, ENTRY, MAX_UNPACKED, NEWEST, PLACE, OPTIONS);
  static final List<Setting<?>> TARGET =
      List.of(PATH, FORMAT, MODE, ENTRY_NAME, AssetSettings.GROUP, MARKER, PLACE, OPTIONS);

  private FileSettings() {}

  static Source source(Settings settings) {
    Location place = PlaceChoice.of(settings);
    String path = settings.get(PATH);
    UnpackLimit limit = new UnpackLimit(settings.find(MAX_UNPACKED));
    FormatChoice formats = new FormatChoice(settings, limit);
    boolean several =
        !place.place().readOnly()
            && (path.endsWith("/")
                || place.fileName().isEmpty()
                || Listing.hasWildcard(path)
                || isLocalFolder(place));
    String name = place.fileName();
    // A path without an extension may be a folder that is yet to be made.
    if (several || Unpacker.isZip(name) || !name.contains(".")) {
      formats.checkOptions();
    } else {
      formats.of(Unpacker.withoutGz(place.name()));
    }
    if (settings.has(ENTRY.name()) && !several && !Unpacker.isZip(name)) {
      throw settings.error(ENTRY, "'entry' applies only to a .zip file. Remove it.");
    }
    Unpacker unpacker = new Unpacker(formats, settings.find(ENTRY), limit);
    return new FileSource(place, unpacker, several, settings.get(NEWEST));
  }

  private static String entryOf(FormatChoice formats, String zip) {
    String implied = formats.entryOf(zip);
    return formats
        .of(implied)
        .composer()
        .flatMap(composer -> composer.entryName(zip))
        .orElse(implied);
  }

  static Target target(Settings settings) {
    Location place = PlaceChoice.of(settings);
    String name = place.fileName();
    if (place.place().readOnly()) {
      throw settings.error(PATH, "This place can only be read. To write by WebDAV, use davs://.");
    } else if (settings.get(PATH).endsWith("/") || name.isEmpty()) {
      throw settings.error(PATH, "'path' must name a file, such as products.csv.");
    } else if (settings.has(ENTRY_NAME.name()) && !Unpacker.isZip(name)) {
      throw settings.error(ENTRY_NAME, "'entry' applies only to a .zip file. Remove it.");
    }
    UnpackLimit limit = new UnpackLimit(Optional.empty());
    FormatChoice formats = new FormatChoice(settings, limit);
    boolean zip = Unpacker.isZip(name);
    String inner =
        zip
            ? relative(settings, ENTRY_NAME).orElseGet(() -> entryOf(formats, name))
            : Unpacker.withoutGz(name);
    Format format = formats.of(inner);
    boolean packs = zip && !format.composer().map(Format.Composer::packsItself).orElse(false);
    Packing.Kind kind =
        packs ? Packing.Kind.ZIP : Unpacker.isGz(name) ? Packing.Kind.GZIP : Packing.Kind.NONE;
    Optional<String> marker = relative(settings, MARKER);
    if (marker.filter(text -> text.replace("{file}", name).equalsIgnoreCase(name)).isPresent()) {
      throw settings.error(MARKER, "'marker' needs a name of its own, such as {file}.done.");
    }
    if (format instanceof XmlFormat xml && xml.records().isPresent()) {
      throw settings.error(
          PATH,
          "For writing XML, 'records' does not apply. Name the outermost element with 'root', and each record's with 'sections: [{ feed: FEED, at: ELEMENT }]'.");
    }
    UnaryOperator<String> assetFolder = actual -> assetFolder(settings, format, actual);
    if (packs && settings.has(AssetSettings.GROUP.name())) {
      // A format that has no place for assets must say so before any run.
      var unused = assetFolder.apply(name);
    }
    return new FileTarget(
        place,
        format,
        settings.get(MODE).equals("whole"),
        new Packing(
            kind,
            actual ->
                relative(settings, ENTRY_NAME)
                    .or(() -> format.composer().flatMap(composer -> composer.entryName(actual)))
                    .orElse(inner),
            assetFolder),
        new Unpacker(formats, packs ? Optional.of(inner) : Optional.empty(), limit),
        settings
            .find(AssetSettings.GROUP)
            .map(
                assets ->
                    new AssetSettings(
                        assets, relative(assets, AssetSettings.FOLDER).orElseThrow())),
        marker,
        Optional.of(definition(settings, format)));
  }

  /** The bytes of a whole file show how its records are written, but not what lies beside it. */
  private static String definition(Settings settings, Format format) {
    String assets = settings.find(AssetSettings.GROUP).map(AssetSettings::signature).orElse("");
    if (settings.get(MODE).equals("whole")) {
      return assets + settings.signature(MARKER);
    }
    Setting<?>[] options =
        settings.installed(Format.class).stream()
            .map(name -> Setting.group(name, "", List.of()))
            .toArray(Setting<?>[]::new);
    return assets + format.definition().orElseGet(() -> settings.signature(options));
  }

  /** A zip that is laid out by 'entry' is not the one that its format knows. */
  private static String assetFolder(Settings settings, Format format, String zip) {
    Optional<String> chosen =
        settings
            .find(AssetSettings.GROUP)
            .filter(assets -> assets.has(AssetSettings.FOLDER.name()))
            .flatMap(assets -> relative(assets, AssetSettings.FOLDER));
    return format
        .composer()
        .filter(composer -> !settings.has(ENTRY_NAME.name()))
        .map(composer -> composer.assetFolder(zip, chosen))
        .orElse(chosen.orElse(Format.ASSET_FOLDER));
  }

  static boolean isLocalFolder(Location place) {
    return place.place() instanceof LocalPlace && Files.isDirectory(Path.of(place.path()));
  }

  private static Optional<String> relative(Settings settings, Setting<String> setting) {
    Optional<String> path = settings.find(setting);
    if (path.filter(
            text ->
                text.isBlank()
                    || text.startsWith("/")
                    || text.endsWith("/")
                    || !PlaceChoice.isPlain(text))
        .isPresent()) {
      throw settings.error(
          setting,
          "'"
              + setting.name()
              + "' must be a name or a relative path, without '..' or a slash at its end.");
    }
    return path;
  }
}
