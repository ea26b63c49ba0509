package org.trueup.http;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.trueup.api.Finder;
import org.trueup.api.Settings;
import org.trueup.api.Shape;
import org.trueup.api.ValueType;
import org.trueup.support.Template;
import org.trueup.support.http.Call;
import org.trueup.support.http.Client;
import org.trueup.support.http.NoReplyException;
import org.trueup.support.http.Reply;

/** One entry of {@code find}. Only a 404 or a sound answer without the item is a miss. */
final class HttpFinder implements Finder {
  private final Client client;
  private final RequestTemplate request;
  private final Settings settings;
  private final Shape shape;

  HttpFinder(Client client, RequestTemplate request, Shape shape) {
    this.client = client;
    this.request = request;
    this.shape = shape;
    settings = request.settings;
  }

  static RequestTemplate request(Settings settings) {
    boolean posts =
        settings.has(TargetSettings.BODY.name()) || settings.has(SourceSettings.GRAPHQL.name());
    RequestTemplate request =
        new RequestTemplate(
            settings, settings.find(SourceSettings.METHOD).orElse(posts ? "POST" : "GET"), null);
    if (request.names().isEmpty()
        || !Collections.disjoint(request.names(), Set.of("id", "ids", "items"))) {
      throw settings.error(
          TargetSettings.URL,
          "A lookup must name what it looks for, with {key}, {keys} or a field. The item's {id} is not known yet; a field named id is {record.id}.");
    } else if ((request.bulk || request.document.isPresent())
        && settings.find(TargetSettings.RESULTS).isEmpty()) {
      throw settings.error(
          TargetSettings.RESULTS,
          "A bulk or GraphQL lookup needs 'results', the path to what it found.");
    }
    return request;
  }

  @Override
  public boolean authoritative() {
    return settings.get(TargetSettings.AUTHORITATIVE);
  }

  @Override
  public boolean exclusive() {
    return settings.find(TargetSettings.RESULTS).isEmpty();
  }

  /** An item that cannot be asked for is a miss here, and its create is refused. */
  @Override
  public List<List<Candidate>> find(List<Wanted> items) {
    Search search = search(items);
    return items.stream().map(item -> search.found.getOrDefault(item, List.of())).toList();
  }

  /** Returns the result for each item that is there. */
  Map<Wanted, Result> fetch(List<Wanted> items) {
    return search(items).hits;
  }

  private Search search(List<Wanted> items) {
    List<Wanted> askable =
        items.stream().filter(item -> request.objection(places(item)).isEmpty()).toList();
    Search search = new Search(items.size() > 1);
    for (int from = 0; from < askable.size(); from += request.batch) {
      search.ask(askable.subList(from, Math.min(askable.size(), from + request.batch)));
    }
    return search;
  }

  /** Looks for an item that is unlikely to exist. The API may well call its key invalid. */
  void probe() {
    Map<String, @Nullable Object> record = new HashMap<>();
    shape
        .fields()
        .forEach(
            field ->
                record.put(field.name(), field.type() == ValueType.INTEGER ? (Object) 0L : "0"));
    Wanted item =
        new Wanted(
            "0",
            shape.match().stream()
                .map(name -> Objects.requireNonNullElse(record.get(name), (Object) "0"))
                .toList(),
            record,
            Optional.of("0"));
    if (request.objection(places(item)).isEmpty()) {
      try (Reply reply = send(List.of(item), false)) {
        if (reply.status() != 400 && reply.status() != 422) {
          results(reply).forEach(result -> candidate(result, item, false, reply));
        }
      }
    }
  }

  private Places places(Wanted item) {
    return Places.OfItem.of(item, shape);
  }

  private Reply send(List<Wanted> items, boolean persists) {
    Call call = request.call(items.stream().map(this::places).toList()).asRepeatable();
    try {
      return persists ? client.read(call) : client.send(call);
    } catch (NoReplyException e) {
      throw e.failure();
    }
  }

  private List<Result> results(Reply reply) {
    if (request.document.isEmpty() && (reply.status() == 404 || reply.status() == 204)) {
      return List.of();
    } else if (!reply.succeeded() || reply.status() == 202) {
      throw reply.failure();
    } else if (reply.size() == 0) {
      throw reply.unusable("an empty body.");
    }
    Result whole = new Result(settings, shape, Result.bodyOf(reply));
    Optional<String> errors = whole.errors();
    if (errors.isPresent() && !request.bulk && whole.meansGone(errors.get())) {
      return List.of();
    } else if (errors.isPresent()) {
      throw reply.unusable("errors: " + errors.get());
    } else if (request.document.isPresent() && Template.at(whole.value(), "data") == null) {
      throw reply.unusable("no data.");
    } else if (exclusive() && whole.value() instanceof List) {
      throw reply.unusable("a list. Add results: \".\" to this lookup.");
    }
    return whole.listAt(settings.find(TargetSettings.RESULTS).orElse("."), reply);
  }

