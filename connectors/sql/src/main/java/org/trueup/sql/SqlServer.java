package org.trueup.sql;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.sql.Driver;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.trueup.api.Settings;
import org.trueup.api.Shape;
import org.trueup.api.ValueType;

/** Microsoft SQL Server. */
final class SqlServer extends TargetDialect {
  private static final int KEY_BYTES = 900;

  private static final int UTF_8_CODE_PAGE = 65_001;
  private static final String EXACT = " COLLATE Latin1_General_100_BIN2";

  /** The server has no time-out for an idle transaction, and KILL is an administrator's right. */
  private static final String NEVER_ENDED =
      ". If that one has stalled, end it, or KILL the session that sys.dm_tran_locks shows with an APPLICATION lock named trueup; its batch is then undone and sent again";

  private static final String COLUMNS =
      """
      SELECT c.name, COALESCE(TYPE_NAME(c.system_type_id), TYPE_NAME(c.user_type_id)) AS base,
        c.max_length, c.[precision], c.scale, c.is_nullable, c.is_computed, c.is_identity,
        CAST(COLLATIONPROPERTY(c.collation_name, 'CodePage') AS int) AS code_page,
        (SELECT COUNT(*) FROM sys.indexes i JOIN sys.index_columns k
           ON k.object_id = i.object_id AND k.index_id = i.index_id
         WHERE i.object_id = c.object_id AND i.is_primary_key = 1
           AND k.column_id = c.column_id AND k.key_ordinal > 0) AS in_key
      FROM sys.columns c WHERE c.object_id = OBJECT_ID(?) ORDER BY c.column_id
      """;
  private static final String TABLE =
      """
      SELECT RTRIM(o.type) + ':' + COALESCE(CAST(p.value AS nvarchar(200)) COLLATE Latin1_General_100_BIN2, '')
      FROM sys.objects o LEFT JOIN sys.extended_properties p
        ON p.class = 1 AND p.major_id = o.object_id AND p.minor_id = 0 AND p.name = 'Trueup'
      WHERE o.object_id = OBJECT_ID(?)
      """;

  @Override
  Address address(Settings settings) {
    return serverUrl(settings, 1433);
  }

  @Override
  Driver driver(Settings settings) {
    return Drivers.named(
        "com.microsoft.sqlserver.jdbc.SQLServerDriver", "mssql-jdbc.jar", settings);
  }

  @Override
  Map<String, String> properties(Database.Use use) {
    return Map.of(
        "loginTimeout",
        String.valueOf(WAIT_SECONDS),
        "lockTimeout",
        WAIT_MILLIS,
        "socketFactoryClass",
        WatchedSockets.class.getName(),
        "connectRetryCount",
        "0",
        "applicationName",
        "Trueup");
  }

  @Override
  void setUp(Session session, Database.Use use) throws SQLException {
    if (use == Database.Use.WRITE) {
      session.execute("SET NOCOUNT OFF; SET ANSI_WARNINGS ON; SET XACT_ABORT ON");
    }
    session.identify("SELECT @@SPID");
    super.setUp(session, use);
  }

  // Without the right to see the server's state, a user sees only the asking session.
  @Override
  Watchdog.Activity activityOf(Session session, String id) throws SQLException {
    return session
            .texts("SELECT TOP 1 1 FROM sys.dm_exec_sessions WHERE session_id <> @@SPID")
            .isEmpty()
        ? Watchdog.Activity.UNKNOWN
        : runningIfFound(
            session,
            "SELECT 1 FROM sys.dm_exec_requests WHERE session_id = ? AND COALESCE(wait_type, '') <> 'ASYNC_NETWORK_IO'",
            id);
  }

  @Override
  Trouble classify(SQLException e) {
    return switch (e.getErrorCode()) {
      // Deadlock, lock wait, and a database that is moving or busy. A failover gives 4060 just as a
      // wrong name does.
      case 615,
          926,
          1204,
          1205,
          1222,
          3960,
          4060,
          4221,
          10928,
          10929,
          40197,
          40501,
          40613,
          49918,
          49919,
          49920 ->
          Trouble.UNAVAILABLE;
      // Login, permission, and no room.
      case 18456, 229, 230, 262, 297, 1101, 1105, 9002 -> Trouble.FAILED;
      // Syntax, and unknown or unfitting names and arguments.
      case 102,
          156,
          201,
          206,
          207,
          208,
          209,
          257,
          319,
          544,
          1033,
          2760,
          2812,
          4104,
          8144,
          8155,
          8156 ->
          Trouble.CONFIGURATION;
      case 547, 2601, 2627 -> Trouble.CONFLICT;
      // Overflow, conversion, size, NULL, a rule, division by zero, and a trigger that ended the
      // transaction.
      case 220,
          232,
          235,
          236,
          241,
          242,
          244,
          245,
          248,
          293,
          294,
          295,
          296,
          298,
          511,
          513,
          515,
          1946,
          2628,
          3609,
          8114,
          8115,
          8134,
          8152,
          8169 ->
          Trouble.BAD_ROW;
      // Text that is not XML, and a trigger's own error.
      default ->
          e.getErrorCode() / 100 == 94 || e.getErrorCode() >= 50_000
              ? Trouble.BAD_ROW
              : super.classify(e);
    };
  }

