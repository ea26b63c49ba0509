package org.trueup.engine.ledger;

/** Named numbers that need no lease, such as whether a target is paused. A missing one is 0. */
public final class Marks {
  private final Database db;

  Marks(Database db) {
    this.db = db;
  }

  public long get(String name) {
    return Table.MARKS.find(db, name).map(row -> row.number("value")).orElse(0L);
  }

  public void set(String name, long value) {
    Table.MARKS.put(db, name, value);
  }

  public void add(String name, long more) {
    Table.MARKS.merge(db, row -> row.with("value", row.number("value") + more), name, 0);
  }

  /** Takes the name of a feed or target. */
  public boolean isPaused(String name) {
    return get("paused " + name) != 0;
  }

  public void setPaused(String name, boolean paused) {
    set("paused " + name, paused ? 1 : 0);
  }

  /** Returns whether the ledger has been carried elsewhere, and must no longer be run. */
  public boolean isMoved() {
    return get("moved") != 0;
  }

  public void setMoved(boolean moved) {
    set("moved", moved ? 1 : 0);
  }

  /** Returns how many of a feed's changes only a sweep found. */
  public long caught(String feed) {
    return get("caught " + feed);
  }

  public void addCaught(String feed, long changes) {
    add("caught " + feed, changes);
  }

  /**
   * Returns how often a destination was found missing, or how many of those times a partition has
   * made up for.
   */
  public long remakes(String place) {
    return get("remade " + place);
  }

  public void addRemake(String place) {
    add("remade " + place, 1);
  }

  public void setRemakes(String place, long count) {
    set("remade " + place, count);
  }

  /** Returns where the versions of a feed start, if it is added anew after a restore. */
  long versionBase(String feed) {
    return get("version base " + feed);
  }

  public void setVersionBase(String feed, long base) {
    set("version base " + feed, base);
  }

  /** Sets a number unless it is higher already. */
  public void raise(String name, long value) {
    Table.MARKS.merge(
        db, row -> row.with("value", Math.max(row.number("value"), value)), name, value);
  }
}
