package org.trueup.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.trueup.testkit.Samples.PRODUCTS;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.trueup.api.ExportTarget;
import org.trueup.api.ExportTarget.Fingerprint;
import org.trueup.api.Write;

/** What every {@link ExportTarget} promises. A connector's test extends this. */
public abstract class ExportTargetContract {
  /** Returns a new target for this test's destination, which holds nothing when the test starts. */
  protected abstract ExportTarget target() throws Exception;

  /**
   * Returns the records of each document that a consumer can see, oldest first. A value has its
   * type's class or is that value's text.
   */
  protected abstract List<List<Map<String, @Nullable Object>>> published() throws Exception;

  /**
   * Returns what the destination's name may not hold: passwords, and the configuration's folder.
   */
  protected abstract List<String> secrets();

  @Test
  void readsBackWhatItWrote() throws Exception {
    ReadBacks.assertLists(target(), List.of());
    publish(Samples.awkwardProducts());
    ReadBacks.assertLists(target(), Samples.awkwardProducts());
  }

  @Test
  void writesExactValuesInOrder() throws Exception {
    publish(Samples.awkwardProducts());
    assertPublished(List.of(Samples.awkwardProducts()));
  }

  @Test
  void nothingIsVisibleUntilItIsPublished() throws Exception {
    try (ExportTarget.Export export = begin(Samples.products(5_000))) {
      assertPublished(List.of());
      export.publish();
      assertPublished(List.of(Samples.products(5_000)));
    }
  }

  @Test
  void anUnpublishedExportLeavesTheOldOneIntact() throws Exception {
    publish(Samples.products(2));
    begin(Samples.products(5_000)).close();
    assertPublished(List.of(Samples.products(2)));
  }

  @Test
  void anExportThatWasNeverClosedDoesNotBlockTheNext() throws Exception {
    ExportTarget.Export crashed = begin(Samples.products(5_000));
    publish(Samples.products(2));
    assertPublished(List.of(Samples.products(2)));
    crashed.close();
    assertPublished(List.of(Samples.products(2)));
  }

  @Test
  void aWholeExportReplacesTheLastAndADeltaFollowsIt() throws Exception {
    publish(Samples.products(3));
    publish(Samples.products(1));
    assertPublished(
        target().whole()
            ? List.of(Samples.products(1))
            : List.of(Samples.products(3), Samples.products(1)));
  }

  @Test
  void knowsWhetherTheNextExportWouldReplaceRecords() throws Exception {
    assertThat(target().holdsRecords()).isFalse();
    publish(Samples.products(1));
    assertThat(target().holdsRecords()).isEqualTo(target().whole());
  }

  @Test
  void aDeleteEmptiesAWholeExportAndShowsItsLastRecordInADelta() throws Exception {
    List<Map<String, @Nullable Object>> one = Samples.products(1);
    publish(one);
    try (ExportTarget.Export export = begin(List.of())) {
      if (!target().whole()) {
        assertThat(export.add(Samples.write(PRODUCTS, Write.Kind.DELETE, one.get(0)))).isEmpty();
      }
      export.publish();
    }
    assertPublished(target().whole() ? List.of(List.of()) : List.of(one, one));
    assertThat(target().holdsRecords()).isFalse();
    assertThat(target().missing()).isFalse();
  }

  @Test
  void aFingerprintIsKnownBeforehandAndChangesOnlyWithTheContent() throws Exception {
    assertThat(target().fingerprint(Optional.empty())).isEmpty();
    Optional<Fingerprint> first = publishWithFingerprint(Samples.products(3));
    assertThat(contentOf(target().fingerprint(Optional.empty()))).isEqualTo(contentOf(first));
    assertThat(contentOf(target().fingerprint(first))).isEqualTo(contentOf(first));
    assertThat(contentOf(publishWithFingerprint(Samples.products(3)))).isEqualTo(contentOf(first));

    List<Map<String, @Nullable Object>> reversed = new ArrayList<>(Samples.products(3));
    Collections.reverse(reversed);
    Optional<Fingerprint> second = publishWithFingerprint(reversed);
    assertThat(contentOf(target().fingerprint(first))).isEqualTo(contentOf(second));
    first.ifPresent(known -> assertThat(contentOf(second)).isNotEqualTo(contentOf(first)));
  }

  @Test
  void countsTheRecordsInPlaceExactlyOrNotAtAll() throws Exception {
    assertThat(target().count(List.of(PRODUCTS)).orElse(0)).isZero();
    publish(Samples.awkwardProducts());
    assertThat(target().count(List.of(PRODUCTS)))
        .isIn(OptionalLong.empty(), OptionalLong.of(Samples.awkwardProducts().size()));
  }

  @Test
  void aRehearsalChangesNothing() throws Exception {
    Optional<ExportTarget.Export> rehearsal = target().rehearse(List.of(PRODUCTS));
    if (rehearsal.isPresent()) {
      try (ExportTarget.Export export = rehearsal.get()) {
        add(export, Samples.products(2)).publish();
      }
    }
    assertPublished(List.of());
  }

  @Test
  void checkingChangesNothing() throws Exception {
    target().check(List.of(PRODUCTS));
    assertPublished(List.of());
    publish(Samples.products(2));
    target().check(List.of(PRODUCTS));
    assertPublished(List.of(Samples.products(2)));
  }

  @Test
  void namesItsDestinationWithoutSecrets() throws Exception {
    String destination = target().destination();
    assertThat(destination).isNotBlank().isEqualTo(target().destination());
    assertThat(secrets()).noneMatch(destination::contains);
  }

  private ExportTarget.Export begin(List<Map<String, @Nullable Object>> records) throws Exception {
    return add(target().begin(List.of(PRODUCTS)), records);
  }

  private static ExportTarget.Export add(
      ExportTarget.Export export, List<Map<String, @Nullable Object>> records) {
    for (Map<String, @Nullable Object> record : records) {
      assertThat(export.add(Samples.write(PRODUCTS, Write.Kind.CREATE, record))).isEmpty();
    }
    return export;
  }

  private void publish(List<Map<String, @Nullable Object>> records) throws Exception {
    try (ExportTarget.Export export = begin(records)) {
      export.publish();
    }
  }

  private Optional<Fingerprint> publishWithFingerprint(List<Map<String, @Nullable Object>> records)
      throws Exception {
    try (ExportTarget.Export export = begin(records)) {
      Optional<Fingerprint> draft = target().whole() ? export.fingerprint() : Optional.empty();
      export.publish();
      Optional<Fingerprint> stamped = target().whole() ? export.fingerprint() : Optional.empty();
      assertThat(contentOf(stamped)).isEqualTo(contentOf(draft));
      return stamped;
    }
  }

  private static Optional<String> contentOf(Optional<Fingerprint> fingerprint) {
    return fingerprint.map(Fingerprint::content);
  }

  private void assertPublished(List<List<Map<String, @Nullable Object>>> expected)
      throws Exception {
    assertThat(published().stream().map(records -> Samples.spelled(PRODUCTS, records)).toList())
        .isEqualTo(expected.stream().map(records -> Samples.spelled(PRODUCTS, records)).toList());
  }
}
