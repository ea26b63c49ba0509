package org.trueup.engine.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.trueup.api.ExportTarget;
import org.trueup.api.ExportTarget.Fingerprint;
import org.trueup.api.Flaw;
import org.trueup.api.ReadBack;
import org.trueup.api.Shape;
import org.trueup.api.Target;
import org.trueup.api.Write;
import org.trueup.engine.ledger.Hashes;

/** A file with every record, or the consumer of files with changes. */
final class ExportFile extends Store {
  private final boolean whole;
  private boolean exists;

  ExportFile(String name, Network network, boolean whole) {
    super(name, network);
    this.whole = whole;
  }

  private static Optional<ExportTarget.Fingerprint> fingerprintOf(
      Stream<Map<String, Object>> records) {
    return Optional.of(
        new ExportTarget.Fingerprint("" + Hashes.text(records.toList().toString()), ""));
  }

  private boolean replace(List<Write> content) {
    exists = true;
    writes++;
    if (whole) {
      if (content.stream().map(Write::key).distinct().count() < content.size()) {
        complain("an item is duplicated", content);
      }
      items.clear();
    }
    content.forEach(
        write -> consume(write.key(), write.record(), write.kind() == Write.Kind.DELETE));
    return true;
  }

  @Override
  boolean keepsStrays() {
    return !whole;
  }

  @Override
  Target at(String address) {
    return new Connector(address);
  }

  private final class Connector extends Endpoint implements ExportTarget {
    Connector(String address) {
      super(address);
    }

    @Override
    public boolean whole() {
      return whole;
    }

    @Override
    public boolean missing() {
      return whole && !exists;
    }

    @Override
    public boolean holdsRecords() {
      return whole && !items.isEmpty();
    }

    @Override
    public Optional<Fingerprint> fingerprint(Optional<Fingerprint> known) {
      return network.read(
          name,
          () ->
              whole && exists
                  ? fingerprintOf(items.stream().map(item -> item.values))
                  : Optional.empty());
    }

    @Override
    public OptionalLong count(List<Shape> shapes) {
      return whole ? OptionalLong.of(items.size()) : OptionalLong.empty();
    }

    @Override
    public boolean readsBack() {
      return whole;
    }

    @Override
    public ReadBack readBack(Shape shape) {
      return listing();
    }

    @Override
    public Export begin(List<Shape> shapes) {
      return new Draft();
    }
  }

  private final class Draft implements ExportTarget.Export {
    private final List<Write> content = new ArrayList<>();

    @Override
    public Optional<Flaw> add(Write write) {
      content.add(write);
      return Optional.empty();
    }

    @Override
    public Optional<ExportTarget.Fingerprint> fingerprint() {
      return whole ? fingerprintOf(content.stream().map(Write::record)) : Optional.empty();
    }

    @Override
    public void publish() {
      network.write(name, () -> replace(content));
    }

    @Override
    public void close() {}
  }
}
