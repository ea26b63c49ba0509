package org.trueup.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.trueup.api.Setting;
import org.trueup.api.Settings;
import org.trueup.engine.capture.Feed;
import org.trueup.engine.capture.Feeds;
import org.trueup.engine.config.Catalog;
import org.trueup.engine.config.Secrets;
import org.trueup.engine.config.SettingsParser;
import org.trueup.engine.mapping.BuiltInTransforms;
import org.trueup.engine.mapping.Mapper;
import org.trueup.engine.mapping.Surroundings;
import org.trueup.engine.operations.ConfigurationSource;
import org.trueup.engine.operations.Fixtures;
import org.trueup.engine.operations.Project;

/** Reads configurations in the working folder. It opens no source, target or ledger. */
final class Projects {
  static final Path FOLDER = Path.of("").toAbsolutePath();
  private static final Map<String, String> ENVIRONMENT = Map.of("SECRET", "sesame");
  private static final Catalog CATALOG =
      new Catalog(List.of(new BuiltInTransforms(), Feeds.PLUGIN), List.of());

  /** An include or a code table is read at once, so it must not lie outside the folder. */
  private static final Pattern OUTSIDE = Pattern.compile("(?<![\\w/:])/|:/(?!/)|\\.\\.");

  private Projects() {}

  static void configuration(byte[] yaml) {
    if (!OUTSIDE.matcher(new String(yaml, UTF_8)).find()) {
      Project project = project(yaml);
      project.written().get();
      new Fixtures(project, Instant.EPOCH).run();
    }
  }

  /** Returns the feed that has these keys, which are written as within YAML's braces. */
  static Feed feed(String keys) {
    byte[] yaml = ("feeds: { f: { " + keys + " } }").getBytes(UTF_8);
    return project(yaml).feeds().declaredAs("f").get(0);
  }

  static Mapper mapper(Feed feed) {
    Mapper mapper = feed.mapping().bind(Surroundings.ofTarget(Instant.EPOCH, true));
    mapper.learnSpellings(Map.of(), false, List.of());
    mapper.stopWaiting(false);
    return mapper;
  }

  static Settings settings(String yaml, List<Setting<?>> keys) {
    return parser().parse(new ByteArrayInputStream(yaml.getBytes(UTF_8)), "fuzz", keys);
  }

  private static SettingsParser parser() {
    return new SettingsParser(CATALOG, FOLDER, ENVIRONMENT, new Secrets());
  }

  private static Project project(byte[] yaml) {
    return new ConfigurationSource(
            "fuzz",
            FOLDER,
            ENVIRONMENT,
            () -> CATALOG,
            parser -> parser.parse(new ByteArrayInputStream(yaml), "fuzz", Project.KEYS))
        .load(new Secrets());
  }
}
