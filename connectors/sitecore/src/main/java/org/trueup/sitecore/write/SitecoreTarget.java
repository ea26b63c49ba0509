package org.trueup.sitecore.write;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.trueup.api.FileWatch;
import org.trueup.api.Finder;
import org.trueup.api.ItemTarget;
import org.trueup.api.ItemWrite;
import org.trueup.api.ReadBack;
import org.trueup.api.Setting;
import org.trueup.api.Settings;
import org.trueup.api.Shape;
import org.trueup.api.Source;
import org.trueup.api.Target;
import org.trueup.api.Values;
import org.trueup.sitecore.Authoring;
import org.trueup.sitecore.Guid;
import org.trueup.sitecore.write.Database.Place;
import org.trueup.support.http.HttpSettings;
import org.trueup.support.http.Urls;
import org.trueup.support.places.Fetcher;

/** Sitecore items, written over the Authoring API. */
public final class SitecoreTarget implements ItemTarget {
  private final Settings settings;
  private final Authoring api;
  private final Naming naming;
  private final Optional<String> root;
  private final Optional<Fetcher> mediaSources;
  private final Abilities abilities;
  private final Map<String, Set<String>> doubtfulFolders = new ConcurrentHashMap<>();

  public SitecoreTarget(Settings settings) {
    this(settings, false);
  }

  private SitecoreTarget(Settings settings, boolean byId) {
    this.settings = settings;
    api = new Authoring(settings);
    naming = Naming.of(settings);
    root =
        settings
            .find(TargetSettings.ROOT)
            .filter(path -> !byId)
            .map(path -> path.replaceFirst("(?<=.)/+$", ""));
    if (root.isPresent() && settings.find(TargetSettings.TEMPLATE).isEmpty()) {
      throw settings.error(TargetSettings.ROOT, "With 'root', give the items' 'template' too.");
    }
    for (Setting<?> setting : List.of(TargetSettings.BUCKET, TargetSettings.SEARCH_ROOT)) {
      if (!settings.has(TargetSettings.ROOT.name()) && settings.has(setting.name())) {
        throw settings.error(setting, "'" + setting.name() + "' needs a 'root'.");
      }
    }
    mediaSources =
        settings.find(TargetSettings.MEDIA).map(media -> new Fetcher(media, site -> api.client()));
    abilities =
        new Abilities(
            root.isPresent(),
            true,
            false,
            Deletion.LEAVES,
            HttpSettings.positive(settings, TargetSettings.BATCH),
            settings.get(HttpSettings.MAX_IN_FLIGHT));
  }

  @Override
  public String destination() {
    return "Sitecore "
        + Urls.withoutQuery(api.endpoint().resolve("/"))
        + " "
        + Naming.folded(
            settings.get(TargetSettings.DATABASE) + root.map(path -> " " + path).orElse(""));
  }

  /** With a root it makes items of its own, as in a copy from one tree to another. */
  @Override
  public boolean writesTo(Source source) {
    String place = api.place(settings.get(TargetSettings.DATABASE));
    return root.isEmpty() && source.describe().regionMatches(true, 0, place, 0, place.length());
  }

  /** A root, which the source's connection may bring along, has no say in finding items by id. */
  @Override
  public Target forWriteBack() {
    return new SitecoreTarget(settings, true);
  }

  @Override
  public Abilities abilities() {
    return abilities;
  }

  @Override
  public String identity(List<Object> match) {
    if (root.isEmpty()) {
      return Guid.of(Values.key(match.get(0))).toString();
    }
    // A key without a bucket is refused here, before any request.
    naming.folders(match);
    return Naming.folded(naming.name(match));
  }

  @Override
  public Optional<Object> describeUpdate(ItemWrite write) {
    return Optional.of(
        List.of(
            settings.find(TargetSettings.LANGUAGE).orElse(""),
            settings
                .find(TargetSettings.PUBLISH)
                .map(publish -> publish.get(TargetSettings.PUBLISH_TO))
                .orElse(List.of())));
  }

