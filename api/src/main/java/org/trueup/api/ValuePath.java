package org.trueup.api;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A name in a record, or a way into its nested values: {@code sys.id}, {@code images[0].url},
 * {@code images[*].url} or {@code name[@lang=en]}. A name after a list is read from each element,
 * and a lone value counts as a list of one, since XML cannot tell them apart.
 */
public final class ValuePath implements Accessor {
  /**
   * An object with this name in it stands for that text, as an XML element with attributes does.
   */
  public static final String TEXT = "#text";

  private static final Pattern STEP =
      Pattern.compile("\\[(?:(\\d{1,9})|(\\*)|([^=\\]]+)=([^\\]]*))]|[^.\\[]+|\\[");

  /** A name, or else a position, or else the elements whose {@code name} has a {@code value}. */
  private record Step(String name, int position, @Nullable String value) {
    static final Step ALL = new Step("", -1, null);

    boolean isName() {
      return !name.isEmpty() && value == null;
    }
  }

  private static final List<@Nullable Object> IN_NO_ELEMENT =
      Collections.unmodifiableList(new ArrayList<>());

  private final String whole;
  private final List<Step> steps;

  private ValuePath(String whole, List<Step> steps) {
    this.whole = whole.intern();
    this.steps = steps;
  }

  /** Parses a path. The path {@code .} is the value that it is read from. */
  public static ValuePath parse(String path) {
    if (path.indexOf('.') < 0 && path.indexOf('[') < 0) {
      return name(path);
    }
    return new ValuePath(
        path,
        STEP.matcher(path)
            .results()
            .map(
                step ->
                    step.group(1) != null
                        ? new Step("", Integer.parseInt(step.group(1)), null)
                        : step.group(2) != null
                            ? Step.ALL
                            : step.group(3) != null
                                ? new Step(
                                    step.group(3),
                                    -1,
                                    step.group(4).replaceAll("^(['\"])(.*)\\1$", "$2"))
                                : new Step(step.group(), -1, null))
            .toList());
  }

  /** Returns the path of one name, whatever characters it holds. */
  public static ValuePath name(String name) {
    return new ValuePath(name, List.of(new Step(name.intern(), -1, null)));
  }

  /** Returns the record's own name at which the path starts, or none. */
  @Override
  public List<String> names() {
    return !steps.isEmpty() && steps.get(0).isName() ? List.of(steps.get(0).name()) : List.of();
  }

  /** Returns whether the path is one name and no more. */
  public boolean isName() {
    return steps.size() == 1 && steps.get(0).isName();
  }

  /** Returns this path from a first name that is spelled another way. */
  public ValuePath startingAt(String name) {
    return new ValuePath(
        whole, Stream.concat(Stream.of(new Step(name, -1, null)), steps.stream().skip(1)).toList());
  }

  /** Returns the value, or {@link Names#ABSENT}. A name with dots in it wins over a path. */
  @Override
  public @Nullable Object read(@Nullable Object root) {
    if (root instanceof Map<?, ?> record) {
      Object direct = member(record, whole);
      if (direct != Names.ABSENT || (isName() && steps.get(0).name().equals(whole))) {
        return direct;
      }
    }
    return walk(root, 0);
  }

  private @Nullable Object walk(@Nullable Object value, int at) {
    if (at == steps.size() || value == null || value == Names.ABSENT) {
      return value;
    }
    Step step = steps.get(at);
    if (step.position() >= 0) {
      List<?> elements = elements(value);
      return step.position() < elements.size()
          ? walk(elements.get(step.position()), at + 1)
          : Names.ABSENT;
    } else if (step.equals(Step.ALL)) {
      return walkEach(elements(value), at + 1);
    } else if (step.value() != null) {
      ValuePath test = parse(step.name());
      List<?> matching =
          elements(value).stream()
              .filter(element -> matches(test.read(element), step.value()))
              .toList();
      return matching.isEmpty()
          ? Names.ABSENT
          : matching.size() == 1 ? walk(matching.get(0), at + 1) : walkEach(matching, at + 1);
    } else if (value instanceof List<?> list) {
      return walkEach(list, at);
    }
    Object container = value instanceof Localized localized ? localized.byLanguage() : value;
    return container instanceof Map<?, ?> object
        ? walk(member(object, step.name()), at + 1)
        : step.name().equals(TEXT) ? walk(value, at + 1) : Names.ABSENT;
  }

