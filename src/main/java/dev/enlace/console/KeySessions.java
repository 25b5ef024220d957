package dev.enlace.console;

import dev.enlace.access.Authenticator;
import dev.enlace.access.KeyAuthentication;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextImpl;
import org.springframework.security.web.context.HttpRequestResponseHolder;
import org.springframework.security.web.context.SecurityContextRepository;
import org.springframework.web.util.WebUtils;

/**
 * Keeps only a key's digest in the session, and looks the key up on every request. So revoking the
 * key ends the session, and a session outlives any upgrade.
 */
final class KeySessions implements SecurityContextRepository {
  private static final String KEY_DIGEST = "key";
  private final Authenticator authenticator;

  KeySessions(Authenticator authenticator) {
    this.authenticator = authenticator;
  }

  @Override
  @SuppressWarnings("deprecation") // The interface requires it, and builds the deferred form on it.
  public SecurityContext loadContext(HttpRequestResponseHolder exchange) {
    var context = new SecurityContextImpl();
    if (WebUtils.getSessionAttribute(exchange.getRequest(), KEY_DIGEST) instanceof String digest) {
      context.setAuthentication(authenticator.resume(digest));
    }
    return context;
  }

  @Override
  public void saveContext(
      SecurityContext context, HttpServletRequest request, HttpServletResponse response) {
    WebUtils.setSessionAttribute(
        request,
        KEY_DIGEST,
        context.getAuthentication() instanceof KeyAuthentication caller ? caller.digest() : null);
  }

  @Override
  public boolean containsContext(HttpServletRequest request) {
    return WebUtils.getSessionAttribute(request, KEY_DIGEST) != null;
  }
}
