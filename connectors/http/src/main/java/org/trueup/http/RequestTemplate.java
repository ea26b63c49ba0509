package org.trueup.http;

import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.trueup.api.BadValueException;
import org.trueup.api.Field;
import org.trueup.api.Setting;
import org.trueup.api.Settings;
import org.trueup.api.Shape;
import org.trueup.api.ValuePath;
import org.trueup.api.Values;
import org.trueup.support.Template;
import org.trueup.support.http.Call;
import org.trueup.support.http.GraphQl;
import org.trueup.support.http.HttpSettings;
import org.trueup.support.http.UrlTemplate;
import org.trueup.support.http.Urls;

/** One of a target's requests, for a single item or in bulk, before its places are filled. */
final class RequestTemplate {
  final Settings settings;
  final String method;
  final boolean bulk;
  final int batch;
  final Optional<String> document;
  private final UrlTemplate url;
  private final Map<String, Object> query;
  private final boolean lines;
  private final Template body;
  private final Template item;

  /** Takes what is sent for each item unless the configuration has a template, or null. */
  RequestTemplate(Settings settings, String method, @Nullable Object usual) {
    this.settings = settings;
    this.method = method;
    url = new UrlTemplate(settings, TargetSettings.URL);
    query = settings.find(TargetSettings.QUERY).orElse(Map.of());
    query.forEach(
        (name, value) -> {
          if (Urls.isSecret(name) && new Template(value).names().isEmpty()) {
            settings.conceal(Template.spelled(value));
          }
        });
    bulk = settings.find(TargetSettings.BATCH).isPresent();
    batch = bulk ? HttpSettings.positive(settings, TargetSettings.BATCH) : 1;
    lines = settings.get(TargetSettings.LINES);
    Optional<Settings> graphql = settings.find(SourceSettings.GRAPHQL);
    document = graphql.map(group -> group.get(SourceSettings.DOCUMENT));
    Object written = settings.find(TargetSettings.BODY).orElse(null);
    if (Stream.of(written != null, graphql.isPresent(), lines).filter(given -> given).count() > 1) {
      throw settings.error(TargetSettings.BODY, "Give only one of 'body', 'graphql' and 'lines'.");
    } else if (method.equals("GET") && (written != null || graphql.isPresent())) {
      throw settings.error(SourceSettings.METHOD, "'body' and 'graphql' are sent by POST.");
    }
    for (Setting<?> setting :
        List.of(TargetSettings.ITEM, TargetSettings.LINES, TargetSettings.ATOMIC)) {
      if (!bulk && settings.has(setting.name())) {
        throw settings.error(
            setting, "'" + setting.name() + "' is for bulk requests. Give 'batch' too.");
      }
    }
    item = new Template(settings.find(TargetSettings.ITEM).orElse(bulk ? usual : null));
    boolean listInUrl = method.equals("DELETE") && namesInUrl().findAny().isPresent();
    Object plain = !bulk ? usual : usual == null || listInUrl ? null : "{items}";
    body =
        new Template(
            graphql.isPresent()
                ? graphql.get().find(SourceSettings.VARIABLES).orElse(Map.of())
                : written != null ? written : plain);
    if (!bulk && names().stream().anyMatch(Places.BULK::contains)) {
      throw settings.error(
          TargetSettings.URL, "{keys}, {ids} and {items} are for bulk requests. Give 'batch' too.");
    }
  }

  URI address() {
    return url.base();
  }

  /** Returns the fixed parameters that are no credentials, which may choose a site or database. */
  List<String> scope() {
    URI whole = url.base();
    for (var parameter : query.entrySet()) {
      whole = Urls.with(whole, parameter.getKey(), parameter.getValue());
    }
    return Urls.openPairs(whole);
  }

  private Stream<String> namesInUrl() {
    return Stream.concat(url.names().stream(), new Template(query).names().stream());
  }

  /** Returns the places that reach the API. */
  List<String> names() {
    List<String> outer = Stream.concat(namesInUrl(), body.names().stream()).toList();
    return outer.contains("items")
        ? Stream.concat(outer.stream(), item.names().stream()).toList()
        : outer;
  }

