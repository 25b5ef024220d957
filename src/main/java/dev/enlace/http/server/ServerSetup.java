package dev.enlace.http.server;

import dev.enlace.platform.url.BaseUrl;
import org.eclipse.jetty.ee11.servlet.ServletHandler;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.jetty.servlet.JettyServletWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.stereotype.Component;

/** Puts the front door and its connections into the Jetty that Spring Boot builds. */
@Component
class ServerSetup implements WebServerFactoryCustomizer<JettyServletWebServerFactory> {
  /**
   * With the megabytes that the system would grow it to, a slow reader shows no progress for
   * minutes.
   */
  private static final int SEND_BUFFER_BYTES = 128 * 1024;

  private final VisitHandler visits;
  private final Bulkheads bulkheads;
  private final Connections connections;
  private final BaseUrl base;
  private final ServerSettings settings;
  private final CrossOrigin crossOrigin;
  private final Pacer unknownCodes = new Pacer(System::nanoTime);

  ServerSetup(
      VisitHandler visits,
      Bulkheads bulkheads,
      Connections connections,
      BaseUrl base,
      ServerSettings settings,
      CrossOrigin crossOrigin) {
    this.crossOrigin = crossOrigin;
    this.visits = visits;
    this.bulkheads = bulkheads;
    this.connections = connections;
    this.base = base;
    this.settings = settings;
  }

  @Override
  public void customize(JettyServletWebServerFactory factory) {
    customize(factory, true);
  }

  void customize(JettyServletWebServerFactory factory, boolean takesVisits) {
    // Redirects are answered on these threads, so each core gets one.
    int selectors = takesVisits ? Runtime.getRuntime().availableProcessors() : 1;
    var pool = new QueuedThreadPool(3 * selectors + 16, 4);
    pool.setName("enlace-io");
    factory.setThreadPool(pool);
    factory.setSelectors(selectors);
    // Jetty's own limit stops accepting, which lets idle connections lock visitors out.
    factory.setMaxConnections(-1);
    factory.addServerCustomizers(
        server -> {
          for (Connector connector : server.getConnectors()) {
            configure(
                (ServerConnector) connector,
                takesVisits ? new FastPath(visits, server, unknownCodes) : null);
          }
          // For a slash in a code. Spring matches routes on the path as it was sent.
          server
              .getDescendants(ServletHandler.class)
              .forEach(servlets -> servlets.setDecodeAmbiguousURIs(true));
          // Jetty runs a handler on the I/O thread only if the tree cannot change.
          server.setDynamic(false);
          server.setHandler(
              new RequestDispatcher(
                  server.getHandler(),
                  visits,
                  takesVisits,
                  bulkheads,
                  base,
                  crossOrigin,
                  unknownCodes));
          // Jetty's own page would name the server and quote the request.
          server.setErrorHandler(
              (request, response, done) -> {
                Responses.write(Responses.forStatus(response.getStatus()), response, done);
                return true;
              });
          AccessLog.writeLater(server);
        });
  }

  private void configure(ServerConnector connector, @Nullable FastPath fastPath) {
    HttpConfiguration http =
        connector.getConnectionFactory(HttpConnectionFactory.class).getHttpConfiguration();
    configure(http);
    connector.setAcceptQueueSize(settings.acceptQueue());
    connector.setAcceptedSendBufferSize(SEND_BUFFER_BYTES);
    // Connections keeps the deadlines.
    connector.setIdleTimeout(0);
    connector.addConnectionFactory(
        new HttpConnectionFactory(http) {
          @Override
          public org.eclipse.jetty.io.Connection newConnection(Connector from, EndPoint endPoint) {
            return configure(
                fastPath != null && fastPath.suits(endPoint, http)
                    ? new FastPathConnection(http, from, endPoint, connections, fastPath, bulkheads)
                    : new ClientConnection(http, from, endPoint, connections),
                from,
                endPoint);
          }
        });
  }

  private static void configure(HttpConfiguration http) {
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
    http.setRedirectUriCompliance(http.getUriCompliance());
    http.setResponseHeaderSize(http.getMaxResponseHeaderSize());
    SecureRequestCustomizer tls = http.getCustomizer(SecureRequestCustomizer.class);
    if (tls != null) {
      // IndexLookups and proxies ask for hosts that the certificate does not name.
      tls.setSniHostCheck(false);
    }
  }
}
