package org.trueup.file.xml;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.xml.XMLConstants;
import org.trueup.api.Flaw;
import org.trueup.api.Settings;
import org.trueup.api.SyncException;
import org.trueup.file.document.Contents;
import org.trueup.file.document.Part;
import org.trueup.file.document.Slot;
import org.trueup.file.document.Syntax;
import org.trueup.file.text.ChangeField;
import org.trueup.support.xml.XmlCount;
import org.trueup.support.xml.XmlTrial;
import org.trueup.support.xml.XmlWriter;
import org.trueup.support.xml.Xsd;

/** Writes a document as XML, and checks it against an XSD. */
final class XmlSyntax implements Syntax {
  private final Settings settings;
  private final Optional<Xsd> schema;
  private final Map<String, String> namespaces = new LinkedHashMap<>();
  private final XmlNames names;

  XmlSyntax(Settings settings) {
    this.settings = settings;
    schema = Xsd.named(settings, XmlFormat.SCHEMA);
    settings.find(XmlFormat.NAMESPACE).ifPresent(uri -> namespaces.put("xmlns", uri));
    Set<String> prefixes = new HashSet<>(Set.of(XMLConstants.XML_NS_PREFIX));
    settings
        .find(XmlFormat.NAMESPACES)
        .orElse(Map.of())
        .forEach(
            (prefix, uri) -> {
              if (!prefix.matches("(?!xml(ns)?$)[A-Za-z_][\\w.-]*") || uri.isEmpty()) {
                throw settings.error(
                    XmlFormat.NAMESPACES,
                    "'namespaces' takes prefixes with their addresses, as in { g: \"urn:example\" }.");
              }
              prefixes.add(prefix);
              namespaces.put("xmlns:" + prefix, uri);
            });
    names = new XmlNames(prefixes);
    if (!settings.get(XmlFormat.LANGUAGE).startsWith("@")) {
      throw settings.error(XmlFormat.LANGUAGE, "'language' takes an attribute, such as \"@lang\".");
    }
  }

  @Override
  public List<String> path(String at) {
    List<String> path = Stream.of(at.split("/", -1)).filter(name -> !name.isEmpty()).toList();
    if (path.isEmpty() || at.startsWith("/") || at.contains("@") || at.contains("#")) {
      throw SyncException.configuration(
          "'at' takes the names of elements below the root or the outer record, as in products/product. It cannot be '%s'."
              .formatted(at));
    }
    return path;
  }

  @Override
  public List<String> usualPath(String feed, boolean alone) {
    return alone ? List.of("record") : List.of(feed, "record");
  }

  @Override
  public String changeField() {
    return "@" + ChangeField.NAME;
  }

  @Override
  public Optional<String> objection(String name) {
    return names.objection(name);
  }

  @Override
  public Optional<String> screen(Object frame, Contents contents) {
    XmlTrial trial = new XmlTrial(schema);
    try (ResumedPass pass = new ResumedPass(contents)) {
      while (true) {
        AtomicReference<XmlElements> elements = new AtomicReference<>();
        Optional<Flaw> flaw =
            trial.flawOf(
                xml -> {
                  XmlElements attempt = elements(xml, pass::resume);
                  elements.set(attempt);
                  root(attempt, frame);
                });
        Part culprit = Objects.requireNonNull(elements.get()).current;
        if (flaw.isEmpty() || culprit == null || pass.isRepeating()) {
          return flaw.map(Flaw::reason);
        }
        contents.refuse(culprit, flaw.get());
      }
    }
  }

  @Override
  public void write(Object frame, Contents contents, OutputStream out) throws IOException {
    XmlWriter xml = new XmlWriter(out).declaration();
    root(
        elements(
            xml,
            (slot, writer) -> {
              try (Stream<Part> parts = contents.parts(slot)) {
                parts.forEach(writer);
              }
            }),
        frame);
    xml.finish();
  }

  @Override
  public String asFound(String name) {
    String written = names.objection(name).isEmpty() ? names.of(name, "") : name;
    return written.substring(written.indexOf(':') + 1);
  }

  @Override
  public long count(InputStream in, Predicate<List<String>> isRecord) throws IOException {
    return XmlCount.of(in, isRecord);
  }

  private XmlElements elements(XmlWriter xml, BiConsumer<Slot, Consumer<Part>> records) {
    return new XmlElements(xml, names, settings.get(XmlFormat.LANGUAGE), records);
  }

  private void root(XmlElements elements, Object frame) {
    elements.root(settings.get(XmlFormat.ROOT), namespaces, (Map<?, ?>) frame);
  }
}
