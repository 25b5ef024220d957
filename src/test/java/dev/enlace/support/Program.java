package dev.enlace.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;

/** A server in a process of its own, on a loopback port. */
public record Program(Process process, int port) implements AutoCloseable {
  /** Runs the command in the folder, and returns once the port is open. */
  public static Program start(Path folder, int port, String... command) throws IOException {
    Path log = folder.resolve("log");
    Process process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    await()
        .atMost(Duration.ofSeconds(90))
        .ignoreExceptions()
        .until(
            () -> {
              if (process.isAlive()) {
                new Socket("127.0.0.1", port).close();
              }
              return true;
            });
    assertThat(process.isAlive()).as(Files.readString(log)).isTrue();
    return new Program(process, port);
  }

  /** A Redis with these lines in its configuration. */
  public static Program redis(String settings, String... options) throws IOException {
    Path folder = Programs.scratchDirectory();
    int port = Programs.freePort();
    Files.writeString(
        folder.resolve("redis.conf"), "port " + port + "\nbind 127.0.0.1\n" + settings);
    return start(
        folder,
        port,
        Stream.concat(
                Stream.of(Programs.require("redis-server").toString(), "redis.conf"),
                Stream.of(options))
            .toArray(String[]::new));
  }

  /** Kills it. */
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
