package dev.enlace.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.enlace.support.Log;
import dev.enlace.support.Node;
import dev.enlace.support.Programs;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.logging.DeferredLogs;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

class TomcatSettingsTest {
  private final DeferredLogs logs = new DeferredLogs();

  private ConfigurableEnvironment given(Map<String, Object> variables) {
    var settings = new StandardEnvironment();
    settings
        .getPropertySources()
        .replace(
            "systemEnvironment",
            new SystemEnvironmentPropertySource("systemEnvironment", variables));
    settings
        .getPropertySources()
        .addLast(new MapPropertySource("defaults", Map.of("server.jetty.threads.max", 400)));
    new TomcatSettings(logs).postProcessEnvironment(settings, null);
    return settings;
  }

  @ParameterizedTest
  @CsvSource({
    "SERVER_TOMCAT_THREADS_MAX, server.jetty.threads.max",
    "SERVER_TOMCAT_MAX_CONNECTIONS, server.jetty.max-connections",
    "SERVER_TOMCAT_MAXCONNECTIONS, server.jetty.max-connections",
    "SERVER_TOMCAT_CONNECTION_TIMEOUT, server.jetty.connection-idle-timeout",
    "SERVER_TOMCAT_ACCEPT_COUNT, enlace.server.accept-queue"
  })
  void aSettingWithATwinKeepsItsEffect(String variable, String twin) {
    assertThat(given(Map.of(variable, "77")).getProperty(twin)).isEqualTo("77");
  }

  @Test
  void theTwinItselfWins() {
    assertThat(
            given(Map.of("SERVER_TOMCAT_THREADS_MAX", "77", "SERVER_JETTY_THREADS_MAX", "88"))
                .getProperty("server.jetty.threads.max"))
        .isEqualTo("88");
  }

  @Test
  void onlyTheOthersAreNamedInAWarning() {
    try (var log = new Log()) {
      given(Map.of("SERVER_TOMCAT_THREADS_MAX", "77", "SERVER_TOMCAT_URI_ENCODING", "UTF-8"));
      logs.switchOverAll();

      assertThat(log.count("SERVER_TOMCAT_URI_ENCODING has no effect")).isOne();
      assertThat(log.count("THREADS_MAX")).isZero();
    }
  }

  @Test
  void theAccessLogKeepsItsPlaceAndPattern() {
    Path base = Programs.scratchDirectory();
    try (Node node =
        Node.start(
            Node.shared().database(),
            "server.tomcat.accesslog.enabled=true",
            "server.tomcat.basedir=" + base,
            "server.tomcat.accesslog.rotate=false",
            "server.tomcat.accesslog.pattern=%h \"%r\" %s %b %{Referer}i %I",
            "server.tomcat.mbeanregistry.enabled=true",
            "server.http2.enabled=true")) {
      String code = node.admin().link("https://example.com/");
      node.http().visit(code).is(302);
      node.http().raw("/" + code, "Referer: there").is(302);

      await()
          .untilAsserted(
              () ->
                  assertThat(base.resolve("logs/access_log.log"))
                      .content()
                      .contains("127.0.0.1 \"GET /" + code + " HTTP/1.0\" 302 - there -"));
    }
  }
}
