package org.trueup.engine.ledger;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The ledger's tables. Every row is written whole, with its {@link Checksum}, and is checked when
 * it is read. Plain SQL may only count and delete rows.
 */
enum Table {
  RUNS("id", "started cause"),
  RUN_COUNTS("run part subject measure", "amount"),
  FEEDS("id", "name content"),
  JOURNAL("feed last_seq", "run written nonce changes first_seq codec", 32),
  SPOOL("owner part", "entries", 4),
  SOURCE_ROWS("feed record_key", "source_row"),
  ARRIVALS("feed record_key", "latest"),
  SLOTS("owner part", "entries codec", 8),
  SLOT_LOGS("owner", "first_part last_part"),
  SUBSCRIPTIONS("id", "destination feed content"),
  ITEMS("subscription slot", "ids"),
  REMOTE_IDS("subscription slot", "id"),
  CLAIMS("place item", "subscription"),
  DECISIONS("subscription record_key", "decision"),
  INBOX("feed id", "received due unread hint"),
  AUDIT("id", "happened actor action subject outcome"),
  MARKS("name", "value"),
  DUES("subscription slot", "salt"),
  PROGRESS("subscription record_key", "slot awaited deadline done reply"),
  ECHOES("subscription record_key", "written confirmed undone"),
  PINS("feed slot", "fingerprint"),
  PASSES("subscription reached", "happened"),
  SETBACKS("subscription seq kind", "happened reason"),
  PROBLEMS("feed subscription ref", "run kind record_key origin line field value reason kept"),
  KEY_VALUES("owner name", "content");

  private static final int USUAL_PAGE = 500;

  private final String sqlName = name().toLowerCase(Locale.ROOT);

  @SuppressWarnings("ImmutableEnumChecker") // The list cannot be changed.
  private final List<String> columns;

  private final int keyLength;
  private final int page;
  private final String select;
  private final String byKey;
  private final String insert;
  private final String insertIfAbsent;
  private final String upsert;
  private final String update;

  Table(String key, String others) {
    this(key, others, USUAL_PAGE);
  }

  /** Takes the names of the columns, and how many rows to hold in memory at once. */
  Table(String key, String others, int page) {
    this.page = page;
    columns = List.of((key + " " + others).split(" ", -1));
    keyLength = key.split(" ", -1).length;
    String all = String.join(", ", columns) + ", checksum";
    select = "SELECT " + all + " FROM " + sqlName + " ";
    byKey = "WHERE " + key.replace(" ", " = ? AND ") + " = ?";
    // A driver may merge a batch of VALUES into one insert, which cannot name a key twice.
    insert =
        "INSERT INTO "
            + sqlName
            + " ("
            + all
            + ") SELECT "
            + parameters(columns.size() + 1)
            + " WHERE true";
    String onConflict = insert + " ON CONFLICT (" + key.replace(" ", ", ") + ") DO ";
    insertIfAbsent = onConflict + "NOTHING";
    StringJoiner replaced = new StringJoiner(", ", onConflict + "UPDATE SET ", "");
    for (String column : (others + " checksum").split(" ", -1)) {
      replaced.add(column + " = excluded." + column);
    }
    upsert = replaced.toString();
    update =
        "UPDATE "
            + sqlName
            + " SET "
            + others.replace(" ", " = ?, ")
            + " = ?, checksum = ? "
            + byKey;
  }

  /** Adds a row, and fails if its key is taken. Values come in the order of the columns. */
  void insert(Database db, @Nullable Object... values) {
    db.update(insert, withChecksum(values));
  }

  /** Adds a row, or replaces the one with its key. */
  void put(Database db, @Nullable Object... values) {
    db.update(upsert, withChecksum(values));
  }

  void putIfAbsent(Database db, @Nullable Object... values) {
    db.update(insertIfAbsent, withChecksum(values));
  }

  /** Changes the row with a key, if there is one. */
  void edit(Database db, UnaryOperator<StoredRow> change, Object... key) {
    db.transaction(() -> find(db, key).ifPresent(row -> update(db, change.apply(row))));
  }

  /** Changes the rows that meet a condition, which gives the first column of their key. */
  void editAll(Database db, UnaryOperator<StoredRow> change, String where, Object... arguments) {
    db.transaction(
        () -> pages(db, where, arguments, 1, this::checked, row -> update(db, change.apply(row))));
  }

  /** Changes the row that has the key of {@code blank}, or else adds that one, changed. */
  void merge(Database db, UnaryOperator<StoredRow> change, @Nullable Object... blank) {
    db.transaction(
        () -> {
          StoredRow fresh = new StoredRow(this, blank);
          put(db, change.apply(find(db, keyOf(fresh)).orElse(fresh)).values());
        });
  }

  private void update(Database db, StoredRow row) {
    @Nullable Object[] values = withChecksum(row.values());
    Collections.rotate(Arrays.asList(values), -keyLength);
    db.update(update, values);
  }