  @Override
  String quote(String name) {
    return '[' + name.replace("]", "]]") + ']';
  }

  @Override
  Optional<String> faultInName(String name) {
    return super.faultInName(name).or(() -> tooLong(name, name.length(), 128, "characters"));
  }

  @Override
  void requireProcedure(Session session, TableName procedure) throws SQLException {
    if (session.texts("SELECT 1 WHERE OBJECT_ID(?) IS NOT NULL", quote(procedure)).isEmpty()) {
      throw noSuchProcedure();
    }
  }

  @Override
  ResultSet call(Session session, TableName procedure, List<@Nullable Object> arguments)
      throws SQLException {
    return query(session, "EXEC " + quote(procedure) + " " + marks(arguments.size()), arguments);
  }

  @Override
  ColumnKind kind(ResultSetMetaData result, int column) throws SQLException {
    return switch (result.getColumnTypeName(column)) {
      case "datetimeoffset" -> ColumnKind.ZONED_TIMESTAMP;
      case "uniqueidentifier" -> ColumnKind.UUID;
      default -> super.kind(result, column);
    };
  }

  // Without row versions, an edit can move a row to where the scan has already been.
  @Override
  boolean maySkipRows(Session session) throws SQLException {
    return session
        .texts(
            "SELECT 1 FROM sys.databases WHERE name = DB_NAME() AND is_read_committed_snapshot_on = 1")
        .isEmpty();
  }

  @Override
  String literal(Instant time) {
    return "CAST('" + Times.plain(time) + "' AS datetime2)";
  }

