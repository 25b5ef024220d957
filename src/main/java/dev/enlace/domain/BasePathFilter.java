package dev.enlace.domain;

import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.Ordered;

/**
 * Makes the base URL's path every request's context path, whether a proxy passed it on or cut it
 * off. Routes then match either way, and the addresses in answers begin with it.
 */
@Configuration(proxyBeanMethods = false)
class BasePathFilter {
  @Bean
  FilterRegistrationBean<Filter> basePath(BaseUrl base) {
    String path = base.path();
    var registration =
        new FilterRegistrationBean<Filter>(
            (request, response, chain) ->
                chain.doFilter(under(path, (HttpServletRequest) request), response));
    registration.setOrder(Ordered.HIGHEST_PRECEDENCE);
    registration.setEnabled(!path.isEmpty());
    return registration;
  }

  private static HttpServletRequest under(String path, HttpServletRequest request) {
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
