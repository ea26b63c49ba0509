package org.trueup.sql;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.trueup.api.BadValueException;
import org.trueup.api.Limits;
import org.trueup.api.Values;
import org.trueup.support.IsoTimes;

/** Turns a value into a kind of column's own, or throws {@link BadValueException} if that loses. */
final class Conversion {
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?");
  private static final Pattern LEADING_ZERO = Pattern.compile("[+-]?0\\d");
  private static final Pattern UUID =
      Pattern.compile(
          "\\{?(\\p{XDigit}{8})-?(\\p{XDigit}{4})-?(\\p{XDigit}{4})-?(\\p{XDigit}{4})-?(\\p{XDigit}{12})}?");

  private Conversion() {}

  /** Returns null for blank text in a column that does not hold text. */
  static @Nullable Object to(ColumnKind kind, Object original) {
    Object value = original;
    if (original instanceof String text && !kind.holdsText()) {
      String trimmed = Values.trim(text);
      if (trimmed.isEmpty()) {
        return null;
      }
      value = kind == ColumnKind.OTHER || kind == ColumnKind.JSON ? text : trimmed;
    }
    return switch (kind) {
      case TEXT, OTHER -> text(value);
      case PADDED_TEXT -> Cells.withoutPadding(text(value));
      case INTEGER -> integer(value);
      case FLAG -> integer(value instanceof String text && !isNumber(text) ? bool(text) : value);
      case DECIMAL -> decimal(value);
      case FLOAT -> unchanged(decimal(value), Cells.decimal(decimal(value).floatValue()));
      case DOUBLE -> unchanged(decimal(value), Cells.decimal(decimal(value).doubleValue()));
      case BOOLEAN -> bool(value);
      case DATE -> date(value);
      case TIMESTAMP, ZONED_TIMESTAMP -> timestamp(value);
      case UUID -> uuid(value);
      case JSON -> text(value instanceof String ? value : Values.json(value));
      case BINARY -> base64(value);
      case ARRAY -> list(value);
      case SQLITE_NUMBER -> sqliteNumber(decimal(value));
      case SQLITE_NUMBER_OR_TEXT ->
          isNumber(Values.text(value).strip()) ? numberSpelledAlike(value) : untyped(value);
      case SQLITE_UNTYPED -> untyped(value);
    };
  }

  static boolean isNumber(String text) {
    return text.length() <= 2 * Limits.DIGITS && NUMBER.matcher(text).matches();
  }

  private static String text(Object value) {
    String text = Values.text(value);
    if (text.indexOf(0) >= 0) {
      throw new BadValueException("holds a NUL character");
    }
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))) {
        // A driver would write a question mark for half a pair.
        if (!StandardCharsets.UTF_8.newEncoder().canEncode(text)) {
          throw new BadValueException("holds half of a Unicode character");
        }
        break;
      }
    }
    return text;
  }

  private static Object untyped(Object value) {
    return value instanceof Long || value instanceof Boolean ? integer(value) : text(value);
  }

  private static Long integer(Object value) {
    if (value instanceof Long whole) {
      return whole;
    }
    BigDecimal number = decimal(value);
    try {
      return number.longValueExact();
    } catch (ArithmeticException e) {
      throw new BadValueException(
          number.stripTrailingZeros().scale() > 0 ? "not a whole number" : "too large");
    }
  }

  private static BigDecimal decimal(Object value) {
    if (value instanceof BigDecimal number) {
      return number;
    } else if (value instanceof Long whole) {
      return BigDecimal.valueOf(whole);
    } else if (value instanceof Boolean yes) {
      return yes ? BigDecimal.ONE : BigDecimal.ZERO;
    } else if (value instanceof String text && isNumber(text)) {
      return parseDecimal(text);
    }
    throw new BadValueException("not a number");
  }

  private static BigDecimal parseDecimal(String text) {
    if (LEADING_ZERO.matcher(text).lookingAt()) {
      throw new BadValueException("would lose its leading zeros");
    }
    try {
      BigDecimal number = new BigDecimal(text);
      if (number.scale() <= Limits.DIGITS
          && (long) number.precision() - number.scale() <= Limits.DIGITS) {
        return number;
      }
    } catch (NumberFormatException ignored) {
      // Only an enormous exponent gets here.
    }
    throw new BadValueException("more than " + Limits.DIGITS + " digits");
  }

  private static BigDecimal unchanged(BigDecimal number, BigDecimal stored) {
    if (stored.compareTo(number) != 0) {
      throw new BadValueException("would be rounded to " + stored.toPlainString());
    }
    return stored;
  }

  private static Object sqliteNumber(BigDecimal number) {
    BigDecimal whole = BigDecimal.valueOf(number.longValue());
    return whole.compareTo(number) == 0
        ? (Object) whole.longValue()
        : unchanged(number, Cells.decimal(number.doubleValue()));
  }

  private static Object numberSpelledAlike(Object value) {
    Object number = sqliteNumber(decimal(value instanceof String text ? text.strip() : value));
    if (value instanceof String && !Values.text(number).equals(value)) {
      throw new BadValueException("would become the number " + Values.text(number));
    }
    return number;
  }

  private static Boolean bool(Object value) {
    if (value instanceof Boolean yes) {
      return yes;
    }
    return switch (Values.text(value).toLowerCase(Locale.ROOT)) {
      case "true", "t", "yes", "y", "1" -> true;
      case "false", "f", "no", "n", "0" -> false;
      default -> throw new BadValueException("not true or false");
    };
  }

  private static LocalDate date(Object value) {
    LocalDate date;
    if (value instanceof LocalDate given) {
      date = given;
    } else {
      Instant time = timestamp(value);
      date = LocalDate.ofInstant(time, ZoneOffset.UTC);
      if (!Times.startOf(date).equals(time)) {
        throw new BadValueException("would lose its time of day");
      }
    }
    if (date.getYear() < 1 || date.getYear() > 9999) {
      throw Times.outOfRange();
    }
    return date;
  }

  private static Instant timestamp(Object value) {
    return Times.inRange(
        IsoTimes.of(value)
            .orElseThrow(
                () ->
                    new BadValueException(
                        "not a date or time such as 2024-12-31 or 2024-12-31T23:59:00Z")));
  }

  private static String uuid(Object value) {
    Matcher parts = UUID.matcher(Values.text(value));
    if (!parts.matches()) {
      throw new BadValueException("not a UUID");
    }
    return parts.replaceFirst("$1-$2-$3-$4-$5").toLowerCase(Locale.ROOT);
  }

  private static String base64(Object value) {
    String text = Values.text(value);
    try {
      if (Base64.getEncoder().encodeToString(Base64.getDecoder().decode(text)).equals(text)) {
        return text;
      }
    } catch (IllegalArgumentException ignored) {
      // Reported below, along with text that would come back differently.
    }
    throw new BadValueException("not Base64 text");
  }

  private static Object list(Object value) {
    if (value instanceof List) {
      return value;
    }
    throw new BadValueException("not a list");
  }
}
