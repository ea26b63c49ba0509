package org.trueup.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.CookieManager;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.trueup.engine.Trueup;

/** What operators see of a reload. */
class ReloadTest {
  private final List<String> log = new CopyOnWriteArrayList<>();
  private final HttpClient browser =
      HttpClient.newBuilder().cookieHandler(new CookieManager()).build();
  private Server server;

  @AfterEach
  void close() {
    server.close();
  }

  @Test
  void theApiAndAnOpenSessionShowTheNewFilesOrWhatIsWrongWithThem(@TempDir Path folder)
      throws Exception {
    Files.writeString(folder.resolve("in.csv"), "id\n1\n");
    Path file = folder.resolve("trueup.yaml");
    String lamps = "feeds:\n  lamps: { from: { file: in.csv }, key: id }\n";
    Files.writeString(file, lamps);
    server = Server.start(Trueup.builder().open(file), "127.0.0.1", 0, Fixture.TOKENS, log::add);
    signIn();
    assertThat(get("/")).contains("lamps");

    Files.writeString(file, lamps + "  desks: { form: nothing }\n");
    server.reload();
    assertThat(get("/health")).contains("\"ready\"", "\"configuration\":\"error\"");
    assertThat(get("/metrics")).contains("trueup_configuration_error 1");
    assertThat(List.of(get("/"), get("/api/status"), String.join("", log)))
        .allSatisfy(text -> assertThat(text).contains("the old one is kept", "form"));

    Files.writeString(file, lamps + "  desks: { from: { file: in.csv }, key: id }\n");
    server.reload();
    assertThat(get("/health")).doesNotContain("configuration");
    assertThat(List.of(get("/"), get("/configuration"), get("/api/status")))
        .allSatisfy(text -> assertThat(text).contains("desks").doesNotContain("old one"));
  }

  private void signIn() throws Exception {
    Matcher proof = Pattern.compile("name=\"csrf\" value=\"([^\"]+)").matcher(get("/sign-in"));
    assertThat(proof.find()).isTrue();
    browser.send(
        request("/sign-in")
            .POST(HttpRequest.BodyPublishers.ofString("token=admin-token&csrf=" + proof.group(1)))
            .build(),
        HttpResponse.BodyHandlers.discarding());
  }

  private String get(String path) throws Exception {
    return browser.send(request(path).build(), HttpResponse.BodyHandlers.ofString()).body();
  }

  private HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create(server.url() + path))
        .header("Authorization", "Bearer read-token");
  }
}
