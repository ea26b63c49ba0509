package org.trueup.cli;

import java.util.concurrent.Semaphore;
import org.trueup.api.SyncException;
import org.trueup.engine.operations.Report;
import org.trueup.server.Server;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

final class ServeCommand implements Command {
  static final String PORT = "--port";
  private static final String HOST = "--host";
  private static final int HIGHEST_PORT = 65_535;

  @Override
  public String name() {
    return "serve";
  }

  @Override
  public String summary() {
    return "Follow webhooks and schedules, and serve the API.";
  }

  @Override
  public void declare(CommandSpec spec) {
    spec.addOption(portOption())
        .addOption(
            OptionSpec.builder(HOST)
                .type(String.class)
                .paramLabel("HOST")
                .description("The address to listen on (default: 127.0.0.1).")
                .build());
  }

  @Override
  public int execute(Invocation invocation) {
    int port = port(invocation);
    Hangups hangups = new Hangups();
    Server server =
        Server.start(
            invocation.engine().open(invocation.configurationFile()),
            invocation.valueOf(HOST).orElse("127.0.0.1"),
            port,
            System.getenv(),
            invocation.console()::note);
    return untilSignal(
        () -> {
          invocation.answer("url", server.url(), "Serving at " + server.url());
          invocation.console().flush();
          while (true) {
            hangups.await();
            server.reload();
          }
        },
        server::close);
  }

  static OptionSpec portOption() {
    return OptionSpec.builder(PORT)
        .type(String.class)
        .paramLabel("N")
        .description("The port (default: 8080), or 0 for any free one.")
        .build();
  }

  static int port(Invocation invocation) {
    String port = invocation.valueOf(PORT).orElse("8080");
    if (!port.matches("\\d{1,5}") || Integer.parseInt(port) > HIGHEST_PORT) {
      throw SyncException.configuration(PORT + " must be a number from 0 to " + HIGHEST_PORT + ".");
    }
    return Integer.parseInt(port);
  }

  /** Runs a server's main thread, and then waits. Only a signal ends it. */
  static int untilSignal(Runnable main, Runnable stop) {
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  stop.run();
                  // Java would exit with the signal's code, which a supervisor takes for a failure.
                  Runtime.getRuntime().halt(Report.IN_STEP);
                }));
    main.run();
    new Semaphore(0).acquireUninterruptibly();
    return Report.IN_STEP;
  }
}
