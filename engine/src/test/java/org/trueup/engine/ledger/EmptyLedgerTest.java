package org.trueup.engine.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmptyLedgerTest {
  @TempDir Path folder;

  private Path file() {
    return folder.resolve("ledger.db");
  }

  private Ledger open() {
    return Ledger.open(LedgerPlace.file(file()), text -> text);
  }

  private Ledger inspect() {
    return Ledger.inspect(LedgerPlace.file(file()), text -> text);
  }

  @Test
  void aTruncatedLedgerIsRefusedUntilItIsRemoved() throws IOException {
    open().close();
    Files.write(file(), new byte[0]);
    assertThatThrownBy(this::open).hasMessageContainingAll("it is empty", "ledger restore");
    assertThatThrownBy(this::inspect).hasMessageContaining("it is empty");
    assertThatThrownBy(this::open).hasMessageContaining("it is empty");
    Files.delete(file());
    open().close();
  }

  @Test
  void aLedgerThatWasLeftHalfMadeIsFinished() {
    LedgerPlace place = LedgerPlace.file(file());
    try (Ledger killed = Ledger.at(place, text -> text)) {
      killed.lease("format", () -> {}).close();
      place.startMaking();
      place.makePrivate();
    }
    assertThat(file()).isEmptyFile();
    inspect().close();
    open().close();
    assertThat(LedgerCheck.of(place)).isEmpty();
  }

  @Test
  void severalMayMakeOneAtOnce() {
    List<CompletableFuture<Void>> makers =
        Stream.generate(() -> CompletableFuture.runAsync(() -> open().close())).limit(4).toList();
    makers.forEach(CompletableFuture::join);
    assertThat(LedgerCheck.of(LedgerPlace.file(file()))).isEmpty();
  }
}
