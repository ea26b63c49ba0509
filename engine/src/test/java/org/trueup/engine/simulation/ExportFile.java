package org.trueup.engine.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.trueup.api.ExportTarget;
import org.trueup.api.Flaw;
import org.trueup.api.ReadBack;
import org.trueup.api.Shape;
import org.trueup.api.Target;
import org.trueup.api.Write;

/** A file with every record, or the consumer of files with changes. */
final class ExportFile extends Store {
  final boolean whole;
  boolean exists;

  ExportFile(String name, Network network, boolean whole) {
    super(name, network);
    this.whole = whole;
  }

  private boolean replace(List<Write> content) {
    exists = true;
    writes++;
    if (whole) {
      Set<String> keys = content.stream().map(Write::key).collect(Collectors.toSet());
      if (keys.size() < content.size()) {
        complain("an item is duplicated", content);
      }
      items.removeIf(item -> !keys.contains(item.match));
    }
    content.forEach(
        write -> consume(write.key(), write.record(), write.kind() == Write.Kind.DELETE));
    return true;
  }

  @Override
  Target at(String address) {
    return new ExportTarget() {
      @Override
      public String destination() {
        return address;
      }

      @Override
      public void check(List<Shape> shapes) {}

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
    };
  }

  private final class Draft implements ExportTarget.Export {
    private final List<Write> content = new ArrayList<>();

    @Override
    public Optional<Flaw> add(Write write) {
      content.add(write);
      return Optional.empty();
    }

    @Override
    public void publish() {
      network.write(name, () -> replace(content));
    }

    @Override
    public void close() {}
  }
}
