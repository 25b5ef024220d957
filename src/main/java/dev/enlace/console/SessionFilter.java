package dev.enlace.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.enlace.access.Callers;
import dev.enlace.link.Actor;
import dev.enlace.problem.Problem;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpSession;
import java.io.IOException;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.core.context.SecurityContextImpl;
import org.springframework.web.filter.OncePerRequestFilter;

/** Looks up the session's key on every request, so that revoking the key ends the session. */
final class SessionFilter extends OncePerRequestFilter {
  static final String KEY_DIGEST = "key";
  private final Callers callers;
  private final ErrorPages errors;

  SessionFilter(Callers callers, ErrorPages errors) {
    this.callers = callers;
    this.errors = errors;
  }

  @Override
  protected boolean shouldNotFilter(HttpServletRequest request) {
    return request.getRequestURI().startsWith(request.getContextPath() + "/console/assets/");
  }

  @Override
  protected void doFilterInternal(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    // Browsers do not say how a form is encoded, and Tomcat would take it for Latin-1.
    request.setCharacterEncoding(UTF_8);
    HttpSession session = request.getSession(false);
    Actor actor;
    try {
      actor =
          session != null && session.getAttribute(KEY_DIGEST) instanceof String digest
              ? callers.resume(digest)
              : null;
    } catch (Problem refusal) {
      errors.show(refusal, request, response);
      return;
    }
    if (actor != null) {
      request.setAttribute("me", actor);
    }
    SecurityContextHolder.setContext(
        new SecurityContextImpl(
            Callers.authentication(actor != null ? actor : callers.withoutKey(request))));
    chain.doFilter(request, response);
  }
}
