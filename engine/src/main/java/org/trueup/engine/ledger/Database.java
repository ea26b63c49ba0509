package org.trueup.engine.ledger;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.trueup.api.SyncException;

/**
 * The ledger's two connections. Queries see only what is committed and never wait for a commit, so
 * delivery can follow capture closely.
 */
final class Database implements AutoCloseable {
  /** Reads one row of a result. */
  interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  /** Looks at one row of a result, and returns whether it wants the next. */
  interface RowVisitor {
    boolean visit(ResultSet row) throws SQLException;
  }

  private static final int MOST_BATCHED = 200;
  private static final int MOST_BATCHED_BYTES = 2 << 20;

  private static final int ROWS_FETCHED = 500;

  private final LedgerPlace place;
  private final LedgerPlace origin;
  private final Link writer;
  private final Link reader;
  private boolean inTransaction;
  private @Nullable String batched;
  private int batchSize;
  private long batchBytes;

  /** Whether leases rest on the writer's session, so that no other may take its place. */
  private volatile boolean pinned;

  /**
   * What was found damaged. From then on nothing is read or stored, so no caller can take the
   * failure for that of a source or target, note it as a problem and go on.
   */
  private volatile @Nullable String damage;

  /** It connects when it is first used, and again after a connection is lost. */
  Database(LedgerPlace place) {
    this(place, place);
  }

  /** Takes the ledger of which this is a copy, and in which any damage therefore lies. */
  Database(LedgerPlace place, LedgerPlace origin) {
    this.place = place;
    this.origin = origin;
    writer = new Link();
    reader = new Link();
  }

  /** Notes damage, and returns the failure to throw. */
  SyncException damaged(String what) {
    damage = what;
    return origin.damaged(what);
  }

  void requireSound() {
    String found = damage;
    if (found != null) {
      throw damaged(found);
    }
  }

  /** Does some work, and returns the damage that ended it. The ledger can still be used. */
  Optional<String> damageIn(Runnable work) {
    try {
      work.run();
      return Optional.empty();
    } catch (SyncException e) {
      return Optional.of(Optional.ofNullable(damage).orElseThrow(() -> e));
    } finally {
      damage = null;
    }
  }

  private SyncException failure(SQLException e) {
    return place.damageBehind(e).map(this::damaged).orElseGet(() -> place.failure(e));
  }

  /** Does some work on the writer's session. */
  <T> T inSession(Supplier<T> work) {
    synchronized (writer) {
      return work.get();
    }
  }

  void pinSession(boolean pin) {
    pinned = pin;
  }

  boolean isSessionLost() {
    return writer.connection == null;
  }

  /** Runs work that commits as a whole or not at all. Work within work joins it. */
  void transaction(Runnable work) {
    synchronized (writer) {
      if (inTransaction) {
        work.run();
        return;
      }
      requireSound();
      writer.connected();
      inTransaction = true;
      try {
        execute(place.begin());
        work.run();
        requireSound();
        execute("COMMIT");
      } catch (RuntimeException | Error e) {
        rollBack(e);
        throw e;
      } finally {
        inTransaction = false;
      }
    }
  }

  private void rollBack(Throwable cause) {
    // Its statement is prepared anew, without the rows that were never sent.
    writer.statements.remove(batched);
    batched = null;
    batchSize = 0;
    batchBytes = 0;
    try {
      execute("ROLLBACK");
    } catch (SyncException alreadyRolledBack) {
      cause.addSuppressed(alreadyRolledBack);
    }
  }

  void execute(String sql) {
    synchronized (writer) {
      sendBatch();
      try (Statement statement = writer.connected().createStatement()) {
        statement.execute(sql);
      } catch (SQLException e) {
        throw writer.failed(sql, e);
      }
    }
  }

  /**
   * Within a transaction, updates of one kind travel together, so a failure may show in a later
   * call.
   */
  void update(String sql, @Nullable Object... arguments) {
    requireSound();
    synchronized (writer) {
      try {
        if (!sql.equals(batched) || batchSize == MOST_BATCHED || batchBytes >= MOST_BATCHED_BYTES) {
          sendBatch();
        }
        PreparedStatement statement = writer.prepare(sql, arguments);
        if (inTransaction) {
          statement.addBatch();
          batched = sql;
          batchSize++;
          for (Object argument : arguments) {
            batchBytes += argument instanceof byte[] blob ? blob.length : 0;
          }
        } else {
          statement.executeUpdate();
        }
      } catch (SQLException e) {
        throw writer.failed(sql, e);
      }
    }
  }

  private void sendBatch() {
    String sql = batched;
    batched = null;
    batchSize = 0;
    batchBytes = 0;
    if (sql != null) {
      try {
        writer.prepare(sql, new Object[0]).executeBatch();
      } catch (SQLException e) {
        // A batch's own message quotes the statement with its values.
        throw writer.failed(sql, e.getNextException() == null ? e : e.getNextException());
      }
    }
  }