  // A datetime column never equals the driver's datetime2, but text takes the column's own type.
  @Override
  void bind(PreparedStatement statement, int at, ColumnKind kind, @Nullable Object value)
      throws SQLException {
    if (kind == ColumnKind.TIMESTAMP && value instanceof Instant time) {
      statement.setString(
          at, DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time.atOffset(ZoneOffset.UTC)));
    } else {
      super.bind(statement, at, kind, value);
    }
  }

  @Override
  Optional<Table> inspect(Session session, TableName name) throws SQLException {
    List<String> found = session.texts(TABLE, quote(name));
    if (found.isEmpty()) {
      return Optional.empty();
    } else if (!found.get(0).startsWith("U:")) {
      throw notATable(name);
    }
    return Optional.of(table(session, name, found.get(0), SqlServer::column, COLUMNS, quote(name)));
  }

  private static Column column(ResultSet row) throws SQLException {
    String base = row.getString("base");
    ColumnKind kind =
        switch (base) {
          case "char", "nchar" -> ColumnKind.PADDED_TEXT;
          case "varchar", "nvarchar", "text", "ntext" -> ColumnKind.TEXT;
          case "tinyint", "smallint", "int", "bigint" -> ColumnKind.INTEGER;
          case "decimal", "numeric", "money", "smallmoney" -> ColumnKind.DECIMAL;
          case "real" -> ColumnKind.FLOAT;
          case "float" -> ColumnKind.DOUBLE;
          case "bit" -> ColumnKind.BOOLEAN;
          case "date" -> ColumnKind.DATE;
          case "datetime", "datetime2", "smalldatetime" -> ColumnKind.TIMESTAMP;
          case "datetimeoffset" -> ColumnKind.ZONED_TIMESTAMP;
          case "uniqueidentifier" -> ColumnKind.UUID;
          case "binary", "varbinary", "image", "timestamp" -> ColumnKind.BINARY;
          default -> ColumnKind.OTHER;
        };
    boolean generated =
        row.getBoolean("is_computed") || row.getBoolean("is_identity") || base.equals("timestamp");
    return new Column(
        row.getString("name"),
        base,
        base,
        kind,
        fit(row, base),
        row.getBoolean("is_nullable"),
        generated);
  }

  private static Fit fit(ResultSet row, String base) throws SQLException {
    int bytes = row.getInt("max_length");
    return switch (base) {
      case "nchar", "nvarchar" -> bytes < 0 ? Fit.ANY : Fit.bytes(bytes, StandardCharsets.UTF_16LE);
      case "char", "varchar", "text" -> {
        // SQL Server would store a question mark for a character outside the code page.
        Charset charset = charset(row.getInt("code_page"));
        yield Fit.encodable(charset)
            .and(bytes < 0 || base.equals("text") ? Fit.ANY : Fit.bytes(bytes, charset));
      }
      case "binary" -> Fit.exactBytes(bytes);
      case "decimal", "numeric", "money", "smallmoney" ->
          Fit.digits(row.getInt("precision"), row.getInt("scale"));
      case "datetime2", "datetimeoffset", "time" -> Fit.secondDigits(row.getInt("scale"));
      case "datetime" ->
          Fit.secondDigits(3)
              .and(
                  Fit.that(
                      value ->
                          Set.of(0, 3, 7)
                              .contains(((Instant) value).get(ChronoField.MILLI_OF_SECOND) % 10),
                      "would be rounded to 1/300 of a second"));
      case "smalldatetime" ->
          Fit.that(
              value -> ((Instant) value).truncatedTo(ChronoUnit.MINUTES).equals(value),
              "would be rounded to the minute");
      default -> Fit.ANY;
    };
  }

  private static Charset charset(int codePage) {
    if (codePage == UTF_8_CODE_PAGE) {
      return StandardCharsets.UTF_8;
    }
    return Charset.forName((codePage < 874 ? "IBM" : "windows-") + codePage);
  }

  @Override
  KeyCatalog keys() {
    return new SqlServerKeys(this);
  }

  @Override
  boolean hasSchema(Session session, TableName table) throws SQLException {
    return !session
        .texts("SELECT 1 WHERE SCHEMA_ID(COALESCE(?, SCHEMA_NAME())) IS NOT NULL", table.schema())
        .isEmpty();
  }

  @Override
  String columnType(ValueType type) {
    return switch (type) {
      case INTEGER -> "bigint";
      case DECIMAL -> "decimal(38,18)";
      case BOOLEAN -> "bit";
      case DATE -> "date";
      case TIMESTAMP -> "datetime2(7)";
      default -> "nvarchar(max)";
    };
  }

  @Override
  String keyType(ValueType type, int keyColumns) {
    String plain = columnType(type);
    return plain.equals("nvarchar(max)")
        ? "nvarchar(" + KEY_BYTES / 2 / keyColumns + ")" + EXACT
        : plain;
  }

  @Override
  int mostColumns() {
    return 1_024;
  }

  @Override
  void create(Session session, TableName name, Shape shape) throws SQLException {
    session.execute(
        "CREATE TABLE %s (%s, %s)"
            .formatted(quote(name), columnDefinitions(shape), primaryKey(shape.match())));
    session.texts(
        "SET NOCOUNT ON; DECLARE @schema sysname = COALESCE(?, SCHEMA_NAME());"
            + " EXEC sys.sp_addextendedproperty 'Trueup', ?, 'SCHEMA', @schema, 'TABLE', ?; SELECT 1",
        name.schema(),
        MARK,
        name.name());
  }

  // Reading a table starts the driver's implicit transaction, which must own the lock.
  @Override
  void begin(Session session, TableName table) throws SQLException {
    String sql =
        "SET NOCOUNT ON; DECLARE @result int; SELECT TOP 1 @result = 0 FROM sys.objects;"
            + " EXEC @result = sys.sp_getapplock ?, 'Exclusive', 'Transaction'; SELECT @result";
    if (session.list(sql, row -> row.getInt(1), "trueup " + foldName(table.name())).get(0) < 0) {
      throw new SQLException(busy().getMessage() + NEVER_ENDED, busy().getSQLState());
    }
  }

  @Override
  String mayBeUntidy(String quotedColumn) {
    return "CAST(" + quotedColumn + " AS nvarchar(4000))" + EXACT + " LIKE N'%[^!-~]%'";
  }

  @Override
  String lockingQuery(String columns, String table, String condition) {
    return plainQuery(columns, table + " WITH (XLOCK, ROWLOCK)", condition);
  }

  // SQL Server has no IN for several columns.
  @Override
  String hasKeyAmong(List<Column> key, int count) {
    if (key.size() == 1) {
      return super.hasKeyAmong(key, count);
    }
    return String.join(" OR ", Collections.nCopies(count, "(" + equalToMarks(key, " AND ") + ")"));
  }

  @Override
  int mostParameters() {
    return 1_000;
  }
}
