package dev.enlace.web;

import dev.enlace.freshness.DatabaseGate;
import dev.enlace.freshness.Heartbeat;
import dev.enlace.postgres.Failures;
import dev.enlace.problem.ErrorCode;
import dev.enlace.problem.Problem;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import org.apache.tomcat.util.http.InvalidParameterException;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.stereotype.Component;
import org.springframework.web.filter.OncePerRequestFilter;

/**
 * Passes API and console requests through a {@link DatabaseGate} of their own, so that neither an
 * outage nor slow uploads can take the threads or the places that visits need.
 */
@Component
@Order(Ordered.HIGHEST_PRECEDENCE + 10)
class ManagementGate extends OncePerRequestFilter {
  private static final List<String> NEED_NO_DATABASE =
      List.of("/actuator/", "/favicon.ico", "/robots.txt");

  private final Heartbeat heartbeat;
  private final Failures failures;
  private final DatabaseGate gate;

  ManagementGate(
      Heartbeat heartbeat,
      Failures failures,
      @Value("${server.tomcat.threads.max}") int requestThreads) {
    this.heartbeat = heartbeat;
    this.failures = failures;
    this.gate = new DatabaseGate(heartbeat, requestThreads);
  }

  @Override
  protected boolean shouldNotFilter(HttpServletRequest request) {
    String path = request.getRequestURI().substring(request.getContextPath().length());
    return NEED_NO_DATABASE.stream().anyMatch(path::startsWith);
  }

  @Override
  protected void doFilterInternal(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    try {
      gate.enter();
      try {
        // Keys and blocked hosts are judged from memory, which must not be old.
        heartbeat.requireCurrent();
        chain.doFilter(request, response);
      } finally {
        gate.leave();
      }
    } catch (InvalidParameterException e) {
      Servlets.write(
          new Problem(
              ErrorCode.INVALID_REQUEST, "The form is malformed, or broke off before its end."),
          response);
    } catch (RuntimeException e) {
      if (response.isCommitted()) {
        throw e;
      }
      Servlets.write(failures.explain(e), response);
    }
  }
}
