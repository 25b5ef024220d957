package dev.enlace.redirect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.enlace.visitor.Visit;
import dev.enlace.web.Servlets;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.apache.commons.io.IOUtils;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.stereotype.Component;

/**
 * Hands visits straight to {@link RedirectController}, ahead of security, observation and MVC
 * dispatch, which together would halve the rate. It holds no rules of its own.
 */
@Component
@Order(Ordered.HIGHEST_PRECEDENCE)
class RedirectFilter extends jakarta.servlet.http.HttpFilter {
  private static final int LONGEST_FORM = 64 * 1024;
  private final transient RedirectController controller;

  RedirectFilter(RedirectController controller) {
    this.controller = controller;
  }

  @Override
  protected void doFilter(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    if (!controller.serves(request.getRequestURI())) {
      chain.doFilter(request, response);
      return;
    }
    var visit =
        new Visit(
            request.getMethod(),
            request.getRequestURI(),
            request.getQueryString(),
            Servlets.sender(request));
    if (visit.isForm()) {
      // A form that broke off was not sent.
      IOUtils.skip(request.getInputStream(), LONGEST_FORM);
    }
    Reply reply = controller.visit(visit);
    byte[] body = reply.body().getBytes(UTF_8);
    response.setStatus(reply.status());
    reply.headers().forEach(response::setHeader);
    response.setContentLength(body.length);
    response.getOutputStream().write(body);
  }
}
