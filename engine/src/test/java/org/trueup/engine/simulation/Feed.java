package org.trueup.engine.simulation;

/** The feeds of a story, in the order of their look-ups. Parts have the fields of products. */
enum Feed {
  CATEGORIES,
  PRODUCTS,
  PARTS;

  @Override
  public String toString() {
    return Records.lowerCase(name());
  }
}
