package org.trueup.file.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.CharsetEncoder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.trueup.api.Flaw;
import org.trueup.api.Localized;
import org.trueup.api.Settings;
import org.trueup.api.Values;
import org.trueup.file.document.Contents;
import org.trueup.file.document.DocumentSettings;
import org.trueup.file.document.Part;
import org.trueup.file.document.Slot;
import org.trueup.file.document.Syntax;
import org.trueup.file.text.ChangeField;
import org.trueup.file.text.Encodings;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.TokenStreamContext;
import tools.jackson.core.json.JsonFactory;

/** Writes a document as JSON, a record to a line, and checks it against a JSON Schema. */
final class JsonSyntax implements Syntax {
  private final Optional<JsonSchemaCheck> schema;
  private final boolean hasHeader;

  JsonSyntax(Settings settings) {
    hasHeader = settings.find(DocumentSettings.HEADER).isPresent();
    schema = settings.find(JsonFormat.SCHEMA).map(name -> new JsonSchemaCheck(settings, name));
  }

  @Override
  public List<String> path(String at) {
    return Stream.of(at.split("\\.", -1)).filter(name -> !name.isEmpty()).toList();
  }

  @Override
  public List<String> usualPath(String feed, boolean alone) {
    return alone && !hasHeader ? List.of() : List.of(feed);
  }

  @Override
  public String changeField() {
    return ChangeField.NAME;
  }

  @Override
  public long count(InputStream in, Predicate<List<String>> isRecord) throws IOException {
    long records = 0;
    try (JsonParser parser = new JsonFactory().createParser(ObjectReadContext.empty(), in)) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        TokenStreamContext context = parser.streamReadContext();
        if (token == JsonToken.START_OBJECT
            && context.getParent().inArray()
            && isRecord.test(path(JsonTokens.pathOf(context)))) {
          records++;
        }
      }
    } catch (JacksonException damage) {
      if (damage.getCause() instanceof IOException failure) {
        throw failure;
      }
    }
    return records;
  }

  @Override
  public Optional<String> screen(Object frame, Contents contents) {
    CharsetEncoder encoder = UTF_8.newEncoder();
    Map<Slot, JsonSchemaCheck.Section> sections = new LinkedHashMap<>();
    forEachSlot(
        frame,
        List.of(),
        (slot, path) -> {
          JsonSchemaCheck.Section section = new JsonSchemaCheck.Section(slot, path);
          sections.put(slot, section);
          try (Stream<Part> parts = contents.parts(slot)) {
            parts.forEach(
                part -> {
                  if (isWritable(part, encoder, contents)) {
                    schema.ifPresent(check -> check.add(frame, section, part, contents));
                  }
                });
          }
          schema.ifPresent(check -> check.flush(frame, section, contents));
        });
    return schema.flatMap(check -> check.faultOutside(frame, sections));
  }

  private static void forEachSlot(
      @Nullable Object node, List<String> path, BiConsumer<Slot, List<String>> action) {
    if (node instanceof Slot slot) {
      action.accept(slot, path);
    } else if (node instanceof Map<?, ?> members) {
      members.forEach(
          (name, member) ->
              forEachSlot(
                  member, Stream.concat(path.stream(), Stream.of("" + name)).toList(), action));
    }
  }

  /** Half a surrogate pair would silently become a question mark. */
  private static boolean isWritable(Part part, CharsetEncoder encoder, Contents contents) {
    boolean writable = true;
    for (var field : part.fields().entrySet()) {
      Deque<Object> values = new ArrayDeque<>(List.of(field.getKey()));
      Optional.ofNullable(field.getValue()).ifPresent(values::add);
      for (Object value = values.poll(); value != null; value = values.poll()) {
        if (value instanceof Part inner) {
          writable &= isWritable(inner, encoder, contents);
        } else if (value instanceof Localized localized) {
          values.add(localized.byLanguage());
        } else if (value instanceof Map<?, ?> members) {
          values.addAll(members.keySet());
          members.values().stream().filter(Objects::nonNull).forEach(values::add);
        } else if (value instanceof List<?> list) {
          list.stream().filter(Objects::nonNull).forEach(values::add);
        } else if (value instanceof String text) {
          Optional<Flaw> flaw = Encodings.unwritable(encoder, field.getKey(), text);
          if (flaw.isPresent()) {
            contents.refuse(part, flaw.get());
            return false;
          }
        }
      }
    }
    return writable;
  }

  @Override
  public void write(Object frame, Contents contents, OutputStream out) throws IOException {
    Writer text = new BufferedWriter(new OutputStreamWriter(out, UTF_8), 1 << 16);
    write(frame, contents, text);
    text.write('\n');
    text.flush();
  }

  private static void write(@Nullable Object node, Contents contents, Writer out)
      throws IOException {
    if (node instanceof Slot slot) {
      out.write('[');
      String separator = "\n";
      try (Stream<Part> parts = contents.parts(slot)) {
        for (Iterator<Part> each = parts.iterator(); each.hasNext(); separator = ",\n") {
          out.append(separator).append(Values.json(plain(each.next())));
        }
      }
      out.write(separator.equals("\n") ? "]" : "\n]");
    } else if (node instanceof Map<?, ?> members) {
      out.write('{');
      String separator = "";
      for (var member : members.entrySet()) {
        out.append(separator).append(Values.json(member.getKey())).append(':');
        write(member.getValue(), contents, out);
        separator = ",";
      }
      out.write('}');
    } else {
      out.write(Values.json(node));
    }
  }

  /** Returns a value as nothing but objects, lists and scalars. */
  private static @Nullable Object plain(@Nullable Object value) {
    if (value instanceof Part part) {
      return plain(part.fields());
    } else if (value instanceof Localized localized) {
      return plain(localized.byLanguage());
    } else if (value instanceof Map<?, ?> members) {
      Map<Object, @Nullable Object> object = new LinkedHashMap<>(members);
      object.replaceAll((name, member) -> plain(member));
      return object;
    } else if (value instanceof List<?> list) {
      List<@Nullable Object> elements = new ArrayList<>(list);
      elements.replaceAll(JsonSyntax::plain);
      return elements;
    }
    return value == Part.Cleared.NIL ? null : value;
  }
}
