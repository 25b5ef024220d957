package dev.enlace.server;

import org.springframework.boot.actuate.autoconfigure.web.server.ConditionalOnManagementPort;
import org.springframework.boot.actuate.autoconfigure.web.server.ManagementPortType;
import org.springframework.boot.jetty.servlet.JettyServletWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.context.annotation.Bean;

/**
 * Gives a separate management port the same guards. Only that port's context imports it, so it is
 * no component.
 */
@ConditionalOnManagementPort(ManagementPortType.DIFFERENT)
class ManagementPort {
  @Bean
  WebServerFactoryCustomizer<JettyServletWebServerFactory> guardedManagementPort(
      ServerSetup setup) {
    return factory -> setup.customize(factory, false);
  }
}
