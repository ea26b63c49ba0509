package org.trueup.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.trueup.api.ReadBack;
import org.trueup.api.Target;

/** What the target contracts ask of a read-back. */
final class ReadBacks {
  private ReadBacks() {}

  /** Asserts that a target lists these products, each as it says that it would store it. */
  static void assertLists(Target target, List<Map<String, @Nullable Object>> products) {
    assumeTrue(target.readsBack(), "This target cannot be read back.");
    try (ReadBack.Listing listing = (ReadBack.Listing) target.readBack(Samples.PRODUCTS)) {
      List<Map<String, @Nullable Object>> found = new ArrayList<>();
      listing.forEach(found::add);
      assertThat(Samples.spelled(Samples.PRODUCTS, found))
          .containsExactlyInAnyOrderElementsOf(
              Samples.spelled(Samples.PRODUCTS, products.stream().map(listing::expected).toList()));
      assertThat(listing.isEmpty()).isEqualTo(products.isEmpty());
      List<Map<String, @Nullable Object>> some = products.subList(0, products.size() / 2);
      found.clear();
      listing.forEachOf(some, List.of(), found::add);
      assertThat(Samples.spelled(Samples.PRODUCTS, found))
          .containsAll(
              Samples.spelled(Samples.PRODUCTS, some.stream().map(listing::expected).toList()));
    }
  }
}
