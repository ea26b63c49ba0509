package org.trueup.http;

import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Recognises a match value that a server has stored in another case, or as a slug. */
final class Normalized {
  private static final Pattern ACCENTS = Pattern.compile("\\p{M}+");
  private static final Pattern PUNCTUATION = Pattern.compile("[^\\p{L}\\p{N}]+");

  private Normalized() {}

  static boolean isFormOf(List<String> stored, List<String> sent) {
    return stored.size() == sent.size()
        && IntStream.range(0, sent.size()).allMatch(at -> isFormOf(stored.get(at), sent.get(at)));
  }

  private static boolean isFormOf(String stored, String sent) {
    String lower = sent.toLowerCase(Locale.ROOT);
    return stored.equalsIgnoreCase(sent)
        || isSlugOf(stored, lower)
        || isSlugOf(
            stored,
            ACCENTS.matcher(Normalizer.normalize(lower, Normalizer.Form.NFD)).replaceAll(""));
  }

  /** Punctuation may become a hyphen or go, but none is added, so C++ is no form of C. */
  private static boolean isSlugOf(String stored, String sent) {
    String pattern =
        PUNCTUATION
            .matcher(sent)
            .replaceAll(
                run ->
                    run.group().equals("-") && run.start() > 0 && run.end() < sent.length()
                        ? "-"
                        : "[-_]?");
    return !stored.isEmpty() && stored.matches(pattern);
  }
}
