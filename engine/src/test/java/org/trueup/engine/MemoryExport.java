package org.trueup.engine;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.trueup.api.ExportTarget;
import org.trueup.api.ExportTarget.Fingerprint;
import org.trueup.api.Flaw;
import org.trueup.api.Shape;
import org.trueup.api.Write;
import org.trueup.engine.ledger.Hashes;

/** An export target that keeps each published export. */
final class MemoryExport implements ExportTarget {
  final List<List<Write>> published = new ArrayList<>();
  Runnable beforeLook = () -> {};
  Runnable beforePublish = () -> {};
  Runnable afterPublish = () -> {};
  Predicate<Write> refuses = write -> false;

  private final boolean whole;

  MemoryExport(boolean whole) {
    this.whole = whole;
  }

  /** Returns what a consumer holds who has taken every export. */
  Map<String, Map<String, Object>> content() {
    Map<String, Map<String, Object>> content = new TreeMap<>();
    for (List<Write> export : published) {
      if (whole) {
        content.clear();
      }
      export.forEach(
          write ->
              content.compute(
                  write.key(),
                  (key, old) ->
                      write.kind() == Write.Kind.DELETE
                          ? null
                          : new LinkedHashMap<>(write.record())));
    }
    return content;
  }

  @Override
  public String destination() {
    return whole ? "whole" : "deltas";
  }

  @Override
  public void check(List<Shape> shapes) {}

  @Override
  public boolean whole() {
    return whole;
  }

  @Override
  public boolean missing() {
    return whole && published.isEmpty();
  }

  @Override
  public boolean holdsRecords() {
    return whole && !content().isEmpty();
  }

  @Override
  public Optional<Fingerprint> fingerprint(Optional<Fingerprint> known) {
    beforeLook.run();
    return published.isEmpty()
        ? Optional.empty()
        : fingerprintOf(published.get(published.size() - 1));
  }

  private Optional<Fingerprint> fingerprintOf(List<Write> writes) {
    return whole
        ? Optional.of(
            new Fingerprint(
                Long.toString(
                    Hashes.text(
                        writes.stream()
                            .map(write -> write.key() + write.record())
                            .toList()
                            .toString())),
                ""))
        : Optional.empty();
  }

  @Override
  public OptionalLong count(List<Shape> shapes) {
    return OptionalLong.of(published.isEmpty() ? 0 : published.get(published.size() - 1).size());
  }

  @Override
  public Export begin(List<Shape> shapes) {
    List<Write> writes = new ArrayList<>();
    return new Export() {
      @Override
      public Optional<Flaw> add(Write write) {
        if (refuses.test(write)) {
          return Optional.of(Flaw.ofRecord("refused"));
        }
        writes.add(write);
        return Optional.empty();
      }

      @Override
      public Optional<Fingerprint> fingerprint() {
        return fingerprintOf(writes);
      }

      @Override
      public void publish() {
        beforePublish.run();
        published.add(writes);
        afterPublish.run();
      }

      @Override
      public void close() {}
    };
  }
}
