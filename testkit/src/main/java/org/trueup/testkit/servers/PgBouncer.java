package org.trueup.testkit.servers;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** PgBouncer in transaction mode, before one database of a {@link PostgresServer}. */
public final class PgBouncer extends ListeningServer {
  private final Path program = program("pgbouncer", "pgbouncer", Stream.of(Path.of("/usr/sbin")));

  /** Takes how many sessions its clients share. */
  public PgBouncer(TestDatabase database, int sessions) {
    URI server = URI.create(database.url().substring("jdbc:".length()));
    try {
      Files.writeString(folder.resolve("users"), "\"%s\" \"%s\"\n".formatted(USER, PASSWORD));
      Files.writeString(
          folder.resolve("pool.ini"),
          """
          [databases]
          pooled = host=127.0.0.1 port=%s dbname=%s
          [pgbouncer]
          listen_addr = 127.0.0.1
          listen_port = %s
          unix_socket_dir =
          auth_type = trust
          auth_file = users
          pool_mode = transaction
          default_pool_size = %s
          ignore_startup_parameters = extra_float_digits
          """
              .formatted(server.getPort(), server.getPath().substring(1), port, sessions));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    handOver();
  }

  /** Starts it, and returns the database as its clients reach it. */
  public TestDatabase database() {
    start();
    return new TestDatabase("jdbc:postgresql://127.0.0.1:" + port + "/pooled", USER, PASSWORD);
  }

  @Override
  List<String> asOwner() {
    return UNPRIVILEGED;
  }

  @Override
  List<String> serverCommand() {
    return List.of(program.toString(), "pool.ini");
  }
}