  Optional<StoredRow> find(Database db, Object... key) {
    return first(db, byKey, key);
  }

  /** Takes what follows the table's name in a query, as the other readers do. */
  Optional<StoredRow> first(Database db, String clauses, Object... arguments) {
    return list(db, clauses + " LIMIT 1", row -> row, arguments).stream().findFirst();
  }

  <T> List<T> list(
      Database db, String clauses, Function<StoredRow, T> reader, Object... arguments) {
    List<T> all = new ArrayList<>();
    scan(db, clauses, row -> all.add(reader.apply(row)), arguments);
    return all;
  }

  /** Visits rows while the visitor wants the next. It must not use the ledger meanwhile. */
  void scan(Database db, String clauses, Predicate<StoredRow> visitor, Object... arguments) {
    db.requireSound();
    db.scan(select + clauses, row -> visitor.test(checked(db, row)), arguments);
  }

  /** Visits any number of committed rows, in the order that the clauses ask for. */
  void stream(Database db, String clauses, Consumer<StoredRow> visitor, Object... arguments) {
    db.requireSound();
    db.stream(
        select + clauses,
        row -> {
          visitor.accept(checked(db, row));
          return true;
        },
        arguments);
  }

  /**
   * Visits the rows whose keys start with some values, in order and a page at a time, so that the
   * visitor may edit.
   */
  void forEach(Database db, Consumer<StoredRow> visitor, Object... keyStart) {
    pages(db, keyStart, this::checked, visitor);
  }

  /** Gives every row its checksum, within the transaction of a migration. */
  void addChecksums(Database db) {
    String sql = "UPDATE " + sqlName + " SET checksum = ? " + byKey;
    pages(
        db,
        new Object[0],
        (unused, row) -> unchecked(row),
        row ->
            db.update(
                sql,
                Stream.concat(Stream.of(checksum(row.values())), Stream.of(keyOf(row))).toArray()));
  }

  private interface Reader {
    StoredRow read(Database db, ResultSet row) throws SQLException;
  }

  private void pages(Database db, Object[] keyStart, Reader reader, Consumer<StoredRow> visitor) {
    String where =
        columns.stream()
            .limit(keyStart.length)
            .map(column -> " AND " + column + " = ?")
            .collect(Collectors.joining("", "WHERE true", ""));
    pages(db, where, keyStart, keyStart.length, reader, visitor);
  }

  /** The condition gives the first {@code fixed} columns of the key. */
  private void pages(
      Database db,
      String where,
      Object[] arguments,
      int fixed,
      Reader reader,
      Consumer<StoredRow> visitor) {
    String rest = String.join(", ", columns.subList(fixed, keyLength));
    String order = " ORDER BY " + rest + " LIMIT " + page;
    String after = "";
    Object[] bound = arguments;
    while (true) {
      db.requireSound();
      List<StoredRow> rows =
          db.list(select + where + after + order, row -> reader.read(db, row), bound);
      rows.forEach(visitor);
      if (rows.size() < page) {
        return;
      }
      after = " AND (" + rest + ") > (" + parameters(keyLength - fixed) + ")";
      bound =
          Stream.concat(Stream.of(arguments), Stream.of(keyOf(rows.get(page - 1))).skip(fixed))
              .toArray();
    }
  }

  private StoredRow unchecked(ResultSet result) throws SQLException {
    @Nullable Object[] values = new Object[columns.size()];
    for (int at = 0; at < values.length; at++) {
      values[at] = result.getObject(at + 1);
    }
    return new StoredRow(this, values);
  }

  private StoredRow checked(Database db, ResultSet result) throws SQLException {
    StoredRow row = unchecked(result);
    if (!Long.valueOf(checksum(row.values()))
        .equals(Checksum.widened(result.getObject(columns.size() + 1)))) {
      // The key is left out, since it may be the damaged part and may hold anything.
      throw db.damaged("a row of the table '" + sqlName + "' does not match its checksum");
    }
    return row;
  }

  long checksum(@Nullable Object... values) {
    if (values.length != columns.size()) {
      throw new IllegalArgumentException(sqlName + " has the columns " + columns);
    }
    return Checksum.of(sqlName, values);
  }

  private @Nullable Object[] withChecksum(@Nullable Object[] values) {
    @Nullable Object[] all = Arrays.copyOf(values, values.length + 1);
    all[values.length] = checksum(values);
    return all;
  }

  private Object[] keyOf(StoredRow row) {
    return Arrays.stream(row.values(), 0, keyLength).toArray();
  }

  int indexOf(String column) {
    return columns.indexOf(column);
  }

  int page() {
    return page;
  }

  private static String parameters(int count) {
    return "?" + ", ?".repeat(count - 1);
  }

  @Override
  public String toString() {
    return sqlName;
  }
}
