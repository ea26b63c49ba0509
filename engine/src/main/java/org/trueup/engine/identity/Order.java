package org.trueup.engine.identity;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.trueup.api.Finder;
import org.trueup.api.ItemWrite;
import org.trueup.api.Write;

/**
 * One change for a remote system, with all that the ledger knows of its item.
 *
 * @param owner tells this record from every other at the destination
 * @param fields which fields are to be written
 */
public record Order(
    Object owner,
    Write write,
    List<Object> match,
    Optional<String> parentId,
    Known known,
    FieldChoice fields) {
  /** What a person may decide for a record in place of an item's id. */
  public static final String NEW = "new";

  public static final String SKIP = "skip";

  /**
   * What is known of an item.
   *
   * @param uncertain whether a create was attempted and never confirmed
   * @param twinSuspected whether an earlier attempt saw a second item for this record
   * @param moved whether its record has another parent now
   * @param rematched whether its item may have other match values than its record has now
   */
  public record Known(
      Optional<String> id,
      Optional<String> decision,
      boolean uncertain,
      boolean twinSuspected,
      boolean moved,
      boolean rematched) {
    public static final Known NOTHING =
        new Known(Optional.empty(), Optional.empty(), false, false, false, false);
  }

  boolean deletes() {
    return write.kind() == Write.Kind.DELETE;
  }

  /** Returns the item under its match values, and under any that it may still have. */
  List<Finder.Wanted> wanted() {
    return Stream.concat(Stream.of(match), write.formerMatches().stream())
        .map(values -> new Finder.Wanted(write.key(), values, write.record(), parentId))
        .toList();
  }

  Order underFormerMatches() {
    List<List<Object>> former = write.formerMatches();
    return new Order(
        owner,
        write.formerly(former.subList(1, former.size())),
        former.get(0),
        parentId,
        known,
        fields);
  }

  Order underPresentMatch() {
    return new Order(owner, write.formerly(List.of()), match, parentId, known, fields);
  }

  ItemWrite toCreate() {
    return new ItemWrite(
        write.key(), "", match, write.record(), write.record(), Map.of(), parentId);
  }

  /** What the item was last given says nothing about another item. */
  ItemWrite to(String id) {
    FieldChoice choice = known.id().equals(Optional.of(id)) ? fields : fields.forStranger();
    return new ItemWrite(
        write.key(),
        id,
        match,
        write.record(),
        choice.of(write.record()),
        choice.before(),
        parentId,
        choice.earlier());
  }
}
