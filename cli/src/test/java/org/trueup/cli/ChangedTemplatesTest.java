package org.trueup.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.trueup.engine.Trueup;
import org.trueup.engine.operations.RunReport;
import org.trueup.engine.run.RunOptions;
import org.trueup.testkit.servers.WebServer;
import org.trueup.testkit.servers.WebServer.Answer;

/** A change to what shapes a request sends the records whose requests now differ, and no others. */
class ChangedTemplatesTest {
  @TempDir Path folder;
  private final WebServer server = new WebServer();

  @BeforeEach
  void start() throws IOException {
    server.otherwise(request -> Answer.json(Map.of("id", "1")));
    Files.writeString(folder.resolve("in.csv"), "sku,name\nA,Lamp\nB,\n");
  }

  @AfterEach
  void stop() {
    server.close();
  }

  private Trueup open(String target) {
    return Trueup.builder()
        .openText(
            "feeds: { p: { from: { file: in.csv }, key: sku } }\ntargets: { t: { to: { %s } } }"
                .formatted(target.replace("URL", server.url("/items"))),
            folder);
  }

  private long sentBy(String target) {
    long planned = open(target).plan(RunOptions.DEFAULT, 0).targets().get("t").delivered();
    RunReport report = open(target).run();
    assertThat(report.exitCode()).isZero();
    assertThat(report.targets().get("t").delivered()).isEqualTo(planned);
    return planned;
  }

  private static String http(String create, String update) {
    return "http: { create: { url: 'URL', id: '{key}', idempotent: true, %s }, update: { url: 'URL/{id}', %s } }"
        .formatted(create, update);
  }

  @Test
  void anUpdatesBodyAndLanguageCountAndItsCredentialsDoNot() {
    String create = "body: '{record}'";
    assertThat(sentBy(http(create, "body: { name: '{name}', token: one }"))).isEqualTo(2);

    assertThat(
            sentBy(
                http(create, "body: { name: '{name}', token: two }, headers: { X-Pass: secret }")))
        .isZero();
    assertThat(sentBy(http("body: { data: '{record}' }", "body: { name: '{name}', token: two }")))
        .isZero();
    assertThat(sentBy(http(create, "body: { title: '{name}' }"))).isEqualTo(2);
    assertThat(sentBy(http(create, "body: { title: '{name}' }, headers: { Accept-Language: fr }")))
        .isEqualTo(2);
    assertThat(server.requests("/items/A"))
        .hasSize(2)
        .allMatch(request -> request.body().equals("{\"title\":\"Lamp\"}"));
  }

  @Test
  void aWebhooksMessageCounts() {
    assertThat(sentBy("webhook: { url: 'URL', unsigned: true }")).isEqualTo(2);

    assertThat(sentBy("webhook: { url: 'URL', unsigned: true, timeout: 9s }")).isZero();
    assertThat(sentBy("webhook: { url: 'URL', unsigned: true, message: { sku: '{sku}' } }"))
        .isEqualTo(2);
  }
}
