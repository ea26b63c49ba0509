package org.trueup.sql;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.trueup.api.BadValueException;
import org.trueup.api.Settings;
import org.trueup.api.Shape;
import org.trueup.api.SyncException;
import org.trueup.api.ValueType;

/** MariaDB, whose driver the user supplies. */
final class MariaDb extends TargetDialect {
  private static final int KEY_BYTES = 3_072;
  private static final String END_TURN = "SET @locks = RELEASE_ALL_LOCKS(), wait_timeout = DEFAULT";
  private static final String IN_SCHEMA = "_schema = COALESCE(?, DATABASE()) AND ";
  static final String OF_TABLE = " WHERE table" + IN_SCHEMA + "table_name = ?";
  private static final Pattern MEMBER = Pattern.compile("'((?:[^']|'')*+)'");

  @Override
  Address address(Settings settings) {
    if (!settings.get(SqlPlugin.URL).matches("(?s)jdbc:mariadb:([\\w-]+:)?//.*")) {
      throw settings.error(SqlPlugin.URL, "The URL lacks its //. Write jdbc:mariadb://host/shop.");
    }
    return serverUrl(settings, 3306);
  }

  @Override
  Driver driver(Settings settings) {
    // Left alone, the driver prints each refused row to the console.
    System.getProperties().putIfAbsent("mariadb.logging.disable", "true");
    return Drivers.named(
        "org.mariadb.jdbc.Driver", "MariaDB Connector/J (mariadb-java-client.jar)", settings);
  }

  @Override
  Map<String, String> properties(Database.Use use) {
    return Map.of(
        "connectTimeout", WAIT_MILLIS,
        "socketFactory", WatchedSockets.class.getName(),
        "connectionTimeZone", "UTC",
        "allowLocalInfile", "false",
        // Only the binary protocol carries every digit of a FLOAT.
        "useServerPrepStmts", "true",
        // Bulk statements do not count the rows that each one touched.
        "useBulkStmts", "false",
        "tinyInt1isBit", "false",
        "yearIsDateType", "false");
  }

  // Before version 4, the driver uses no TLS unless it is asked to.
  @Override
  Map<String, String> tls(String url) {
    return Map.of("sslMode", "verify-full");
  }

  @Override
  void setUp(Session session, Database.Use use) throws SQLException {
    String settings =
        "SET time_zone = '+00:00', net_write_timeout = 3600, innodb_lock_wait_timeout = "
            + WAIT_SECONDS
            + ", lock_wait_timeout = "
            + WAIT_SECONDS;
    if (use == Database.Use.WRITE) {
      session.execute(
          settings
              + ", sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION'"
              + ", in_predicate_conversion_threshold = 0");
      session.connection().setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
    } else {
      session.execute(settings);
    }
    if (use == Database.Use.READ) {
      session.execute("SET SESSION TRANSACTION READ ONLY");
    }
    session.identify("SELECT CONNECTION_ID()");
    super.setUp(session, use);
  }

  @Override
  Watchdog.Activity activityOf(Session session, String id) throws SQLException {
    return runningIfFound(
        session,
        "SELECT 1 FROM information_schema.processlist WHERE id = ? AND command <> 'Sleep'"
            + " AND COALESCE(state, '') NOT IN ('Reading from net', 'Writing to net')",
        id);
  }

  @Override
  Trouble classify(SQLException e) {
    return switch (e.getErrorCode()) {
      // Too many connections, shutting down, lock wait, interrupted, killed.
      case 1040, 1203, 1053, 1205, 1317, 1927 -> Trouble.UNAVAILABLE;
      // Access denied.
      case 1044, 1045, 1142, 1143, 1227, 1370 -> Trouble.FAILED;
      // A NULL, a CHECK, a missing default, a value or character that does not fit, or a trigger.
      case 1048, 4025, 1364, 1118, 1265, 1366, 1267, 1270, 1271, 1643, 1644 -> Trouble.BAD_ROW;
      // A table that cannot be made as it is.
      case 1005, 1117 -> Trouble.CONFIGURATION;
      // InnoDB follows a cascade through 15 rows at most.
      case 1296 -> message(e).contains("FOREIGN KEY") ? Trouble.CONFLICT : Trouble.FAILED;
      default -> super.classify(e);
    };
  }

  @Override
  boolean blamesUrl(SQLException e) {
    return message(e).startsWith("error parsing url");
  }

  @Override
  String message(SQLException e) {
    return super.message(e).replaceAll("\\(conn[=:] ?\\d+\\) ", "");
  }

  @Override
  String quote(String name) {
    return backticks(name);
  }

  static String backticks(String name) {
    return '`' + name.replace("`", "``") + '`';
  }

