package org.trueup.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.trueup.http.Api.json;
import static org.trueup.testkit.Samples.PRODUCTS;
import static org.trueup.testkit.Samples.product;
import static org.trueup.testkit.Samples.record;

import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.trueup.api.Finder;
import org.trueup.api.ItemTarget;
import org.trueup.api.ItemWrite;
import org.trueup.api.Outcome;
import org.trueup.api.ReadBack;
import org.trueup.api.SyncException;
import org.trueup.api.Values;
import org.trueup.support.JsonValues;
import org.trueup.testkit.servers.WebServer;
import org.trueup.testkit.servers.WebServer.Answer;
import org.trueup.testkit.servers.WebServer.Request;

class HttpTargetTest {
  private final Shop shop = new Shop();

  @AfterEach
  void stop() {
    shop.close();
  }

  private ItemTarget.Session open(String settings) {
    return shop.target(settings).open(PRODUCTS);
  }

  private static List<ItemWrite> writes(String... skus) {
    return Stream.of(skus).map(sku -> write(sku, product(sku, "Lamp", "1.50"))).toList();
  }

  private static ItemWrite write(String sku, Map<String, @Nullable Object> fields) {
    return new ItemWrite(
        sku, "7", List.of(sku), product(sku, "Lamp", "1.50"), fields, Map.of(), Optional.empty());
  }

  private static List<Finder.Candidate> find(Finder finder, String sku) {
    return finder
        .find(List.of(new Finder.Wanted(sku, List.of(sku), record("sku", sku), Optional.empty())))
        .get(0);
  }

  private Finder finder(String settings) {
    return open("'create': '~/x', 'find': {'url': '~/x?q={key}', 'authoritative': true"
            + settings
            + "}")
        .finders()
        .get(0);
  }

  private List<String> bodies() {
    return shop.server.requests("/x").stream().map(Request::body).toList();
  }

  @Test
  void onlyASoundAnswerIsAMiss() {
    Finder list = finder(", 'results': 'hits'");
    assertThat(list.exclusive()).isFalse();
    for (Answer miss :
        List.of(Answer.text(404, ""), json("{'hits': []}"), json("{'hits': null}"))) {
      shop.server.inTurn("/x", miss);
      assertThat(find(list, "A")).isEmpty();
    }
    for (Answer failure :
        List.of(
            json(""),
            json("{}"),
            json("{'hits': ["),
            json("{'hits': [{}]}"),
            json("'hits'"),
            json("{'hits': [], 'error': 'down'}"),
            json("{'hits': [], 'success': false}"),
            json("{'hits': [{'id': 1, 'sku': 'AB'}], 'total': 9}"),
            Answer.text(202, "{\"hits\": []}"),
            Answer.text(400, ""),
            Answer.text(403, ""),
            Answer.drop())) {
      shop.server.inTurn("/x", failure);
      assertThatThrownBy(() -> find(list, "A")).isInstanceOf(SyncException.class);
      assertThatThrownBy(() -> find(finder(""), "A")).isInstanceOf(SyncException.class);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "Summer-Sale, summer-sale, true",
    "release-1.5, release-1-5, true",
    "Café au lait!, cafe-au-lait, true",
    "ab, AB, true",
    "c, c++, false",
    "a-1, a1, false",
    "sale, sale-2, false"
  })
  void anAuthoritativeLookupMayGiveTheItemUnderANormalizedValue(
      String sent, String stored, boolean same) {
    shop.server.inTurn("/x", json("{'hits': [{'id': 1, 'sku': '" + stored + "'}]}"));
    assertThat(find(finder(", 'results': 'hits'"), sent))
        .containsExactly(
            new Finder.Candidate(
                "1", same ? Optional.empty() : Optional.of(List.of(stored)), true));
  }

  @Test
  void aSimilarValueAmongOthersIsAnotherItem() {
    shop.server.inTurn("/x", json("{'hits': [{'id': 1, 'sku': 'ab'}, {'id': 2, 'sku': 'abc'}]}"));
    assertThat(find(finder(", 'results': 'hits'"), "AB"))
        .allSatisfy(candidate -> assertThat(candidate.match()).isPresent());
  }

  @Test
  void onlyTheFieldsThatAnUpdateSendsAndTheLookupShowsAreReadBack() {
    shop.server.inTurn("/x", json("{'id': 7, 'sku': 'A', 'name': 'Desk', 'price': 2}"));
    ItemTarget target =
        shop.target(
            "'find': {'url': '~/x?q={key}', 'authoritative': true},"
                + " 'update': {'url': '~/x/{id}', 'body': {'name': '{name}'}}");
    try (ReadBack.Lookup lookup = (ReadBack.Lookup) target.readBack(PRODUCTS)) {
      assertThat(lookup.read(writes("A")))
          .containsExactly(
              Optional.of(
                  new ReadBack.Copy(
                      Map.of("name", "Lamp"), Map.of("name", "Desk"), Optional.of("7"))));
      shop.server.inTurn("/x", json("{'id': 7, 'sku': 'A'}"));
      assertThat(lookup.read(writes("A")).get(0).orElseThrow().expected()).isEmpty();
    }
  }

