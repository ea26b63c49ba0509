package org.trueup.file.assets;

import java.util.List;
import org.trueup.api.Format;
import org.trueup.api.Setting;
import org.trueup.api.Settings;
import org.trueup.api.Shape;
import org.trueup.support.http.Client;
import org.trueup.support.http.HttpSettings;
import org.trueup.support.places.Fetcher;

/** Which fields name files, where those may come from, and where they go. */
public final class AssetSettings {
  private static final Setting<List<String>> FIELDS =
      Setting.listOf(
              Setting.text(
                  "fields",
                  "The fields that hold files or URLs, alone or in lists. `images.url` reaches into objects."))
          .required();
  public static final Setting<String> FOLDER =
      Setting.text("folder", "The folder that gets the files, beside the export or in its zip.")
          .orElse(Format.ASSET_FOLDER);
  public static final Setting<Settings> GROUP =
      Setting.group(
          "assets",
          "Files that follow the data, each once and only when its content changed.",
          HttpSettings.after(FIELDS, Fetcher.FROM, FOLDER, Fetcher.MAX_SIZE, Fetcher.RECHECK));

  final List<String> fields;
  final String folder;
  final Fetcher fetcher;
  private final Settings settings;

  public AssetSettings(Settings settings, String folder) {
    this.settings = settings;
    this.folder = folder;
    fields = settings.get(FIELDS);
    fetcher = new Fetcher(settings, site -> new Client(settings, site));
  }

  /** Returns text that changes when other files are sent, or to another folder. */
  public static String signature(Settings settings) {
    return settings.signature(FIELDS, FOLDER);
  }

  /** Throws unless some feed has each field. */
  public void check(List<Shape> shapes) {
    for (String field : fields) {
      if (!shapes.isEmpty()
          && shapes.stream()
              .noneMatch(
                  shape ->
                      shape.discovered()
                          || shape.fields().stream()
                              .anyMatch(known -> (field + ".").startsWith(known.name() + ".")))) {
        throw settings.error(
            FIELDS, "The target has no field '" + field + "' to take assets from.");
      }
    }
  }
}