  @Override
  Optional<String> faultInName(String name) {
    if (name.stripTrailing().length() < name.length()
        || name.codePoints().anyMatch(Character::isSupplementaryCodePoint)) {
      return Optional.of(
          "MariaDB allows no emoji in the name '"
              + name
              + "', and no space at its end. Choose another.");
    }
    return super.faultInName(name).or(() -> tooLong(name, name.length(), 64, "characters"));
  }

  @Override
  void requireProcedure(Session session, TableName procedure) throws SQLException {
    String sql =
        "SELECT 1 FROM information_schema.routines WHERE routine"
            + IN_SCHEMA
            + "routine_name = ? AND routine_type = 'PROCEDURE'";
    if (session.texts(sql, procedure.schema(), procedure.name()).isEmpty()) {
      throw noSuchProcedure();
    }
  }

  @Override
  ResultSet call(Session session, TableName procedure, List<@Nullable Object> arguments)
      throws SQLException {
    return query(
        session, "CALL " + quote(procedure) + "(" + marks(arguments.size()) + ")", arguments);
  }

  @Override
  ColumnKind kind(ResultSetMetaData result, int column) throws SQLException {
    return switch (result.getColumnTypeName(column)) {
      case "BIGINT UNSIGNED" -> ColumnKind.DECIMAL;
      case "BIT" -> result.getPrecision(column) == 1 ? ColumnKind.BOOLEAN : ColumnKind.INTEGER;
      default -> super.kind(result, column);
    };
  }

  @Override
  @Nullable Object read(ResultSet row, int column, ColumnKind kind) throws SQLException {
    try {
      return super.read(row, column, kind);
    } catch (SQLDataException e) {
      // MariaDB stores dates such as 2024-00-00.
      throw new BadValueException("not a real " + kind.type);
    }
  }

  @Override
  Optional<Table> inspect(Session session, TableName name) throws SQLException {
    record Storage(String engine, boolean transactional, String comment) {}
    List<Storage> found =
        session.list(
            "SELECT COALESCE(engine, ''), transactions = 'YES', table_comment FROM information_schema.tables"
                + " LEFT JOIN information_schema.engines USING (engine)"
                + OF_TABLE,
            row -> new Storage(row.getString(1), row.getBoolean(2), row.getString(3)),
            name.schema(),
            name.name());
    if (found.isEmpty()) {
      return Optional.empty();
    }
    Storage storage = found.get(0);
    if (storage.engine.isEmpty()) {
      throw notATable(name);
    } else if (!storage.transactional) {
      throw SyncException.configuration(
          "The table '%s' uses %s, which cannot undo a failed write. Run ALTER TABLE %s ENGINE=InnoDB."
              .formatted(name, storage.engine, quote(name)));
    }
    String columns =
        "SELECT c.*, column_key = 'PRI' AS in_key FROM information_schema.columns c"
            + OF_TABLE
            + " ORDER BY ordinal_position";
    return Optional.of(
        table(
            session, name, storage.comment, MariaDb::column, columns, name.schema(), name.name()));
  }

  private static Column column(ResultSet row) throws SQLException {
    String base = row.getString("data_type");
    String type = row.getString("column_type");
    ColumnKind kind =
        switch (base) {
          case "char" -> ColumnKind.PADDED_TEXT;
          case "varchar", "tinytext", "text", "mediumtext", "longtext" -> ColumnKind.TEXT;
          case "tinyint" -> type.startsWith("tinyint(1)") ? ColumnKind.FLAG : ColumnKind.INTEGER;
          case "smallint", "mediumint", "int", "year" -> ColumnKind.INTEGER;
          case "bigint" -> type.contains("unsigned") ? ColumnKind.DECIMAL : ColumnKind.INTEGER;
          case "bit" -> type.equals("bit(1)") ? ColumnKind.BOOLEAN : ColumnKind.INTEGER;
          case "decimal" -> ColumnKind.DECIMAL;
          case "float" -> ColumnKind.FLOAT;
          case "double" -> ColumnKind.DOUBLE;
          case "date" -> ColumnKind.DATE;
          case "datetime", "timestamp" -> ColumnKind.TIMESTAMP;
          case "uuid" -> ColumnKind.UUID;
          case "binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob" ->
              ColumnKind.BINARY;
          default -> ColumnKind.OTHER;
        };
    return new Column(
        row.getString("column_name"),
        type,
        base,
        kind,
        fit(row, base, type),
        row.getString("is_nullable").equals("YES"),
        row.getString("is_generated").equals("ALWAYS"));
  }

