package dev.enlace.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.enlace.support.Client;
import dev.enlace.support.Database;
import dev.enlace.support.Node;
import dev.enlace.support.Race;
import dev.enlace.support.Redis;
import dev.enlace.support.Wire;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CacheTiersTest {
  private static final String URL = "https://example.com/";
  private static final String LOOKUPS = "enlace_cache_lookups_total";

  @Test
  void missesShareOneLoadAndUnknownCodesStayApart() throws IOException {
    Database database = Database.create();
    try (var wire = new Wire(database.host(), database.port());
        Node node = Node.start(database.through(wire), "enlace.cache.memory=4KB")) {
      Client http = node.http();
      String hot = http.link(URL, "custom_alias", "hot-link");
      Wire.Trap load = wire.trap(hot);
      var visits = CompletableFuture.supplyAsync(() -> Race.statuses(40, i -> http.visit(hot)));
      await().until(() -> http.metric(LOOKUPS, "memory", "miss") == 40);
      load.deliver();
      assertThat(visits.join()).isEqualTo(Map.of(302, 40L));
      assertThat(http.metric(LOOKUPS, "postgres")).isEqualTo(1);

      IntStream.range(0, 300).forEach(i -> http.visit("scan" + i).is(404));
      http.visit(hot).is(302);
      assertThat(http.metric(LOOKUPS, "postgres", "hit")).isEqualTo(1);

      http.visit("scan1").is(404);
      assertThat(http.metric(LOOKUPS, "postgres", "miss")).isEqualTo(300);
      node.clock().advance(Duration.ofMillis(500));
      http.visit("scan1").is(404);
      assertThat(http.metric(LOOKUPS, "postgres", "miss")).isEqualTo(301);
      http.visit(http.link(URL, "custom_alias", "scan1")).is(302);

      // The lookup finds nothing, and its answer arrives only after the link has been made.
      Wire.Trap early = wire.trap("late-link");
      var probe = CompletableFuture.supplyAsync(() -> http.visit("late-link"));
      early.awaitAnswer();
      http.link(URL, "custom_alias", "late-link");
      early.deliver();
      probe.join().is(404);
      http.visit("late-link").is(302);
    }
  }

  @Test
  void redisServesOtherNodesAndIsBypassedWhileAbsentFrozenOrDead() throws IOException {
    Redis redis = Redis.shared();
    try (var wire = new Wire(redis.host(), redis.port())) {
      wire.kill();
      try (Node node =
          Node.start(Database.create(), Redis.setting(wire), "enlace.cache.memory=0")) {
        Client http = node.http();
        String code = http.link(URL);
        http.visit(code).is(302);
        for (Runnable failure : List.<Runnable>of(wire::freeze, wire::kill)) {
          wire.restore();
          node.awaitRedis();
          double hits = http.metric(LOOKUPS, "redis", "hit");
          await()
              .until(
                  () ->
                      http.visit(code).is(302) != null
                          && http.metric(LOOKUPS, "redis", "hit") > hits);

          double errors = http.metric("enlace_redis_errors_total");
          failure.run();
          IntStream.range(0, 50).forEach(i -> http.visit(code).is(302));
          assertThat(http.metric("enlace_redis_errors_total") - errors).isBetween(1.0, 6.0);
          assertThat(http.metric("enlace_redis_available")).isZero();
          http.get("/actuator/health/readiness").is(200);
          http.get("/actuator/health").is(200);
        }
      }
    }
  }

  @Test
  void aCloneOrARestoredDatabaseNeverSeesTheOriginalsEntries() throws IOException {
    Redis redis = Redis.shared();
    Database original = Database.create();
    Node.start(original).close();
    Database clone = original.copy();
    try (Node live = Node.start(original, redis.setting());
        Node staging = Node.start(clone, redis.setting())) {
      live.awaitRedis();
      staging.awaitRedis();
      live.http().visit(live.http().link(URL + "live", "custom_alias", "twin")).is(302);
      await().until(() -> redis.keys("*:twin").size() == 1);
      staging.http().visit("twin").is(404);
      assertThat(
              staging
                  .http()
                  .visit(staging.http().link(URL + "staging", "custom_alias", "twin"))
                  .location())
          .isEqualTo(URL + "staging");

      original.jdbc().sql("truncate links cascade").update();
      live.catchUp();
      live.http().visit("twin").is(404);
    }
  }
}
