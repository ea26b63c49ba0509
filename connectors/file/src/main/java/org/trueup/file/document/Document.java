package org.trueup.file.document;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.trueup.api.Field;
import org.trueup.api.Format;
import org.trueup.api.Settings;
import org.trueup.api.Shape;
import org.trueup.api.Snapshot;
import org.trueup.api.SyncException;

/**
 * Writes a document only after a dry pass over it has found no fault, since what has gone into a
 * stream cannot be taken back.
 */
public record Document(Settings settings, Syntax syntax) implements Format.Composer {
  @Override
  public void check(List<Shape> shapes) {
    Layout layout = new Layout(settings, syntax, shapes);
    layout.requireFeeds();
    layout.frame(Map.of());
    for (Shape shape : shapes) {
      for (Field field : shape.fields()) {
        Optional<String> reason = syntax.objection(field.name());
        if (reason.isPresent()
            && !shape.discovered()
            && !layout.of(shape.feed()).omitted.contains(field.name())) {
          throw SyncException.configuration(
              "In feed '" + shape.feed() + "', " + reason.get() + ".");
        }
      }
    }
  }

  @Override
  public void compose(Snapshot snapshot, OutputStream out) throws IOException {
    Layout layout = new Layout(settings, syntax, snapshot.shapes());
    layout.requireFeeds();
    Instant time = snapshot.time().truncatedTo(ChronoUnit.SECONDS);
    Object frame =
        layout.frame(
            Map.of(
                "{time}", time.toString(),
                "{date}", LocalDate.ofInstant(time, ZoneOffset.UTC).toString(),
                "{mode}", snapshot.whole() ? "whole" : "changes"));
    Refusals refusals = new Refusals(snapshot);
    Contents contents = new Contents(snapshot, layout, new Marks(settings, syntax), refusals);
    boolean settled = false;
    while (!settled) {
      long before = refusals.revision();
      contents.startPass();
      Optional<String> fault = syntax.screen(frame, contents);
      if (refusals.revision() == before) {
        if (fault.isPresent()) {
          throw SyncException.failed(
              "Nothing is published, as the document is not valid outside its records: %s Check 'header' and 'sections'.%s"
                  .formatted(fault.get().replaceFirst("\\.?$", "."), refusals.first()));
        }
        contents.refuseOrphans();
        settled = refusals.revision() == before || !layout.hasReferences();
      }
    }
    syntax.write(frame, contents, out);
  }

  @Override
  public OptionalLong count(InputStream in, List<Shape> shapes) throws IOException {
    return OptionalLong.of(syntax.count(in, new Layout(settings, syntax, shapes)::hasRecordsAt));
  }
}
