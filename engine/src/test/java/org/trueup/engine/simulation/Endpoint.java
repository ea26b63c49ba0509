package org.trueup.engine.simulation;

import java.util.List;
import org.trueup.api.Shape;

/** What every simulated {@link Target} has: an address, and room for records of any shape. */
abstract class Endpoint {
  private final String address;

  Endpoint(String address) {
    this.address = address;
  }

  public final String destination() {
    return address;
  }

  public final void check(List<Shape> shapes) {}
}
