package org.trueup.inriver;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.trueup.api.Field;
import org.trueup.api.ItemTarget;
import org.trueup.api.ItemWrite;
import org.trueup.api.ReadBack;
import org.trueup.api.Settings;
import org.trueup.api.Shape;
import org.trueup.api.SyncException;
import org.trueup.api.Values;
import org.trueup.support.http.HttpSettings;

/** The entities of one type, found by a unique field. */
final class InriverTarget implements ItemTarget {
  private final Api api;
  private final String type;
  private final Spelling spelling;
  private final List<LinkField> links = new ArrayList<>();
  private final Optional<Uploads> uploads;
  private final Abilities abilities;
  private final String writingSettings;

  InriverTarget(Settings settings) {
    api = new Api(settings);
    type = settings.get(Keys.ENTITY);
    spelling = new Spelling(settings);
    writingSettings = settings.signature(Keys.LANGUAGES, Keys.ZONE, Keys.LINKS);
    settings
        .find(Keys.LINKS)
        .orElse(Map.of())
        .forEach((field, link) -> links.add(LinkField.of(field, link)));
    uploads = settings.find(Keys.UPLOAD).map(Uploads::new);
    if (uploads.isPresent() && !type.equals(Model.RESOURCE)) {
      throw settings.error(
          Keys.UPLOAD, "An upload makes a resource, so it needs 'entity: Resource'.");
    }
    abilities =
        new Abilities(
            true,
            true,
            false,
            Deletion.LEAVES,
            Math.min(HttpSettings.positive(settings, Keys.BATCH), Api.IDS_AT_ONCE),
            settings.get(HttpSettings.MAX_IN_FLIGHT));
  }

  @Override
  public String destination() {
    return api.address + " " + type;
  }

  @Override
  public Abilities abilities() {
    return abilities;
  }

  /** Whether unique values differ by case is inriver's to say, so two such are never both sent. */
  @Override
  public String identity(List<Object> match) {
    return Values.looseName(Values.text(match.get(0)));
  }

  @Override
  public Optional<Object> describeUpdate(ItemWrite write) {
    return Optional.of(writingSettings);
  }

  @Override
  public void check(List<Shape> shapes) {
    check(new Model(api), shapes);
  }

  private void check(Model model, List<Shape> shapes) {
    Model.require("entity type", List.of(type), model.entityTypes);
    spelling.check(api);
    for (LinkField link : links) {
      Model.require("link type", List.of(link.type()), model.linkTypes);
      Model.require(
          "unique field", List.of(link.otherField()), model.fieldsWhere(Model.FieldType::unique));
    }
    for (Shape shape : shapes) {
      if (shape.match().size() != 1
          || (uploads.isPresent() && !shape.match().contains(Uploads.NAME))) {
        throw SyncException.configuration(
            "inriver finds an entity by one unique field, which for an upload is "
                + Uploads.NAME
                + ". Name it under 'match'.");
      }
      Model.require(
          "unique " + type + " field",
          shape.match(),
          model.fieldsWhere(field -> field.unique() && field.entityType().equals(type)));
      if (!shape.discovered()) {
        Model.require(
            type + " field",
            shape.fields().stream().map(Field::name).filter(this::isValue).toList(),
            model.fieldsWhere(field -> field.entityType().equals(type)));
      }
    }
  }

  private boolean isValue(String field) {
    return links.stream().noneMatch(link -> link.field().equals(field))
        && uploads.filter(each -> each.field.equals(field)).isEmpty();
  }

  @Override
  public Session open(Shape shape) {
    Model model = new Model(api);
    check(model, List.of(shape));
    String match = shape.match().get(0);
    return new InriverSession(
        api,
        match,
        new EntityWriter(api, model, type, match, spelling, this::isValue),
        links,
        uploads);
  }

  @Override
  public boolean readsBack() {
    return true;
  }

  @Override
  public ReadBack readBack(Shape shape) {
    return new EntityReader(
        api,
        new Model(api),
        spelling,
        shape.fields().stream().map(Field::name).filter(this::isValue).toList());
  }
}
