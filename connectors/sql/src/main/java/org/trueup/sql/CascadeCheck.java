package org.trueup.sql;

import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.trueup.api.Flaw;

/** Follows what the database would do along with one statement, as far as a live row. */
final class CascadeCheck {
  /**
   * A row that is deleted, or else has some columns changed.
   *
   * @param moves whether those merely follow a key that has moved, which loses no reference
   */
  private record Effect(TableName table, StoredRow row, Set<String> changed, boolean moves) {
    boolean deletes() {
      return changed.isEmpty();
    }

    ForeignKey.Action along(References.Link link) {
      if (deletes()) {
        return link.key().onDelete();
      }
      return Collections.disjoint(changed, Column.names(link.referenced()))
          ? ForeignKey.Action.REFUSE
          : link.key().onUpdate();
    }
  }

  private final TableAccess table;
  private final References references;
  private final CascadePaths paths;
  private final LiveTables live;
  private final Map<String, Item> batch;
  private final Map<List<Object>, Effect> deleted = new HashMap<>();
  private final Map<Effect, List<Effect>> causes = new HashMap<>();

  /** The effects that lead to a live row, each with what happens there. */
  private final Map<Effect, String> harmful = new HashMap<>();

  /** Takes the batch's items by the identity of their rows, none of which a cascade may reach. */
  CascadeCheck(
      TableAccess table,
      References references,
      CascadePaths paths,
      LiveTables live,
      Map<String, Item> batch) {
    this.table = table;
    this.references = references;
    this.paths = paths;
    this.live = live;
    this.batch = batch;
  }

  /**
   * Throws if one of a statement's changes would reach a live row that it does not itself delete.
   */
  void require(List<RowChange> changes) throws SQLException {
    TableName self = references.self();
    Map<List<Object>, StoredRow> rows =
        table.lock(paths.columnsOf(self), changes.stream().map(RowChange::row).toList());
    Map<Effect, Item> direct = new LinkedHashMap<>();
    for (RowChange change : changes) {
      StoredRow row = rows.get(change.row());
      if (row != null) {
        Set<String> changed =
            change.positions().stream()
                .mapToObj(at -> table.layout().columns.get(at).name())
                .collect(Collectors.toSet());
        Effect effect = new Effect(self, row, changed, !change.deletes());
        direct.put(effect, change.item());
        causes.put(effect, new ArrayList<>());
        if (change.deletes()) {
          deleted.put(change.row(), effect);
        }
      }
    }
    List<Effect> level = List.copyOf(direct.keySet());
    while (!level.isEmpty()) {
      level = next(level);
    }
    blameCauses();
    Map<Item, Flaw> flaws = new LinkedHashMap<>();
    direct.forEach(
        (effect, item) ->
            Optional.ofNullable(harmful.get(effect))
                .ifPresent(harm -> flaws.put(item, flaw(effect, harm))));
    RefusedItems.throwIfAny(flaws);
  }

  private static Flaw flaw(Effect effect, String harm) {
    return Flaw.ofRecord(
        effect.deletes()
            ? "is not deleted, since a foreign key would then "
                + harm
                + ". Delete that record, or have it refer to another."
            : "is not changed, since a foreign key would then "
                + harm
                + ". Have that record refer to another first, or make the key ON UPDATE CASCADE.");
  }

  private List<Effect> next(List<Effect> level) throws SQLException {
    List<Effect> next = new ArrayList<>();
    for (Map.Entry<TableName, List<Effect>> some :
        level.stream().collect(Collectors.groupingBy(Effect::table)).entrySet()) {
      for (References.Link link : paths.linksTo(some.getKey())) {
        Map<List<Object>, List<Effect>> parents = new HashMap<>();
        for (Effect effect : some.getValue()) {
          if (effect.along(link) != ForeignKey.Action.REFUSE && !harmful.containsKey(effect)) {
            effect
                .row
                .key(link.referenced())
                .ifPresent(
                    key -> parents.computeIfAbsent(key, unused -> new ArrayList<>()).add(effect));
          }
        }
        references.referrers(
            link,
            parents.keySet(),
            paths.columnsOf(link.key().child()),
            (key, row) ->
                parents
                    .getOrDefault(key, List.of())
                    .forEach(cause -> reach(cause, link, row, next)));
      }
    }
    return next;
  }

  private void reach(Effect cause, References.Link link, StoredRow row, List<Effect> next) {
    TableName child = link.key().child();
    if (harmful.containsKey(cause) || (child.equals(cause.table) && row.equals(cause.row))) {
      return;
    }
    boolean own = child.equals(references.self());
    Effect effect = own ? row.key(table.locator()).map(deleted::get).orElse(null) : null;
    if (effect == null) {
      boolean deletes = cause.deletes() && cause.along(link) == ForeignKey.Action.CASCADE;
      boolean moves = cause.moves && cause.along(link) == ForeignKey.Action.CASCADE;
      Optional<String> owner =
          moves
              ? Optional.empty()
              : (own ? itemOf(row) : Optional.<String>empty())
                  .or(() -> live.ownerOf(row, paths.keepersOf(child)));
      if (owner.isPresent()) {
        harmful.put(
            cause,
            "%s the row of '%s' that belongs to %s"
                .formatted(deletes ? "delete" : "change", child, owner.get()));
        return;
      } else if (paths.linksTo(child).isEmpty()) {
        return;
      }
      effect =
          new Effect(
              child, row, deletes ? Set.of() : Set.copyOf(Column.names(link.columns())), moves);
    }
    if (!causes.containsKey(effect)) {
      next.add(effect);
    }
    causes.computeIfAbsent(effect, unused -> new ArrayList<>()).add(cause);
  }

  private Optional<String> itemOf(StoredRow row) {
    return row.match(table.layout().key)
        .map(table::identityOf)
        .map(batch::get)
        .map(item -> "the record '" + item.name + "'");
  }

  private void blameCauses() {
    Deque<Effect> open = new ArrayDeque<>(harmful.keySet());
    while (!open.isEmpty()) {
      Effect effect = open.pop();
      String harm = Objects.requireNonNull(harmful.get(effect));
      for (Effect cause : causes.getOrDefault(effect, List.of())) {
        if (harmful.putIfAbsent(cause, harm) == null) {
          open.add(cause);
        }
      }
    }
  }
}