  private Candidate candidate(Result result, Wanted item, boolean tellsMatch, Reply reply) {
    String id =
        result
            .id(places(item))
            .filter(unused -> result.value() instanceof Map)
            .orElseThrow(
                () ->
                    reply.unusable(
                        "a result that has no '"
                            + settings.get(TargetSettings.ID)
                            + "'. Check 'id' and 'results'."));
    return new Candidate(
        id, tellsMatch ? Optional.of(result.match()) : Optional.empty(), result.hasRightType());
  }

  /**
   * Returns the results that are items under a match value that the server has normalised. That
   * counts only if it gave nothing else, since a search or a plain list also gives similar items.
   */
  private static Map<Wanted, List<Result>> normalized(List<Wanted> items, List<Result> results) {
    Set<List<String>> asked =
        items.stream().map(item -> Result.spelled(item.match())).collect(Collectors.toSet());
    Set<List<String>> given =
        results.stream().map(result -> Result.spelled(result.match())).collect(Collectors.toSet());
    Map<Wanted, List<Result>> normalized = new HashMap<>();
    for (Result result : results) {
      List<String> stored = Result.spelled(result.match());
      if (asked.contains(stored)) {
        continue;
      }
      List<Wanted> senders =
          items.stream()
              .filter(item -> !given.contains(Result.spelled(item.match())))
              .filter(item -> Normalized.isFormOf(stored, Result.spelled(item.match())))
              .toList();
      if (senders.isEmpty() || !result.hasRightType()) {
        return Map.of();
      }
      senders.forEach(
          item -> normalized.computeIfAbsent(item, unused -> new ArrayList<>()).add(result));
    }
    return normalized;
  }

  private final class Search {
    final Map<Wanted, List<Candidate>> found = new HashMap<>();
    final Map<Wanted, Result> hits = new HashMap<>();

    /** With several items, one passing failure would discard what the other requests found. */
    private final boolean persists;

    Search(boolean persists) {
      this.persists = persists;
    }

    void ask(List<Wanted> items) {
      List<Wanted> missing;
      boolean notFound;
      try (Reply reply = send(items, persists)) {
        notFound = reply.status() == 404;
        missing = take(items, results(reply), reply);
      }
      if (notFound && items.size() > 1) {
        // It may mean that only one of them is missing.
        items.forEach(item -> ask(List.of(item)));
      } else if (authoritative() && !missing.isEmpty() && missing.size() < items.size()) {
        // The server may have cut the list short without saying so.
        ask(missing);
      }
    }

    /** Returns the items that the results lack. */
    private List<Wanted> take(List<Wanted> items, List<Result> results, Reply reply) {
      boolean tells =
          settings.has(TargetSettings.MATCH.name())
              || results.stream().anyMatch(Result::tellsMatch);
      if (request.bulk && !results.isEmpty() && results.stream().noneMatch(Result::tellsMatch)) {
        throw reply.unusable("results that do not say which record they are. Check 'match'.");
      }
      Map<List<String>, List<Result>> byMatch =
          results.stream().collect(Collectors.groupingBy(result -> Result.spelled(result.match())));
      Map<Wanted, List<Result>> normalized =
          tells && authoritative() ? normalized(items, results) : Map.of();
      List<Wanted> missing = new ArrayList<>();
      for (Wanted item : items) {
        List<Result> stored = normalized.get(item);
        if (stored != null) {
          found.put(
              item, stored.stream().map(result -> candidate(result, item, false, reply)).toList());
          hits.put(item, stored.get(0));
          continue;
        }
        List<Result> same =
            tells ? byMatch.getOrDefault(Result.spelled(item.match()), List.of()) : results;
        found.put(
            item,
            (request.bulk ? same : results)
                .stream().map(result -> candidate(result, item, tells, reply)).toList());
        same.stream()
            .filter(Result::hasRightType)
            .findFirst()
            .ifPresentOrElse(hit -> hits.put(item, hit), () -> missing.add(item));
      }
      if (authoritative() && !exclusive() && missing.size() == items.size() && !results.isEmpty()) {
        Object body = Result.bodyOf(reply);
        if (Signs.ofMore(reply, body, 1).isPresent() || Signs.total(reply, body) > results.size()) {
          throw reply.unusable(
              "only the first page of its results. Ask for an exact match, or for a larger page.");
        }
      }
      return missing;
    }
  }
}
