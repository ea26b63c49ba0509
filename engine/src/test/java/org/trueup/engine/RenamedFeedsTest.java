package org.trueup.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.trueup.api.Event;
import org.trueup.engine.run.RunOptions;

class RenamedFeedsTest extends World {
  @BeforeEach
  void load() {
    yaml = feed("key: sku") + "targets: { t: { to: bus } }";
    source.csv("sku;name", "A;1", "B;1");
    run();
    bus.take();
    source.csv("sku;name", "A;1");
  }

  @Test
  void theSameSourceAndKeyMakeItTheSameFeed() {
    yaml = "feeds: { articles: { from: memory, key: sku } }\ntargets: { t: { to: bus } }";

    assertThat(trueup().plan(RunOptions.DEFAULT, 0).targets().get("t").delivered()).isOne();
    run();

    assertThat(bus.events)
        .extracting(Event::feed, Event::kind, Event::version)
        .containsExactly(tuple("articles", Event.Kind.DELETED, 2L));
  }

  @Test
  void twoCandidatesNeedRenamedFrom() {
    yaml =
        "feeds: { one: { from: memory, key: sku }, two: { from: memory, key: sku, renamed-from: products } }\n"
            + "targets: { t: { feed: two, to: bus }, u: { feed: one, to: other-bus } }";

    run();
    run();

    assertThat(bus.take()).containsExactly("deleted B");
    assertThat(otherBus.take()).containsExactly("created A");
  }

  @Test
  void aFeedAndTheOneThatReadsItAreRenamedTogether() {
    String both =
        "feeds: { %1$s: { from: memory, key: sku }, %2$s: { from: { feed: %1$s }, key: sku } }\n"
            + "targets: { t: { feed: %1$s, to: bus }, u: { feed: %2$s, to: other-bus } }";
    source.csv("sku;name", "A;1", "B;1");
    yaml = both.formatted("products", "copy");
    run();
    otherBus.take();
    source.csv("sku;name", "A;1");
    yaml = both.formatted("articles", "clone");

    run();

    assertThat(otherBus.take()).containsExactly("deleted B");
  }

  @Test
  void aRenameTogetherWithANewAddressStillAsks() {
    yaml = "feeds: { articles: { from: memory, key: sku } }\ntargets: { t: { to: other-bus } }";

    assertWrongConfiguration("--moved");
    run(RunOptions.DEFAULT.moved("t"));

    assertThat(otherBus.take()).containsExactly("deleted B");
  }

  @Test
  void anotherJobWithTheSameSourceDoesNotTakeTheFeed() {
    String first = yaml;
    yaml = "feeds: { articles: { from: memory, key: sku } }\ntargets: { u: { to: other-bus } }";
    run();
    yaml = first;

    run();

    assertThat(bus.take()).containsExactly("deleted B");
  }
}
