package org.trueup.engine.capture;

import org.trueup.api.Row;
import org.trueup.api.SourceFile;
import org.trueup.engine.ledger.Hashes;

/**
 * Spells the ref of the problem about a file that is cut short. It stands for that very cut, so an
 * approval covers no other.
 */
public final class CutRef {
  private static final String PREFIX = "cut ";

  private CutRef() {}

  static String of(SourceFile file, Row last) {
    long content = last.digest() != 0 ? last.digest() : Hashes.value(last.fields());
    return PREFIX + Hashes.pair(last.line(), content) + " " + file.name();
  }

  public static boolean matches(String ref) {
    return ref.startsWith(PREFIX);
  }

  static String fileOf(String ref) {
    return ref.substring(ref.indexOf(' ', PREFIX.length()) + 1);
  }
}
