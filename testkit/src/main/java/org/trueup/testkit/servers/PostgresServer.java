package org.trueup.testkit.servers;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** PostgreSQL with its default settings. Connections over TCP need the password. */
public final class PostgresServer extends DatabaseServer {
  private static @Nullable PostgresServer shared;

  private final Path initdb;

  private PostgresServer(Path initdb) {
    this.initdb = initdb;
  }

  /** Returns this JVM's server, or skips the test if PostgreSQL is not installed. */
  public static synchronized PostgresServer shared() {
    if (shared == null) {
      File[] versions = new File("/usr/lib/postgresql").listFiles();
      Stream<Path> debian =
          Stream.of(versions == null ? new File[0] : versions)
              .sorted(Comparator.reverseOrder())
              .map(version -> version.toPath().resolve("bin"));
      PostgresServer server = new PostgresServer(program("initdb", "postgresql", debian));
      server.install();
      shared = server;
    }
    return shared;
  }

  private void install() {
    try {
      Files.writeString(folder.resolve("password"), PASSWORD);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    handOver();
    List<String> command = new ArrayList<>(asOwner());
    command.addAll(
        List.of(
            tool("initdb"),
            "--pgdata=data",
            "--username=" + USER,
            "--pwfile=password",
            "--auth-local=trust",
            "--auth-host=scram-sha-256",
            "--encoding=UTF8",
            "--no-locale",
            "--no-sync"));
    run(command);
  }

  @Override
  List<String> asOwner() {
    return UNPRIVILEGED;
  }

  @Override
  List<String> serverCommand() {
    return List.of(tool("postgres"), "-Ddata", "-h127.0.0.1", "-p" + port, "-k" + folder);
  }

  @Override
  String stopSignal() {
    return "INT";
  }

  @Override
  List<String> clientCommand(String sql) {
    return List.of(
        tool("psql"), "-Xw", "-h" + folder, "-p" + port, "-U" + USER, "-dpostgres", "-c", sql);
  }

  @Override
  String url(String database) {
    return "jdbc:postgresql://127.0.0.1:" + port + "/" + database;
  }

  private String tool(String name) {
    return initdb.resolveSibling(name).toString();
  }
}