  private List<@Nullable Object> walkEach(List<?> elements, int at) {
    List<@Nullable Object> found = new ArrayList<>();
    boolean reached = at == steps.size();
    for (Object element : elements) {
      Object inner = walk(element, at);
      reached |= isFound(inner);
      if (inner instanceof List<?> several && at < steps.size()) {
        found.addAll(several);
      } else if (inner != Names.ABSENT) {
        found.add(inner);
      }
    }
    return reached ? found : IN_NO_ELEMENT;
  }

  /** Returns whether a value is there. A name that none of a list's elements has is not. */
  public boolean isPresentIn(@Nullable Object root) {
    return isFound(read(root));
  }

  @SuppressWarnings("ReferenceEquality") // Only its identity tells it from a list that is empty.
  private static boolean isFound(@Nullable Object value) {
    return value != Names.ABSENT && value != IN_NO_ELEMENT;
  }

  /** An empty value finds the elements that lack the name. */
  private static boolean matches(@Nullable Object found, String wanted) {
    Object text = textOf(found);
    return (text == null || text == Names.ABSENT)
        ? wanted.isEmpty()
        : Values.text(text).equals(wanted);
  }

  @SuppressWarnings("unchecked") // Only read from.
  private static @Nullable Object member(Map<?, ?> object, String name) {
    return ((Map<String, @Nullable Object>) object).getOrDefault(name, Names.ABSENT);
  }

  /** Returns a value with any {@link #TEXT} object, or each in a list, replaced by its text. */
  public static @Nullable Object textOf(@Nullable Object value) {
    if (value instanceof String || value == null) {
      return value;
    } else if (value instanceof Map<?, ?> object && object.containsKey(TEXT)) {
      return object.get(TEXT);
    } else if (value instanceof List<?> list) {
      List<@Nullable Object> texts = new ArrayList<>(list.size());
      list.forEach(element -> texts.add(textOf(element)));
      return texts;
    }
    return value;
  }

  /** Returns a list's elements, or a lone value as a list of one. */
  public static List<?> elements(Object value) {
    return value instanceof List<?> list ? list : List.of(value);
  }

  /** Puts a value at this path, making the objects and lists on the way. */
  @Override
  public void write(Map<String, @Nullable Object> record, @Nullable Object value) {
    if (names().isEmpty()
        || steps.stream()
            .anyMatch(
                step ->
                    !step.isName() && (step.position() < 0 || step.position() > Limits.FIELDS))) {
      throw new BadValueException(
          "'" + whole + "' is no place to write to; use names and positions, as in images[0].url");
    }
    record.put(steps.get(0).name(), with(record.get(steps.get(0).name()), 1, value));
  }

  /** Copies what is on the way, which may be shared with the source. */
  private @Nullable Object with(@Nullable Object container, int at, @Nullable Object value) {
    if (at == steps.size()) {
      return value;
    }
    Step step = steps.get(at);
    if (container != null
        && !(step.isName() ? container instanceof Map : container instanceof List)) {
      throw new BadValueException(
          "'" + whole + "' leads through a value that another field has written");
    } else if (step.isName()) {
      Map<Object, @Nullable Object> object =
          new LinkedHashMap<>(container == null ? Map.of() : (Map<?, ?>) container);
      object.put(step.name(), with(object.get(step.name()), at + 1, value));
      return object;
    }
    List<@Nullable Object> list =
        new ArrayList<>(container == null ? List.of() : (List<?>) container);
    list.addAll(Collections.nCopies(Math.max(0, step.position() + 1 - list.size()), null));
    list.set(step.position(), with(list.get(step.position()), at + 1, value));
    return list;
  }

  @Override
  public String toString() {
    return whole;
  }
}
