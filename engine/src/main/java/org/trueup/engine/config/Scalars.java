package org.trueup.engine.config;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.trueup.api.Setting;
import org.trueup.api.Suggestion;
import org.trueup.api.SyncException;

/** Reads the single values of a configuration. */
public final class Scalars {
  static final String DURATION = "(\\d{1,9}) ?(ms|s|m|h|d)";
  private static final Pattern DURATION_PATTERN = Pattern.compile(DURATION);
  private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9]\\d{0,17})(\\.\\d+)?");

  private Scalars() {}

  static Object read(Setting<?> setting, Node node) {
    if (!(node instanceof Node.Scalar scalar)) {
      throw node.place()
          .error(
              "'%s' takes a single value. Put quotes around text that starts with a brace or bracket."
                  .formatted(setting.name()));
    }
    String text = scalar.text();
    return switch (setting.kind()) {
      case INTEGER -> {
        require(text.matches("\\d{1,9}"), setting, scalar, "Write a whole number.");
        yield Integer.valueOf(text);
      }
      case BOOLEAN -> {
        require(isBoolean(text), setting, scalar, "Write true or false.");
        yield text.matches("(?i)true|yes|on");
      }
      case DURATION -> duration(setting, scalar);
      case CHOICE -> {
        if (!setting.choices().contains(text)) {
          throw wrong(setting, scalar, Suggestion.among(text, setting.choices()));
        }
        yield text;
      }
      default -> text;
    };
  }

  static boolean isBoolean(String text) {
    return text.matches("(?i)true|false|yes|no|on|off");
  }

  /** Returns any YAML as record values. */
  static @Nullable Object value(Node node) {
    if (node instanceof Node.Scalar scalar) {
      String text = scalar.text();
      if (scalar.plain() && NUMBER.matcher(text).matches()) {
        return text.contains(".") ? new BigDecimal(text) : (Object) Long.valueOf(text);
      }
      return scalar.plain() && (text.equals("true") || text.equals("false"))
          ? Boolean.valueOf(text)
          : text;
    } else if (node instanceof Node.Sequence list) {
      List<@Nullable Object> items = new ArrayList<>();
      list.items().forEach(item -> items.add(value(item)));
      return items;
    } else if (node instanceof Node.Block block) {
      Map<String, @Nullable Object> entries = new LinkedHashMap<>();
      block.entries().forEach((key, item) -> entries.put(key, value(item)));
      return entries;
    }
    return null;
  }

  private static Duration duration(Setting<?> setting, Node.Scalar scalar) {
    return duration(scalar.text())
        .orElseThrow(
            () ->
                wrong(
                    setting, scalar, "Write a length of time such as 500ms, 30s, 15m, 2h or 7d."));
  }

  /** Returns the length of time that text such as {@code 15m} stands for, if it does. */
  public static Optional<Duration> duration(String text) {
    Matcher parts = DURATION_PATTERN.matcher(text.equals("0") ? "0s" : text);
    if (!parts.matches()) {
      return Optional.empty();
    }
    return Optional.of(
        Duration.of(
            Long.parseLong(parts.group(1)),
            switch (parts.group(2)) {
              case "ms" -> ChronoUnit.MILLIS;
              case "s" -> ChronoUnit.SECONDS;
              case "m" -> ChronoUnit.MINUTES;
              case "h" -> ChronoUnit.HOURS;
              default -> ChronoUnit.DAYS;
            }));
  }

  private static void require(
      boolean right, Setting<?> setting, Node.Scalar scalar, String remedy) {
    if (!right) {
      throw wrong(setting, scalar, remedy);
    }
  }

  private static SyncException wrong(Setting<?> setting, Node.Scalar scalar, String remedy) {
    return scalar
        .place()
        .error("'%s' cannot be '%s'. %s".formatted(setting.name(), scalar.text(), remedy));
  }
}
