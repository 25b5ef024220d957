package dev.enlace.support;

import io.lettuce.core.RedisClient;
import java.io.IOException;
import java.util.List;
import org.testcontainers.containers.GenericContainer;

/** A Redis that all tests share: a container, or else the redis-server on PATH. */
public record Redis(String host, int port) {
  private static Redis server;

  public static synchronized Redis shared() throws IOException {
    if (server == null && Programs.hasDocker()) {
      GenericContainer<?> container = new GenericContainer<>("redis:7").withExposedPorts(6379);
      container.start();
      server = new Redis(container.getHost(), container.getFirstMappedPort());
    } else if (server == null) {
      server = new Redis("127.0.0.1", Program.redis("save \"\"").port());
    }
    return server;
  }

  public String setting() {
    return "spring.data.redis.url=redis://" + host + ":" + port;
  }

  public static String setting(Wire wire) {
    return new Redis("127.0.0.1", wire.port()).setting();
  }

  /** The keys that match a pattern. */
  public List<String> keys(String pattern) {
    try (RedisClient client = RedisClient.create("redis://" + host + ":" + port);
        var connection = client.connect()) {
      return connection.sync().keys(pattern);
    }
  }
}
