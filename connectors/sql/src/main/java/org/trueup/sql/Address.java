package org.trueup.sql;

import org.jspecify.annotations.Nullable;

/** Where a database is. */
interface Address {
  /** Returns the URL for the driver, which may hold a password. */
  String url();

  /** Returns what picks the database, spelled one way, without credentials or tuning. */
  String identity();

  /** Returns the name of the database on its server, if the URL's path gives one. */
  default @Nullable String databaseName() {
    return null;
  }

  /** Returns whether the database is known not to exist, without connecting. */
  default boolean missing() {
    return false;
  }

  /** Returns whether a connection may leave this machine. */
  default boolean isRemote() {
    return false;
  }

  /** Makes whatever must exist before the first connection that writes. */
  default void prepare() {}
}
