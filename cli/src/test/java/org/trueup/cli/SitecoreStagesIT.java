package org.trueup.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.trueup.testkit.servers.ArtemisServer;
import org.trueup.testkit.servers.WebServer;
import org.trueup.testkit.sitecore.ExampleProcessor;
import org.trueup.testkit.sitecore.ExampleSite;
import org.trueup.testkit.sitecore.Ids;
import org.trueup.testkit.sitecore.Item;
import org.trueup.testkit.sitecore.SitecoreEmulator;
import org.trueup.testkit.sitecore.WebhookSender;

class SitecoreStagesIT {
  private final SitecoreEmulator sitecore = new SitecoreEmulator();
  private final WebServer processor = ExampleProcessor.start(sitecore, 0);
  @TempDir Path folder;
  private Launcher trueup;
  private Item sale;

  @BeforeEach
  void seed() {
    ExampleSite.seed(sitecore);
    sale = sitecore.master().require(ExampleSite.NEWS + "/Sale");
    trueup =
        Launcher.in(folder)
            .with("SITECORE_URL", sitecore.url())
            .with("SITECORE_SECRET", SitecoreEmulator.CLIENT_SECRET)
            .with("HOOK_KEY", WebhookSender.SECRET)
            .with("PROCESSOR_URL", processor.url(""));
  }

  @AfterEach
  void stop() {
    processor.close();
    sitecore.close();
  }

  private void use(String example) throws Exception {
    Files.copy(
        Launcher.ROOT.resolve("examples/" + example + "/trueup.yaml"),
        folder.resolve("trueup.yaml"));
  }

  private Item addNews(String path) {
    return sitecore.add(
        ExampleSite.NEWS + "/" + path, sitecore.master().require(sale.templateId()));
  }

  @Test
  void aSavePassesEachStageOnceAndIsWrittenBack() throws Exception {
    use("sitecore-stages");
    Item child = addNews("Archive/Old").set("Title", "Old");
    try (ArtemisServer bus = new ArtemisServer();
        Serving server = new Serving();
        WebhookSender hooks = new WebhookSender(sitecore, server.hooks("news"))) {
      bus.newQueue("news");
      Path configuration = folder.resolve("trueup.yaml");
      Files.writeString(
          configuration,
          Files.readString(configuration).replace("amqp://127.0.0.1:5672", bus.url()));
      server.start(trueup);
      server.await(
          () ->
              assertThat(List.of(sale.get("Title"), child.get("ProcessingStatus")))
                  .containsExactly("Summer sale", "Done"));

      sale.set("Title", " Winter   sale");
      server.await(() -> assertThat(sale.get("Title")).isEqualTo("Winter sale"));
      assertThat(sale.get("ProcessedDate")).matches("\\d{8}T\\d{6}Z");

      // The filter drops a folder's own key, but not what happens to its descendants.
      child.parent().rename("Attic");
      server.await(
          () ->
              assertThat(posts(processor, "/clean"))
                  .anyMatch(request -> request.body().contains("/Attic/Old")));
      child.parent().delete();
      server.await(
          () ->
              assertThat(posts(processor, "/clean"))
                  .anyMatch(request -> request.body().contains("trueup.news.deleted")));

      hooks.flush();
      assertThat(trueup.run("run", "--json").exits(0).json("feeds.news.unchanged")).isEqualTo(2);
      assertThat(bus.count("news")).isEqualTo(6);
      assertThat(posts(processor, "/clean")).hasSize(6);
    }
  }

