package dev.enlace.redirect;

import dev.enlace.code.Codes;
import dev.enlace.domain.BasePath;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;
import org.springframework.util.StringUtils;

/**
 * Hands visits straight to {@link RedirectController}, ahead of security, observation and MVC
 * dispatch, which together would halve the rate. It holds no rules of its own.
 */
@Component
@Order(Ordered.HIGHEST_PRECEDENCE)
class RedirectFilter implements Filter {
  private final RedirectController controller;

  private final BasePath basePath;

  RedirectFilter(RedirectController controller, BasePath basePath) {
    this.basePath = basePath;
    this.controller = controller;
  }

  @Override
  public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    HttpServletRequest based = basePath.applyTo((HttpServletRequest) request);
    if (isVisit(based)) {
      controller.visit(based, (HttpServletResponse) response);
    } else {
      chain.doFilter(based, response);
    }
  }

  private static boolean isVisit(HttpServletRequest request) {
    String method = request.getMethod();
    String path = RedirectController.pathOf(request);
    int end = path.indexOf('/');
    return (method.equals("GET") || method.equals("HEAD") || isButton(request))
        && !Codes.isReserved(end < 0 ? path : path.substring(0, end));
  }

  /** A person continuing to a limited link. */
  private static boolean isButton(HttpServletRequest request) {
    return request.getMethod().equals("POST")
        && StringUtils.startsWithIgnoreCase(
            request.getContentType(), MediaType.APPLICATION_FORM_URLENCODED_VALUE);
  }
}