  /** Visits rows, as this thread's transaction sees them if it has one. */
  void scan(String sql, RowVisitor visitor, Object... arguments) {
    Link link = Thread.holdsLock(writer) ? writer : reader;
    synchronized (link) {
      if (link == writer) {
        sendBatch();
      }
      try (ResultSet rows = link.query(sql, arguments)) {
        visit(rows, visitor);
      } catch (SQLException e) {
        throw link.failed(sql, e);
      }
    }
  }

  /** Visits committed rows on a connection of their own, with only a few in memory at once. */
  void stream(String sql, RowVisitor visitor, Object... arguments) {
    try (Connection connection = place.connect(false);
        PreparedStatement statement = connection.prepareStatement(sql)) {
      // PostgreSQL's driver fetches everything at once outside a transaction.
      connection.setAutoCommit(false);
      statement.setFetchSize(ROWS_FETCHED);
      bind(statement, arguments);
      try (ResultSet rows = statement.executeQuery()) {
        visit(rows, visitor);
      }
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  private static void visit(ResultSet rows, RowVisitor visitor) throws SQLException {
    boolean wanted = true;
    while (wanted && rows.next()) {
      wanted = visitor.visit(rows);
    }
  }

  private void bind(PreparedStatement statement, @Nullable Object[] arguments) throws SQLException {
    for (int i = 0; i < arguments.length; i++) {
      statement.setObject(i + 1, place.storable(arguments[i]));
    }
  }

  <T> List<T> list(String sql, RowReader<T> rowReader, Object... arguments) {
    List<T> all = new ArrayList<>();
    scan(sql, row -> all.add(rowReader.read(row)), arguments);
    return all;
  }

  <T> Optional<T> first(String sql, RowReader<T> rowReader, Object... arguments) {
    return list(sql, rowReader, arguments).stream().findFirst();
  }

  long number(String sql, Object... arguments) {
    return first(sql, row -> row.getLong(1), arguments).orElse(0L);
  }

  /**
   * Replaces every row with that of another ledger of the same format, as that is at one moment.
   */
  void replaceWith(Database other, int version) {
    transaction(
        () -> {
          try (Connection source = other.place.connect(false)) {
            source.setAutoCommit(false);
            source.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
            for (String table : Migrations.tables(version)) {
              execute("DELETE FROM " + table);
              copy(source, table);
            }
          } catch (SQLException e) {
            throw other.failure(e);
          }
        });
  }

  private void copy(Connection source, String table) throws SQLException {
    try (Statement select = source.createStatement()) {
      select.setFetchSize(50);
      ResultSet rows = select.executeQuery("SELECT * FROM " + table);
      @Nullable Object[] values = new Object[rows.getMetaData().getColumnCount()];
      String insert = "INSERT INTO " + table + " VALUES (?" + ", ?".repeat(values.length - 1) + ")";
      while (rows.next()) {
        for (int at = 0; at < values.length; at++) {
          values[at] = rows.getObject(at + 1);
        }
        update(insert, values);
      }
    }
  }

  @Override
  public void close() {
    reader.close();
    writer.close();
  }

  private final class Link {
    volatile @Nullable Connection connection;
    final Map<String, PreparedStatement> statements = new HashMap<>();
    private boolean closed;

    Connection connected() {
      Connection open = connection;
      if (open != null) {
        return open;
      } else if (closed || (this == writer && (pinned || inTransaction))) {
        throw SyncException.failed(
            "The connection to the ledger %s was lost, and its leases with it. Run again; nothing is lost."
                .formatted(place));
      }
      try {
        open = place.connect(this == writer);
      } catch (SQLException e) {
        throw failure(e);
      }
      connection = open;
      return open;
    }

    SyncException failed(String sql, SQLException e) {
      statements.remove(sql);
      try {
        Connection open = connection;
        if (open != null
            && (open.isClosed() || String.valueOf(e.getSQLState()).matches("08...|57P..|25P03"))) {
          connection = null;
          statements.clear();
          open.close();
        }
      } catch (SQLException alsoFailed) {
        e.addSuppressed(alsoFailed);
      }
      return failure(e);
    }

    synchronized void close() {
      Connection open = connection;
      closed = true;
      connection = null;
      statements.clear();
      try {
        if (open != null) {
          open.close();
        }
      } catch (SQLException e) {
        throw place.failure(e);
      }
    }

    /** The reader's connection may have ended while it was idle, as when the server restarted. */
    ResultSet query(String sql, Object[] arguments) throws SQLException {
      try {
        return prepare(sql, arguments).executeQuery();
      } catch (SQLException e) {
        SyncException failure = failed(sql, e);
        if (this == writer || connection != null) {
          throw failure;
        }
        return prepare(sql, arguments).executeQuery();
      }
    }

    PreparedStatement prepare(String sql, @Nullable Object[] arguments) throws SQLException {
      PreparedStatement statement = statements.get(sql);
      if (statement == null) {
        statement = connected().prepareStatement(sql);
        statements.put(sql, statement);
      }
      bind(statement, arguments);
      return statement;
    }
  }
}
