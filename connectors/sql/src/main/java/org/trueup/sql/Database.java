package org.trueup.sql;

import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Properties;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.trueup.api.Settings;
import org.trueup.api.SyncException;

/** Connects to one database, and turns its errors into messages that hold no secret. */
final class Database {
  private static final Pattern SCHEME = Pattern.compile("jdbc:(\\w+):");
  private static final Pattern URL_PASSWORD = Pattern.compile("(?i)(?:password|pwd)=([^&;]+)");

  private static final String REJECTED = "08004";
  private static final Duration LONGEST_TIMEOUT = Duration.ofDays(1);

  /** What a connection is for. */
  enum Use {
    READ,
    CALL,
    WRITE
  }

  final Dialect dialect;
  final Address address;
  private final Settings settings;
  private final Duration timeout;

  Database(Settings settings) {
    this.settings = settings;
    Matcher scheme = SCHEME.matcher(settings.get(SqlPlugin.URL));
    if (!scheme.lookingAt()) {
      throw settings.error(
          SqlPlugin.URL,
          "This is not a JDBC URL. Write one such as jdbc:postgresql://host/shop or jdbc:sqlite:shop.db.");
    }
    dialect =
        switch (scheme.group(1)) {
          case "sqlite" -> new Sqlite();
          case "postgresql" -> new Postgres();
          case "mariadb" -> new MariaDb();
          case "sqlserver" -> new SqlServer();
          default -> new OtherDatabase(scheme.group(1));
        };
    address = dialect.address(settings);
    timeout = settings.get(SqlPlugin.TIMEOUT);
    if (timeout.isZero() || timeout.compareTo(LONGEST_TIMEOUT) > 0) {
      throw settings.error(
          SqlPlugin.TIMEOUT,
          "'timeout' must be more than 0 and at most 1d. Write one such as 60s.");
    }
  }

  /** Returns whether a table's name is sure to mean the same to both. */
  boolean logsInLike(Database other) {
    return address.url().equals(other.address.url())
        && settings.find(SqlPlugin.USER).equals(other.settings.find(SqlPlugin.USER));
  }

  Session connect(Use use) throws SQLException {
    return connect(use, this::activityOf);
  }

  private Watchdog.Activity activityOf(String sessionId) {
    try (Session session = connect(Use.READ, id -> Watchdog.Activity.NOT_RUNNING)) {
      return dialect.activityOf(session, sessionId);
    } catch (SQLException e) {
      // A database that turns a connection or the question down is not silent.
      return Dialect.stateClass(e).equals("08") && !REJECTED.equals(e.getSQLState())
          ? Watchdog.Activity.NOT_RUNNING
          : Watchdog.Activity.UNKNOWN;
    } catch (SyncException e) {
      return Watchdog.Activity.UNKNOWN;
    }
  }

  private Session connect(Use use, Function<String, Watchdog.Activity> inquiry)
      throws SQLException {
    if (use == Use.WRITE) {
      address.prepare();
    } else if (address.missing()) {
      throw settings.error(
          SqlPlugin.URL,
          "The database "
              + address.identity()
              + " does not exist. A relative path starts at the configuration's folder.");
    }
    Watchdog watchdog = new Watchdog(timeout, inquiry);
    Connection connection;
    try {
      connection = open(properties(use), watchdog);
    } catch (SQLException | RuntimeException e) {
      watchdog.close();
      throw e;
    }
    return new Session(connection, watchdog)
        .handTo(
            session -> {
              if (!watchdog.hasSockets()) {
                limitWaits(connection);
              }
              dialect.setUp(session, use);
              return session;
            });
  }

  /** A driver that makes its own sockets cannot be watched, so its own time-out must do. */
  private void limitWaits(Connection connection) {
    try {
      connection.setNetworkTimeout(
          Runnable::run, (int) timeout.multipliedBy(Watchdog.PATIENCE).toMillis());
    } catch (SQLException | UnsupportedOperationException | AbstractMethodError ignored) {
      // An old or embedded driver has none.
    }
  }

  private Properties properties(Use use) {
    Properties properties = new Properties();
    properties.putAll(dialect.properties(use));
    if (address.isRemote()) {
      properties.putAll(dialect.tls(address.url()));
    }
    // Some drivers would let these defaults beat the URL's own options.
    properties.keySet().removeIf(name -> address.url().matches("(?is).*[?&;]" + name + "=.*"));
    settings.find(SqlPlugin.USER).ifPresent(user -> properties.put("user", user));
    settings.find(SqlPlugin.PASSWORD).ifPresent(password -> properties.put("password", password));
    return properties;
  }

  private Connection open(Properties properties, Watchdog watchdog) throws SQLException {
    Driver driver = dialect.driver(settings);
    Connection connection;
    try {
      connection =
          driver.acceptsURL(address.url())
              ? WatchedSockets.connect(driver, address.url(), properties, watchdog)
              : null;
    } catch (IllegalArgumentException e) {
      connection = null;
    } catch (SQLException e) {
      if (!dialect.blamesUrl(e)) {
        throw e;
      }
      throw settings.error(SqlPlugin.URL, "The driver does not understand this URL: " + reason(e));
    }
    if (connection == null) {
      throw settings.error(
          SqlPlugin.URL,
          "The driver does not understand this URL. Check its host, port and options.");
    }
    return connection;
  }

  /** Takes what could not be done, such as "read the table products". */
  SyncException failure(String action, SQLException e) {
    return failure(action, e, dialect.classify(e));
  }

  SyncException failure(String action, SQLException e, Trouble trouble) {
    String cannot = "Cannot " + action + " in " + address.identity() + ": ";
    for (Throwable cause = e; cause != null; cause = cause.getCause()) {
      if (cause instanceof Watchdog.Silence) {
        return SyncException.unavailable(cannot + cause.getMessage(), null);
      }
    }
    String message = cannot + reason(e);
    // The cause stays behind, since a driver may quote the URL in it.
    return switch (trouble) {
      case UNAVAILABLE -> SyncException.unavailable(message, null);
      case CONFIGURATION -> SyncException.configuration(message);
      case FAILED, BAD_ROW, CONFLICT -> SyncException.failed(message);
    };
  }

  /** Returns the database's own words, on one line. */
  String reason(SQLException e) {
    String reason = dialect.message(e).replace(address.url(), address.identity());
    for (Matcher password = URL_PASSWORD.matcher(address.url()); password.find(); ) {
      reason = mask(reason, password.group(1));
    }
    return mask(reason, settings.find(SqlPlugin.PASSWORD).orElse(""))
        .strip()
        .replaceAll("\\s+", " ");
  }

  private static String mask(String text, String secret) {
    return secret.isEmpty()
        ? text
        : text.replaceAll("(?<!\\w)" + Pattern.quote(secret) + "(?!\\w)", "***");
  }
}
