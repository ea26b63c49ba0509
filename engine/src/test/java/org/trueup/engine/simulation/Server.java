package org.trueup.engine.simulation;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.trueup.engine.Trueup;
import org.trueup.engine.capture.FeedResult;
import org.trueup.engine.service.Service;

/** A process that has read the configuration once, and goes on working under it. */
final class Server {
  private final Scene scene;
  private Trueup process;
  private String loaded = "";
  private String inForce = "";

  Server(Scene scene) {
    this.scene = scene;
  }

  /** Takes the news of a run under the present configuration. The first one stays as the server. */
  void tookEffect(Trueup trueup) {
    inForce = scene.job.yaml();
    if (process == null) {
      process = trueup;
      loaded = inForce;
    }
  }

  void stop() {
    process = null;
  }

  /** Sweeps under the configuration that it loaded, if the oracle's is the one in force. */
  void sweep() {
    if (process == null || !inForce.equals(scene.job.yaml())) {
      return;
    }
    Result result = scene.operator.attempt(Fault.NONE, () -> Result.of(process.run()));
    // An outdated server may do the work that both configurations share, and claims nothing.
    scene.operator.afterReading(
        loaded.equals(inForce) ? result : Result.silent(result.exit(), ""), Fault.NONE);
  }

  /**
   * Starts a real service, lets its sweeps fall due, and stops it once each feed has had its turn.
   */
  void serve() {
    if (!Health.isGood(scene)) {
      return;
    }

    Set<String> unread = ConcurrentHashMap.newKeySet();
    scene.job.feeds().forEach(feed -> unread.add(scene.job.name(feed)));
    CountDownLatch swept = new CountDownLatch(unread.size());
    Service.Listener listener =
        new Service.Listener() {
          @Override
          public void read(String feed, String trigger, FeedResult result) {
            if (unread.remove(feed)) {
              swept.countDown();
            }
          }
        };
    scene.operator.afterReading(
        scene.operator.attempt(
            Fault.NONE,
            () -> {
              Service service = scene.open().serve(listener);
              try (service) {
                scene.clock.sleep(Duration.ofHours(1));
                if (!swept.await(20, TimeUnit.SECONDS)) {
                  throw new Violation("a sweep that is due never came", "server", unread);
                }
              } catch (InterruptedException e) {
                throw new IllegalStateException(e);
              }
              return Result.silent(0, "");
            }),
        Fault.NONE);
  }
}