  @Test
  void theManualsExampleWritesBackWhatTheConsumerReports() throws Exception {
    Item tracking = sitecore.master().require("/sitecore/templates/Project/Tracking");
    Item article = sitecore.master().require("/sitecore/templates/Project/Article");
    article.set(
        "__Base template", article.get("__Base template") + "|" + Ids.braced(tracking.id()));
    Item oak = sitecore.master().require(ExampleSite.ARTICLES + "/Caring for oak");
    String manual =
        Files.readString(Launcher.ROOT.resolve("docs/stages.md")).split("```(yaml)?", -1)[1];
    Files.writeString(
        folder.resolve("trueup.yaml"),
        manual
            .replace("https://cms.example", sitecore.url())
            .replace("https://processor.example", processor.url("")));
    processor.on("/events", request -> WebServer.Answer.text(202, ""));
    trueup =
        trueup
            .with("SECRET", "whsec_AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8=")
            .with("TOKEN", sitecore.token())
            .with("TRUEUP_TOKEN", "a-long-token-for-this-test");
    try (Serving server = new Serving()) {
      server.start(trueup);
      server.await(() -> assertThat(posts(processor, "/events")).hasSize(3));
      assertThat(oak.get("ProcessingStatus")).isEmpty();
      server.await(
          () ->
              assertThat(
                      server.post(
                          "/api/targets/processor/complete",
                          "a-long-token-for-this-test",
                          Map.of("key", oak.id(), "version", 1L, "reply", Map.of("title", "Oak"))))
                  .contains("\"completed\":1"));
      server.await(
          () ->
              assertThat(List.of(oak.get("Title"), oak.get("ProcessingStatus")))
                  .containsExactly("Oak", "Done"));
      assertThat(trueup.run("run", "--json").exits(3).json("feeds.articles.unchanged"))
          .isEqualTo(3);
      assertThat(posts(processor, "/events")).hasSize(3);
    }
  }

  @Test
  void aCopyToAnotherTreeOfOneServerIsNoWriteBack() throws Exception {
    Files.writeString(
        folder.resolve("trueup.yaml"),
        """
        connections:
          cms: { url: "${SITECORE_URL}", auth: { bearer: "${TOKEN}" }, database: master }
        feeds:
          news:
            from: { sitecore: { connection: cms, root: /sitecore/content/News, templates: [News] } }
            key: name
            fields: { name: name, Title: Title }
        targets:
          copy: { to: { sitecore: { connection: cms, root: /sitecore/content/Products, template: Page } } }
        """);
    trueup.with("TOKEN", sitecore.token()).run("run").exits(0);
    assertThat(sitecore.master().require(ExampleSite.PRODUCTS + "/Sale").get("Title"))
        .isEqualTo(sale.get("Title"));
  }

  @Test
  void aWorklistComesOnEverySweepUntilItIsDone() throws Exception {
    use("sitecore-worklist");
    IntStream.range(0, 228).forEach(number -> addNews("N" + number));
    try (WebServer idle = new WebServer()) {
      idle.on("/batch", request -> WebServer.Answer.text(202, ""));
      trueup.with("PROCESSOR_URL", idle.url("")).run("run").exits(0);
      trueup.with("PROCESSOR_URL", idle.url("")).run("run").exits(0);
      assertThat(sizes(idle)).containsExactly(100, 100, 30, 100, 100, 30);
    }
    trueup.run("run", "--moved", "todo").exits(0);
    trueup.run("run").exits(0);
    assertThat(sizes(processor)).containsExactly(100, 100, 30);

    sitecore.clock(() -> Instant.now().plusSeconds(2));
    sale.set("Title", "Edited");
    trueup.run("run").exits(0);
    assertThat(
            posts(processor, "/batch")
                .get(3)
                .body()
                .replaceFirst("\\d{4}-[\\d-]+T[\\d:.]+Z", "TIME"))
        .isEqualTo(
            "[{\"ProcessedDate\":\"TIME\",\"ItemId\":\""
                + Ids.braced(sale.id())
                + "\",\"Status\":\"Pending\"}]");
  }

  private static List<Integer> sizes(WebServer server) {
    return posts(server, "/batch").stream()
        .map(request -> ((List<?>) Launcher.parseJson(request.body())).size())
        .toList();
  }

  private static List<WebServer.Request> posts(WebServer server, String path) {
    return server.requests(path).stream().filter(one -> one.method().equals("POST")).toList();
  }
}
