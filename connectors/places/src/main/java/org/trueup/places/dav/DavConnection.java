package org.trueup.places.dav;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.trueup.api.Place;
import org.trueup.places.renaming.RenamingConnection;
import org.trueup.places.web.Exchange;
import org.trueup.places.web.Xml;
import org.trueup.support.http.Call;
import org.trueup.support.http.NoReplyException;
import org.trueup.support.http.Upload;
import org.trueup.support.places.HiddenNames;

/** The requests of WebDAV. An upload is one PUT in chunks. */
final class DavConnection extends RenamingConnection {
  private static final String PROPERTIES =
      "<?xml version=\"1.0\"?><propfind xmlns=\"DAV:\"><prop>%s</prop></propfind>";

  private static final Pattern FAILURE = Pattern.compile(" [45]\\d\\d");

  private final Exchange exchange;
  private final String base;

  DavConnection(Exchange exchange, String base) {
    this.exchange = exchange;
    this.base = base;
  }

  private URI url(String path) {
    return URI.create(base + Exchange.escaped(path));
  }

  private List<Xml> describe(String path, String depth) throws IOException {
    return describe(path, depth, "<resourcetype/>");
  }

  private List<Xml> describe(String path, String depth, String properties) throws IOException {
    Call call =
        Exchange.call(
            "PROPFIND",
            url(path),
            Map.of("Depth", depth, "Content-Type", "application/xml"),
            PROPERTIES.formatted(properties).getBytes(UTF_8));
    List<Xml> described = new ArrayList<>();
    for (Xml resource : Xml.of(exchange.send(call), "multistatus").all("response")) {
      // Without properties, the status is that of the resource itself.
      String status = resource.all("propstat").isEmpty() ? resource.text("status") : "";
      if (!FAILURE.matcher(status).find()) {
        described.add(resource);
      } else if (!status.contains(" 404")) {
        throw new IOException("the server's listing is incomplete: " + status.strip());
      } else if (depth.equals("0")) {
        throw new NoSuchFileException(path);
      }
    }
    return described;
  }

  private static boolean isFile(Xml resource) {
    return resource.all("collection").isEmpty();
  }

  /** Refuses a folder, which a MOVE or DELETE would remove with all that it holds. */
  @Override
  public boolean exists(String path) throws IOException {
    try {
      if (!describe(path, "0").stream().allMatch(DavConnection::isFile)) {
        throw new IOException("it is a folder, not a file. A folder's URL ends with a slash");
      }
      return true;
    } catch (NoSuchFileException absent) {
      return false;
    }
  }

  @Override
  protected boolean isFolder(String folder) throws IOException {
    try {
      return describe(folder, "0").stream().noneMatch(DavConnection::isFile);
    } catch (NoSuchFileException absent) {
      return false;
    }
  }

  @Override
  public List<String> list(String folder) throws IOException {
    try {
      return describe(folder, "1").stream()
          .filter(DavConnection::isFile)
          .map(
              file ->
                  HiddenNames.nameOf(
                      URLDecoder.decode(file.text("href").strip().replace("+", "%2B"), UTF_8)))
          .toList();
    } catch (IllegalArgumentException e) {
      throw new IOException("the server lists a name that is not a valid address", e);
    }
  }

  @Override
  public Place.Input read(String path) throws IOException {
    if (!exists(path)) {
      throw new NoSuchFileException(path);
    }
    return exchange.download(url(path));
  }

  @Override
  public Optional<Place.Version> findVersion(String path) throws IOException {
    for (Xml file : describe(path, "0", "<getcontentlength/><getlastmodified/><getetag/>")) {
      String size = file.text("getcontentlength").strip();
      // Apache calls an ETag weak for the first second, and then gives the same one as strong.
      String modified = file.text("getlastmodified") + file.text("getetag").replace("W/", "");
      if (size.matches("\\d{1,18}") && !modified.isBlank()) {
        return Optional.of(new Place.Version(Long.parseLong(size), modified, Optional.empty()));
      }
    }
    return Optional.empty();
  }

  @Override
  protected Transfer upload(String path) {
    try {
      Upload upload = exchange.client().upload(Exchange.call("PUT", url(path), Map.of()));
      return new Transfer(upload, () -> Exchange.successful(upload.finish()).close(), upload);
    } catch (NoReplyException e) {
      throw e.failure();
    }
  }

  @Override
  protected void makeFolder(String folder) throws IOException {
    try {
      exchange.send(Exchange.call("MKCOL", url(folder), Map.of())).close();
    } catch (IOException refused) {
      // Another target may have made it in the meantime.
      if (!isFolder(folder)) {
        throw refused;
      }
    }
  }

  @Override
  protected void rename(String from, String to) throws IOException {
    exchange
        .send(
            Exchange.call(
                "MOVE",
                url(from),
                Map.of("Destination", url(to).toString(), "Overwrite", exists(to) ? "T" : "F")))
        .close();
  }

  @Override
  public void delete(String path) throws IOException {
    if (exists(path)) {
      exchange.finds(Exchange.call("DELETE", url(path), Map.of()));
    }
  }
}
