package org.trueup.engine.config;

import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.trueup.api.Setting;
import org.trueup.api.Values;

/** The parser's rules, for code that describes or writes a configuration. */
public final class Grammar {
  public static final String CONNECTION = SettingsParser.CONNECTION;
  public static final String INCLUDE = YamlReader.INCLUDE;
  public static final String DURATION = Scalars.DURATION;

  private Grammar() {}

  /** Returns keys by name, with one for each component whose options may stand among them. */
  public static Map<String, Setting<?>> keys(List<Setting<?>> declared, Catalog catalog) {
    return SettingsParser.withOptions(declared, catalog);
  }

  /** Returns the key for which a lone boolean stands in place of a group, if it has one. */
  public static Optional<Setting<?>> switchOf(List<Setting<?>> keys) {
    return keys.stream()
        .filter(key -> key.kind() == Setting.Kind.BOOLEAN && key.is(Setting.Trait.SHORTHAND))
        .findFirst();
  }

  public static String roleName(Class<?> role) {
    return Catalog.roleName(role);
  }

  /** Returns the YAML that the parser reads as exactly this text. */
  public static String quote(String text) {
    return oneLine(Values.json(YamlReader.VARIABLE.matcher(text).replaceAll("\\$$0")));
  }

  /** Escapes the characters that would end a line of YAML, or that it does not allow. */
  public static String oneLine(String text) {
    StringBuilder out = new StringBuilder();
    for (int c : text.codePoints().toArray()) {
      switch (Character.getType(c)) {
        case Character.CONTROL,
            Character.FORMAT,
            Character.SURROGATE,
            Character.UNASSIGNED,
            Character.LINE_SEPARATOR,
            Character.PARAGRAPH_SEPARATOR ->
            out.append(
                Character.isBmpCodePoint(c)
                    ? "\\u" + HexFormat.of().toHexDigits((char) c)
                    : "\\U" + HexFormat.of().toHexDigits(c));
        default -> out.appendCodePoint(c);
      }
    }
    return out.toString();
  }
}