  @Override
  public void check(List<Shape> shapes) {
    shapes.forEach(shape -> open(shape).close());
  }

  @Override
  public Optional<FileWatch> watchFiles(Shape shape) {
    return mediaSources
        .filter(sources -> sources.takeTurnOnTheWeb(shape.feed()))
        .map(sources -> new MediaWatch(site(shape), sources));
  }

  @Override
  public boolean readsBack() {
    return true;
  }

  @Override
  public ReadBack readBack(Shape shape) {
    return new ItemReader(site(shape));
  }

  private Site site(Shape shape) {
    String name = settings.get(TargetSettings.DATABASE);
    String language = settings.get(TargetSettings.LANGUAGE);
    Languages languages = new Languages(new Database(api, name, language));
    Database database =
        new Database(
            api,
            name,
            languages
                .find(language)
                .orElseThrow(
                    () ->
                        settings.error(
                            TargetSettings.LANGUAGE,
                            languages.lacks(language) + ". Set 'language'.")));
    Templates templates = new Templates(database);
    Site site =
        new Site(
            database,
            templates,
            languages,
            root.map(path -> require(database, TargetSettings.ROOT, path)),
            settings
                .find(TargetSettings.TEMPLATE)
                .map(named -> templates.get(templates.idOf(settings, TargetSettings.TEMPLATE))),
            naming,
            shape);
    site.requireFit();
    return site;
  }

  @Override
  public Session open(Shape shape) {
    Site site = site(shape);
    Database database = site.database();
    Templates templates = site.templates();
    Guid folderTemplate =
        settings
            .find(TargetSettings.BUCKET)
            .filter(bucket -> bucket.find(TargetSettings.FOLDER_TEMPLATE).isPresent())
            .map(bucket -> templates.idOf(bucket, TargetSettings.FOLDER_TEMPLATE))
            .orElse(Folders.COMMON_TEMPLATE);
    return new ItemSession(
        site,
        finders(site),
        site.root().map(top -> new Folders(database, top, folderTemplate, doubtfulFolders)),
        mediaSources.map(sources -> mediaLibrary(database, sources)),
        settings
            .find(TargetSettings.PUBLISH)
            .map(
                publish ->
                    new Publisher(
                        database,
                        publish,
                        Set.copyOf(List.of(folderTemplate, Folders.COMMON_TEMPLATE)))),
        settings.get(TargetSettings.LOST_LANGUAGE).equals("remove"));
  }

  private List<Finder> finders(Site site) {
    if (site.root().isEmpty()) {
      return List.of(new IdFinder(site));
    }
    Candidates candidates = new Candidates(site);
    Finder byPath = new PathFinder(site, candidates);
    Place under =
        settings
            .find(TargetSettings.SEARCH_ROOT)
            .map(path -> require(site.database(), TargetSettings.SEARCH_ROOT, path))
            .orElse(site.root().get());
    return candidates.firstStored().isEmpty()
        ? List.of(byPath)
        : List.of(
            new IndexFinder(site, candidates, settings.get(TargetSettings.INDEX), under.id()),
            byPath);
  }

  private MediaLibrary mediaLibrary(Database database, Fetcher sources) {
    Place top = require(database, TargetSettings.MEDIA, MediaLibrary.ROOT);
    return new MediaLibrary(
        database,
        sources,
        MediaLibrary.folderOf(settings.get(TargetSettings.MEDIA)),
        new Folders(database, top, Folders.COMMON_TEMPLATE, doubtfulFolders));
  }

  private Place require(Database database, Setting<?> setting, String item) {
    return database
        .find(item)
        .orElseThrow(
            () ->
                settings.error(
                    setting,
                    "The database '%s' has no item %s, or this client may not read it. Make it in Sitecore, or mend '%s'."
                        .formatted(database.name(), item, setting.name())));
  }
}
