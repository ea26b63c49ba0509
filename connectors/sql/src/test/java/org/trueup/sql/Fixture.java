package org.trueup.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.trueup.api.KeyedTarget;
import org.trueup.api.Outcome;
import org.trueup.api.RelationalTarget;
import org.trueup.api.Shape;
import org.trueup.api.Source;
import org.trueup.api.SyncException;
import org.trueup.api.Target;
import org.trueup.api.Write;
import org.trueup.testkit.TestSettings;
import org.trueup.testkit.servers.TestDatabase;

/** A test's database, with short ways to point the connector at it. */
record Fixture(TestDatabase database, Path folder) {
  <T> T build(Class<T> role, Map<String, ?> settings) {
    Map<String, Object> all = new HashMap<>(Map.of("url", database.urlWithCredentials()));
    all.putAll(settings);
    return TestSettings.in(folder, new SqlPlugin()).build(role, "sql", all);
  }

  RelationalTarget target(String table) {
    return (RelationalTarget) build(Target.class, Map.of("table", table));
  }

  Source source(Map<String, ?> settings) {
    return build(Source.class, settings);
  }

  List<String> secrets() {
    return Stream.of(database.password(), folder.toString())
        .filter(text -> !text.isEmpty())
        .toList();
  }

  /** Sends one batch to the table products, in a run of its own. */
  List<Outcome> send(Shape shape, List<Write> batch) {
    try (KeyedTarget.Writer writer = target("products").open(shape)) {
      List<Outcome> outcomes = writer.write(batch);
      writer.finish();
      return outcomes;
    }
  }

  static void assertFails(Runnable action, SyncException.Kind kind, String... words) {
    assertThatThrownBy(action::run)
        .isInstanceOfSatisfying(
            SyncException.class,
            failure -> {
              assertThat(failure.getMessage()).contains(words).doesNotContain("sesame");
              assertThat(failure.kind()).as(failure.getMessage()).isEqualTo(kind);
            });
  }
}
