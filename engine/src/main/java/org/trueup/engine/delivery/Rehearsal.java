package org.trueup.engine.delivery;

import java.io.Writer;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.trueup.api.Event;
import org.trueup.api.EventTarget;
import org.trueup.api.ExportTarget;
import org.trueup.api.ExportTarget.Fingerprint;
import org.trueup.api.Flaw;
import org.trueup.api.KeyedTarget;
import org.trueup.api.Outcome;
import org.trueup.api.ReadBack;
import org.trueup.api.Shape;
import org.trueup.api.SyncException;
import org.trueup.api.Target;
import org.trueup.api.Write;

/** Stand-ins for targets that accept everything and write nothing, for a plan. */
public final class Rehearsal {
  private Rehearsal() {}

  public static Route of(Route route) {
    Target standIn =
        route.target() instanceof ExportTarget export
            ? new Exporting(export)
            : route.target() instanceof EventTarget
                ? new Publishing(route.target())
                : new Keyed(route.target());
    return route.withTarget(standIn);
  }

  /** What all stand-ins pass on to the real target, none of which changes it. */
  abstract static class StandIn<T extends Target> {
    final T real;

    StandIn(T real) {
      this.real = real;
    }

    public String destination() {
      return real.destination();
    }

    public void check(List<Shape> shapes) {
      real.check(shapes);
    }

    /** A target that cannot be asked is taken to be as the ledger remembers it. */
    public boolean missing() {
      try {
        return real.missing();
      } catch (SyncException unreachable) {
        return false;
      }
    }

    public boolean readsBack() {
      return real.readsBack();
    }

    public ReadBack readBack(Shape shape) {
      return real.readBack(shape);
    }

    public void close() {}
  }

  private static final class Keyed extends StandIn<Target>
      implements KeyedTarget, KeyedTarget.Writer {
    Keyed(Target real) {
      super(real);
    }

    @Override
    public Writer open(Shape shape) {
      return this;
    }

    @Override
    public List<Outcome> write(List<Write> batch) {
      return Collections.nCopies(batch.size(), Outcome.CONFIRMED);
    }

    @Override
    public int batchSize() {
      return 10_000;
    }
  }

  private static final class Publishing extends StandIn<Target>
      implements EventTarget, EventTarget.Publisher {
    Publishing(Target real) {
      super(real);
    }

    @Override
    public Publisher open(Shape shape) {
      return this;
    }

    @Override
    public Publisher openWorklist(Shape shape) {
      return this;
    }

    @Override
    public CompletableFuture<List<Outcome>> send(List<Event> events) {
      return CompletableFuture.completedFuture(
          Collections.nCopies(events.size(), Outcome.CONFIRMED));
    }
  }

  private static final class Exporting extends StandIn<ExportTarget>
      implements ExportTarget, ExportTarget.Export {
    Exporting(ExportTarget real) {
      super(real);
    }

    @Override
    public boolean whole() {
      return real.whole();
    }

    @Override
    public boolean holdsRecords() {
      return real.holdsRecords();
    }

    @Override
    public boolean composes() {
      return real.composes();
    }

    @Override
    public Optional<Fingerprint> fingerprint(Optional<Fingerprint> known) {
      return real.fingerprint(known);
    }

    @Override
    public OptionalLong count(List<Shape> shapes) {
      return real.count(shapes);
    }

    @Override
    public Optional<String> definition() {
      return real.definition();
    }

    @Override
    public Export begin(List<Shape> shapes) {
      return real.rehearse(shapes).orElse(this);
    }

    @Override
    public Optional<Flaw> add(Write write) {
      return Optional.empty();
    }

    @Override
    public void publish() {}
  }
}
