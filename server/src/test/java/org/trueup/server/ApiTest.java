package org.trueup.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.InputFormat;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.trueup.api.Values;
import org.trueup.support.JsonValues;

class ApiTest {
  private Fixture site;

  @BeforeEach
  void open(@TempDir Path folder) throws IOException {
    site = new Fixture(folder);
  }

  @AfterEach
  void close() {
    site.close();
  }

  @Test
  void theDocumentDescribesEveryRouteAndItsAnswer() throws Exception {
    site.start();
    Body document = new Body(JsonValues.object(site.get("/api/openapi.json")));
    List<String> described = new ArrayList<>();
    document
        .object("paths")
        .keySet()
        .forEach(
            path ->
                at(document, "paths", path)
                    .keySet()
                    .forEach(method -> described.add(method + path)));
    assertThat(site.server.endpoints().stream().map(endpoint -> method(endpoint) + path(endpoint)))
        .containsExactlyInAnyOrderElementsOf(described);

    site.write("");
    for (Endpoint endpoint : site.server.endpoints()) {
      String path = path(endpoint);
      Map<String, Object> operation = at(document, "paths", path, method(endpoint));
      assertThat(operation.containsKey("security"))
          .as(path)
          .isEqualTo(endpoint.access() == Access.ANYONE);
      if (path.startsWith("/api")) {
        site.trueup.run();
        boolean completes = path.endsWith("complete");
        HttpResponse<String> answer =
            site.call(
                endpoint.method(),
                path.replace(Endpoint.NAME, completes ? "bus" : "products") + "?key=1",
                Fixture.ADMIN,
                completes ? "[]" : path.endsWith("approve") ? approval(site) : sampleBody(path));
        if (path.endsWith("verify")) {
          assertThat(answer.body()).contains("cannot be read back");
          continue;
        }
        assertThat(answer.statusCode()).as(path + answer.body()).isEqualTo(200);
        if (path.startsWith("/api/ledger")) {
          assertThat(answer.body())
              .startsWith(path.endsWith("backup") ? "SQLite format 3" : "feed,key,target,id");
          continue;
        }
        Map<String, Object> schema =
            new HashMap<>(
                at(
                    new Body(operation),
                    "responses",
                    "200",
                    "content",
                    "application/json",
                    "schema"));
        schema.put("components", document.object("components"));
        assertThat(
                SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
                    .getSchema(Values.json(schema), InputFormat.JSON)
                    .validate(answer.body(), InputFormat.JSON))
            .as(path)
            .isEmpty();
      }
    }
  }

  @Test
  void aShortTokenCannotBeFoundByGuessing() throws Exception {
    for (String token : List.of("short", "a-token-that-nobody-could-guess")) {
      site.start(Map.of("TRUEUP_TOKEN", token), ClientLimits.DEFAULT);
      for (int guess = 0; guess < 100; guess++) {
        assertThat(
                site.call("GET", "/api/status", "Authorization: Bearer " + guess, "").statusCode())
            .isEqualTo(401);
      }
      assertThat(site.call("GET", "/api/status", "Authorization: Bearer " + token, "").statusCode())
          .isEqualTo(token.equals("short") ? 429 : 200);
      site.server.close();
    }
  }

  @Test
  void everyRouteNeedsItsToken() throws Exception {
    site.start();
    for (Endpoint endpoint : site.server.endpoints()) {
      String path = path(endpoint).replace(Endpoint.NAME, "products");
      if (!path.equals("/health")) {
        assertThat(site.call(endpoint.method(), path, Fixture.ADMIN + "x", "").statusCode())
            .as(path)
            .isEqualTo(401);
      }
      if (path.startsWith("/api")) {
        assertThat(site.call(endpoint.method(), path + "?key=1", Fixture.READER, "").statusCode())
            .as(path)
            .isEqualTo(endpoint.method().equals("GET") ? 200 : 403);
      }
    }
    site.server.close();
    site.start(Map.of("TRUEUP_TOKEN", ""), ClientLimits.DEFAULT);
    for (String header : List.of(Fixture.ADMIN, "Authorization: Bearer ", Fixture.KEY)) {
      for (String path : List.of("/api/status", "/api/nothing", "/metrics")) {
        assertThat(site.call("GET", path, header, "").statusCode()).isEqualTo(401);
      }
    }
  }

