package dev.enlace.redirect;

import dev.enlace.cache.Target;
import dev.enlace.destination.Destination;
import dev.enlace.problem.CachePolicy;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Clock;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.stereotype.Component;

/** Writes a redirect: its status, its Location and who may keep it. */
@Component
class Redirects {

  private final String permanent;
  private final long cdnSeconds;
  private final Clock clock;
  private final Counter queriesLeftOff;

  Redirects(CachingSettings settings, Clock clock, MeterRegistry meters) {
    this.permanent = "public, max-age=" + settings.permanentMaxAge().toSeconds();
    this.cdnSeconds = settings.cdnMaxAge().toSeconds();
    this.clock = clock;
    this.queriesLeftOff = meters.counter("enlace.forwarded.queries.dropped");
  }

  void toLink(Target link, HttpServletRequest request, HttpServletResponse response) {
    String location = location(link, request.getQueryString());
    if (request.getMethod().equals("POST")) {
      write(response, HttpServletResponse.SC_SEE_OTHER, location, CachePolicy.NEVER);
    } else if (link.permanent()) {
      write(response, HttpServletResponse.SC_MOVED_PERMANENTLY, location, permanent);
    } else {
      write(response, HttpServletResponse.SC_FOUND, location, ordinaryCaching(link));
    }
  }

  void toPage(String url, HttpServletResponse response) {
    write(response, HttpServletResponse.SC_FOUND, url, CachePolicy.NEVER);
  }

  /** The visitor's query goes after the destination's own, untouched, and before the fragment. */
  String location(Target link, @Nullable String query) {
    String url = link.url();
    if (!link.forwardQuery() || query == null || query.isEmpty()) {
      return url;
    }
    int fragment = url.indexOf('#');
    String head = fragment < 0 ? url : url.substring(0, fragment);
    int mark = head.indexOf('?');
    String joint = mark < 0 ? "?" : mark == head.length() - 1 || head.endsWith("&") ? "" : "&";
    if (url.length() + joint.length() + query.length() > Destination.LONGEST) {
      queriesLeftOff.increment();
      return url;
    }
    return head + joint + query + url.substring(head.length());
  }

  private String ordinaryCaching(Target link) {
    long seconds = link.limited() ? 0 : cdnSeconds;
    if (seconds > 0 && link.expiresAt() != null) {
      seconds = Math.min(seconds, (link.expiresAt().toEpochMilli() - clock.millis()) / 1000);
    }
    return seconds > 0 ? "public, max-age=0, s-maxage=" + seconds : CachePolicy.NEVER;
  }

  private static void write(
      HttpServletResponse response, int status, String location, String caching) {
    response.setStatus(status);
    response.setHeader(HttpHeaders.LOCATION, location);
    response.setHeader(HttpHeaders.CACHE_CONTROL, caching);
    response.setContentLength(0);
  }
}
