package org.trueup.sql;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The URL of a database server. */
record ServerUrl(String url, String identity) implements Address {
  private static final Pattern AFTER_AMPERSAND = Pattern.compile("&([^=&]+)=([^&]*)");
  private static final Pattern AFTER_SEMICOLON =
      Pattern.compile(";\\s*([^=;]+?)\\s*=\\s*(\\{(?:[^}]|}})*+}|[^;]*)");
  private static final Pattern PATH = Pattern.compile("[^/]*//[^/?]*/([^?]+)");
  private static final Pattern SEARCH_PATH = Pattern.compile("search_path=\\S+");
  private static final Set<String> PICKS_DATA =
      Set.of(
          "currentschema",
          "database",
          "dbname",
          "host",
          "instancename",
          "localsocket",
          "pgdbname",
          "pghost",
          "pgport",
          "port",
          "portnumber",
          "schema",
          "servername",
          "service");

  private static final Pattern LOOPBACK =
      Pattern.compile(
          "jdbc:\\w+:((//|,)(localhost|127(\\.\\d+){3}|\\[::1]|):\\d+)++(/[^?]*)?(\\?.*)?|jdbc:\\w+:[^/]*");
  private static final Pattern OTHER_HOST = Pattern.compile("[?&](host|pghost|service)=");

  @Override
  public boolean isRemote() {
    return !LOOPBACK.matcher(identity).matches() || OTHER_HOST.matcher(identity).find();
  }

  @Override
  public @Nullable String databaseName() {
    Matcher path = PATH.matcher(identity);
    return path.lookingAt() ? path.group(1) : null;
  }

  /** Parses a URL. The port is 0 if the database's usual one is not known. */
  static ServerUrl of(String url, int usualPort) {
    String base = url.split("[?;]", 2)[0];
    Map<String, String> kept = new TreeMap<>();
    String rest = url.substring(base.length());
    Matcher parameter =
        rest.startsWith("?")
            ? AFTER_AMPERSAND.matcher("&" + rest.substring(1))
            : AFTER_SEMICOLON.matcher(rest);
    while (parameter.find()) {
      String name = parameter.group(1).toLowerCase(Locale.ROOT).replace("databasename", "database");
      if (PICKS_DATA.contains(name)) {
        kept.put(name, parameter.group(2));
      } else if (name.equals("options")) {
        SEARCH_PATH
            .matcher(decode(parameter.group(2)))
            .results()
            .forEach(path -> kept.put(name, path.group()));
      }
    }
    StringJoiner parameters = new StringJoiner("&", "?", "").setEmptyValue("");
    kept.forEach((name, value) -> parameters.add(name + "=" + value));
    return new ServerUrl(url, place(base, usualPort) + parameters);
  }

  /** Returns whether whatever follows a host and a colon is a port. */
  static boolean hasValidPorts(String url) {
    String[] schemeAndRest = url.split("[?;]", 2)[0].split("//", 2);
    String hosts = schemeAndRest.length < 2 ? "" : schemeAndRest[1].split("/", 2)[0];
    // Brackets hold an IPv6 address, and parentheses MariaDB's long form of a host.
    for (String host : hosts.replaceAll("\\[[^]]*]|\\([^)]*\\)", "").split(",", -1)) {
      String port = host.substring(host.indexOf(':') + 1);
      if (host.contains(":")
          && !(port.matches("0*[1-9]\\d{0,4}") && Integer.parseInt(port) <= 65_535)) {
        return false;
      }
    }
    return true;
  }

  static String decode(String text) {
    return URLDecoder.decode(text, StandardCharsets.UTF_8);
  }

  private static String place(String base, int usualPort) {
    String scheme = base.substring(0, base.indexOf(':', "jdbc:".length()) + 1);
    // Whatever stands before an at sign is a login.
    String rest = base.substring(Math.max(scheme.length(), base.lastIndexOf('@') + 1));
    int slashes = rest.indexOf("//");
    if (slashes < 0) {
      return scheme + rest;
    }
    String[] hostsAndPath = rest.substring(slashes + 2).split("/", 2);
    StringJoiner hosts = new StringJoiner(",", scheme + "//", "");
    for (String host : hostsAndPath[0].toLowerCase(Locale.ROOT).split(",", -1)) {
      hosts.add(usualPort == 0 || host.matches(".*:\\d+") ? host : host + ":" + usualPort);
    }
    return hosts + (hostsAndPath.length > 1 ? "/" + hostsAndPath[1] : "");
  }
}