  @Test
  void aHitTellsItsTypeAndValues() {
    shop.server.inTurn(
        "/x",
        json("{'hits': [{'id': 1, 'sku': 'A', 'kind': 'folder'}, {'id': 2, 'kind': 'product'}]}"));
    assertThat(find(finder(", 'results': 'hits', 'type': {'kind': 'product'}"), "A"))
        .containsExactly(
            new Finder.Candidate("1", Optional.of(List.of("A")), false),
            new Finder.Candidate("2", Optional.of(List.of("")), true));
  }

  @Test
  void anyKeyStaysTextInEveryPlace() {
    shop.server.inTurn("/x", json("{'id': 1}"));
    ItemTarget.Session session =
        open(
            "'create': {'url': '~/x?a={key}', 'query': {'b': {'is': '{key}'}}, 'body': {'c': '<{key}>'}}");
    Random random = new Random(4);
    String alphabet = "a/?#&=%+ \"\\'{}$1é,\n";
    for (int i = 0; i < 50; i++) {
      String key =
          "{id}"
              + random
                  .ints(8, 0, alphabet.length())
                  .mapToObj(at -> alphabet.substring(at, at + 1))
                  .collect(Collectors.joining());
      session.create(writes(key));
      Request sent = shop.server.requests("/x").get(i);
      assertThat(sent.query()).isEqualTo(Map.of("a", key, "b", Values.json(Map.of("is", key))));
      assertThat(JsonValues.object(sent.body())).isEqualTo(Map.of("c", "<" + key + ">"));
    }
  }

  @Test
  void aRecordThatCannotBeLookedUpIsNeverCreated() {
    shop.server.inTurn("/x", json("{'id': 1}"));
    assertThat(
            open("""
        'create': '~/x', 'find': [
          {'url': '~/paths/{key}', 'authoritative': true},
          {'url': '~/q?filter=sku eq %s{key}%s', 'authoritative': true},
          {'url': '~/many?skus={keys}', 'batch': 9, 'results': 'hits', 'authoritative': true}]
        """
                    .formatted("\\u0027", "\\u0027"))
                .create(writes("..", "a,b", "fine", "O'Brien")))
        .hasExactlyElementsOfTypes(
            Outcome.Refused.class,
            Outcome.Refused.class,
            Outcome.Created.class,
            Outcome.Refused.class);
    assertThat(bodies()).hasSize(1);
  }

  @Test
  void anUpdateTemplateLeavesOutWhatHasNotChanged() {
    shop.server.inTurn("/x", Answer.text(204, ""));
    open("""
        'find': '~/one?sku={key}', 'update': {'url': '~/x?id={id}', 'body':
          {'code': '{record.sku}', 'title': [{'locale': 'en', 'data': '{name}'}], 'cost': {'net': '{price}'}}}
        """)
        .update(List.of(write("A", record("price", new BigDecimal("1.50")))));
    assertThat(bodies()).containsExactly("{\"code\":\"A\",\"cost\":{\"net\":1.50}}");
  }

  @Test
  void eachAnswerToACreateHasItsOutcome() {
    Map<Answer, Class<?>> outcomes =
        Map.of(
            Answer.text(503, "").with("Retry-After", "3"), Outcome.Retry.class,
            Answer.text(503, ""), Outcome.Unknown.class,
            Answer.text(307, "").with("Location", "/x"), Outcome.Unknown.class,
            Answer.text(401, ""), Outcome.Retry.class,
            Answer.text(404, ""), Outcome.Refused.class,
            Answer.text(409, ""), Outcome.Refused.class,
            json("{}"), Outcome.Unknown.class,
            json("{'errors': ['no']}"), Outcome.Refused.class,
            json("{'id': 12, 'errors': []}"), Outcome.Created.class);
    ItemTarget.Session session = open("'create': '~/x'");
    outcomes.forEach(
        (answer, outcome) -> {
          shop.server.inTurn("/x", answer);
          assertThat(session.create(writes("A"))).hasExactlyElementsOfTypes(outcome);
        });
    assertThat(bodies()).hasSize(outcomes.size());
  }

  @Test
  void aRefusedBatchIsSplitOnlyWhereThatIsSafe() {
    shop.server.on(
        "/x",
        request ->
            request.body().contains("bad")
                ? Answer.text(422, "")
                : Answer.json(
                    Collections.nCopies(
                        request.body().split("sku", -1).length - 1, Map.of("id", 1))));
    assertThat(open("'create': {'url': '~/x', 'batch': 9}").create(writes("A", "bad", "C")))
        .hasOnlyElementsOfType(Outcome.Unknown.class);
    assertThat(bodies()).hasSize(1);
    assertThat(
            open("'create': {'url': '~/x', 'batch': 9, 'atomic': true}")
                .create(writes("A", "bad", "C")))
        .hasExactlyElementsOfTypes(
            Outcome.Created.class, Outcome.Refused.class, Outcome.Created.class);
  }

