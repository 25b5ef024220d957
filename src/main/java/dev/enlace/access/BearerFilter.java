package dev.enlace.access;

import dev.enlace.link.Actor;
import dev.enlace.problem.Problem;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.http.HttpHeaders;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.core.context.SecurityContextImpl;
import org.springframework.util.StringUtils;
import org.springframework.web.filter.OncePerRequestFilter;

/** Puts the caller named by the Authorization header into the security context. */
final class BearerFilter extends OncePerRequestFilter {
  private static final String SCHEME = "Bearer ";

  private final Callers callers;

  BearerFilter(Callers callers) {
    this.callers = callers;
  }

  @Override
  protected void doFilterInternal(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    String header = request.getHeader(HttpHeaders.AUTHORIZATION);
    try {
      if (header != null && !StringUtils.startsWithIgnoreCase(header, SCHEME)) {
        throw Actor.keyNeeded();
      }
      Actor actor =
          header == null
              ? callers.withoutKey(request)
              : callers.withKey(header.substring(SCHEME.length()), request);
      SecurityContextHolder.setContext(new SecurityContextImpl(Callers.authentication(actor)));
      chain.doFilter(request, response);
    } catch (Problem refusal) {
      refusal.writeTo(response);
    }
  }
}