  @Test
  void reportsAreTakenAllOrNone() throws Exception {
    site.start();
    Fixture.await(() -> site.log.toString().contains("\"event\":\"delivered\""));
    String path = "/api/targets/bus/complete";
    assertThat(
            site.post(path, "[{\"key\":1,\"version\":1},{\"key\":2,\"version\":9}]").statusCode())
        .isEqualTo(400);
    assertThat(site.get("/api/status")).contains("\"pending\":2");
    assertThat(site.post(path, "{\"key\":\"1\",\"version\":1,\"reply\":{}}").body())
        .contains("\"completed\":1");
    assertThat(site.get("/api/status")).contains("\"pending\":1");
    assertThat(site.post("/api/pause", "{\"name\":\"bus\"}").statusCode()).isEqualTo(400);
    assertThat(site.get("/api/status")).doesNotContain("\"paused\":true");
  }

  @Test
  void heldDeletesAreListedReportedAndReleased() throws Exception {
    site.start();
    assertThat(site.post("/api/held/approve", "{\"token\":\"0\"}").statusCode()).isEqualTo(400);
    site.write("");
    site.post("/api/runs", "{\"names\": [\"products\"]}");
    assertThat(site.get("/api/held?limit=1"))
        .contains("\"total\":2", "\"key\":\"1\"")
        .doesNotContain("\"key\":\"2\"");
    Fixture.await(() -> alerts("held/products").equals(List.of("created")));
    assertThat(site.post("/api/held/approve", approval(site)).body()).contains("\"deleted\":2");
    Fixture.await(() -> alerts("held/products").equals(List.of("created", "deleted")));
    assertThat(site.get("/api/runs"))
        .contains(
            "\"trigger\":\"run\",\"feeds\":{\"products\":{\"deleted\":2}}",
            "\"trigger\":\"sweep\",\"feeds\":{\"products\":{\"created\":2,\"read\":2}}",
            "\"trigger\":\"follow\"");
  }

  @Test
  void anEpisodeIsReportedOnceEvenAcrossARestart() throws Exception {
    site.eventStatus = 503;
    site.start();
    Fixture.await(() -> !alerts("failure/bus").isEmpty() && !alerts("silence/products").isEmpty());
    site.server.close();
    site.log.clear();
    site.start();
    Fixture.await(() -> site.log.stream().anyMatch(line -> line.contains("delivery-failed")));
    assertThat(site.alerts).hasSize(2);
    // The end of the silence shows that the new server has looked while the target was failing.
    site.hook("{\"id\": 1}");
    Fixture.await(() -> alerts("silence/products").size() >= 2);
    assertThat(alerts("failure/bus")).containsExactly("created");
    site.eventStatus = 200;
    Fixture.await(() -> alerts("failure/bus").size() == 2);
    assertThat(alerts("failure/bus")).containsExactly("created", "deleted");
    assertThat(alerts("silence/products")).startsWith("created", "deleted");
  }

  private String sampleBody(String path) {
    long run =
        site.trueup.explain(Optional.empty(), "1", false).stories().get(0).timeline().get(0).run();
    return Map.of(
            "/api/resync",
            "{\"key\": \"1\"}",
            "/api/undo",
            "{\"preview\": true, \"run\": " + run + "}")
        .getOrDefault(path, "");
  }

  private List<String> alerts(String key) {
    return site.alerts.stream()
        .map(JsonValues::object)
        .filter(event -> event.get("subject").equals(key))
        .map(event -> event.get("type").toString().replace("trueup.alerts.", ""))
        .toList();
  }

  private static String method(Endpoint endpoint) {
    return endpoint.method().toLowerCase(Locale.ROOT);
  }

  private static String path(Endpoint endpoint) {
    return String.join("/", endpoint.path());
  }

  private static Map<String, Object> at(Body body, String... names) {
    Body found = body;
    for (String name : names) {
      found = new Body(found.object(name));
    }
    return found.fields();
  }

  private static String approval(Fixture site) {
    return Values.json(Map.of("token", site.trueup.held(List.of(), 0).token()));
  }
}
