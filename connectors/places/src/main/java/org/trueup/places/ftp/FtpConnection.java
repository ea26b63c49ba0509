package org.trueup.places.ftp;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.NoSuchFileException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.io.output.CountingOutputStream;
import org.apache.commons.net.ftp.FTPClient;
import org.apache.commons.net.ftp.FTPClientConfig;
import org.apache.commons.net.ftp.FTPFile;
import org.apache.commons.net.ftp.FTPReply;
import org.apache.commons.net.ftp.parser.MLSxEntryParser;
import org.trueup.api.Place;
import org.trueup.places.renaming.CheckedInput;
import org.trueup.places.renaming.RenamingConnection;

/** File operations over one FTP login, in passive mode. */
final class FtpConnection extends RenamingConnection {
  private final FTPClient client;

  FtpConnection(FTPClient client) {
    this.client = client;
  }

  @Override
  public boolean exists(String path) throws IOException {
    boolean found = client.getSize(checked(path)) != null;
    require(found || client.getReplyCode() == FTPReply.FILE_UNAVAILABLE);
    return found;
  }

  @Override
  protected boolean isFolder(String folder) throws IOException {
    return client.changeWorkingDirectory(checked(folder));
  }

  @Override
  public List<String> list(String folder) throws IOException {
    if (!isFolder(folder)) {
      throw new NoSuchFileException(folder);
    }
    FTPClientConfig listing = new FTPClientConfig("");
    listing.setUnparseableEntries(true);
    client.configure(listing);
    FTPFile[] files = client.listFiles();
    require(FTPReply.isPositiveCompletion(client.getReplyCode()));
    if (!Arrays.stream(files).allMatch(FTPFile::isValid)) {
      throw new IOException("the server lists its files in an unknown form");
    }
    return Arrays.stream(files).filter(file -> !file.isDirectory()).map(FTPFile::getName).toList();
  }

  @Override
  public Place.Input read(String path) throws IOException {
    Place.Version opened = version(path);
    InputStream in = client.retrieveFileStream(path);
    require(in != null);
    return new CheckedInput(
        in,
        opened,
        () -> {
          require(end(in));
          return version(path);
        },
        () -> end(in));
  }

  @Override
  public Optional<Place.Version> findVersion(String path) throws IOException {
    return Optional.of(version(path)).filter(found -> !found.tag().isEmpty());
  }

  private Place.Version version(String path) throws IOException {
    if (!exists(path)) {
      throw new NoSuchFileException(path);
    }
    try {
      long size = Long.parseLong(client.getReplyString().substring(4).strip());
      String time = Objects.requireNonNullElse(client.getModificationTime(path), "");
      return new Place.Version(
          size, time, Optional.ofNullable(MLSxEntryParser.parseGmtInstant(time)));
    } catch (NumberFormatException e) {
      throw new IOException("the server does not tell its size", e);
    }
  }

  @Override
  protected Transfer upload(String path) throws IOException {
    OutputStream out = client.storeFileStream(checked(path));
    require(out != null);
    CountingOutputStream counted = new CountingOutputStream(out);
    return new Transfer(
        counted,
        () -> {
          require(end(out));
          // To the server, a data connection that broke looks like the end of the file.
          if (version(path).size() != counted.getByteCount()) {
            throw new IOException("the server got only a part of it");
          }
        },
        () -> end(out));
  }

  private boolean end(Closeable transfer) throws IOException {
    transfer.close();
    return client.completePendingCommand();
  }

  @Override
  protected void makeFolder(String folder) throws IOException {
    require(client.makeDirectory(checked(folder)));
  }

  @Override
  protected void rename(String from, String to) throws IOException {
    require(client.rename(checked(from), checked(to)));
  }

  @Override
  public void delete(String path) throws IOException {
    require(!exists(path) || client.deleteFile(path));
  }

  @Override
  public void close() throws IOException {
    client.disconnect();
  }

  void require(boolean succeeded) throws IOException {
    if (!succeeded) {
      throw new IOException("the server answered " + client.getReplyString().strip());
    }
  }

  /** A line break would start another command. */
  private static String checked(String path) throws IOException {
    if (path.chars().anyMatch(Character::isISOControl)) {
      throw new IOException("its name holds a control character");
    }
    return path;
  }
}
