package org.trueup.sql;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.trueup.testkit.servers.TestDatabase;

/**
 * Stands before a test's database, and passes nothing more on a connection once it has seen a word.
 */
final class SilentRelay implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final TestDatabase database;
  private final int port;
  private final String word;

  SilentRelay(TestDatabase database, String word) throws IOException {
    this.database = database;
    this.word = word;
    port = URI.create(database.url().substring("jdbc:".length())).getPort();
    new Thread(this::accept).start();
  }

  TestDatabase database() {
    return new TestDatabase(
        database.url().replace(":" + port, ":" + listener.getLocalPort()),
        database.user(),
        database.password());
  }

  private void accept() {
    try {
      while (true) {
        Socket client = listener.accept();
        Socket server = new Socket(InetAddress.getLoopbackAddress(), port);
        sockets.addAll(List.of(client, server));
        new Thread(() -> relay(client, server)).start();
        new Thread(() -> relay(server, client)).start();
      }
    } catch (IOException ignored) {
      // The test has ended.
    }
  }

  private void relay(Socket from, Socket to) {
    byte[] bytes = new byte[1 << 16];
    try {
      for (int count; (count = from.getInputStream().read(bytes)) >= 0; ) {
        if (new String(bytes, 0, count, StandardCharsets.ISO_8859_1).contains(word)) {
          return;
        }
        to.getOutputStream().write(bytes, 0, count);
      }
      to.shutdownOutput();
    } catch (IOException ignored) {
      // The other end has gone.
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket socket : sockets) {
      socket.close();
    }
  }
}