  /** A mistyped place would be sent as null, which clears a field or finds nothing. */
  void requireFields(Shape shape) {
    Set<String> fields = shape.fields().stream().map(Field::name).collect(Collectors.toSet());
    for (String name : names()) {
      if (!shape.discovered()
          && !Places.field(name, fields::contains).map(fields::contains).orElse(true)) {
        throw settings.error(
            TargetSettings.URL,
            "{%s} names no field of the feed '%s'. Correct it, or add that field."
                .formatted(name, shape.feed()));
      }
    }
  }

  /** Returns why an item cannot be part of this request, if it cannot. */
  Optional<String> objection(Places one) {
    try {
      Stream<String> joined =
          Stream.concat(
              url.names().stream(),
              query.values().stream()
                  .filter(String.class::isInstance)
                  .flatMap(text -> new Template(text).names().stream()));
      Places places = places(List.of(one));
      if (bulk && joined.anyMatch(name -> Template.spelled(places.value(name)).contains(","))) {
        return Optional.of("it has a comma, which the URL's list would take for a separator");
      }
      // Only filling can fail, so the body is not spelled twice.
      address(places);
      body.fill(places);
      return Optional.empty();
    } catch (BadValueException e) {
      return Optional.of(e.getMessage());
    }
  }

  /** Returns what it tells the API of one item, apart from the address. */
  Object content(Places one) {
    try {
      Places places = places(List.of(one));
      Map<String, @Nullable Object> content = new HashMap<>();
      query.forEach(
          (name, value) -> {
            Template template = new Template(value);
            if (!template.names().isEmpty()) {
              content.put("?" + name, template.fill(places));
            }
          });
      content.put("body", withoutCredentials(body.fill(places)));
      settings
          .find(TargetSettings.HEADERS)
          .orElse(Map.of())
          .forEach(
              (name, value) -> {
                // Any other header may be a credential, whatever its name.
                if (name.matches("(?i)content-(type|language)|accept-language|prefer")) {
                  content.put(name.toLowerCase(Locale.ROOT) + ":", value);
                }
              });
      document.ifPresent(text -> content.put("document", text.replaceAll("\\s+", " ").strip()));
      return content;
    } catch (BadValueException e) {
      return String.valueOf(e.getMessage());
    }
  }

  private static @Nullable Object withoutCredentials(@Nullable Object content) {
    if (content instanceof List<?> elements) {
      return elements.stream().<@Nullable Object>map(RequestTemplate::withoutCredentials).toList();
    } else if (content instanceof Map<?, ?> members) {
      Map<Object, @Nullable Object> open = new HashMap<>();
      members.forEach(
          (name, value) ->
              open.put(
                  name,
                  value instanceof String && Urls.isSecret(name.toString())
                      ? ""
                      : withoutCredentials(value)));
      return open;
    }
    return content;
  }

  private Places places(List<? extends Places> each) {
    List<@Nullable Object> items = new ArrayList<>();
    each.forEach(one -> items.add(item.fill(one)));
    return bulk ? new Places.OfBatch(each, items) : each.get(0);
  }

  /** Returns the request for items that met no {@link #objection}. */
  Call call(List<? extends Places> each) {
    Places places = places(each);
    URI address = address(places);
    Object content = body.fill(places);
    Call call;
    if (lines && content instanceof List<?> items) {
      String text = items.stream().map(Values::json).collect(Collectors.joining("\n"));
      call = new Call(method, address, Map.of("Content-Type", "application/x-ndjson"), text, false);
    } else {
      call =
          document.isPresent() && content != null
              ? GraphQl.call(address, document.get(), content)
              : Call.json(method, address, content);
    }
    return call.with(settings.find(TargetSettings.HEADERS).orElse(Map.of()));
  }

  private URI address(Places places) {
    Template.requireIntactQuotes(settings.get(TargetSettings.URL), places);
    Map<String, Object> values = new HashMap<>();
    for (String name : url.names()) {
      Object value = places.value(name);
      if (value != null && ValuePath.elements(value).stream().allMatch(Objects::nonNull)) {
        values.put(name, value);
      }
    }
    URI address = url.fill(values);
    for (var parameter : query.entrySet()) {
      Object value = new Template(parameter.getValue()).fill(places);
      address =
          Urls.with(
              address,
              parameter.getKey(),
              parameter.getValue() instanceof String ? Template.spelled(value) : value);
    }
    return address;
  }
}
