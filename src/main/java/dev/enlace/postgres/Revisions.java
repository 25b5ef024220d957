package dev.enlace.postgres;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Keeps copies of small tables in memory true, by reading a table again when it has changed. */
@Component
public class Revisions {
  private final Map<String, Consumer<JdbcClient>> readers = new ConcurrentHashMap<>();
  private final Map<String, String> seen = new HashMap<>();

  Revisions(Heartbeat heartbeat) {
    heartbeat.watch(this::poll);
  }

  /** The reader runs on the heartbeat's thread, first before any request is served. */
  public void follow(String table, Consumer<JdbcClient> reader) {
    readers.put(table, reader);
  }

  private void poll(JdbcClient jdbc) {
    jdbc.sql("select topic, revision from revisions")
        .query((row, n) -> Map.entry(row.getString(1), row.getString(2)))
        .list()
        .forEach(
            current -> {
              Consumer<JdbcClient> reader = readers.get(current.getKey());
              if (reader != null && !current.getValue().equals(seen.get(current.getKey()))) {
                reader.accept(jdbc);
                seen.put(current.getKey(), current.getValue());
              }
            });
  }
}
