package dev.enlace.domain;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import org.springframework.stereotype.Component;
import org.springframework.util.StringUtils;

/** The base URL's path, which a proxy may pass on or cut off. */
@Component
public class BasePath {
  private final String path;

  BasePath(BaseUrl base) {
    this.path = base.path();
  }

  /**
   * Whether a request is for the base path itself. Cut off by a proxy, a code of the same name
   * looks alike, so such a proxy has to say what it did.
   */
  public static boolean isHome(HttpServletRequest request) {
    String sent =
        (request instanceof HttpServletRequestWrapper based
                ? (HttpServletRequest) based.getRequest()
                : request)
            .getRequestURI();
    return StringUtils.trimTrailingCharacter(sent, '/').equals(request.getContextPath())
        && request.getHeader("X-Forwarded-Prefix") == null;
  }

  /**
   * Makes it the request's context path: routes match either way, and addresses in answers begin
   * with it.
   */
  public HttpServletRequest applyTo(HttpServletRequest request) {
    if (path.isEmpty()) {
      return request;
    }
    return new HttpServletRequestWrapper(request) {
      @Override
      public String getContextPath() {
        return path;
      }

      /** The path alone is taken as cut off already: on another domain, it is a code. */
      @Override
      public String getRequestURI() {
        String uri = super.getRequestURI();
        return uri.length() > path.length() + 1 && uri.startsWith(path + "/") ? uri : path + uri;
      }
    };
  }
}
