package dev.enlace.platform.url;

import java.util.Map;
import org.springframework.boot.EnvironmentPostProcessor;
import org.springframework.boot.SpringApplication;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.util.StringUtils;

/**
 * With no base URL and no listen address, keeps the server on loopback, marks it as local, lets its
 * codes count upwards, and leaves out the warm-up.
 */
class LocalMode implements EnvironmentPostProcessor {
  static final String SOURCE = "enlaceLocalMode";

  @Override
  public void postProcessEnvironment(
      ConfigurableEnvironment settings, SpringApplication application) {
    String baseUrl = settings.getProperty("enlace.base-url", "");
    if (!baseUrl.isBlank()) {
      BaseUrl.parse(baseUrl);
    } else if (!StringUtils.hasText(settings.getProperty("server.address"))) {
      settings
          .getPropertySources()
          .addFirst(new MapPropertySource(SOURCE, Map.of("server.address", "127.0.0.1")));
      settings
          .getPropertySources()
          .addLast(
              new MapPropertySource(
                  SOURCE + "Defaults",
                  Map.of("enlace.codes.strategy", "counter", "enlace.server.warm-up", "0")));
    }
  }
}
