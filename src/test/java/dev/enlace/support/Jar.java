package dev.enlace.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The packaged jar in a process of its own, with the JVM's options for a quick start. */
public record Jar(Process process, Path log, Client http) implements AutoCloseable {
  public static final List<String> JAVA =
      List.of(
          Path.of(System.getProperty("java.home"), "bin", "java").toString(),
          "-Xmx256m",
          "-XX:TieredStopAtLevel=1",
          "-XX:+UseSerialGC",
          "-XX:MetaspaceSize=200m",
          "-XX:+UnlockDiagnosticVMOptions",
          "-XX:-BytecodeVerificationRemote");

  /** Each setting has the form VARIABLE=value. */
  public static Jar launch(Path data, String... settings) throws IOException {
    return launch(data, List.of(), settings);
  }

  /** What a command did. */
  public record Ended(int status, String output) {}

  public static Ended run(Path data, List<String> arguments, String... settings)
      throws IOException, InterruptedException {
    Jar command = launch(data, arguments, settings);
    boolean ended = command.process.waitFor(2, TimeUnit.MINUTES);
    command.close();
    assertThat(ended).isTrue();
    return new Ended(command.process.exitValue(), Files.readString(command.log));
  }

  private static Jar launch(Path data, List<String> arguments, String... settings)
      throws IOException {
    int port = Programs.freePort();
    Path log = Files.createTempFile(Programs.scratchDirectory(), "jar", ".log");
    var builder =
        new ProcessBuilder(new ArrayList<>(JAVA))
            .directory(log.getParent().toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder
        .command()
        .addAll(List.of("-jar", Path.of("target", "enlace.jar").toAbsolutePath().toString()));
    builder.command().addAll(arguments);
    builder
        .environment()
        .putAll(
            Map.of(
                "SERVER_PORT",
                "" + port,
                "ENLACE_SERVER_WARM_UP",
                "0",
                "ENLACE_DATA_DIR",
                data.toString()));
    Stream.of(settings)
        .map(setting -> setting.split("=", 2))
        .forEach(pair -> builder.environment().put(pair[0], pair[1]));
    return new Jar(builder.start(), log, new Client(port));
  }

  public Jar ready() throws IOException {
    await()
        .atMost(Duration.ofMinutes(2))
        .ignoreExceptions()
        .until(() -> !process.isAlive() || http.get("/actuator/health/readiness").status() == 200);
    assertThat(process.isAlive()).as(Files.readString(log)).isTrue();
    ApiContract.load(http);
    return this;
  }

  /** What a start that must fail has printed. */
  public String refusal() throws IOException, InterruptedException {
    assertThat(process.waitFor(2, TimeUnit.MINUTES)).isTrue();
    assertThat(process.exitValue()).isNotZero();
    return Files.readString(log);
  }

  public void kill() {
    process.destroyForcibly().onExit().join();
  }

  @Override
  public void close() {
    process.destroy();
    process.onExit().join();
  }
}
