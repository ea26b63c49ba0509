package org.trueup.support;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Optional;
import org.trueup.api.ExportTarget;
import org.trueup.api.Flaw;
import org.trueup.api.Format;
import org.trueup.api.Snapshot;
import org.trueup.api.Write;

/** Composes a document and keeps none of it, which shows the records that it refuses. */
public record DryComposition(Format.Composer composer) implements ExportTarget.Export {
  @Override
  public Optional<Flaw> add(Write write) {
    throw new IllegalStateException("A document is composed.");
  }

  @Override
  public void compose(Snapshot snapshot) {
    try {
      composer.compose(snapshot, OutputStream.nullOutputStream());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void publish() {}

  @Override
  public void close() {}
}
