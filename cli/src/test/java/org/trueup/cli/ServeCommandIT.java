package org.trueup.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServeCommandIT {
  @Test
  void commandsWorkBesideAServerThatEndsCleanly(@TempDir Path folder) throws Exception {
    Files.writeString(folder.resolve("in.csv"), "id\n1\n");
    Files.writeString(
        folder.resolve("trueup.yaml"), "feeds: { items: { from: { file: in.csv }, key: id } }");
    Launcher trueup = Launcher.in(folder);
    Launcher.Running server = trueup.start("serve", "--port", "0");
    try {
      while (server.process().isAlive() && !Files.readString(server.out()).endsWith("\n")) {
        Thread.sleep(50);
      }
      String port = Files.readString(server.out()).strip().replaceFirst(".*:", "");
      assertThat(trueup.run("serve", "--port", port).exits(1).err()).contains("port " + port);
      assertThat(trueup.run("pause", "--json").exits(0).json("feeds.items.paused")).isEqualTo(true);
      assertThat(trueup.with("JAVA_OPTS", "-Xlog:class+load").run("resume", "items").exits(0).out())
          .contains("org.trueup.cli.PauseCommand")
          .doesNotContain("org.trueup.server", "org.eclipse.jetty", ", paused");
    } finally {
      server.process().destroy();
    }
    assertThat(server.finish().exits(0).err()).contains("\"event\":\"stopped\"");
  }

  @Test
  void aHangupReloadsTheFiles(@TempDir Path folder) throws Exception {
    Files.writeString(folder.resolve("in.csv"), "id\n1\n");
    String feed = "feeds: { items: { from: { file: in.csv }, key: id } }\n";
    Path file = Files.writeString(folder.resolve("trueup.yaml"), feed);
    try (Serving server = new Serving()) {
      server.start(Launcher.in(folder));
      Files.writeString(file, feed + "targets: { copy: { to: { file: out.csv } } }");
      new ProcessBuilder("sh", "-c", "kill -HUP " + server.pid()).start().waitFor();
      server.await(() -> assertThat(folder.resolve("out.csv")).exists());
    }
  }
}