  /** Covers what strict mode lets pass, or rejects without naming the value. */
  private static Fit fit(ResultSet row, String base, String type) throws SQLException {
    long length = row.getLong("character_maximum_length");
    return switch (base) {
      case "char", "varchar" -> Fit.length(length);
      case "tinytext", "text", "mediumtext" ->
          row.getString("character_set_name").startsWith("utf8")
              ? Fit.bytes(length, StandardCharsets.UTF_8)
              : Fit.length(length);
      case "binary" -> Fit.exactBytes(length);
      case "year" -> Fit.between(1901, 2155);
      case "tinyint" -> bits(8, type);
      case "smallint" -> bits(16, type);
      case "mediumint" -> bits(24, type);
      case "int" -> bits(32, type);
      case "bigint" -> type.contains("unsigned") ? unsignedBigint() : Fit.ANY;
      case "bit" ->
          type.equals("bit(1)")
              ? Fit.ANY
              : Fit.unsignedBits(Math.min(63, row.getInt("numeric_precision")));
      case "decimal", "float", "double" ->
          type.contains(",")
              ? Fit.digits(row.getInt("numeric_precision"), row.getInt("numeric_scale"))
              : Fit.ANY;
      case "datetime", "timestamp" -> Fit.secondDigits(row.getInt("datetime_precision"));
      case "time" ->
          Fit.that(
                  value -> ((String) value).matches("-?\\d+:\\d\\d(:\\d\\d(\\.\\d+)?)?"),
                  "not a time such as 23:59:00")
              .and(Fit.secondDigits(row.getInt("datetime_precision")));
      case "enum", "set" -> members(type, base.equals("set"));
      default -> Fit.ANY;
    };
  }

  private static Fit bits(int bits, String type) {
    return type.contains("unsigned") ? Fit.unsignedBits(bits) : Fit.signedBits(bits);
  }

  private static Fit unsignedBigint() {
    return Fit.that(
            value ->
                ((BigDecimal) value).signum() >= 0
                    && ((BigDecimal) value).toBigInteger().bitLength() <= Long.SIZE,
            "not between 0 and " + Long.toUnsignedString(-1))
        .and(Fit.digits(20, 0));
  }

  // MariaDB would take a number as a member's position.
  private static Fit members(String type, boolean several) {
    List<String> members =
        MEMBER
            .matcher(type)
            .results()
            .map(member -> member.group(1).replace("''", "'").replace("\\\\", "\\"))
            .toList();
    return Fit.that(
        value ->
            several
                ? members.containsAll(List.of(((String) value).split(",", -1)))
                : members.contains(value),
        "not one of the allowed values");
  }

  @Override
  KeyCatalog keys() {
    return new MariaDbKeys();
  }

  @Override
  List<Sequence> sequences(Session session, Table table) throws SQLException {
    return MariaDbSequence.of(session, table.name());
  }

  @Override
  boolean hasSchema(Session session, TableName table) throws SQLException {
    return !session
        .texts(
            "SELECT 1 FROM information_schema.schemata WHERE schema_name = COALESCE(?, DATABASE())",
            table.schema())
        .isEmpty();
  }

  @Override
  String columnType(ValueType type) {
    return switch (type) {
      case INTEGER -> "BIGINT";
      case DECIMAL -> "DECIMAL(65,30)";
      case BOOLEAN -> "BOOLEAN";
      case DATE -> "DATE";
      case TIMESTAMP -> "DATETIME(6)";
      default -> "LONGTEXT";
    };
  }

  @Override
  String keyType(ValueType type, int keyColumns) {
    String plain = columnType(type);
    return plain.equals("LONGTEXT")
        ? "VARCHAR(" + KEY_BYTES / 4 / keyColumns + ") COLLATE utf8mb4_nopad_bin"
        : plain;
  }

  @Override
  int mostColumns() {
    return 1_017;
  }

  @Override
  void create(Session session, TableName name, Shape shape) throws SQLException {
    // Without strict mode InnoDB judges each row by its real size, not the table by its worst case.
    session.execute(
        "SET STATEMENT innodb_strict_mode = OFF FOR CREATE TABLE IF NOT EXISTS %s (%s, %s) ENGINE=InnoDB ROW_FORMAT=DYNAMIC CHARSET=utf8mb4 COMMENT='%s'"
            .formatted(quote(name), columnDefinitions(shape), primaryKey(shape.match()), MARK));
  }

  @Override
  void begin(Session session, TableName table) throws SQLException {
    session.execute("SET wait_timeout = " + STALLED_SECONDS);
    String sql =
        "SELECT GET_LOCK(MD5(CONCAT('trueup', COALESCE(?, DATABASE(), ''), ?)), "
            + WAIT_SECONDS
            + ")";
    if (!session.texts(sql, table.schema(), table.name()).contains("1")) {
      throw busy();
    }
  }

  @Override
  void commit(Session session) throws SQLException {
    super.commit(session);
    session.execute(END_TURN);
  }

  @Override
  void rollBack(Session session) throws SQLException {
    super.rollBack(session);
    session.execute(END_TURN);
  }

  @Override
  String mayBeUntidy(String quotedColumn) {
    return quotedColumn + " REGEXP '(?-i)[^!-~]'";
  }
}
