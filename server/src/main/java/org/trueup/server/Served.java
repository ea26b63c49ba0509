package org.trueup.server;

import java.util.Optional;
import org.trueup.api.SyncException;
import org.trueup.engine.Trueup;
import org.trueup.engine.operations.Desk;
import org.trueup.engine.operations.Project;
import org.trueup.engine.service.Service;

/** The configuration that a service has at the moment, for the API and the console. */
final class Served implements AutoCloseable {
  private final Service service;
  private Project project;
  private Trueup trueup;
  private Desk desk;

  /** Stays open until the next reload, for the requests that were under way at the last. */
  private Optional<Desk> formerDesk = Optional.empty();

  Served(Trueup first, Service service) {
    this.service = service;
    project = service.project();
    trueup = first.servedBy(service);
    desk = trueup.openDesk();
  }

  synchronized Trueup trueup() {
    followReload();
    return trueup;
  }

  synchronized Desk desk() {
    followReload();
    return desk;
  }

  /** Returns why the service could not reload, or what it has stopped work on. */
  Optional<String> error() {
    return service.configurationError().map(SyncException::getMessage);
  }

  @SuppressWarnings("ReferenceEquality") // Each load is an object of its own.
  private void followReload() {
    Project latest = service.project();
    if (latest != project) {
      trueup = trueup.servedBy(service);
      Desk next = trueup.openDesk();
      formerDesk.ifPresent(Desk::close);
      formerDesk = Optional.of(desk);
      desk = next;
      project = latest;
    }
  }

  @Override
  public synchronized void close() {
    formerDesk.ifPresent(Desk::close);
    desk.close();
  }
}
