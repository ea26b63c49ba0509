package org.trueup.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;

/** Folders of jobs, with their ledgers, as a released version left them. */
public final class ReleasedJob {
  private ReleasedJob() {}

  /**
   * Unpacks the project's own job of format 1, and returns its ledger's file. It has rows in every
   * table but spool, arrivals and claims, and its remote targets are at 127.0.0.1:18473.
   */
  public static Path format1(Path folder) throws IOException, InterruptedException {
    return unpack(
        Path.of(System.getProperty("trueup.root"), "engine/src/test/resources/format-1.tar.gz"),
        folder);
  }

  /** Unpacks a job, and returns its ledger's file. */
  public static Path unpack(Path archive, Path folder) throws IOException, InterruptedException {
    Process tar =
        new ProcessBuilder("tar", "-xzf", archive.toString(), "-C", folder.toString())
            .redirectErrorStream(true)
            .start();
    String output = new String(tar.getInputStream().readAllBytes(), UTF_8);
    assertThat(tar.waitFor()).as(output).isZero();
    return folder.resolve(".trueup/ledger.db");
  }
}
