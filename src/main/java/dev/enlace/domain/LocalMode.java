package dev.enlace.domain;

import java.util.HashMap;
import org.springframework.boot.EnvironmentPostProcessor;
import org.springframework.boot.SpringApplication;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.util.StringUtils;

/** With no base URL and no listen address, keeps the server on loopback and marks it as local. */
class LocalMode implements EnvironmentPostProcessor {
  static final String SOURCE = "enlaceLocalMode";

  @Override
  public void postProcessEnvironment(
      ConfigurableEnvironment settings, SpringApplication application) {
    String baseUrl = settings.getProperty("enlace.base-url", "");
    if (!baseUrl.isBlank()) {
      BaseUrl.parse(baseUrl);
    } else if (!StringUtils.hasText(settings.getProperty("server.address"))) {
      var loopback = new HashMap<String, Object>();
      loopback.put("server.address", "127.0.0.1");
      if (settings.containsProperty("management.server.port")
          && !settings.containsProperty("management.server.address")) {
        loopback.put("management.server.address", "127.0.0.1");
      }
      settings.getPropertySources().addFirst(new MapPropertySource(SOURCE, loopback));
    }
  }
}
