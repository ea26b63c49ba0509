package org.trueup.file.document;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** How XML or JSON spells and checks a document. */
public interface Syntax {
  /** Returns the names in a path such as a section's {@code at}. */
  List<String> path(String at);

  /** Returns where a feed's records stand if nothing says so. */
  List<String> usualPath(String feed, boolean alone);

  /** Returns the field that marks a change if nothing names one. */
  String changeField();

  /** Returns why a field cannot have this name, if so. */
  default Optional<String> objection(String name) {
    return Optional.empty();
  }

  /**
   * Goes through the document without writing it, and refuses each record that it may not hold.
   *
   * @param frame the header with a {@link Slot} for each section, or else one slot
   * @return what is wrong outside the records, which may be the result of a refusal
   */
  Optional<String> screen(Object frame, Contents contents);

  /** Writes a document in which {@link #screen} found nothing. */
  void write(Object frame, Contents contents, OutputStream out) throws IOException;

  /** Returns a name of a path as {@link #count} finds it in a document. */
  default String asFound(String name) {
    return name;
  }

  /** Returns how many records a document has before any damage, given a test of their paths. */
  long count(InputStream in, Predicate<List<String>> isRecord) throws IOException;
}
