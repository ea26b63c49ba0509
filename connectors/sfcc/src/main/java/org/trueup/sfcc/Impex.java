package org.trueup.sfcc;

import java.util.List;
import org.trueup.api.Shape;
import org.trueup.api.Snapshot;
import org.trueup.support.xml.XmlWriter;

/** One kind of import file. */
interface Impex {
  String NAMESPACES = "http://www.demandware.com/xml/impex/";

  String id();

  /** Returns where the file lies below a site archive's top folder. */
  String archivePath();

  /** Returns the paths below the root of the elements that stand for a record each. */
  List<List<String>> recordPaths();

  /** Writes all that precedes the records, and leaves the elements around them open. */
  void open(XmlWriter xml);

  void write(Snapshot snapshot, Products products, Output out);

  /** Throws a configuration error unless a feed of products fits. */
  default void check(Shape products) {}
}
