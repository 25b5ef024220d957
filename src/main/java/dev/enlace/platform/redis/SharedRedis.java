package dev.enlace.platform.redis;

import dev.enlace.platform.startup.UnusedParts;
import io.lettuce.core.RedisFuture;
import io.lettuce.core.cluster.api.async.RedisClusterAsyncCommands;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.env.Environment;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.RedisCallback;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.util.function.SingletonSupplier;

/**
 * The only way to Redis. No call fails, and none waits longer than the command timeout.
 *
 * <p>Three failures in a row open the breaker: callers then get their fallback at once. A timer,
 * never a request, connects and probes until Redis answers again.
 */
@Component
public class SharedRedis {
  private static final Logger log = LoggerFactory.getLogger(SharedRedis.class);
  private static final int FAILURES_TO_OPEN = 3;

  private final boolean configured;
  private final ObjectProvider<LettuceConnectionFactory> factory;
  private final Supplier<StringRedisTemplate> redis;
  private final Counter errors;
  private final AtomicInteger failures = new AtomicInteger(FAILURES_TO_OPEN);
  private boolean warned;

  SharedRedis(
      Environment settings,
      ObjectProvider<LettuceConnectionFactory> factory,
      ObjectProvider<StringRedisTemplate> redis,
      MeterRegistry meters) {
    this.configured = UnusedParts.hasRedis(settings);
    this.factory = factory;
    this.redis = SingletonSupplier.<StringRedisTemplate>of(redis::getObject)::obtain;
    this.errors = meters.counter("enlace.redis.errors");
    if (configured) {
      Gauge.builder("enlace.redis.available", () -> isAvailable() ? 1 : 0)
          .description("1 while Redis is in use, 0 while it is bypassed")
          .register(meters);
    }
  }

  public boolean isAvailable() {
    return failures.get() < FAILURES_TO_OPEN;
  }

  /** The command's result, or empty if it has none or Redis could not be asked. */
  public <T> Optional<T> call(Function<StringRedisTemplate, @Nullable T> command) {
    if (!isAvailable()) {
      return Optional.empty();
    }
    try {
      T result = command.apply(redis.get());
      failures.set(0);
      return Optional.ofNullable(result);
    } catch (RuntimeException e) {
      errors.increment();
      failures.incrementAndGet();
      return Optional.empty();
    }
  }

  /**
   * Sends a command for each item, and only then waits for the answers. Spring's own pipelines open
   * a connection each.
   */
  @SuppressWarnings("unchecked") // Spring gives Lettuce's commands no type.
  public <T> void pipeline(
      List<T> items,
      BiFunction<RedisClusterAsyncCommands<byte[], byte[]>, T, RedisFuture<?>> command) {
    RedisCallback<Boolean> all =
        connection -> {
          var commands =
              (RedisClusterAsyncCommands<byte[], byte[]>) connection.getNativeConnection();
          CompletableFuture.allOf(
                  items.stream()
                      .map(item -> command.apply(commands, item).toCompletableFuture())
                      .toArray(CompletableFuture<?>[]::new))
              .join();
          return true;
        };
    call(template -> template.execute(all));
  }

  @Scheduled(fixedDelay = 1000)
  void probe() {
    if (!configured || isAvailable()) {
      return;
    }
    try {
      // A write, so that a master which has become a replica does not pass.
      redis.get().opsForValue().set("enlace:probe", "", Duration.ofSeconds(1));
      failures.set(0);
      warned = false;
      log.info("Redis is in use");
    } catch (RuntimeException e) {
      // A frozen or vanished server looks connected; only a new connection finds its successor.
      // A cluster's client finds it by itself, and refuses the first command to every new node.
      LettuceConnectionFactory connections = factory.getObject();
      if (!connections.isClusterAware()) {
        connections.resetConnection();
      }
      if (!warned) {
        log.warn(
            "Redis is bypassed until it answers: {}",
            NestedExceptionUtils.getMostSpecificCause(e).toString());
      }
      warned = true;
    }
  }
}
