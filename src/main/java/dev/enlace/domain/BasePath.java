package dev.enlace.domain;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import org.springframework.stereotype.Component;

/** The base URL's path, which a proxy may pass on or cut off. */
@Component
public class BasePath {
  private final String path;

  BasePath(BaseUrl base) {
    this.path = base.path();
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

      /** The path alone is taken as cut off already, because it may also be a link's code. */
      @Override
      public String getRequestURI() {
        String uri = super.getRequestURI();
        return uri.length() > path.length() + 1 && uri.startsWith(path + "/") ? uri : path + uri;
      }
    };
  }
}
