package org.trueup.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.trueup.api.SyncException;
import org.trueup.api.Values;

/** Standard output and error. Lines pass through {@link Text#visible}, as they hold users' data. */
final class Console {
  private static final String ERASE_LINE = "\r\033[K";

  private final PrintWriter out;
  private final PrintWriter err;
  private final boolean outIsTerminal;
  private final int errColumns;
  private boolean showingBar;

  /** {@code errColumns} is 0 unless standard error is a terminal. */
  Console(Writer out, Writer err, boolean outIsTerminal, int errColumns) {
    this.out = new PrintWriter(out);
    this.err = new PrintWriter(err);
    this.outIsTerminal = outIsTerminal;
    this.errColumns = errColumns;
  }

  /** Java cannot tell which of its streams is a terminal, so the launcher says. */
  static Console ofProcess() {
    return new Console(
        new PrintWriter(new FileOutputStream(FileDescriptor.out), false, UTF_8),
        new PrintWriter(new FileOutputStream(FileDescriptor.err), false, UTF_8),
        Boolean.getBoolean("trueup.stdout.terminal"),
        Integer.getInteger("trueup.stderr.columns", 0));
  }

  /** Prints one line of the result. */
  void print(String line) {
    out.append(Text.visible(line)).append('\n');
  }

  void json(Map<String, ?> object) {
    // What is left to escape stands inside strings, where JSON reads the escapes back.
    print(Values.json(object));
  }

  /**
   * Prints an object that ends in a list, each element as {@code elements} hands it over. Nothing
   * is printed before the first, so that an early failure is the only object.
   */
  void jsonList(Map<String, ?> before, String name, Consumer<Consumer<Map<String, ?>>> elements) {
    Map<String, Object> withEmptyList = new LinkedHashMap<>(before);
    withEmptyList.put(name, List.of());
    String whole = Text.visible(Values.json(withEmptyList));
    String opening = whole.substring(0, whole.length() - "]}".length());
    AtomicBoolean opened = new AtomicBoolean();
    elements.accept(
        element ->
            out.append(opened.getAndSet(true) ? "," : opening)
                .append(Text.visible(Values.json(element))));
    print(opened.get() ? "]}" : opening + "]}");
  }

  /** Returns standard output for a file format, whose cells go through {@link #cell}. */
  Writer data() {
    return out;
  }

  /** Returns a value exactly for a file or pipe, and made harmless for a terminal. */
  String cell(String value) {
    return outIsTerminal ? Text.visible(value) : value;
  }

  void error(String message) {
    note("error: " + message);
  }

  /** Prints a message of one or more lines to standard error. */
  synchronized void note(String message) {
    out.flush();
    hideBar();
    message.lines().forEach(line -> err.append(Text.visible(line)).append('\n'));
    err.flush();
  }

  void trace(Throwable thrown) {
    StringWriter trace = new StringWriter();
    thrown.printStackTrace(new PrintWriter(trace));
    note(trace.toString().replace("\t", "  "));
  }

  boolean canShowBar() {
    return errColumns > 0;
  }

  /** Replaces the terminal's last line. It is cut to fit, since a wrapped line cannot be erased. */
  synchronized void showBar(String line) {
    err.append(ERASE_LINE).append(Text.shorten(Text.visible(line), errColumns - 1)).flush();
    showingBar = true;
  }

  synchronized void hideBar() {
    if (showingBar) {
      err.append(ERASE_LINE).flush();
      showingBar = false;
    }
  }

  void flush() {
    out.flush();
  }

  /** Makes sure that the whole result was written. */
  void finish() {
    if (out.checkError()) {
      throw SyncException.failed("The output is incomplete: the disk is full or the pipe closed.");
    }
  }
}
