package org.trueup.server;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import org.trueup.engine.operations.ReplayRequest;
import org.trueup.engine.operations.UndoReport;
import org.trueup.engine.run.RunOptions;
import org.trueup.server.view.UndoPreview;

/**
 * What the console's buttons do. Each takes its form and actor, and returns the path to show next.
 */
record Actions(Served served, Trail trail, Jobs jobs, Standings standings) {
  private static final int CHANGES_SHOWN = 50;

  Map<String, BiFunction<Form, String, String>> byPath() {
    return Map.of(
        "/runs",
        this::run,
        "/retry",
        this::retry,
        "/resync",
        this::resync,
        "/ask",
        this::ask,
        "/undo/preview",
        (form, actor) -> undo(form, actor, true),
        "/undo",
        (form, actor) -> undo(form, actor, false),
        "/pause",
        this::pause,
        "/approve",
        this::approve,
        "/verify",
        this::verify);
  }

  private String approve(Form form, String actor) {
    String name = form.get("name");
    String token = form.get("token");
    return jobs.start(
        actor,
        "Approve the held deletes of",
        name,
        () -> served.trueup().approve(List.of(name), token));
  }

  private String verify(Form form, String actor) {
    Optional<String> name = form.find("name");
    boolean repair = form.find("repair").map(Boolean::parseBoolean).orElse(false);
    return jobs.start(
        actor,
        repair ? "Repair" : "Verify",
        name.orElse("all targets"),
        () -> served.trueup().verify(name, repair, CHANGES_SHOWN));
  }

  private String run(Form form, String actor) {
    Optional<String> name = form.find("name");
    return jobs.start(
        actor,
        "Run",
        name.orElse("everything"),
        () ->
            served
                .trueup()
                .run(new RunOptions(name.stream().toList(), false, false, false, false)));
  }

  private String retry(Form form, String actor) {
    String name = form.get("name");
    return jobs.start(actor, "Retry", name, () -> served.trueup().retry(List.of(name)));
  }

  private String resync(Form form, String actor) {
    String feed = form.get("feed");
    String key = form.get("key");
    return jobs.start(
        actor, "Resync", feed + " " + key, () -> served.trueup().resync(Optional.of(feed), key));
  }

  private String ask(Form form, String actor) {
    String key = form.get("key");
    return jobs.start(
        actor,
        "Ask the source for",
        key,
        () -> served.trueup().explain(Optional.empty(), key, true));
  }

  private String undo(Form form, String actor, boolean preview) {
    long run = ReplayRequest.run(form.get("run"));
    return jobs.start(
        actor,
        preview ? "Preview the undo of" : "Undo",
        "run " + run,
        () -> {
          UndoReport report = served.trueup().undo(run, preview, CHANGES_SHOWN);
          return preview ? new UndoPreview(report) : report;
        });
  }

  private String pause(Form form, String actor) {
    String name = form.get("name");
    boolean paused = Boolean.parseBoolean(form.get("paused"));
    trail.perform(
        actor,
        paused ? "Pause" : "Resume",
        name,
        () -> served.trueup().setPaused(List.of(name), paused));
    standings.renew();
    return "/";
  }
}
