package org.trueup.engine.ledger;

import java.time.Instant;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Named values kept in one column, so that a later release can add one without a migration. */
final class StoredState {
  private final Map<String, Object> values;

  StoredState() {
    values = new LinkedHashMap<>();
  }

  StoredState(byte[] stored) {
    values = Unpacker.unpack(stored);
  }

  @SuppressWarnings("unchecked") // It is read with the type that it was put with.
  <T> T get(String name, T fallback) {
    return (T) values.getOrDefault(name, fallback);
  }

  Optional<Instant> time(String name) {
    return Optional.ofNullable((Instant) values.get(name));
  }

  BitSet bits(String name) {
    return BitSet.valueOf(get(name, List.<Long>of()).stream().mapToLong(Long::longValue).toArray());
  }

  StoredState put(String name, BitSet bits) {
    return put(name, Arrays.stream(bits.toLongArray()).boxed().toList());
  }

  StoredState put(String name, Object value) {
    values.put(name, value);
    return this;
  }

  StoredState put(String name, Optional<Instant> time) {
    time.ifPresent(value -> values.put(name, value));
    return this;
  }

  byte[] bytes() {
    return Packer.pack(values);
  }
}
