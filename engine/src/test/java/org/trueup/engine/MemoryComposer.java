package org.trueup.engine;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.trueup.api.ExportTarget;
import org.trueup.api.Flaw;
import org.trueup.api.Shape;
import org.trueup.api.Snapshot;
import org.trueup.api.Write;

/** A target that keeps what each snapshot showed it, and refuses records named "bad". */
final class MemoryComposer implements ExportTarget {
  /** Each published document, as a line for each record or change. */
  final List<List<String>> published = new ArrayList<>();

  Runnable afterPublish = () -> {};
  Consumer<Snapshot> onCompose = snapshot -> {};
  Optional<String> definition = Optional.empty();
  private final boolean whole;

  MemoryComposer(boolean whole) {
    this.whole = whole;
  }

  List<String> last() {
    return published.get(published.size() - 1);
  }

  @Override
  public String destination() {
    return "composed " + whole;
  }

  @Override
  public void check(List<Shape> shapes) {}

  @Override
  public boolean whole() {
    return whole;
  }

  @Override
  public boolean holdsRecords() {
    return whole && !published.isEmpty() && !last().isEmpty();
  }

  @Override
  public boolean composes() {
    return true;
  }

  @Override
  public Optional<String> definition() {
    return definition;
  }

  @Override
  public Export begin(List<Shape> shapes) {
    List<String> lines = new ArrayList<>();
    return new Export() {
      @Override
      public Optional<Flaw> add(Write write) {
        throw new AssertionError("A composer takes no single records.");
      }

      @Override
      public void compose(Snapshot snapshot) {
        onCompose.accept(snapshot);
        if (whole) {
          snapshot
              .records("products")
              .forEach(entry -> put(snapshot, entry.key(), entry.record(), ""));
        } else {
          snapshot
              .changes("products")
              .forEach(
                  change ->
                      put(
                          snapshot,
                          change.key(),
                          change.record(),
                          " "
                              + change.kind()
                              + " "
                              + change.earlier().stream()
                                  .map(version -> version.get("name"))
                                  .toList()));
        }
      }

      private void put(Snapshot snapshot, String key, Map<String, Object> record, String more) {
        if ("bad".equals(record.get("name"))) {
          snapshot.refuse("products", key, new Flaw("name", "bad", "it is bad"));
        } else {
          lines.add(key + "=" + record.get("name") + more);
        }
      }

      @Override
      public void publish() {
        published.add(lines);
        afterPublish.run();
      }

      @Override
      public void close() {}
    };
  }
}
