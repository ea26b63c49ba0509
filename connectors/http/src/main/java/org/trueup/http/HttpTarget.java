package org.trueup.http;

import java.util.Comparator;
import java.util.EnumMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.trueup.api.Field;
import org.trueup.api.ItemTarget;
import org.trueup.api.ItemWrite;
import org.trueup.api.ReadBack;
import org.trueup.api.Setting;
import org.trueup.api.Settings;
import org.trueup.api.Shape;
import org.trueup.api.Suggestion;
import org.trueup.support.http.Client;
import org.trueup.support.http.HttpSettings;
import org.trueup.support.http.Urls;

/** A REST or GraphQL API to write. */
final class HttpTarget implements ItemTarget {
  private final Settings settings;
  private final List<RequestTemplate> lookups;
  private final Map<Action.Kind, Action> actions = new EnumMap<>(Action.Kind.class);
  private final RequestTemplate home;
  private final int concurrency;
  private final Client client;

  HttpTarget(Settings settings) {
    this.settings = settings;
    lookups =
        settings.find(TargetSettings.FIND).orElse(List.of()).stream()
            .map(HttpFinder::request)
            .toList();
    add(Action.Kind.CREATE, TargetSettings.CREATE);
    add(Action.Kind.UPDATE, TargetSettings.UPDATE);
    add(Action.Kind.DELETE, TargetSettings.DELETE);
    Action first = actions.getOrDefault(Action.Kind.UPDATE, actions.get(Action.Kind.CREATE));
    if (first == null) {
      throw settings.error(TargetSettings.UPDATE, "Give 'create', 'update' or both.");
    } else if (lookups.isEmpty() && !actions.containsKey(Action.Kind.CREATE)) {
      throw settings.error(
          TargetSettings.FIND, "Without 'create', the target needs 'find' to reach any item.");
    }
    home = first.request();
    boolean renamed = settings.has(TargetSettings.CONCURRENCY.name());
    if (renamed && settings.has(HttpSettings.MAX_IN_FLIGHT.name())) {
      throw settings.error(
          TargetSettings.CONCURRENCY, "Give either 'concurrency' or 'max-in-flight'.");
    }
    concurrency =
        HttpSettings.positive(
            settings, renamed ? TargetSettings.CONCURRENCY : HttpSettings.MAX_IN_FLIGHT);
    client = new Client(settings, home.address(), concurrency);
  }

  private void add(Action.Kind kind, Setting<Settings> setting) {
    settings.find(setting).ifPresent(group -> actions.put(kind, Action.of(kind, group)));
  }

  private Stream<RequestTemplate> requests() {
    return Stream.concat(lookups.stream(), actions.values().stream().map(Action::request));
  }

  /** Any part of a query may be a secret, so it stands here only as a hash. */
  @Override
  public String destination() {
    List<String> scope = home.scope();
    return Urls.withoutQuery(home.address()).replace("%7B", "{").replace("%7D", "}")
        + (scope.isEmpty() ? "" : "?" + HexFormat.of().toHexDigits(scope.hashCode()))
        + settings.find(TargetSettings.COLLECTION).map(name -> "#" + name).orElse("");
  }

  @Override
  public Abilities abilities() {
    Action create = actions.get(Action.Kind.CREATE);
    return new Abilities(
        create != null,
        lookups.stream().anyMatch(lookup -> lookup.settings.get(TargetSettings.AUTHORITATIVE)),
        create != null && create.idempotent(),
        actions.containsKey(Action.Kind.DELETE) ? Deletion.REMOVES : Deletion.CANNOT_REMOVE,
        requests().mapToInt(request -> request.batch).max().orElse(1),
        concurrency);
  }

  @Override
  public void check(List<Shape> shapes) {
    for (Shape shape : shapes) {
      requireFit(shape);
      lookups.forEach(lookup -> new HttpFinder(client, lookup, shape).probe());
    }
  }

  /** Where a create is an upsert and there is no update, it stands for one. */
  @Override
  public Optional<Object> describeUpdate(ItemWrite write) {
    return Optional.ofNullable(
            actions.getOrDefault(Action.Kind.UPDATE, actions.get(Action.Kind.CREATE)))
        .filter(Action::idempotent)
        .map(action -> action.request().content(action.places(write)));
  }

  @Override
  public Session open(Shape shape) {
    requireFit(shape);
    return new HttpSession(client, shape, lookups, actions);
  }

  @Override
  public boolean readsBack() {
    return abilities().authoritative();
  }

  @Override
  public ReadBack readBack(Shape shape) {
    requireFit(shape);
    RequestTemplate lookup =
        lookups.stream()
            .filter(each -> each.settings.get(TargetSettings.AUTHORITATIVE))
            .min(Comparator.comparing(each -> !each.settings.has(TargetSettings.FIELDS.name())))
            .orElseThrow();
    List<String> names = shape.fields().stream().map(Field::name).toList();
    for (String name : lookup.settings.find(TargetSettings.FIELDS).orElse(Map.of()).keySet()) {
      if (!names.contains(name)) {
        throw lookup.settings.error(
            TargetSettings.FIELDS,
            "The target gets no field '%s'. %s".formatted(name, Suggestion.among(name, names)));
      }
    }
    return new HttpReadBack(new HttpFinder(client, lookup, shape), lookup.settings, home, shape);
  }

  private void requireFit(Shape shape) {
    requests()
        .forEach(
            request -> {
              request.requireFields(shape);
              if (request.settings.find(TargetSettings.MATCH).orElse(shape.match()).size()
                  != shape.match().size()) {
                throw request.settings.error(
                    TargetSettings.MATCH,
                    "Give one path for each of " + String.join(", ", shape.match()) + ".");
              }
            });
  }
}
