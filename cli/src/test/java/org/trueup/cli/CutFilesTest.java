package org.trueup.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.trueup.engine.Trueup;
import org.trueup.engine.run.Progress;

/** Real files that break off, or go back in time. */
class CutFilesTest {
  private static final String WHOLE = "sku,price\nA,129.99\nB,129.99\nC,129.99\nD,129.99\n";

  @TempDir Path folder;
  private final List<String> notices = new ArrayList<>();
  private String feed = "from: { file: in.csv }";
  private Instant modified = Instant.parse("2020-01-01T00:00:00Z");

  private Trueup trueup() {
    return Trueup.builder()
        .progress(
            new Progress() {
              @Override
              public void notice(String text) {
                notices.add(text);
              }
            })
        .openText(
            "feeds: { p: { key: sku, %s } }\ntargets: { out: { to: { file: out.jsonl } } }"
                .formatted(feed),
            folder);
  }

  private void write(String name, String content) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    Files.setLastModifiedTime(Files.writeString(file, content), FileTime.from(modified));
  }

  private int run(String name, String content) throws IOException {
    write(name, content);
    return trueup().run().exitCode();
  }

  private int approve() {
    return trueup().approve(List.of(), trueup().held(List.of(), 1).token()).exitCode();
  }

  private String exported() throws IOException {
    return Files.readString(folder.resolve("out.jsonl"));
  }

  private static String cutAfter(String text) {
    return WHOLE.substring(0, WHOLE.indexOf(text) + text.length());
  }

  @ParameterizedTest
  @ValueSource(strings = {"C,12", "C,129.99", "D,12", "D"})
  void aCutChangesNothingUntilTheWholeFileArrives(String end) throws IOException {
    run("in.csv", WHOLE);
    String before = exported();

    for (int runs = 0; runs < 2; runs++) {
      assertThat(run("in.csv", cutAfter(end))).isEqualTo(3);
      assertThat(exported()).isEqualTo(before);
    }
    assertThat(run("in.csv", WHOLE)).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"C,12", "D,12"})
  void anApprovalTakesTheFileAsItIsAndLaterOnesWithoutALineBreak(String end) throws IOException {
    run("in.csv", WHOLE);
    run("in.csv", cutAfter(end));

    assertThat(approve()).isZero();
    assertThat(exported()).endsWith("\"12\"}\n");
    assertThat(run("in.csv", WHOLE.strip())).isZero();
  }

  @Test
  void anApprovalCoversNoOtherCut() throws IOException {
    run("in.csv", WHOLE);
    run("in.csv", cutAfter("D,12"));
    write("in.csv", cutAfter("D,1"));

    assertThat(approve()).isEqualTo(3);
    assertThat(exported()).endsWith("\"129.99\"}\n");
  }

  @Test
  void aFileThatLosesOnlyItsLineBreakIsWhole() throws IOException {
    run("in.csv", WHOLE);
    assertThat(run("in.csv", WHOLE.strip().replace("129.99", "\"129.99\""))).isZero();
  }

  @Test
  void jsonLinesThatEndAfterARecordHoldTheirDeletes() throws IOException {
    feed = "from: { file: in.jsonl }";
    run("in.jsonl", "{\"sku\":\"A\"}\n{\"sku\":\"B\"}\n");

    assertThat(run("in.jsonl", "{\"sku\":\"A\"}")).isEqualTo(3);
    assertThat(exported()).contains("B");
  }

  @ParameterizedTest
  @CsvSource({"in/1.csv, false", "in/3.csv, true"})
  void aFolderKnowsEachFileAndWhichOneTheNewestReplaces(String cut, boolean newest)
      throws IOException {
    feed = "from: { file: { path: in/*.csv, newest: %s } }".formatted(newest);
    write("in/1.csv", WHOLE);
    assertThat(run("in/2.csv", newest ? WHOLE : "sku,price\nE,5")).isZero();

    assertThat(run(cut, cutAfter("C,12"))).isEqualTo(3);
    assertThat(exported()).doesNotContain("\"12\"");
    assertThat(run(cut, WHOLE)).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"A,1\nA,2\nB,1\nB,2\n", "A,1\nB,1\nA,2\nB,2\n"})
  void noGroupLosesRowsToACut(String rows) throws IOException {
    feed = "from: { file: in.csv }, group: sku";
    run("in.csv", "sku,size\n" + rows);
    String before = exported();

    for (int end : List.of(3, 7, 11)) {
      assertThat(run("in.csv", "sku,size\n" + rows.substring(0, end))).isEqualTo(3);
      assertThat(exported()).isEqualTo(before);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFileUnderANewNameIsComparedWithTheOneThatItFollows(boolean takenAway) throws IOException {
    feed = "from: { file: in/*.csv }";
    run("in/1.csv", WHOLE);
    if (takenAway) {
      Files.delete(folder.resolve("in/1.csv"));
    }

    assertThat(run("in/2.csv", cutAfter("B,12"))).isEqualTo(3);
    assertThat(exported()).doesNotContain("\"12\"");
    assertThat(approve()).isZero();
    assertThat(run("in/3.csv", "sku,price\nE,5")).isZero();
  }

  @Test
  void aSeriesThatNeverEndsWithALineBreakIsWholeBesideOneThatDoes() throws IOException {
    feed = "from: { file: in/*.csv }";
    write("in/a1.csv", "sku,price\nE,5");
    run("in/b1.csv", WHOLE);

    assertThat(run("in/a2.csv", "sku,price\nE,6")).isZero();
  }

  @Test
  void aWholeFileWithOtherKeysIsNotCalledCutShort() throws IOException {
    String rows =
        IntStream.range(0, 12).mapToObj(n -> "a" + n + ",1\n").collect(Collectors.joining());
    run("in.csv", "sku,price\n" + rows);

    assertThat(run("in.csv", "sku,price\n" + rows.replace('a', 'b'))).isEqualTo(3);
    assertThat(trueup().held(List.of(), 1).toString())
        .contains("not deleted")
        .doesNotContain("cut short");
  }

  @Test
  void anOlderFileGetsOneNotice() throws IOException {
    run("in.csv", WHOLE);
    modified = modified.minusSeconds(60);

    assertThat(run("in.csv", WHOLE)).isZero();
    run("in.csv", WHOLE);
    assertThat(notices).singleElement().asString().contains("in.csv", "older");
  }

  @Test
  void aFileThatEndsInALineIsReadOnceItHasBeenQuiet() throws IOException {
    modified = Instant.now().minusMillis(500);

    assertThat(run("in.csv", WHOLE.strip())).isZero();
    assertThat(Instant.now()).isAfter(modified.plusSeconds(2));
  }
}
