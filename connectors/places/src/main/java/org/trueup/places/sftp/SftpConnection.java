package org.trueup.places.sftp;

import com.jcraft.jsch.ChannelSftp;
import com.jcraft.jsch.Session;
import com.jcraft.jsch.SftpATTRS;
import com.jcraft.jsch.SftpException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.trueup.api.Place;
import org.trueup.places.renaming.CheckedInput;
import org.trueup.places.renaming.RenamingConnection;

/** File operations over one SFTP channel. Its rename replaces atomically where the server can. */
final class SftpConnection extends RenamingConnection {
  private interface Request<T> {
    T send() throws SftpException;
  }

  private interface Command {
    void send() throws SftpException;
  }

  private final Session session;
  private final ChannelSftp channel;

  SftpConnection(Session session, ChannelSftp channel) {
    this.session = session;
    this.channel = channel;
  }

  @Override
  public boolean exists(String path) throws IOException {
    try {
      version(path);
      return true;
    } catch (NoSuchFileException absent) {
      return false;
    }
  }

  @Override
  protected boolean isFolder(String folder) throws IOException {
    try {
      return ask(() -> channel.stat(literal(folder))).isDir();
    } catch (NoSuchFileException absent) {
      return false;
    }
  }

  @Override
  public List<String> list(String folder) throws IOException {
    return ask(() -> channel.ls(literal(folder))).stream()
        .filter(entry -> !entry.getAttrs().isDir())
        .map(ChannelSftp.LsEntry::getFilename)
        .toList();
  }

  @Override
  public Place.Input read(String path) throws IOException {
    Place.Version opened = version(path);
    InputStream in = ask(() -> channel.get(literal(path)));
    return new CheckedInput(
        in,
        opened,
        () -> {
          in.close();
          return version(path);
        },
        in);
  }

  @Override
  public Optional<Place.Version> findVersion(String path) throws IOException {
    return Optional.of(version(path));
  }

  private Place.Version version(String path) throws IOException {
    SftpATTRS file = ask(() -> channel.stat(literal(path)));
    if (file.isDir()) {
      throw new IOException("it is a folder, not a file. A folder's URL ends with a slash");
    }
    return new Place.Version(
        file.getSize(),
        Integer.toString(file.getMTime()),
        Optional.of(Instant.ofEpochSecond(Integer.toUnsignedLong(file.getMTime()))));
  }

  @Override
  protected Transfer upload(String path) throws IOException {
    OutputStream out = ask(() -> channel.put(literal(path)));
    return new Transfer(out, out, out);
  }

  @Override
  protected void makeFolder(String folder) throws IOException {
    tell(() -> channel.mkdir(fromHome(folder)));
  }

  @Override
  protected void rename(String from, String to) throws IOException {
    tell(() -> channel.rename(literal(from), literal(to)));
  }

  @Override
  public void delete(String path) throws IOException {
    if (exists(path)) {
      tell(() -> channel.rm(literal(path)));
    }
  }

  @Override
  public void close() {
    session.disconnect();
  }

  private static String fromHome(String path) {
    return path.replaceFirst("^/~/", "./");
  }

  /** The library takes most paths as patterns. */
  private static String literal(String path) {
    return fromHome(path).replaceAll("[*?\\\\]", "\\\\$0");
  }

  private static void tell(Command command) throws IOException {
    ask(
        () -> {
          command.send();
          return command;
        });
  }

  private static <T> T ask(Request<T> request) throws IOException {
    try {
      return request.send();
    } catch (SftpException e) {
      throw switch (e.id) {
        case ChannelSftp.SSH_FX_NO_SUCH_FILE -> new NoSuchFileException(null);
        case ChannelSftp.SSH_FX_PERMISSION_DENIED -> new AccessDeniedException(null);
        default -> new IOException("the server answered: " + e.getMessage(), e);
      };
    }
  }
}
