package org.trueup.testkit.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Assumptions;

/** A server process with a temporary folder and a loopback port, both kept across restarts. */
public abstract class ServerProcess {
  public static final String USER = "trueup";
  public static final String PASSWORD = "open-sesame-4711";
  static final boolean ROOT = "root".equals(System.getProperty("user.name"));

  /** What precedes the command of a server that refuses to run as root. */
  static final List<String> UNPRIVILEGED =
      ROOT ? List.of("setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups") : List.of();

  private static final Duration PATIENCE = Duration.ofSeconds(90);

  // The shell stops the server when its input closes, which even a killed JVM brings about.
  private static final String WATCHDOG =
      "signal=$1; shift; \"$@\" & server=$!; read -r _; kill -s $signal $server; wait $server";

  final Path folder;
  final int port = freePort();
  private @Nullable Process process;

  ServerProcess() {
    try {
      folder = Files.createTempDirectory("trueup-server");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Runtime.getRuntime().addShutdownHook(new Thread(this::discard));
  }

  /** Returns a loopback port on which nothing listens. */
  public static int freePort() {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  abstract List<String> serverCommand();

  /** Returns the signal that ends the server without waiting for its clients. */
  abstract String stopSignal();

  /** Returns whether the server is ready for clients. */
  abstract boolean answers();

  /** Returns what must precede a command for it to run as the owner of the data. */
  List<String> asOwner() {
    return List.of();
  }

  /** Starts the server, unless it runs, and waits until it answers. */
  public synchronized void start() {
    if (process != null) {
      return;
    }
    List<String> command = new ArrayList<>(asOwner());
    command.addAll(List.of("sh", "-c", WATCHDOG, "sh", stopSignal()));
    command.addAll(serverCommand());
    process = launch(command);
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!answers()) {
      if (System.nanoTime() - deadline > 0) {
        stop();
        throw failure(command);
      }
      exitCode(launch(List.of("sleep", "0.05")));
    }
  }

  /** Stops the server and drops its connections. Its data stays for the next {@link #start}. */
  public synchronized void stop() {
    if (process == null) {
      return;
    }
    try {
      process.getOutputStream().close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    exitCode(process);
    process = null;
  }

  /** Finds a program, or else skips the test; under {@code CI=true} it fails the test instead. */
  static Path program(String name, String debianPackage, Stream<Path> likelyFolders) {
    String path = System.getenv().getOrDefault("PATH", "");
    Optional<Path> found =
        Stream.concat(likelyFolders, Stream.of(path.split(File.pathSeparator)).map(Path::of))
            .map(place -> place.resolve(name))
            .filter(Files::isExecutable)
            .findFirst();
    String message = name + " was not found. Install the package " + debianPackage + ".";
    return found.orElseGet(
        () ->
            "true".equals(System.getenv("CI"))
                ? Assertions.fail(message)
                : Assumptions.abort(message));
  }

  /** Gives the folder to the user of an {@link #UNPRIVILEGED} command. */
  final void handOver() {
    if (ROOT) {
      run(List.of("chown", "-R", "nobody", folder.toString()));
    }
  }

  final void run(List<String> command) {
    if (!succeeds(command)) {
      throw failure(command);
    }
  }

  final boolean succeeds(List<String> command) {
    return exitCode(launch(command)) == 0;
  }

  private Process launch(List<String> command) {
    try {
      return new ProcessBuilder(command)
          .directory(folder.toFile())
          .redirectErrorStream(true)
          .redirectOutput(Redirect.appendTo(folder.resolve("log").toFile()))
          .start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static int exitCode(Process process) {
    return process.onExit().join().exitValue();
  }

  private IllegalStateException failure(List<String> command) {
    try {
      String log = new String(Files.readAllBytes(folder.resolve("log")), UTF_8);
      return new IllegalStateException(command + " failed:\n" + log);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void discard() {
    stop();
    run(List.of("rm", "-rf", folder.toString()));
  }
}
