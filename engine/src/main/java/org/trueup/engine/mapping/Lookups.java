package org.trueup.engine.mapping;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.trueup.api.Field;

/** The other feeds, as a mapping sees them. */
public interface Lookups {
  /**
   * Returns a feed's key fields, or throws {@link BadValueException} if it cannot be looked into.
   */
  List<String> keyOf(String feed);

  /** Returns a feed's fields, or none if they are not known beforehand. */
  default List<Field> fieldsOf(String feed) {
    return List.of();
  }

  /** Returns the records whose fields {@code by} spell a key: none, one, or two of several. */
  default List<Map<String, @Nullable Object>> find(String feed, List<String> by, String key) {
    return List.of();
  }

  /** Finds records as {@link #find} does. */
  interface Finder {
    List<Map<String, @Nullable Object>> find(String feed, List<String> by, String key);
  }

  /** Returns these look-ups with another way to find records. */
  default Lookups finding(Finder finder) {
    return new Lookups() {
      @Override
      public List<String> keyOf(String feed) {
        return Lookups.this.keyOf(feed);
      }

      @Override
      public List<Field> fieldsOf(String feed) {
        return Lookups.this.fieldsOf(feed);
      }

      @Override
      public List<Map<String, @Nullable Object>> find(String feed, List<String> by, String key) {
        return finder.find(feed, by, key);
      }
    };
  }

  /** Returns the key that a record's fields spell, or none if one of them has no value. */
  static Optional<String> keyIn(Map<String, @Nullable Object> record, List<String> by) {
    return Keys.of(by.stream().map(record::get).toList());
  }
}
