package dev.enlace.redirect;

import dev.enlace.code.Codes;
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
import org.springframework.stereotype.Component;

/**
 * Hands visits straight to {@link RedirectController}, ahead of security, observation and MVC
 * dispatch, which together would halve the rate. It holds no rules of its own.
 */
@Component
@Order(Ordered.HIGHEST_PRECEDENCE)
class RedirectFilter implements Filter {
  private final RedirectController controller;

  RedirectFilter(RedirectController controller) {
    this.controller = controller;
  }

  @Override
  public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    if (request instanceof HttpServletRequest visit && isVisit(visit)) {
      controller.visit(visit, (HttpServletResponse) response);
    } else {
      chain.doFilter(request, response);
    }
  }

  private static boolean isVisit(HttpServletRequest request) {
    String method = request.getMethod();
    String path = request.getRequestURI();
    int end = path.indexOf('/', 1);
    return (method.equals("GET") || method.equals("HEAD"))
        && !Codes.isReserved(path.substring(1, end < 0 ? path.length() : end));
  }
}
