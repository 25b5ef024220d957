package dev.enlace.server;

import dev.enlace.domain.BaseUrl;
import java.io.File;
import java.io.IOException;
import java.util.concurrent.ArrayBlockingQueue;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.AsyncRequestLogWriter;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.CustomRequestLog;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.RequestLogWriter;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.springframework.boot.jetty.JettyServerCustomizer;
import org.springframework.boot.jetty.servlet.JettyServletWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Puts the front door and its connections into the Jetty that Spring Boot builds. */
@Configuration(proxyBeanMethods = false)
class ServerSetup {
  private static final int MOST_QUEUED_LOG_LINES = 8192;
  private static final int LONGEST_LOG_LINE = 1000;

  /** Not applied to a separate management port, unlike a {@link JettyServerCustomizer} bean. */
  @Bean
  WebServerFactoryCustomizer<JettyServletWebServerFactory> frontDoor(
      VisitHandler visits,
      Lanes lanes,
      Connections connections,
      BaseUrl base,
      ServerSettings settings) {
    return factory -> {
      // Jetty's own limit stops accepting, which lets idle connections lock visitors out.
      factory.setMaxConnections(-1);
      factory.setThreadPool(ioThreads());
      factory.setSelectors(selectors());
      factory.addServerCustomizers(
          server -> {
            for (Connector connector : server.getConnectors()) {
              configure(
                  (ServerConnector) connector, connections, settings, new Shortcut(visits, server));
            }
            // Jetty runs a handler on the I/O thread only if the tree cannot change.
            server.setDynamic(false);
            server.setHandler(new FrontDoor(server.getHandler(), visits, lanes, base));
            writeAccessLogLater(server);
          });
    };
  }

  /** Jetty's own page would name the server and quote the request. */
  @Bean
  JettyServerCustomizer problemsForErrors() {
    return server ->
        server.setErrorHandler(
            (request, response, done) -> {
              Responses.write(Responses.forStatus(response.getStatus()), response, done);
              return true;
            });
  }

  /** Redirects are answered on these threads, so each core gets one. */
  private static int selectors() {
    return Runtime.getRuntime().availableProcessors();
  }

  private static QueuedThreadPool ioThreads() {
    var pool = new QueuedThreadPool(3 * selectors() + 16, 4);
    pool.setName("enlace-io");
    return pool;
  }

  private static void configure(
      ServerConnector connector,
      Connections connections,
      ServerSettings settings,
      Shortcut shortcut) {
    HttpConfiguration http =
        connector.getConnectionFactory(HttpConnectionFactory.class).getHttpConfiguration();
    // The cache takes 100 KB on each connection.
    http.setHeaderCacheSize(0);
    // A visit's path is read as it was sent, and Spring Security refuses other ambiguous ones.
    http.setUriCompliance(
        UriCompliance.UNSAFE.without(
            "UTF-8",
            UriCompliance.Violation.BAD_UTF8_ENCODING,
            UriCompliance.Violation.TRUNCATED_UTF8_ENCODING,
            UriCompliance.Violation.BAD_PERCENT_ENCODING));
    // Behind a proxy, the request's own scheme and port are not the public ones.
    http.setRelativeRedirectAllowed(true);
    http.setResponseHeaderSize(http.getMaxResponseHeaderSize());
    connector.setAcceptQueueSize(settings.acceptQueue());
    // Connections keeps the deadlines.
    connector.setIdleTimeout(0);
    connector.addConnectionFactory(
        new HttpConnectionFactory(http) {
          @Override
          public org.eclipse.jetty.io.Connection newConnection(Connector from, EndPoint endPoint) {
            return configure(
                shortcut.suits(endPoint, http)
                    ? new ShortcutConnection(http, from, endPoint, connections, shortcut)
                    : new ClientConnection(http, from, endPoint, connections),
                from,
                endPoint);
          }
        });
  }

  /** An I/O thread may not wait for a disk. */
  private static void writeAccessLogLater(Server server) {
    if (server.getRequestLog() instanceof CustomRequestLog log
        && log.getWriter() instanceof RequestLogWriter file) {
      var queued =
          new AsyncRequestLogWriter(
              file.getFileName(), new ArrayBlockingQueue<>(MOST_QUEUED_LOG_LINES)) {
            @Override
            public void write(String line) throws IOException {
              super.write(
                  org.apache.commons.lang3.StringUtils.abbreviateMiddle(
                      line, "...", LONGEST_LOG_LINE));
            }
          };
      queued.setFilenameDateFormat(file.getFilenameDateFormat());
      queued.setRetainDays(file.getRetainDays());
      queued.setAppend(file.isAppend());
      if (file.getFileName() != null) {
        new File(file.getFileName()).getAbsoluteFile().getParentFile().mkdirs();
      }
      var later = new CustomRequestLog(queued, log.getFormatString());
      later.setIgnorePaths(log.getIgnorePaths());
      server.setRequestLog(later);
    }
  }
}
