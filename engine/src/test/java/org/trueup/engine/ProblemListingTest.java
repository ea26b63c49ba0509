package org.trueup.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.trueup.engine.ledger.Problem;

class ProblemListingTest extends World {
  @Test
  void manyProblemsAreVisitedInTheOrderOfTheirLines() {
    yaml = feed("key: sku, fields: { sku: sku, price: { type: integer } }") + SHOP;
    List<String> keys = IntStream.range(0, 1_300).mapToObj(line -> "k" + line * 7 % 1_300).toList();
    source.csv("sku;price", keys.stream().map(key -> key + ";bad").toArray(String[]::new));
    run();

    for (int limit : new int[] {0, 20, 1_100, Integer.MAX_VALUE}) {
      List<Problem> visited = new ArrayList<>();
      long total =
          trueup()
              .readProblems(
                  List.of(),
                  listing -> {
                    listing.visitFirst(limit, visited::add);
                    return listing.total();
                  });
      assertThat(total).isEqualTo(keys.size());
      assertThat(visited).extracting(Problem::key).isEqualTo(keys.stream().limit(limit).toList());
    }
  }
}
