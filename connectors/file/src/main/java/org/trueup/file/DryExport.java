package org.trueup.file;

import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import org.trueup.api.ExportTarget;
import org.trueup.api.ExportTarget.Fingerprint;
import org.trueup.api.Flaw;
import org.trueup.api.Shape;
import org.trueup.api.Snapshot;
import org.trueup.api.Write;

/** An export that is made in full and goes nowhere, for a plan. */
final class DryExport implements ExportTarget.Export {
  private final FileTarget target;
  private final FileContent content;

  DryExport(FileTarget target, List<Shape> shapes) {
    this.target = target;
    content =
        target.writing(
            () ->
                new FileContent(
                    target, OutputStream.nullOutputStream(), target.file().fileName(), shapes));
  }

  @Override
  public Optional<Flaw> add(Write write) {
    return content.add(write);
  }

  @Override
  public void compose(Snapshot snapshot) {
    content.compose(snapshot);
  }

  @Override
  public Optional<Fingerprint> fingerprint() {
    return target.writing(
        () -> {
          content.end(Optional.empty());
          return Optional.of(new Fingerprint(content.digest.text(), ""));
        });
  }

  @Override
  public void publish() {}

  @Override
  public void close() {}
}
