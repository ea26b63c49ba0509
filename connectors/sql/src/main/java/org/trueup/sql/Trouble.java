package org.trueup.sql;

/** What a database's error means. */
enum Trouble {
  UNAVAILABLE,
  FAILED,
  CONFIGURATION,
  /** One of the rows being written is at fault. */
  BAD_ROW,
  /** A row clashes with another, which a fresh look or a different order may settle. */
  CONFLICT;

  /** The standard SQLSTATE of a conflict. */
  static final String CONFLICT_STATE = "23000";

  boolean blamesRow() {
    return this == BAD_ROW || this == CONFLICT;
  }
}
