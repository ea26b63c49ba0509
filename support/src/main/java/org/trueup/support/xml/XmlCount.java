package org.trueup.support.xml;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** Counts the records of an XML document without keeping any. */
public final class XmlCount {
  private static final int DEEPEST = 500;

  private XmlCount() {}

  /**
   * Returns how many elements are records, before any damage.
   *
   * @param isRecord takes the local names that lead from below the root to an element
   */
  public static long of(InputStream in, Predicate<List<String>> isRecord) throws IOException {
    XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    factory.setProperty("jdk.xml.maxElementDepth", DEEPEST);
    // Each &amp; counts towards these limits, though no other entity can be declared.
    factory.setProperty("jdk.xml.totalEntitySizeLimit", 0);
    factory.setProperty("jdk.xml.maxGeneralEntitySizeLimit", 0);
    List<String> path = new ArrayList<>();
    long records = 0;
    try {
      // Given bytes that are not UTF-8, the parser would print to the standard error.
      XMLStreamReader xml = factory.createXMLStreamReader(new InputStreamReader(in, UTF_8));
      while (xml.hasNext()) {
        int event = xml.next();
        if (event == XMLStreamConstants.START_ELEMENT) {
          path.add(xml.getLocalName());
          records += isRecord.test(path.subList(1, path.size())) ? 1 : 0;
        } else if (event == XMLStreamConstants.END_ELEMENT) {
          path.remove(path.size() - 1);
        }
      }
    } catch (XMLStreamException damage) {
      if (damage.getNestedException() instanceof IOException failure) {
        throw failure;
      }
    }
    return records;
  }
}
