package org.trueup.sql;

import java.io.FilterInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Properties;
import javax.net.SocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * Makes the sockets that a {@link Watchdog} looks after. It is public only for the JDBC drivers.
 */
public final class WatchedSockets extends SocketFactory {
  /** A driver makes this factory by its name, and may do so on a thread that it has started. */
  private static final ThreadLocal<Watchdog> CONNECTING = new InheritableThreadLocal<>();

  /** A large write is made in pieces, so that a slow line shows progress. */
  private static final int PIECE = 1 << 16;

  private final @Nullable Watchdog watchdog = CONNECTING.get();

  static @Nullable Connection connect(
      Driver driver, String url, Properties properties, Watchdog watchdog) throws SQLException {
    CONNECTING.set(watchdog);
    try {
      return driver.connect(url, properties);
    } finally {
      CONNECTING.remove();
    }
  }

  @Override
  public Socket createSocket() {
    if (watchdog == null) {
      return new Socket();
    }
    Socket socket = new Watched(watchdog);
    watchdog.watch(socket);
    return socket;
  }

  @Override
  public Socket createSocket(String host, int port) throws IOException {
    return createSocket(InetAddress.getByName(host), port);
  }

  @Override
  public Socket createSocket(InetAddress host, int port) throws IOException {
    return connected(new InetSocketAddress(0), host, port);
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress localHost, int localPort)
      throws IOException {
    return createSocket(InetAddress.getByName(host), port, localHost, localPort);
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress localHost, int localPort)
      throws IOException {
    return connected(new InetSocketAddress(localHost, localPort), host, port);
  }

  private Socket connected(InetSocketAddress local, InetAddress host, int port) throws IOException {
    Socket socket = createSocket();
    socket.bind(local);
    socket.connect(new InetSocketAddress(host, port), Dialect.WAIT_SECONDS * 1_000);
    return socket;
  }

  private static final class Watched extends Socket {
    private final Watchdog watchdog;

    Watched(Watchdog watchdog) {
      this.watchdog = watchdog;
    }

    @Override
    public InputStream getInputStream() throws IOException {
      return new FilterInputStream(super.getInputStream()) {
        @Override
        public int read() throws IOException {
          return watchdog.during(in::read);
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
          return watchdog.during(() -> in.read(bytes, offset, length));
        }

        @Override
        public long skip(long count) throws IOException {
          return watchdog.during(() -> (int) in.skip(Math.min(count, PIECE)));
        }
      };
    }

    @Override
    public OutputStream getOutputStream() throws IOException {
      return new FilterOutputStream(super.getOutputStream()) {
        @Override
        public void write(int one) throws IOException {
          write(new byte[] {(byte) one}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
          int done = 0;
          while (done < length) {
            int start = offset + done;
            int size = Math.min(PIECE, length - done);
            done +=
                watchdog.during(
                    () -> {
                      out.write(bytes, start, size);
                      return size;
                    });
          }
        }
      };
    }
  }
}
