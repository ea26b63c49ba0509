package org.trueup.sql;

import java.net.URL;
import java.time.Duration;
import java.util.List;
import org.trueup.api.Component;
import org.trueup.api.Plugin;
import org.trueup.api.Setting;
import org.trueup.api.Settings;
import org.trueup.api.Source;
import org.trueup.api.Target;
import org.trueup.support.CursorSettings;

/** Offers {@code sql} as a source and as a target. */
public final class SqlPlugin implements Plugin {
  static final Setting<String> URL =
      Setting.text(
              "url", "The JDBC URL, such as jdbc:sqlite:shop.db or jdbc:postgresql://host/shop.")
          .required()
          .secret();
  static final Setting<String> USER = Setting.text("user", "The user to log in as.");
  static final Setting<String> PASSWORD =
      Setting.text("password", "That user's password.").secret();
  static final Setting<Duration> TIMEOUT =
      Setting.duration(
              "timeout",
              "How long the database may be silent, unless it shows the statement as running.")
          .orElse(Duration.ofSeconds(60))
          .tuning();
  static final Setting<String> TARGET_TABLE =
      Setting.text("table", "The table to write, as name or schema.name. It is made if missing.")
          .required();
  static final Setting<String> TABLE =
      Setting.text("table", "The table or view to read, as name or schema.name.");
  static final Setting<String> QUERY = Setting.text("query", "A SELECT statement to read.");
  static final Setting<String> PROCEDURE =
      Setting.text(
          "procedure", "A stored procedure or PostgreSQL function, whose first result is read.");
  static final Setting<List<Object>> PARAMS =
      Setting.listOf(
          Setting.value(
              "params",
              "The procedure's arguments, or the values of the query's question marks. \"{cursor}\""
                  + " stands for where the read should start, and is NULL for a full read."));
  static final Setting<String> CURSOR_COLUMN =
      Setting.text("column", "A timestamp, date or integer column that rises when a row changes.")
          .required();
  static final Setting<Settings> CURSOR =
      Setting.group(
              "cursor",
              "Reads only the rows that changed since the last run. Such a read deletes nothing.",
              List.of(CURSOR_COLUMN, CursorSettings.OVERLAP, CursorSettings.OVERLAP_NUMBERS))
          .shorthand();

  static final Setting<String> BY_KEY =
      Setting.text(
          "by-key",
          "The text, integer or UUID column that holds the feed's key, so that a webhook or message has only its rows read.");

  @Override
  public List<Component<?>> components() {
    return List.of(
        new Component<>(
            Source.class,
            "sql",
            "Reads a table, a query or a stored procedure.",
            List.of(URL, USER, PASSWORD, TABLE, QUERY, PROCEDURE, PARAMS, CURSOR, BY_KEY, TIMEOUT),
            SqlSource::new),
        new Component<>(
            Target.class,
            "sql",
            "Keeps a table in step, in SQLite, PostgreSQL, MariaDB or SQL Server.",
            List.of(URL, USER, PASSWORD, TARGET_TABLE, TIMEOUT),
            SqlTarget::new));
  }
}