  @Test
  void aBulkAnswerConfirmsOnlyWhatItNames() {
    ItemTarget.Session session = open("'create': '~/x', 'update': {'url': '~/x', 'batch': 9}");
    shop.server.inTurn("/x", json("[{'sku': 'B'}]"), json("{'failed': 1}"));
    assertThat(session.update(writes("A", "B")))
        .hasExactlyElementsOfTypes(Outcome.Unknown.class, Outcome.Confirmed.class);
    assertThat(session.update(writes("A", "B"))).hasOnlyElementsOfType(Outcome.Unknown.class);
  }

  @Test
  void aMutationsOwnErrorsRefuseItsItem() {
    String mutation = "'url': '~/x', 'graphql': {'query': 'm', 'variables': {'in': '%s'}}";
    shop.server.inTurn(
        "/x",
        json("{'data': {'save': {'userErrors': ['no']}}}"),
        json("{'data': {'save': [{'id': 1}, {'errors': ['no']}]}}"));
    assertThat(open("'create': {" + mutation.formatted("{record}") + "}").create(writes("A")))
        .hasExactlyElementsOfTypes(Outcome.Refused.class);
    assertThat(
            open("'create': {"
                    + mutation.formatted("{items}")
                    + ", 'batch': 9, 'results': 'data.save'}")
                .create(writes("A", "B")))
        .hasExactlyElementsOfTypes(Outcome.Created.class, Outcome.Refused.class);
  }

  @Test
  void anOutageEndsASeriesOfSingleRequests() {
    shop.server.inTurn("/x", Answer.text(500, ""));
    assertThat(
            open("'create': '~/x'").create(writes("A", "B", "C", "D", "E", "F", "G")).subList(4, 7))
        .hasExactlyElementsOfTypes(Outcome.Unknown.class, Outcome.Retry.class, Outcome.Retry.class);
    assertThat(bodies()).hasSize(5);
  }

  @Test
  void aConflictUnderAUniqueKeyBecomesAnUpdate() {
    shop.server.inTurn("/x", Answer.text(409, ""));
    shop.server.inTurn("/x/A", Answer.text(204, ""));
    assertThat(
            open("'create': {'url': '~/x', 'id': '{key}', 'idempotent': true}, 'update': '~/x/{id}'")
                .create(writes("A", "B")))
        .hasExactlyElementsOfTypes(Outcome.Created.class, Outcome.Refused.class);
    assertThat(shop.server.requests("/x/A").get(0).body()).contains("Lamp");
  }

  @Test
  void aLookupElsewhereGetsOnlyItsOwnHeaders() {
    try (WebServer index = new WebServer()) {
      find(
          open("'create': '~/x', 'auth': {'bearer': 'hunter2'}, 'find': {'url': '%s?q={key}', 'headers': {'X-Key': 'own'}}"
                  .formatted(index.url("/s")))
              .finders()
              .get(0),
          "A");
      assertThat(index.requests("/s").get(0).headers())
          .containsEntry("X-Key", "own")
          .doesNotContainKey("Authorization");
    }
  }

  @Test
  void noWriteIsSentWhereJavaWouldRepeatIt() {
    System.setProperty("jdk.httpclient.enableAllMethodRetry", "true");
    try {
      assertThat(open("'create': '~/x'").create(writes("A")))
          .hasOnlyElementsOfType(Outcome.Retry.class);
    } finally {
      System.clearProperty("jdk.httpclient.enableAllMethodRetry");
    }
    assertThat(bodies()).isEmpty();
  }

  @Test
  void mistakesInTheConfigurationSayHowToMendThem() {
    Map.of(
            "'create': '~/x/{id}'", "no {id} yet",
            "'create': '~/x/{skew}'", "{skew} names no field",
            "'create': '~/x', 'find': '~/all'", "must name what it looks for",
            "'create': '~/x', 'find': '~/x?q={keys}'", "Give 'batch'",
            "'create': '~/x', 'update': '~/x'", "which item",
            "'create': '~/x', 'delete': '~/x'", "the same for every record",
            "'update': '~/x/{id}'", "needs 'find'")
        .forEach(
            (settings, words) ->
                assertThatThrownBy(() -> open(settings)).hasMessageContaining(words));
  }

  @Test
  void anotherDatabaseIsAnotherDestinationButAnotherTokenIsNot() {
    assertThat(shop.target("'create': '~/x?db=a&token=1'").destination())
        .isEqualTo(shop.target("'create': '~/x?db=a&token=2'").destination())
        .isNotEqualTo(shop.target("'create': '~/x?db=b&token=1'").destination());
  }
}
