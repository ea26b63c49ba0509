package org.trueup.http;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.trueup.api.Field;
import org.trueup.api.Finder;
import org.trueup.api.ItemWrite;
import org.trueup.api.ReadBack;
import org.trueup.api.Settings;
import org.trueup.api.Shape;
import org.trueup.support.Template;

/**
 * Reads items back through an authoritative lookup that answers with the item.
 *
 * @param write the request that a repair would send, whose fields alone are compared
 */
record HttpReadBack(HttpFinder finder, Settings lookup, RequestTemplate write, Shape shape)
    implements ReadBack.Lookup {
  @Override
  public List<Optional<ReadBack.Copy>> read(List<ItemWrite> items) {
    List<Finder.Wanted> wanted =
        items.stream()
            .map(
                item -> new Finder.Wanted(item.key(), item.match(), item.record(), item.parentId()))
            .toList();
    Map<Finder.Wanted, Result> found = finder.fetch(wanted);
    Map<String, String> paths = lookup.find(TargetSettings.FIELDS).orElse(Map.of());
    Set<String> compared = new HashSet<>(paths.keySet());
    if (paths.isEmpty()) {
      // Many lookups give only an item's id and key, which says nothing of its other fields.
      found.values().forEach(result -> compared.addAll(result.members().keySet()));
    }
    compared.retainAll(sentFields());
    shape.match().forEach(compared::remove);
    return wanted.stream()
        .map(
            item ->
                Optional.ofNullable(found.get(item))
                    .map(result -> copy(item, result, compared, paths)))
        .toList();
  }

  private Set<String> sentFields() {
    Set<String> all = shape.fields().stream().map(Field::name).collect(Collectors.toSet());
    List<String> names = write.names();
    return names.contains("record") || names.contains("fields")
        ? all
        : names.stream()
            .flatMap(name -> Places.field(name, all::contains).stream())
            .collect(Collectors.toSet());
  }

  private ReadBack.Copy copy(
      Finder.Wanted item, Result result, Set<String> compared, Map<String, String> paths) {
    Map<String, @Nullable Object> members = result.members();
    ReadBack.Copy copy =
        new ReadBack.Copy(
            new HashMap<>(), new HashMap<>(), result.id(Places.OfItem.of(item, shape)));
    for (String name : compared) {
      String path = paths.get(name);
      copy.expected().put(name, orNull(item.record().get(name)));
      copy.found()
          .put(name, orNull(path == null ? members.get(name) : Template.at(result.value(), path)));
    }
    return copy;
  }

  /** APIs differ in how they show a cleared field. */
  private static @Nullable Object orNull(@Nullable Object value) {
    return value == null || List.of("", List.of(), Map.of()).contains(value) ? null : value;
  }
}
